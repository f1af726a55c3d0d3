// Parsing what matches one character: bracketed classes, types such as \d, POSIX brackets and properties.
#include <algorithm>
#include <bitset>

#include "regexp/code_set.h"
#include "regexp/parser.h"
#include "text/ascii.h"

namespace shinku::regexp {

using enum NodeKind;

constexpr const char* unclosed_class = "premature end of char-class";
constexpr const char* bare_hyphen = "character class has '-' without escape";

// After a backslash. Null if the escape is of another kind.
Node* Parser::parse_type_escape() {
  uint32_t letter = peek();
  CharType type{};
  switch (ascii::to_lower(letter)) {
    case 'd': type = CharType::digit; break;
    case 'w': type = CharType::word; break;
    case 's': type = CharType::space; break;
    case 'h': type = CharType::xdigit; break;
    case 'p':
      has_property_ = true;
      if (peek(1) == '{') return parse_property(letter == 'P');
      warn(std::string("invalid Unicode Property \\") + char(letter));
      return nullptr;
    default: return nullptr;
  }
  position_++;
  bool ascii_only = flags_.range != Range::unicode;
  return add({.kind = char_type, .type = type, .negated = ascii::is_upper(letter), .ascii_only = ascii_only});
}

Node* Parser::parse_property(bool negated) {
  position_ += 2;
  negated ^= take('^');
  std::string name;
  while (!at_end() && peek() != '}') name += char(std::min<uint32_t>(next(), 0x7F));
  if (!take('}')) fail("invalid character property name {" + name + "}");
  return add({.kind = property, .negated = negated, .ignores_case = ignores_case(), .name = std::move(name)});
}

// At the colon of "[:". Empty if this is only a nested class.
std::optional<std::string> Parser::take_posix_name() {
  size_t end = 1;
  std::string name;
  for (; peek(end) < 0x80 && peek(end) != ':' && peek(end) != ']' && peek(end) != '\\'; end++) name += char(peek(end));
  if (peek(end) != ':' || peek(end + 1) != ']') return std::nullopt;
  position_ += end + 2;
  return name;
}

Node* Parser::add_posix_bracket(std::string_view name) {
  bool negated = name.starts_with('^');
  name.remove_prefix(negated);
  std::optional<CharType> type = find_char_type(name);
  if (!type) fail("invalid POSIX bracket type");
  bool ascii_only = flags_.range == Range::ascii || type == CharType::ascii;
  return add({.kind = char_type, .type = type.value_or(CharType{}), .negated = negated, .ascii_only = ascii_only});
}

// Returns a set, or null after appending literal characters.
Node* Parser::parse_class_member(std::u32string& codes) {
  uint32_t code = next();
  if (code == '[') {
    constexpr size_t longest_name = 20;
    size_t start = position_;
    std::optional<std::string> name = peek() == ':' ? take_posix_name() : std::nullopt;
    if (!name) return parse_class();
    if (name->size() <= longest_name) return add_posix_bracket(*name);
    position_ = start;
    warn("character class has '[' without escape");
  }
  if (code != '\\') {
    codes += code;
  } else if (Node* set = parse_type_escape()) {
    return set;
  } else if (take('b')) {
    codes += '\b';
  } else {
    read_literal_escape(codes);
  }
  return nullptr;
}

// After the opening bracket.
Node* Parser::parse_class() {
  deepen();
  bool negated = take('^');
  std::vector<Node*> operands{add({.kind = set_union})};
  Node* last = nullptr;  // The member before, in this operand.
  bool last_is_single = false;
  bool in_range = false;
  auto add_code = [&](uint32_t code) {
    if (in_range) {
      if (code < last->low) fail("empty range in char class");
      last->high = code;
    } else {
      operands.back()->children.push_back(last = add({.kind = code_range, .low = code, .high = code}));
    }
    last_is_single = !in_range;
    in_range = false;
  };
  if (take(']')) {
    if (codes_.find(']', position_) == std::u32string::npos) fail("empty char-class");
    warn("character class has ']' without escape");
    add_code(']');
  }
  while (!take(']')) {
    if (at_end()) {
      fail(unclosed_class);
      break;
    }
    if (peek() == '&' && peek(1) == '&') {
      position_ += 2;
      operands.push_back(add({.kind = set_union}));
      last = nullptr;
      last_is_single = in_range = false;
    } else if (take('-')) {
      bool is_last = peek() == ']';
      bool is_open = !is_last && !in_range && !(peek() == '&' && peek(1) == '&');
      if (is_open && last && (last->kind == char_type || last->kind == property)) {
        fail("unmatched range specifier in char-class");
      } else if (is_open && last_is_single) {
        in_range = true;
      } else {
        if (in_range || (last && !is_last)) warn(bare_hyphen);
        add_code('-');
      }
    } else {
      std::u32string codes;
      Node* set = parse_class_member(codes);
      for (uint32_t code : codes) add_code(code);
      if (!set) continue;
      operands.back()->children.push_back(set);
      if (set->kind != char_type && set->kind != property) continue;
      if (in_range) fail("char-class value at end of range");
      last = set;
      last_is_single = false;
    }
  }
  depth_--;
  for (Node* operand : operands) check_duplicates(*operand);
  if (operands.size() > 1) std::erase_if(operands, [](Node* operand) { return operand->children.empty(); });
  Node* set = operands.size() == 1 ? operands[0] : add({.kind = set_intersection, .children = std::move(operands)});
  set->negated = negated;
  set->ignores_case = ignores_case();
  return set;
}

void Parser::check_duplicates(const Node& members) {
  std::bitset<128> seen;
  std::vector<CodeInterval> beyond_ascii;
  for (const Node* member : members.children) {
    bool is_range = member->kind == code_range;
    if (is_range && member->high >= 128) beyond_ascii.push_back({member->low, member->high});
    if ((!is_range && member->kind != char_type) || members.children.size() == 1) continue;
    for (uint32_t code = member->low; code < 128 && (!is_range || code <= member->high); code++) {
      if (!is_range && has_ascii_type(code, member->type) == member->negated) continue;
      if (seen[code]) return warn("character class has duplicated range", true);
      seen.set(code);
    }
  }
  std::sort(beyond_ascii.begin(), beyond_ascii.end(), [](auto left, auto right) { return left.first < right.first; });
  auto overlap = [](CodeInterval left, CodeInterval right) { return right.first <= left.last; };
  if (std::adjacent_find(beyond_ascii.begin(), beyond_ascii.end(), overlap) != beyond_ascii.end()) {
    warn("character class has duplicated range", true);
  }
}

}  // namespace shinku::regexp

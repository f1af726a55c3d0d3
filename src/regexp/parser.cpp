// Parsing the structure of an expression: alternatives, repeats, groups and references to them.
#include "regexp/parser.h"

#include <algorithm>
#include <utility>

#include "regexp/code_set.h"
#include "text/ascii.h"

namespace shinku::regexp {

using enum NodeKind;

constexpr uint32_t max_repeat_count = 100000;
constexpr uint32_t max_group_count = 32767;
constexpr const char* invalid_reference = "invalid backref number/name";
constexpr const char* unclosed_group = "end pattern with unmatched parenthesis";

bool parse(std::string_view source, EncodingId encoding, uint32_t options, Tree& tree, Diagnostics& diagnostics) {
  return Parser(source, encoding, options, tree, diagnostics).run() && analyze(tree, diagnostics);
}

bool Parser::run() {
  Node* root = add({.kind = capture});
  tree_.groups = {root};
  root->children = {parse_alternation()};
  if (!at_end()) fail("unmatched close parenthesis");
  if (has_property_ && !tree_.required_encoding) tree_.required_encoding = encoding_;
  number_groups();
  for (Node& node : tree_.nodes) resolve(node);
  return !has_failed();
}

void Parser::deepen() {
  tree_.nesting = std::max(tree_.nesting, ++depth_);
  if (depth_ > tree_.nesting_limit) fail("parse depth limit over");
}

void Parser::skip_comments() {
  while (true) {
    bool is_extended = flags_.options & extended;
    if (peek() == '(' && peek(1) == '?' && peek(2) == '#') {
      for (position_ += 3; !take(')');) {
        if (at_end()) return fail("end pattern in group");
        if (next() == '\\') next();
      }
    } else if (is_extended && peek() == '#') {
      while (!at_end() && next() != '\n') {
      }
    } else if (is_extended && ascii::is_space(peek()) && peek() != '\v') {
      position_++;
    } else {
      return;
    }
  }
}

Node* Parser::parse_alternation() {
  Node* first = parse_sequence();
  if (peek() != '|') return first;
  Node* choice = add({.kind = alternation, .children = {first}});
  while (take('|')) choice->children.push_back(parse_sequence());
  return choice;
}

Node* Parser::parse_sequence() {
  std::vector<Node*> parts;
  std::u32string pending;  // Literal characters gather here.
  auto add_text = [&](std::u32string codes) {
    return add({.kind = text, .ignores_case = ignores_case(), .codes = std::move(codes)});
  };
  auto flush = [&] {
    if (!pending.empty()) parts.push_back(add_text(std::move(pending)));
    pending.clear();
  };
  for (skip_comments(); !at_end() && peek() != '|' && peek() != ')';) {
    // A repeat comes after its target, but lies above all of it.
    uint32_t outer_nesting = std::exchange(tree_.nesting, depth_);
    Node* atom = parse_atom(pending);
    skip_comments();
    uint32_t outer_depth = std::exchange(depth_, tree_.nesting);
    for (std::optional<Quantifier> quantifier; (quantifier = parse_quantifier()); skip_comments()) {
      if (!atom) {
        atom = add_text({pending.back()});
        pending.pop_back();
      }
      atom = repeat(atom, *quantifier);
      deepen();
    }
    depth_ = outer_depth;
    tree_.nesting = std::max(tree_.nesting, outer_nesting);
    if (!atom) continue;
    flush();
    parts.push_back(atom);
  }
  flush();
  return parts.size() == 1 ? parts[0] : add({.kind = sequence, .children = std::move(parts)});
}

// Returns null after appending a literal to the text.
Node* Parser::parse_atom(std::u32string& text) {
  if (parse_quantifier()) fail("target of repeat operator is not specified");
  switch (uint32_t code = next()) {
    case '(': return parse_group();
    case '[': return parse_class();
    case '\\': return parse_escape(text);
    case '^': return add({.kind = anchor, .anchor = Anchor::line_start});
    case '$': return add({.kind = anchor, .anchor = Anchor::line_end});
    case '.':
      return flags_.options & multiline ? add({.kind = set_union, .negated = true}) : add({.kind = any_but_newline});
    case ']':
      if (position_ > 1) warn("regular expression has ']' without escape");
      [[fallthrough]];
    default: text += code; return nullptr;
  }
}

Node* Parser::parse_escape(std::u32string& text) {
  if (Node* set = parse_type_escape()) return set;
  auto add_anchor = [&](Anchor which) {
    return add({.kind = anchor, .anchor = which, .ascii_only = flags_.range == Range::ascii});
  };
  auto add_reference = [&](const Reference& reference) {
    Node* node = add({.kind = back_reference, .ignores_case = ignores_case(), .level = reference.level});
    refer_to_groups(node, reference);
    return node;
  };
  size_t start = position_;
  uint32_t letter = next();
  bool opens_name = peek() == '<' || peek() == '\'';
  switch (letter) {
    case 'A': return add_anchor(Anchor::text_start);
    case 'z': return add_anchor(Anchor::text_end);
    case 'Z': return add_anchor(Anchor::text_end_or_last_newline);
    case 'G': return add_anchor(Anchor::search_start);
    case 'b': return add_anchor(Anchor::word_boundary);
    case 'B': return add_anchor(Anchor::not_word_boundary);
    case 'K': return add({.kind = keep});
    case 'R': return add({.kind = line_break});
    case 'X': return add({.kind = grapheme});
  }
  if (letter == 'k' && opens_name) return add_reference(parse_reference(next(), false));
  if (letter == 'g' && opens_name) return parse_call(next());
  position_ = start;
  if (letter - '1' < 9) {
    uint32_t number = *take_number(10);
    bool is_high_byte = position_ - start == 3 && number >= 200 && number <= 377;
    if (number <= 9 || (number < tree_.groups.size() && !is_high_byte)) return add_reference({{}, number, 0, {}});
    position_ = start;
  }
  read_literal_escape(text);
  return nullptr;
}

std::optional<Parser::Quantifier> Parser::parse_quantifier() {
  if (peek() == '{') return parse_interval();
  if (peek() != '*' && peek() != '+' && peek() != '?') return std::nullopt;
  uint32_t symbol = next();
  Quantifier quantifier{symbol == '+', symbol == '?' ? 1 : unbounded};
  quantifier.lazy = take('?');
  quantifier.possessive = !quantifier.lazy && take('+');
  return quantifier;
}

// Braces that hold anything else are literal.
std::optional<Parser::Quantifier> Parser::parse_interval() {
  size_t start = position_++;
  std::optional<uint32_t> low = take_number(10);
  bool has_comma = take(',');
  std::optional<uint32_t> high = has_comma ? take_number(10) : low;
  if (std::max(low, high) > max_repeat_count) fail("too big number for repeat range");
  if ((!low && !high) || !take('}')) {
    position_ = start;
    return std::nullopt;
  }
  Quantifier quantifier{low.value_or(0), high.value_or(unbounded), has_comma && take('?')};
  if (quantifier.high < quantifier.low) fail("upper is smaller than lower in repeat range");
  return quantifier;
}

Node* Parser::repeat(Node* target, Quantifier quantifier) {
  bool is_once = quantifier.low == 1 && quantifier.high == 1;
  // Written out, a character can fold together with its next copy.
  constexpr size_t most_written_out = 100;
  if (!is_once && target->kind == text && target->ignores_case && quantifier.low == quantifier.high &&
      quantifier.low > 0 && target->codes.size() * quantifier.low <= most_written_out) {
    std::u32string once = target->codes;
    for (uint32_t copy = 1; copy < quantifier.low; copy++) target->codes += once;
  } else if (!is_once && !(target->kind == NodeKind::repeat && merge_repeats(target, quantifier))) {
    target = add({.kind = NodeKind::repeat,
                  .lazy = quantifier.lazy,
                  .low = quantifier.low,
                  .high = quantifier.high,
                  .children = {target}});
  }
  return quantifier.possessive ? add({.kind = atomic, .children = {target}}) : target;
}

// Ruby rewrites one simple repeat directly inside another, and says so.
bool Parser::merge_repeats(Node* inner, Quantifier outer) {
  static constexpr std::string_view names[] = {"?", "*", "+", "??", "*?", "+?"};
  // By inner, then outer: "=" keeps the inner one, "" keeps both, and a pair of operators amounts to both.
  static constexpr std::string_view results[6][6] = {
      {"=", "*", "*", "??", "*?", ""},      {"=", "=", "=", "+ and ??", "+ and ??", "="},
      {"*", "*", "=", "", "+ and ??", "="}, {"=", "*?", "*?", "=", "*?", "*?"},
      {"=", "=", "=", "=", "=", "="},       {"", "+? and ?", "", "*?", "*?", "="}};
  auto index_of = [](uint32_t low, uint32_t high, bool lazy) {
    if (low == 0 && high == 1) return lazy * 3;
    return low <= 1 && high == unbounded ? lazy * 3 + 1 + int(low) : -1;
  };
  int first = index_of(inner->low, inner->high, inner->lazy);
  int second = index_of(outer.low, outer.high, outer.lazy);
  if (first < 0 || second < 0 || results[first][second].empty()) return false;
  std::string result(results[first][second]);
  if (result == "=") {
    warn("regular expression has redundant nested repeat operator '" + std::string(names[first]) + "'");
    return true;
  }
  warn("nested repeat operator '" + std::string(names[first]) + "' and '" + std::string(names[second]) +
       "' was replaced with '" + result + "' in regular expression");
  if (result.size() > 2) return false;
  inner->low = 0;
  inner->high = result[0] == '?' ? 1 : unbounded;
  inner->lazy = result.size() == 2;
  return true;
}

Node* Parser::parse_group() {
  if (!take('?')) return parse_capture({});
  switch (uint32_t code = next()) {
    case end_of_source: fail("end pattern in group"); return parse_group_body();
    case ':': return parse_group_body();
    case '=': return wrap_group_body(look_ahead);
    case '!': return wrap_group_body(look_ahead, true);
    case '>': return wrap_group_body(atomic);
    case '~': return wrap_group_body(absence);
    case '(': return parse_conditional();
    case '<':
      if (at_end()) fail(unclosed_group);
      if (peek() == '=' || peek() == '!') return wrap_group_body(look_behind, next() == '!');
      [[fallthrough]];
    case '\'': {
      bool starts_badly = ascii::is_digit(peek()) || peek() == '-';
      std::string name = parse_name(code);
      if (starts_badly) fail("invalid group name <" + name + ">");
      return parse_capture(std::move(name));
    }
    default: position_--; return parse_options();
  }
}

Node* Parser::parse_group_body() {
  deepen();
  Node* body = parse_alternation();
  depth_--;
  if (!take(')')) fail(unclosed_group);
  return body;
}

Node* Parser::wrap_group_body(NodeKind kind, bool negated) {
  Node* body = parse_group_body();
  return add({.kind = kind, .negated = negated, .children = {body}});
}

Node* Parser::parse_capture(std::string name) {
  Node* group = add({.kind = capture, .name = std::move(name)});
  tree_.groups.push_back(group);
  if (tree_.groups.size() > max_group_count + 1) fail("too many capture groups are specified");
  if (!group->name.empty()) {
    NamedGroup* named = find_name(group->name);
    if (!named) named = &tree_.named_groups.emplace_back(NamedGroup{group->name, {}});
    named->groups.push_back(++named_count_);
  }
  group->children = {parse_group_body()};
  return group;
}

// Without a colon, the options hold for the rest of the enclosing group, later alternatives included.
Node* Parser::parse_options() {
  Flags outer = flags_;
  bool turns_off = false;
  do {
    uint32_t letter = next();
    uint32_t option = letter == 'i' ? ignore_case : letter == 'x' ? extended : letter == 'm' ? multiline : Option{};
    if (option) {
      flags_.options = turns_off ? flags_.options & ~option : flags_.options | option;
    } else if (letter == '-') {
      turns_off = true;
    } else if (!turns_off && (letter == 'a' || letter == 'd' || letter == 'u')) {
      flags_.range = letter == 'a' ? Range::ascii : letter == 'u' ? Range::unicode : Range::usual;
    } else {
      fail(letter == end_of_source ? "end pattern in group" : "undefined group option");
    }
  } while (!has_failed() && peek() != ':' && peek() != ')');
  Node* body = nullptr;
  if (next() == ':') {
    body = parse_group_body();
  } else {
    deepen();
    body = parse_alternation();
    depth_--;
  }
  flags_ = outer;
  return add({.kind = sequence, .children = {body}});
}

Node* Parser::parse_conditional() {
  Node* node = add({.kind = conditional});
  if (peek() == '<' || peek() == '\'') {
    refer_to_groups(node, parse_reference(next(), false));
  } else if (std::optional<uint32_t> number = take_number(10)) {
    refer_to_groups(node, {{}, *number, 0, {}});
  } else {
    fail("invalid conditional pattern");
  }
  if (!take(')')) fail("undefined group option");
  deepen();
  node->children.push_back(parse_sequence());
  node->children.push_back(take('|') ? parse_sequence() : add({.kind = sequence}));
  depth_--;
  if (!take(')')) fail(at_end() ? unclosed_group : "invalid conditional pattern");
  return node;
}

std::string Parser::parse_name(uint32_t opener) {
  uint32_t closer = opener == '<' ? '>' : opener;
  size_t start = position_;
  if (at_end() || peek() == closer) fail("group name is empty");
  next();
  while (!at_end() && peek() != closer && peek() != ')') position_++;
  if (!take(closer)) fail("invalid group name <" + text_between(start, SIZE_MAX) + ">");
  return text_between(start, position_ - 1);
}

Parser::Reference Parser::parse_reference(uint32_t opener, bool is_call) {
  size_t start = position_;
  Reference reference{parse_name(opener), {}, 0, {}};
  if (has_failed()) return reference;
  size_t after = position_;
  size_t name_end = after - 1;
  size_t digits = name_end;
  while (ascii::is_digit(codes_[digits - 1])) digits--;
  bool has_level = digits < name_end && digits > start + 1 && (codes_[digits - 1] == '+' || codes_[digits - 1] == '-');
  if (has_level && !is_call) {
    position_ = digits;
    reference.level = int32_t(*take_number(10)) * (codes_[digits - 1] == '-' ? -1 : 1);
    name_end = digits - 1;
    reference.name = text_between(start, name_end);
  }
  bool has_stray_sign = !is_call && reference.name.find_first_of("+-", 1) != std::string::npos;
  if (has_stray_sign) fail("invalid group name <" + reference.name + ">");
  position_ = start;
  if (peek() == '-' || (peek() == '+' && is_call)) reference.sign = char(next());
  reference.number = take_number(10);
  bool is_zero = reference.number == 0 && (reference.sign || !is_call);
  if (is_zero || ((reference.number || reference.sign) && position_ != name_end)) {
    fail("invalid group name <" + reference.name + ">");
  }
  auto opened = int64_t(tree_.groups.size());
  if (reference.sign && reference.number) {
    reference.number = reference.sign == '-' ? opened - *reference.number : opened - 1 + *reference.number;
    if (reference.number <= 0) fail(invalid_reference);
  }
  position_ = after;
  return reference;
}

void Parser::refer_to_groups(Node* node, const Reference& reference) {
  if (reference.number) {
    has_numbered_reference_ = true;
    node->groups = {uint32_t(*reference.number)};
  } else if (NamedGroup* named = find_name(reference.name)) {
    node->groups = named->groups;
  } else {
    fail("undefined name <" + reference.name + "> reference");
  }
}

Node* Parser::parse_call(uint32_t opener) {
  Reference reference = parse_reference(opener, true);
  if (!reference.number) return add({.kind = call, .number = unbounded, .name = reference.name});
  has_numbered_reference_ |= reference.number != 0;
  return add({.kind = call, .number = uint32_t(*reference.number), .name = reference.name});
}

NamedGroup* Parser::find_name(std::string_view name) {
  auto& all = tree_.named_groups;
  auto found = std::find_if(all.begin(), all.end(), [&](const NamedGroup& group) { return group.name == name; });
  return found == all.end() ? nullptr : &*found;
}

// Once any group has a name, those without one capture nothing.
void Parser::number_groups() {
  if (named_count_ > 0) {
    for (const Node& node : tree_.nodes) {
      if (node.kind == conditional && !node.groups.empty() && node.groups[0] >= tree_.groups.size())
        fail(invalid_reference);
    }
    if (has_numbered_reference_) fail("numbered backref/call is not allowed. (use name)");
    std::erase_if(tree_.groups, [root = tree_.root()](Node* group) {
      if (group != root && group->name.empty()) group->kind = sequence;
      return group->kind != capture;
    });
  }
  for (uint32_t number = 0; number < tree_.groups.size(); number++) tree_.groups[number]->number = number;
}

// What can be checked only once the whole source has been read.
void Parser::resolve(Node& node) {
  if (has_failed()) return;
  for (uint32_t group : node.groups) {
    if (group == 0 || group >= tree_.groups.size()) fail(invalid_reference);
  }
  if (node.kind == property && !has_property(node.name, *tree_.required_encoding)) {
    fail("invalid character property name {" + node.name + "}");
  }
  if (node.kind != call) return;
  if (node.number == unbounded) {
    NamedGroup* named = find_name(node.name);
    if (!named) return fail("undefined name <" + node.name + "> reference");
    if (named->groups.size() > 1) return fail("multiplex definition name <" + node.name + "> call");
    node.number = named->groups[0];
  }
  if (node.number >= tree_.groups.size()) return fail("undefined group <" + node.name + "> reference");
  tree_.groups[node.number]->is_called = true;
}

}  // namespace shinku::regexp

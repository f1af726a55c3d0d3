// Literals: those that the image holds whole, and strings, regexps, arrays and hashes that are built at run time.
#include <algorithm>
#include <bit>
#include <cstdio>

#include "compiler/function_compiler.h"

namespace shinku::compiler {

// Below this size an Array is built from registers, which lets the JIT remove it.
constexpr size_t shortest_copied_array = 9;

static std::optional<int64_t> fixnum_of(const pm_integer_t& integer) {
  if (integer.values && integer.length > 2) return std::nullopt;
  uint64_t magnitude = integer.values ? integer.values[0] : integer.value;
  if (integer.values && integer.length == 2) magnitude |= uint64_t{integer.values[1]} << 32;
  if (magnitude >= (uint64_t{1} << 62) + (integer.negative ? 1 : 0)) return std::nullopt;
  return integer.negative ? -static_cast<int64_t>(magnitude) : static_cast<int64_t>(magnitude);
}

std::optional<int32_t> FunctionCompiler::small_integer_of(Node node) {
  node = without_parentheses(node);
  auto value = node.is(PM_INTEGER_NODE) ? fixnum_of(node.as<pm_integer_node_t>().value) : std::nullopt;
  return value && *value == static_cast<int32_t>(*value) ? std::optional<int32_t>(*value) : std::nullopt;
}

std::optional<int32_t> FunctionCompiler::immediate_of(Node node) {
  switch (node.type()) {
    case PM_NIL_NODE: return immediate::nil_bits;
    case PM_TRUE_NODE: return immediate::true_bits;
    case PM_FALSE_NODE: return immediate::false_bits;
    case PM_INTEGER_NODE: {
      auto value = small_integer_of(node);
      return value && *value >= -(1 << 30) && *value < 1 << 30 ? std::optional(*value * 2 + 1) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

uint32_t FunctionCompiler::immediate_literal(int64_t bits) {
  return unit_.writer.add_literal({LiteralKind::immediate, static_cast<uint64_t>(bits)});
}

uint32_t FunctionCompiler::integer_literal(const pm_integer_t& integer) {
  if (auto value = fixnum_of(integer)) return immediate_literal(*value * 2 + 1);
  std::string digits = integer.negative ? "-" : "";
  for (size_t index = integer.length; index-- > 0;) {
    char word[9];
    std::snprintf(word, sizeof word, "%08x", integer.values[index]);
    digits += word;
  }
  return unit_.writer.add_literal({.kind = LiteralKind::big_integer, .bytes = std::move(digits)});
}

uint32_t FunctionCompiler::string_literal(std::string_view bytes, EncodingId encoding, uint8_t flags) {
  return unit_.writer.add_literal(
      {.kind = LiteralKind::string, .bytes = std::string(bytes), .encoding = encoding, .flags = flags});
}

// For strings, symbols and commands, whose flags agree.
EncodingId FunctionCompiler::encoding_of(Node string) {
  if (string.has(PM_STRING_FLAGS_FORCED_UTF8_ENCODING)) return EncodingId::utf_8;
  return string.has(PM_STRING_FLAGS_FORCED_BINARY_ENCODING) ? EncodingId::binary : source_.encoding();
}

uint32_t FunctionCompiler::string_literal(Node node, uint8_t flags) {
  if (node.is(PM_SOURCE_FILE_NODE)) return string_literal(unit_.options.path, unit_.options.path_encoding, flags);
  return string_literal(text_of(node.as<pm_string_node_t>().unescaped), encoding_of(node), flags);
}

uint32_t FunctionCompiler::symbol_literal(std::string_view name) {
  return unit_.writer.add_literal({LiteralKind::symbol, name_index(name)});
}

uint32_t FunctionCompiler::array_literal(std::vector<uint32_t> elements) {
  return unit_.writer.add_literal({.kind = LiteralKind::array, .elements = std::move(elements)});
}

static uint8_t regexp_options(Node node) {
  uint8_t options = 0;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_IGNORE_CASE)) options |= LiteralImage::regexp_ignore_case;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_EXTENDED)) options |= LiteralImage::regexp_extended;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_MULTI_LINE)) options |= LiteralImage::regexp_multiline;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_ASCII_8BIT)) options |= LiteralImage::regexp_no_encoding;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_EUC_JP | PM_REGULAR_EXPRESSION_FLAGS_WINDOWS_31J |
               PM_REGULAR_EXPRESSION_FLAGS_UTF_8)) {
    options |= LiteralImage::regexp_fixed_encoding;
  }
  return options;
}

static EncodingId regexp_encoding(Node node, EncodingId source_encoding) {
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_EUC_JP)) return EncodingId::euc_jp;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_WINDOWS_31J)) return EncodingId::windows_31j;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_UTF_8)) return EncodingId::utf_8;
  bool is_binary = node.has(PM_REGULAR_EXPRESSION_FLAGS_ASCII_8BIT) || source_encoding == EncodingId::us_ascii;
  return is_binary ? EncodingId::binary : source_encoding;
}

static void check_regexp(Compilation& unit, Node node, const LiteralDraft& literal, bool is_part = false) {
  if (!unit.options.check_regexp || !unit.checked_regexps.insert(node.get()).second) return;
  RegexpReport report = unit.options.check_regexp(literal.bytes, literal.encoding, literal.flags, is_part);
  for (CompileWarning& warning : report.warnings) {
    warning.line = unit.source.line(node);
    unit.warnings.push_back(std::move(warning));
  }
  if (report.error) unit.fail(node, *report.error);
}

uint32_t FunctionCompiler::regexp_literal(Node node, const pm_string_t& source) {
  LiteralDraft literal{.kind = LiteralKind::regexp,
                       .bytes = std::string(text_of(source)),
                       .encoding = regexp_encoding(node, source_.encoding()),
                       .flags = regexp_options(node)};
  check_regexp(unit_, node, literal);
  return unit_.writer.add_literal(std::move(literal));
}

// The index of the one frozen object that the node always evaluates to, if there is one.
std::optional<uint32_t> FunctionCompiler::literal_of(Node node) {
  UnitWriter& writer = unit_.writer;
  switch (node.type()) {
    case PM_NIL_NODE:
    case PM_TRUE_NODE:
    case PM_FALSE_NODE: return immediate_literal(*immediate_of(node));
    case PM_INTEGER_NODE: return integer_literal(node.as<pm_integer_node_t>().value);
    case PM_SOURCE_LINE_NODE: return immediate_literal(int64_t{source_.line(node)} * 2 + 1);
    case PM_FLOAT_NODE:
      return writer.add_literal({LiteralKind::floating, std::bit_cast<uint64_t>(node.as<pm_float_node_t>().value)});
    case PM_RATIONAL_NODE: {
      const auto& rational = node.as<pm_rational_node_t>();
      return writer.add_literal(
          {.kind = LiteralKind::rational,
           .elements = {integer_literal(rational.numerator), integer_literal(rational.denominator)}});
    }
    case PM_IMAGINARY_NODE:
      return writer.add_literal(
          {.kind = LiteralKind::imaginary, .elements = {*literal_of(node.as<pm_imaginary_node_t>().numeric)}});
    case PM_SYMBOL_NODE:
      return writer.add_literal(
          {LiteralKind::symbol, writer.add_name(text_of(node.as<pm_symbol_node_t>().unescaped), encoding_of(node))});
    case PM_STRING_NODE:
    case PM_SOURCE_FILE_NODE:
      if (!node.has(PM_STRING_FLAGS_FROZEN) || unit_.options.locates_literals) return std::nullopt;
      return string_literal(node);
    case PM_REGULAR_EXPRESSION_NODE: return regexp_literal(node, node.as<pm_regular_expression_node_t>().unescaped);
    case PM_SOURCE_ENCODING_NODE:
      return writer.add_literal({.kind = LiteralKind::encoding, .encoding = source_.encoding()});
    case PM_RANGE_NODE: {
      LiteralDraft range{.kind = LiteralKind::range, .flags = node.has(PM_RANGE_FLAGS_EXCLUDE_END)};
      const Node ends[] = {node.as<pm_range_node_t>().left, node.as<pm_range_node_t>().right};
      for (Node end : ends) {
        if (end.is(PM_STRING_NODE) && end.has(PM_STRING_FLAGS_FROZEN) && ends[0].is(PM_STRING_NODE) &&
            ends[1].is(PM_STRING_NODE)) {
          range.elements.push_back(string_literal(end));
          continue;
        }
        if (end && !end.is(PM_INTEGER_NODE) && !end.is(PM_NIL_NODE)) return std::nullopt;
        range.elements.push_back(end ? *literal_of(end) : immediate_literal(immediate::nil_bits));
      }
      return writer.add_literal(std::move(range));
    }
    default: return std::nullopt;
  }
}

// Adjacent literals nest, as in "a" "b#{c}".
static void flatten_parts(Nodes parts, std::vector<Node>& flat) {
  for (Node part : parts) {
    if (part.is(PM_INTERPOLATED_STRING_NODE)) {
      flatten_parts(nodes_of(part.as<pm_interpolated_string_node_t>().parts), flat);
    } else {
      flat.push_back(part);
    }
  }
}

void FunctionCompiler::compile_string(Node node, Reg to) {
  auto flags_unless = [&](pm_node_flags_t is_mutable) {
    return node.has(is_mutable) || unit_.is_core() ? 0 : LiteralImage::string_chilled;
  };
  if (!node.is(PM_INTERPOLATED_STRING_NODE) && unit_.options.locates_literals && !node.has(PM_STRING_FLAGS_MUTABLE)) {
    Reg scratch = window_for(to);
    bool is_frozen = node.has(PM_STRING_FLAGS_FROZEN);
    emit(Opcode::new_string, temporary(), string_literal(node, is_frozen ? 0 : LiteralImage::string_chilled));
    push_literal(
        string_literal(std::string(unit_.options.path) + ":" + std::to_string(source_.line(node)), EncodingId::utf_8));
    push_literal(immediate_literal(is_frozen ? immediate::true_bits : immediate::nil_bits));
    return emit_primitive(to, scratch, "located_literal");
  }
  if (!node.is(PM_INTERPOLATED_STRING_NODE)) {
    return emit(Opcode::new_string, to, string_literal(node, flags_unless(PM_STRING_FLAGS_MUTABLE)));
  }
  Nodes parts = nodes_of(node.as<pm_interpolated_string_node_t>().parts);
  std::vector<Node> flat;
  flatten_parts(parts, flat);
  std::string text;
  EncodingId encoding = source_.encoding();
  for (Node part : flat) {
    if (!part.is(PM_STRING_NODE)) return compile_interpolation(parts, source_.encoding(), to);
    std::string_view bytes = text_of(part.as<pm_string_node_t>().unescaped);
    if (!is_ascii(bytes) && encoding_of(part) != encoding) {
      if (!is_ascii(text)) return compile_interpolation(parts, source_.encoding(), to);
      encoding = encoding_of(part);
    }
    text += bytes;
  }
  if (node.has(PM_INTERPOLATED_STRING_NODE_FLAGS_FROZEN)) return deliver_literal(to, string_literal(text, encoding));
  emit(Opcode::new_string, to, string_literal(text, encoding, flags_unless(PM_INTERPOLATED_STRING_NODE_FLAGS_MUTABLE)));
}

// Leaves Strings in new registers. With keeps_encoding, the literal parts are taken to be in that encoding too.
void FunctionCompiler::push_string_parts(Nodes parts, EncodingId encoding, bool keeps_encoding) {
  std::vector<Node> flat;
  flatten_parts(parts, flat);
  Reg first = top_;
  for (size_t index = 0; index < flat.size(); index++) {
    if (top_ - first == longest_window) {
      emit(Opcode::interpolate, first, first, longest_window, encoding);
      top_ = first + 1;
    }
    Node part = flat[index];
    if (!part.is(PM_STRING_NODE)) {
      Reg slot = temporary();
      Nodes statements;
      if (part.is(PM_EMBEDDED_STATEMENTS_NODE) && part.as<pm_embedded_statements_node_t>().statements) {
        statements = nodes_of(part.as<pm_embedded_statements_node_t>().statements->body);
      }
      Reg value = operand(statements.size() == 1 ? statements[0] : part, nullptr, slot);
      locate(part);
      emit(Opcode::stringify, slot, value);
      continue;
    }
    std::string text(text_of(part.as<pm_string_node_t>().unescaped));
    while (index + 1 < flat.size() && flat[index + 1].is(PM_STRING_NODE) &&
           encoding_of(flat[index + 1]) == encoding_of(part)) {
      text += text_of(flat[++index].as<pm_string_node_t>().unescaped);
    }
    if (!text.empty()) push_literal(string_literal(text, keeps_encoding ? encoding : encoding_of(part)));
  }
}

void FunctionCompiler::compile_interpolation(Nodes parts, EncodingId encoding, Reg to) {
  TemporaryScope temporaries(this);
  Reg first = top_;
  push_string_parts(parts, encoding, false);
  emit(Opcode::interpolate, to, first, top_ - first, encoding);
}

// The string literal that a part is, or holds alone. Null for any other.
static const pm_string_node_t* literal_in(Node part) {
  if (part.is(PM_EMBEDDED_STATEMENTS_NODE)) {
    const pm_statements_node_t* statements = part.as<pm_embedded_statements_node_t>().statements;
    if (statements && statements->body.size == 1) part = statements->body.nodes[0];
  }
  return part.is(PM_STRING_NODE) ? &part.as<pm_string_node_t>() : nullptr;
}

void FunctionCompiler::compile_dynamic_regexp(Node node, Nodes parts, Reg to) {
  EncodingId encoding = regexp_encoding(node, source_.encoding());
  LiteralDraft whole{.kind = LiteralKind::regexp, .encoding = encoding, .flags = regexp_options(node)};
  bool is_literal = true;
  bool has_one_encoding = true;
  for (Node part : parts) {
    const pm_string_node_t* string = literal_in(part);
    is_literal &= string != nullptr;
    if (!string) continue;
    std::string text(text_of(string->unescaped));
    EncodingId own = part.is(PM_STRING_NODE) ? encoding : encoding_of(&string->base);
    has_one_encoding &= own == encoding || is_ascii(text);
    whole.bytes += text;
    check_regexp(unit_, part, {.bytes = std::move(text), .encoding = own}, true);
  }
  if (is_literal && has_one_encoding) {
    // A source in US-ASCII makes it binary only if its own text comes first.
    bool is_forced = node.has(PM_REGULAR_EXPRESSION_FLAGS_ASCII_8BIT) || Node(parts[0]).is(PM_STRING_NODE);
    if (encoding == EncodingId::binary && !is_forced && is_ascii(whole.bytes)) whole.encoding = source_.encoding();
    check_regexp(unit_, node, whole);
    return deliver_literal(to, unit_.writer.add_literal(std::move(whole)));
  }
  TemporaryScope temporaries(this);
  bool once = node.has(PM_REGULAR_EXPRESSION_FLAGS_ONCE);
  Label done = new_label();
  uint32_t once_site = function_.image.site_word_count;
  Label stored = new_label();
  if (once) {
    emit(Opcode::load_once, to, done);
    // Others wait while one evaluates it, and then find the result.
    Reg lock = temporary();
    push_function(node_);
    push_integer(static_cast<int32_t>(once_site));
    emit_primitive(lock, lock, "syntax_enter_once");
    open_handler(Region::ensure, temporary(2));
    emit_at_site(once_site, Opcode::load_once, to, stored);
  }
  Reg scratch = window_for(to);
  push_integer(regexp_options(node));
  push_literal(string_literal("", encoding));
  is_literal ? compile_interpolation(parts, encoding, temporary()) : push_string_parts(parts, encoding, true);
  locate(node);
  emit_primitive(to, scratch, "regexp_from_parts");
  if (!once) return;
  emit_at_site(once_site, Opcode::store_once, to);
  bind(stored);
  finish_ensure(Destination::discarded, 0, done);
}

void FunctionCompiler::compile_command(Node node, Destination to) {
  CallSetup call{.scratch = window_for(to), .count = 1, .flags = CallFlags::allows_private};
  if (node.is(PM_X_STRING_NODE)) {
    push_literal(string_literal(text_of(node.as<pm_x_string_node_t>().unescaped), encoding_of(node)));
  } else {
    compile_interpolation(nodes_of(node.as<pm_interpolated_x_string_node_t>().parts), source_.encoding(), temporary());
  }
  locate(node);
  emit_call(call, "`", to);
}

void FunctionCompiler::compile_range(Node node, Reg to) {
  const auto& range = node.as<pm_range_node_t>();
  Reg begin = operand(range.left, range.right, to);
  Reg end = operand(range.right);
  locate(node);
  emit(Opcode::new_range, to, begin, end, node.has(PM_RANGE_FLAGS_EXCLUDE_END));
}

static bool may_be_no_keywords(Node node) {
  return node.is(PM_KEYWORD_HASH_NODE) && std::ranges::all_of(nodes_of(node.as<pm_keyword_hash_node_t>().elements),
                                                              [](Node pair) { return pair.is(PM_ASSOC_SPLAT_NODE); });
}

static bool is_splat(Node node) { return node.is(PM_SPLAT_NODE) || node.is(PM_FORWARDING_ARGUMENTS_NODE); }

// Pushes the operand of a splat, not yet converted.
void FunctionCompiler::push_splatted(Node splat) {
  if (splat.is(PM_SPLAT_NODE) && splat.as<pm_splat_node_t>().expression) {
    push(splat.as<pm_splat_node_t>().expression);
  } else {
    push_variable(variable_named(rest_name));
  }
  locate_part(splat);
}

void FunctionCompiler::compile_array(Nodes elements, Reg to) {
  TemporaryScope temporaries(this);
  if (!elements.empty() && may_be_no_keywords(elements.back())) {
    Reg scratch = window_for(to);
    compile_array(elements.first(elements.size() - 1), temporary());
    push(elements.back());
    return emit_primitive(to, scratch, "syntax_keywords_append");
  }
  if (elements.size() >= shortest_copied_array) {
    std::vector<uint32_t> literals;
    for (Node element : elements) {
      auto literal = literal_of(element);
      if (!literal) break;
      literals.push_back(*literal);
    }
    if (literals.size() == elements.size()) {
      Reg scratch = window_for(to);
      push_literal(array_literal(std::move(literals)));
      return emit_primitive(to, scratch, "syntax_splat_copy");
    }
  }

  auto push_run = [&] {
    size_t count = 0;
    while (count < elements.size() && count < longest_window && !is_splat(elements[count])) push(elements[count++]);
    elements = elements.subspan(count);
    return count;
  };
  if (elements.size() <= longest_window && std::none_of(elements.begin(), elements.end(), is_splat)) {
    Reg first = top_;
    return emit(Opcode::new_array, to, first, push_run());
  }

  // Each step takes the Array so far as its first argument, and returns it.
  Reg scratch = window_for(to);
  Reg array = scratch + 1;
  for (bool is_first = true; !elements.empty(); is_first = false) {
    top_ = is_first ? array : array + 1;
    std::string_view step = "syntax_array_append";
    if (is_splat(elements[0])) {
      push_splatted(elements[0]);
      elements = elements.subspan(1);
      step = is_first ? "syntax_splat_copy" : "syntax_splat_append";
    } else if (size_t count = push_run(); is_first) {
      emit(Opcode::new_array, array, array, count);
      continue;
    }
    emit_primitive(elements.empty() ? to : array, scratch, step);
  }
}

// The operand of ** or of `...`.
void FunctionCompiler::push_double_splatted(Node node) {
  Node value = node.is(PM_ASSOC_SPLAT_NODE) ? node.as<pm_assoc_splat_node_t>().value : nullptr;
  value ? push(value) : push_variable(variable_named(keyword_rest_name));
  locate_part(node);
}

void FunctionCompiler::compile_hash(Nodes elements, Reg to) {
  TemporaryScope temporaries(this);
  auto push_run = [&] {
    Reg first = top_;
    while (!elements.empty() && top_ - first < longest_window && Node(elements[0]).is(PM_ASSOC_NODE)) {
      const auto& pair = Node(elements[0]).as<pm_assoc_node_t>();
      if (Node(pair.key).is(PM_STRING_NODE)) {
        push_literal(string_literal(pair.key));  // The Hash would freeze a copy anyway.
      } else {
        push(pair.key);
      }
      push(pair.value);
      locate_part(pair.key);
      elements = elements.subspan(1);
    }
    return top_ - first;
  };
  Reg scratch = window_for(to);
  Reg hash = scratch + 1;
  size_t count = push_run();
  emit(Opcode::new_hash, elements.empty() ? to : hash, hash, count);
  while (!elements.empty()) {
    top_ = hash;
    temporary();
    Node element = elements[0];
    if (element.is(PM_ASSOC_NODE)) {
      push_run();
    } else {
      push_double_splatted(element);
      elements = elements.subspan(1);
    }
    emit_primitive(elements.empty() ? to : hash, scratch,
                   element.is(PM_ASSOC_NODE) ? "syntax_hash_append" : "syntax_hash_splat");
  }
}

}  // namespace shinku::compiler

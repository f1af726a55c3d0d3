#include "compiler/literal_table.h"

#include <bit>
#include <cstdio>
#include <utility>

#include "compiler/compilation.h"

namespace shinku::compiler {

static std::optional<int64_t> fixnum_of(const pm_integer_t& integer) {
  if (integer.values && integer.length > 2) return std::nullopt;
  uint64_t magnitude = integer.values ? integer.values[0] : integer.value;
  if (integer.values && integer.length == 2) magnitude |= uint64_t{integer.values[1]} << 32;
  if (magnitude >= (uint64_t{1} << 62) + (integer.negative ? 1 : 0)) return std::nullopt;
  return integer.negative ? -static_cast<int64_t>(magnitude) : static_cast<int64_t>(magnitude);
}

std::optional<int32_t> small_integer_of(Node node) {
  node = without_parentheses(node);
  auto value = node.is(PM_INTEGER_NODE) ? fixnum_of(node.as<pm_integer_node_t>().value) : std::nullopt;
  return value && *value == static_cast<int32_t>(*value) ? std::optional<int32_t>(*value) : std::nullopt;
}

std::optional<int32_t> immediate_of(Node node) {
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

uint32_t LiteralTable::name(std::string_view text) { return unit_.writer.add_name(text, unit_.source.encoding()); }

uint32_t LiteralTable::immediate(int64_t bits) {
  return unit_.writer.add_literal({LiteralKind::immediate, static_cast<uint64_t>(bits)});
}

uint32_t LiteralTable::integer(const pm_integer_t& integer) {
  if (auto value = fixnum_of(integer)) return immediate(*value * 2 + 1);
  std::string digits = integer.negative ? "-" : "";
  for (size_t index = integer.length; index-- > 0;) {
    char word[9];
    std::snprintf(word, sizeof word, "%08x", integer.values[index]);
    digits += word;
  }
  return unit_.writer.add_literal({.kind = LiteralKind::big_integer, .bytes = std::move(digits)});
}

uint32_t LiteralTable::string(std::string_view bytes, EncodingId encoding, uint8_t flags) {
  return unit_.writer.add_literal(
      {.kind = LiteralKind::string, .bytes = std::string(bytes), .encoding = encoding, .flags = flags});
}

EncodingId LiteralTable::encoding_of(Node string) {
  if (string.has(PM_STRING_FLAGS_FORCED_UTF8_ENCODING)) return EncodingId::utf_8;
  return string.has(PM_STRING_FLAGS_FORCED_BINARY_ENCODING) ? EncodingId::binary : unit_.source.encoding();
}

uint32_t LiteralTable::string(Node node, uint8_t flags) {
  if (node.is(PM_SOURCE_FILE_NODE)) return string(unit_.options.path, unit_.options.path_encoding, flags);
  return string(text_of(node.as<pm_string_node_t>().unescaped), encoding_of(node), flags);
}

uint32_t LiteralTable::symbol(std::string_view text) {
  return unit_.writer.add_literal({LiteralKind::symbol, name(text)});
}

uint32_t LiteralTable::array(std::vector<uint32_t> elements) {
  return unit_.writer.add_literal({.kind = LiteralKind::array, .elements = std::move(elements)});
}

uint8_t regexp_options(Node node) {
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

EncodingId regexp_encoding(Node node, EncodingId source_encoding) {
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_EUC_JP)) return EncodingId::euc_jp;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_WINDOWS_31J)) return EncodingId::windows_31j;
  if (node.has(PM_REGULAR_EXPRESSION_FLAGS_UTF_8)) return EncodingId::utf_8;
  bool is_binary = node.has(PM_REGULAR_EXPRESSION_FLAGS_ASCII_8BIT) || source_encoding == EncodingId::us_ascii;
  return is_binary ? EncodingId::binary : source_encoding;
}

void LiteralTable::check_regexp(Node node, const LiteralDraft& literal, bool is_part) {
  if (!unit_.options.check_regexp || !checked_regexps_.insert(node.get()).second) return;
  RegexpReport report = unit_.options.check_regexp(literal.bytes, literal.encoding, literal.flags, is_part);
  for (CompileWarning& warning : report.warnings) {
    warning.line = unit_.source.line(node);
    unit_.warnings.push_back(std::move(warning));
  }
  if (report.error) unit_.fail(node, *report.error);
}

uint32_t LiteralTable::regexp(Node node, const pm_string_t& source) {
  LiteralDraft literal{.kind = LiteralKind::regexp,
                       .bytes = std::string(text_of(source)),
                       .encoding = regexp_encoding(node, unit_.source.encoding()),
                       .flags = regexp_options(node)};
  check_regexp(node, literal);
  return unit_.writer.add_literal(std::move(literal));
}

std::optional<uint32_t> LiteralTable::of(Node node) {
  UnitWriter& writer = unit_.writer;
  switch (node.type()) {
    case PM_NIL_NODE:
    case PM_TRUE_NODE:
    case PM_FALSE_NODE: return immediate(*immediate_of(node));
    case PM_INTEGER_NODE: return integer(node.as<pm_integer_node_t>().value);
    case PM_SOURCE_LINE_NODE: return immediate(int64_t{unit_.source.line(node)} * 2 + 1);
    case PM_FLOAT_NODE:
      return writer.add_literal({LiteralKind::floating, std::bit_cast<uint64_t>(node.as<pm_float_node_t>().value)});
    case PM_RATIONAL_NODE: {
      const auto& rational = node.as<pm_rational_node_t>();
      return writer.add_literal(
          {.kind = LiteralKind::rational, .elements = {integer(rational.numerator), integer(rational.denominator)}});
    }
    case PM_IMAGINARY_NODE:
      return writer.add_literal(
          {.kind = LiteralKind::imaginary, .elements = {*of(node.as<pm_imaginary_node_t>().numeric)}});
    case PM_SYMBOL_NODE:
      return writer.add_literal(
          {LiteralKind::symbol, writer.add_name(text_of(node.as<pm_symbol_node_t>().unescaped), encoding_of(node))});
    case PM_STRING_NODE:
    case PM_SOURCE_FILE_NODE:
      if (!node.has(PM_STRING_FLAGS_FROZEN) || unit_.options.locates_literals) return std::nullopt;
      return string(node);
    case PM_REGULAR_EXPRESSION_NODE: return regexp(node, node.as<pm_regular_expression_node_t>().unescaped);
    case PM_SOURCE_ENCODING_NODE:
      return writer.add_literal({.kind = LiteralKind::encoding, .encoding = unit_.source.encoding()});
    case PM_RANGE_NODE: {
      LiteralDraft range{.kind = LiteralKind::range, .flags = node.has(PM_RANGE_FLAGS_EXCLUDE_END)};
      const Node ends[] = {node.as<pm_range_node_t>().left, node.as<pm_range_node_t>().right};
      for (Node end : ends) {
        if (end.is(PM_STRING_NODE) && end.has(PM_STRING_FLAGS_FROZEN) && ends[0].is(PM_STRING_NODE) &&
            ends[1].is(PM_STRING_NODE)) {
          range.elements.push_back(string(end));
          continue;
        }
        if (end && !end.is(PM_INTEGER_NODE) && !end.is(PM_NIL_NODE)) return std::nullopt;
        range.elements.push_back(end ? *of(end) : immediate(immediate::nil_bits));
      }
      return writer.add_literal(std::move(range));
    }
    default: return std::nullopt;
  }
}

}  // namespace shinku::compiler

// Look-ups in the generated Unicode tables, and the character types of the other encodings.
#include "text/unicode.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "text/ascii.h"
#include "text/unicode_tables.h"

namespace shinku {

bool contains(CodeIntervals intervals, uint32_t code) {
  auto found = std::partition_point(intervals.begin(), intervals.end(), [=](auto& item) { return item.last < code; });
  return found != intervals.end() && found->first <= code;
}

namespace unicode {
namespace {

CodeIntervals intervals_in(tables::Slice slice) { return {tables::intervals + slice.start, slice.count}; }

std::string_view name_of(const tables::Property& property) {
  return {tables::property_names + property.name.start, property.name.count};
}

// Finds a code's entry without a search.
class CaseIndex {
 public:
  explicit CaseIndex(Case target) : entries_(case_entries(target)), blocks_(entries_.back().code / block_size + 1) {
    for (size_t index = entries_.size(); index-- > 0;) {
      Block& block = blocks_[entries_[index].code / block_size];
      block.present |= bit_of(entries_[index].code);
      block.first = index;
    }
  }

  [[nodiscard]] const CaseMapping* find(uint32_t code) const {
    Block block = code / block_size < blocks_.size() ? blocks_[code / block_size] : Block{};
    if ((block.present & bit_of(code)) == 0) return nullptr;
    return &entries_[block.first + std::popcount(block.present & (bit_of(code) - 1))].mapping;
  }

 private:
  struct Block {
    uint32_t present;  // A bit for each code that has an entry.
    uint32_t first;    // The index of the first of those entries.
  };
  static constexpr uint32_t block_size = 32;
  static uint32_t bit_of(uint32_t code) { return 1U << code % block_size; }

  std::span<const CaseEntry> entries_;
  std::vector<Block> blocks_;
};

template <Case Target>
const CaseMapping* look_up_case(uint32_t code) {
  static const auto* index = new CaseIndex(Target);
  return index->find(code);
}

}  // namespace

std::string_view version() { return tables::version; }

CodeIntervals intervals_of(CharType type) { return intervals_in(tables::char_types[size_t(type)]); }

std::optional<CodeIntervals> find_property(std::string_view name) {
  std::string key;
  for (char letter : name) {
    if (letter != ' ' && letter != '-' && letter != '_') key += char(ascii::to_lower(letter));
  }
  const auto* end = tables::properties + tables::property_count;
  const auto* found = std::partition_point(tables::properties, end, [&](auto& item) { return name_of(item) < key; });
  if (found == end || name_of(*found) != key) return std::nullopt;
  return intervals_in(found->intervals);
}

std::span<const CaseEntry> case_entries(Case target) {
  tables::Slice slice = tables::cases[size_t(target)];
  return {tables::case_entries + slice.start, slice.count};
}

const CaseMapping* find_case_mapping(uint32_t code, Case target) {
  switch (target) {
    case Case::lower: return look_up_case<Case::lower>(code);
    case Case::upper: return look_up_case<Case::upper>(code);
    case Case::title: return look_up_case<Case::title>(code);
    case Case::fold: break;
  }
  return look_up_case<Case::fold>(code);
}

CaseMapping map_case(uint32_t code, Case target) {
  if (code < 0x80) {
    return {{target == Case::upper || target == Case::title ? ascii::to_upper(code) : ascii::to_lower(code)}};
  }
  if (const CaseMapping* mapping = find_case_mapping(code, target)) return *mapping;
  return {{code}};
}

}  // namespace unicode

bool has_char_type(uint32_t code, CharType type, EncodingId id) {
  if (code < 0x80 && type == CharType::print) return ascii::is_print(code);
  if (code < 0x80 && type == CharType::alpha) return ascii::is_alpha(code);
  if (code < 0x80 && type == CharType::digit) return ascii::is_digit(code);
  if (code < 0x80 || is_unicode(id)) return contains(unicode::intervals_of(type), code);
  if (!is_single_byte(id)) {
    return code > 0x80 && (type == CharType::word || type == CharType::graph || type == CharType::print);
  }
  for (const auto& page : std::span(unicode::tables::code_page_types, unicode::tables::code_page_count)) {
    if (page.id == id) return code <= 0xFF && (page.types[code - 0x80] >> int(type) & 1) != 0;
  }
  return false;
}

}  // namespace shinku

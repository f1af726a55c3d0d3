// Evaluating classes, types and properties, and closing them under case.
#include "regexp/code_set.h"

#include <algorithm>

#include "text/ascii.h"
#include "text/transcode.h"

namespace shinku::regexp {
namespace {

using unicode::CaseEntry;
using unicode::CaseMapping;

constexpr uint32_t kelvin_sign = 0x212A;
constexpr uint32_t long_s = 0x17F;
constexpr uint32_t sharp_s = 0xDF;

struct JapaneseScript {
  std::string_view name;
  CodeInterval euc_jp[4];
  CodeInterval shift_jis[4];
};
constexpr JapaneseScript japanese_scripts[] = {
    {"hiragana", {{0xA4A1, 0xA4F3}}, {{0x829F, 0x82F1}}},
    {"katakana",
     {{0x8EA6, 0x8EAF}, {0x8EB1, 0x8EDD}, {0xA5A1, 0xA5F6}},
     {{0xA6, 0xAF}, {0xB1, 0xDD}, {0x8340, 0x8396}}},
    {"han", {{0xA1B8, 0xA1B8}, {0xB0A1, 0xF4A6}, {0x8FB0A1, 0x8FEDF3}}, {{0x8157, 0x8157}, {0x889F, 0xEAA4}}},
    {"latin", {{'A', 'Z'}, {'a', 'z'}, {0xA3C1, 0xA3FA}}, {{'A', 'Z'}, {'a', 'z'}, {0x8260, 0x829A}}},
    {"greek", {{0xA6A1, 0xA6D8}}, {{0x839F, 0x83D6}}},
    {"cyrillic", {{0xA7A1, 0xA7F1}}, {{0x8440, 0x8491}}},
};

// The full-width Latin, the Greek and the Cyrillic letters of JIS X 0208. Shift_JIS steps over a byte among the last.
struct CasedRun {
  uint16_t upper;
  uint16_t lower;
  uint16_t count;
};
constexpr CasedRun euc_jp_letters[] = {{0xA3C1, 0xA3E1, 26}, {0xA6A1, 0xA6C1, 24}, {0xA7A1, 0xA7D1, 33}};
constexpr CasedRun shift_jis_letters[] = {
    {0x8260, 0x8281, 26}, {0x839F, 0x83BF, 24}, {0x8440, 0x8470, 15}, {0x844F, 0x8480, 18}};

std::span<const CasedRun> cased_runs(EncodingId encoding) {
  if (family_of(encoding) == EncodingFamily::euc_jp) return euc_jp_letters;
  if (family_of(encoding) == EncodingFamily::shift_jis) return shift_jis_letters;
  return {};
}

bool has_sharp_s(EncodingId encoding) {
  return has_char_type(sharp_s, CharType::lower, encoding) && to_unicode(sharp_s, encoding) == sharp_s;
}

std::string lower_case(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) letter = char(ascii::to_lower(letter));
  return lower;
}

std::optional<CodeSet> japanese_script(std::string_view name, EncodingFamily family) {
  if (family != EncodingFamily::euc_jp && family != EncodingFamily::shift_jis) return std::nullopt;
  for (const JapaneseScript& script : japanese_scripts) {
    if (!ascii::equal_ignoring_case(name, script.name)) continue;
    const CodeInterval* intervals = family == EncodingFamily::euc_jp ? script.euc_jp : script.shift_jis;
    return CodeSet(intervals, std::find_if(intervals, intervals + 4, [](auto item) { return item.last == 0; }));
  }
  return std::nullopt;
}

CodeSet complement(const CodeSet& set) {
  CodeSet result;
  uint64_t next = 0;
  for (auto [first, last] : set) {
    if (first > next) result.push_back({uint32_t(next), first - 1});
    next = uint64_t{last} + 1;
  }
  if (next <= UINT32_MAX) result.push_back({uint32_t(next), UINT32_MAX});
  return result;
}

void append(CodeSet& set, const CodeSet& more) { set.insert(set.end(), more.begin(), more.end()); }

CodeSet set_of_type(CharType type, EncodingId encoding, bool ascii_only) {
  CodeIntervals all = unicode::intervals_of(type);
  if (is_unicode(encoding) && !ascii_only) return {all.begin(), all.end()};
  CodeSet set;
  for (size_t index = 0; index < all.size() && all[index].first < 0x80; index++) {
    set.push_back({all[index].first, std::min(all[index].last, 0x7FU)});
  }
  if (ascii_only) return set;
  for (uint32_t code = 0x80; code < 0x100; code++) {
    if (has_char_type(code, type, encoding)) set.push_back({code, code});
  }
  if (!is_single_byte(encoding) && has_char_type(0x100, type, encoding)) set.push_back({0x100, UINT32_MAX});
  return normalize(std::move(set));
}

CodeSet set_of_property(std::string_view name, EncodingId encoding) {
  if (is_unicode(encoding)) {
    CodeIntervals intervals = unicode::find_property(name).value_or(CodeIntervals());
    return {intervals.begin(), intervals.end()};
  }
  if (std::optional<CharType> type = find_char_type(lower_case(name))) return set_of_type(*type, encoding, false);
  return japanese_script(name, family_of(encoding)).value_or(CodeSet());
}

CodeSet members_of(const Node& node, Target target, bool skips_ascii_types);

// Without the node's own negation.
CodeSet positive_members_of(const Node& node, Target target, bool skips_ascii_types) {
  CodeSet set;
  switch (node.kind) {
    case NodeKind::any_but_newline: return complement({{'\n', '\n'}});
    case NodeKind::code_range: return {{node.low, node.high}};
    case NodeKind::char_type: return set_of_type(node.type, target.encoding, node.ascii_only || target.ascii_subject);
    case NodeKind::property: return set_of_property(node.name, target.encoding);
    case NodeKind::set_union:
      for (const Node* child : node.children) append(set, members_of(*child, target, skips_ascii_types));
      return normalize(std::move(set));
    default:
      for (const Node* child : node.children) append(set, complement(members_of(*child, target, skips_ascii_types)));
      return node.children.empty() ? set : complement(normalize(std::move(set)));
  }
}

CodeSet members_of(const Node& node, Target target, bool skips_ascii_types) {
  if (skips_ascii_types && node.kind == NodeKind::char_type && node.ascii_only) return {};
  CodeSet set = positive_members_of(node, target, skips_ascii_types);
  return node.negated ? complement(set) : set;
}

bool has_lower_folding(const CaseEntry& left, const CaseEntry& right) {
  return std::lexicographical_compare(left.mapping.codes, left.mapping.codes + 3, right.mapping.codes,
                                      right.mapping.codes + 3);
}

// Those whose folding has at least so many characters, in its order.
template <int LeastSize>
const std::vector<CaseEntry>& entries_by_folding() {
  static const auto* entries = [] {
    auto* sorted = new std::vector<CaseEntry>;
    std::ranges::copy_if(unicode::case_entries(unicode::Case::fold), std::back_inserter(*sorted),
                         [](const CaseEntry& entry) { return entry.mapping.size() >= LeastSize; });
    std::sort(sorted->begin(), sorted->end(), has_lower_folding);
    return sorted;
  }();
  return *entries;
}

// Types that are limited to ASCII bring in no other characters: \w ignoring case does not match the Kelvin sign.
CodeSet close_under_case(const CodeSet& set, const CodeSet& may_leave_ascii, Target target) {
  CodeSet closed = set;
  auto link = [&](uint32_t code) {
    CodeSet variants = case_variants(code, target.encoding);
    for (CodeInterval from : variants) {
      if (!contains(set, from.first)) continue;
      for (CodeInterval to : variants) {
        if ((from.first < 0x80) == (to.first < 0x80) || contains(may_leave_ascii, from.first)) closed.push_back(to);
      }
    }
  };
  for (uint32_t code = 'a'; code <= 'z'; code++) {
    uint32_t upper = ascii::to_upper(code);
    if (code == 'k' || code == 's') {
      link(code);
    } else if (contains(set, code) != contains(set, upper)) {
      closed.insert(closed.end(), {{code, code}, {upper, upper}});
    }
  }
  if (!target.ascii_subject && !set.empty() && set.back().last >= 0x80) {
    if (is_unicode(target.encoding)) {
      for (const CaseEntry& entry : unicode::case_entries(unicode::Case::fold)) {
        if (contains(set, entry.code) != contains(set, entry.mapping.codes[0]) || entry.mapping.size() > 1) {
          link(entry.code);
        }
      }
    } else {
      for (uint32_t code = 0x80; code < 0x100; code++) link(code);
      for (CasedRun run : cased_runs(target.encoding)) {
        for (uint32_t index = 0; index < run.count; index++) link(run.lower + index);
      }
    }
  }
  return normalize(std::move(closed));
}

}  // namespace

std::optional<CharType> find_char_type(std::string_view name) {
  static constexpr std::string_view names[] = {"alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph",
                                               "lower", "print", "punct", "space", "upper", "word",  "xdigit"};
  const auto* found = std::find(std::begin(names), std::end(names), name);
  if (found == std::end(names)) return std::nullopt;
  return CharType(found - names);
}

bool has_ascii_type(uint32_t code, CharType type) {
  if (type == CharType::word) return ascii::is_word(code);
  return type == CharType::digit ? ascii::is_digit(code) : contains(unicode::intervals_of(type), code);
}

bool has_property(std::string_view name, EncodingId encoding) {
  if (is_unicode(encoding)) return unicode::find_property(name).has_value();
  return find_char_type(lower_case(name)) || japanese_script(name, family_of(encoding));
}

CodeSet normalize(CodeSet intervals) {
  std::sort(intervals.begin(), intervals.end(), [](auto left, auto right) { return left.first < right.first; });
  size_t count = 0;
  for (CodeInterval interval : intervals) {
    if (count > 0 && interval.first <= uint64_t{intervals[count - 1].last} + 1) {
      intervals[count - 1].last = std::max(intervals[count - 1].last, interval.last);
    } else {
      intervals[count++] = interval;
    }
  }
  intervals.resize(count);
  return intervals;
}

CodeSet evaluate_set(const Node& node, Target target) {
  CodeSet set = positive_members_of(node, target, false);
  if (node.ignores_case) set = close_under_case(set, positive_members_of(node, target, true), target);
  return node.negated ? complement(set) : set;
}

CaseMapping fold(uint32_t code, EncodingId encoding) {
  if (code < 0x80 || is_unicode(encoding)) return unicode::map_case(code, unicode::Case::fold);
  if (code == sharp_s && has_sharp_s(encoding)) return {{'s', 's'}};
  for (CasedRun run : cased_runs(encoding)) {
    if (code - run.upper < run.count) return {{code - run.upper + run.lower}};
  }
  if (is_single_byte(encoding) && has_char_type(code, CharType::upper, encoding)) {
    CaseMapping lower = unicode::map_case(to_unicode(code, encoding).value_or(0), unicode::Case::lower);
    if (lower.size() == 1 && lower.codes[0] != 0) return {{from_unicode(lower.codes[0], encoding).value_or(code)}};
  }
  return {{code}};
}

CodeSet case_variants(uint32_t code, EncodingId encoding) {
  CaseMapping folding = fold(code, encoding);
  uint32_t first = folding.codes[0];
  CodeSet variants;
  auto add = [&](uint32_t variant) { variants.push_back({variant, variant}); };
  if (folding.size() == 1) add(first);
  if (folding.size() == 1 && first < 0x80) {
    if (ascii::is_lower(first)) add(ascii::to_upper(first));
    if (is_unicode(encoding) && (first == 'k' || first == 's')) add(first == 'k' ? kelvin_sign : long_s);
  } else if (is_unicode(encoding)) {
    const auto& entries = entries_by_folding<1>();
    auto [begin, end] = std::equal_range(entries.begin(), entries.end(), CaseEntry{0, folding}, has_lower_folding);
    for (; begin != end; ++begin) add(begin->code);
  } else if (folding.size() > 1) {
    add(code);
  } else if (is_single_byte(encoding) && has_char_type(first, CharType::lower, encoding)) {
    CaseMapping upper = unicode::map_case(to_unicode(first, encoding).value_or(0), unicode::Case::upper);
    if (upper.size() == 1 && upper.codes[0] >= 0x80) add(from_unicode(upper.codes[0], encoding).value_or(first));
  }
  for (CasedRun run : cased_runs(encoding)) {
    if (first - run.lower < run.count) add(first - run.lower + run.upper);
  }
  return variants;
}

bool has_compound_folding(std::u32string_view folded, EncodingId encoding) {
  if (folded.size() < 2) return false;
  if (!is_unicode(encoding)) return folded.find(U"ss") != std::u32string_view::npos && has_sharp_s(encoding);
  const auto& entries = entries_by_folding<2>();
  for (; folded.size() > 1; folded.remove_prefix(1)) {
    auto found = std::ranges::lower_bound(entries, CaseEntry{0, {{folded[0], folded[1]}}}, has_lower_folding);
    for (; found != entries.end() && found->mapping.codes[0] == folded[0] && found->mapping.codes[1] == folded[1];
         ++found) {
      if (found->mapping.size() == 2 || (folded.size() > 2 && found->mapping.codes[2] == folded[2])) return true;
    }
  }
  return false;
}

std::vector<std::u32string> compound_foldings(const Node& set, EncodingId encoding) {
  std::vector<std::u32string> foldings;
  if (!set.ignores_case || set.negated || set.kind != NodeKind::set_union || !has_sharp_s(encoding)) return foldings;
  for (const Node* member : set.children) {
    if (member->kind != NodeKind::code_range || member->high < 0x80) continue;
    for (const CaseEntry& entry : unicode::case_entries(unicode::Case::fold)) {
      if (entry.mapping.size() == 1 || entry.code < member->low || entry.code > member->high) continue;
      if (entry.code != sharp_s && !is_unicode(encoding)) break;
      std::u32string folding(entry.mapping.begin(), entry.mapping.end());
      if (std::find(foldings.begin(), foldings.end(), folding) == foldings.end()) foldings.push_back(folding);
    }
  }
  return foldings;
}

}  // namespace shinku::regexp

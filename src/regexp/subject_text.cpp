// The ways of reading the subject that decode its characters.
#include "regexp/subject_text.h"

#include <algorithm>

#include "text/search.h"

namespace shinku::regexp {

uint32_t SubjectText::read(const char*& at) const {
  if (is_whole_character(*at)) return uint8_t(*at++);
  int length = has_plain_ascii_ ? int(std::min<ptrdiff_t>(utf8::length_from_lead(*at), end - at))
                                : char_length(at, end, encoding_);
  at += length;
  return has_plain_ascii_ ? utf8::decode(at - length, length) : decode_char(at - length, length, encoding_);
}

const char* SubjectText::match_decoded(const CharSet& set, const char* at) const {
  return contains(set.codes, read(at)) ? at : nullptr;
}

bool SubjectText::is_decoded_word(const char* at, bool ascii_only) const {
  uint32_t code = read(at);
  return ascii_only ? ascii::is_word(code) : has_char_type(code, CharType::word, encoding_);
}

// Where trail bytes look like lead bytes, start_of_character counts from afar. The end of a character tells more.
const char* SubjectText::before_long_character(const char* at) const {
  using enum EncodingFamily;
  EncodingFamily family = family_of(encoding_);
  bool has_pairs = family == euc_jp || family == euc_kr || family == big5 || family == cp949 || family == gbk;
  if (!has_pairs || at - begin < 3 || uint8_t(at[-1]) < 0xA1) return start_of_character(at - 1);
  constexpr uint8_t lead_of_three = 0x8F;
  return at - (family == euc_jp && uint8_t(at[-3]) == lead_of_three ? 3 : 2);
}

const char* SubjectText::match_folded(std::u32string_view folding, const char* at) const {
  while (!folding.empty()) {
    if (at == end) return nullptr;
    for (uint32_t part : fold(read(at), encoding_)) {
      if (!folding.starts_with(part)) return nullptr;
      folding.remove_prefix(1);
    }
  }
  return at;
}

const char* SubjectText::match_again(const char* from, const char* to, bool ignores_case, const char* at) const {
  if (to < from || to - from > end - at) return nullptr;
  if (!ignores_case) return std::memcmp(from, at, to - from) == 0 ? at + (to - from) : nullptr;
  while (from < to) {
    if (at == end || fold(read(from), encoding_) != fold(read(at), encoding_)) return nullptr;
  }
  return at;
}

const char* SubjectText::match_groups(const GroupReference& reference, const char* const* registers,
                                      const char* at) const {
  for (size_t index = reference.groups.size(); index-- > 0;) {
    const char* const* span = registers + 2 * size_t{reference.groups[index]};
    if (!span[1]) continue;
    if (const char* after = match_again(span[0], span[1], reference.ignores_case, at)) return after;
  }
  return nullptr;
}

const char* SubjectText::find(std::string_view text, const char* at) const {
  size_t found = find_bytes(bytes(), text, at - begin);
  return found == not_found ? nullptr : begin + found;
}

const char* SubjectText::skip_to_required(const Program& program, const char* at, const char*& found) const {
  if (at <= found || program.required.empty()) return at;
  const char* earliest = found = find(program.required, at);
  while (earliest && earliest > at && program.before_required.has(uint8_t(earliest[-1]))) earliest--;
  return earliest;
}

const char* SubjectText::match_grapheme(const char* at) const {
  return at == end ? nullptr : at + grapheme_cluster_length(at, end, encoding_);
}

}  // namespace shinku::regexp

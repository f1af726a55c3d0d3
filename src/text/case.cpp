// Changing the case of text, as String#upcase and its relatives do.
#include <iterator>
#include <utility>

#include "text/ascii.h"
#include "text/transcode.h"
#include "text/unicode.h"
#include "text/utf8.h"

namespace shinku {
namespace {

using unicode::Case;
using unicode::CaseMapping;
using unicode::map_case;

constexpr uint32_t dotted_capital_i = 0x130;
constexpr uint32_t dotless_small_i = 0x131;

// In the other legacy encodings only ASCII letters change.
bool has_case_beyond_ascii(EncodingId id) {
  using enum EncodingId;
  return is_unicode(id) || (id >= iso_8859_1 && id <= iso_8859_16) || (id >= windows_1250 && id <= windows_1257);
}

// A title-case letter stands for a capital and a small letter, and each is swapped.
CaseMapping swap_title_case(uint32_t code) {
  switch (code) {
    case 0x1C5: return {{'d', 0x17D}};
    case 0x1C8: return {{'l', 'J'}};
    case 0x1CB: return {{'n', 'J'}};
    case 0x1F2: return {{'d', 'Z'}};
  }
  CaseMapping parts = map_case(code, Case::upper);
  parts.codes[0] = map_case(parts.codes[0], Case::lower).codes[0];
  return parts;
}

Case usual_target(CaseChange change) {
  return change == CaseChange::upcase ? Case::upper : change == CaseChange::fold ? Case::fold : Case::lower;
}

CaseMapping change_char(uint32_t code, CaseChange change, bool is_first, CaseRules rules) {
  Case target = usual_target(change);
  if (change == CaseChange::capitalize && is_first) target = Case::title;
  if (change == CaseChange::swapcase) {
    CaseMapping same{{code}};
    if (map_case(code, Case::lower) == same) {
      target = Case::upper;
    } else if (map_case(code, Case::upper) != same) {
      return swap_title_case(code);
    }
  }
  if (rules == CaseRules::turkic) {
    bool lowers = target == Case::lower || target == Case::fold;
    if (code == 'I' && lowers) return {{dotless_small_i}};
    if (code == dotted_capital_i && lowers) return {{'i'}};
    if (code == 'i' && !lowers) return {{dotted_capital_i}};
  }
  // Georgian has capitals, but never starts a word with one.
  if (target == Case::title && code >= 0x1C90 && code <= 0x1CBF) target = Case::lower;
  return map_case(code, target);
}

char change_ascii(char letter, CaseChange change, bool is_first) {
  bool raises = change == CaseChange::upcase || (change == CaseChange::capitalize && is_first) ||
                (change == CaseChange::swapcase && ascii::is_lower(letter));
  return char(raises ? ascii::to_upper(letter) : ascii::to_lower(letter));
}

constexpr int max_mapping_bytes = 3 * max_char_bytes;

// Returns the number of bytes written, or 0 unless the encoding has every character.
int write_mapping(const CaseMapping& mapping, EncodingId id, char* out) {
  int length = 0;
  for (uint32_t code : mapping) {
    std::optional<uint32_t> native = from_unicode(code, id);
    if (!native) return 0;
    length += encode_char(*native, id, out + length);
  }
  return length;
}

// Returns the number of bytes written.
int write_changed(std::string_view bytes, EncodingId id, CaseChange change, bool is_first, CaseRules rules, char* out) {
  uint32_t native = decode_char(bytes.data(), int(bytes.size()), id);
  if (is_unicode(id) && rules != CaseRules::ascii) {
    int length = 0;
    for (uint32_t code : change_char(native, change, is_first, rules)) length += encode_char(code, id, out + length);
    return length;
  }
  std::optional<uint32_t> code = rules == CaseRules::ascii && native >= 0x80 ? std::nullopt : to_unicode(native, id);
  // A code page has no combining dot to keep.
  if (code == dotted_capital_i) rules = CaseRules::turkic;
  int length = code ? write_mapping(change_char(*code, change, is_first, rules), id, out) : 0;
  return length > 0 ? length : int(bytes.copy(out, bytes.size()));
}

}  // namespace

bool change_case(std::string_view text, EncodingId id, CaseChange change, CaseRules rules, std::string& out) {
  if (rules != CaseRules::ascii && !has_case_beyond_ascii(id)) rules = CaseRules::ascii;
  bool has_turkic_letters = rules != CaseRules::ascii && from_unicode(dotted_capital_i, id);
  if (rules == CaseRules::turkic && !has_turkic_letters) rules = CaseRules::full;
  bool bytewise = rules == CaseRules::ascii && (is_utf8(id) || is_single_byte(id));
  bool plain_ascii = rules != CaseRules::turkic && is_ascii_compatible(id);
  // Then one table decides each character after the first.
  bool is_lookup = id == EncodingId::utf_8 && rules == CaseRules::full && change != CaseChange::swapcase;
  Case target = usual_target(change);
  out.reserve(out.size() + text.size());
  const char* end = text.data() + text.size();
  char chunk[256];
  char* to = chunk;
  for (const char* at = text.data(); at < end;) {
    if (std::end(chunk) - to < max_mapping_bytes) out.append(chunk, std::exchange(to, chunk) - chunk);
    bool is_first = at == text.data();
    if (bytewise || (plain_ascii && uint8_t(*at) < 0x80)) {
      *to++ = change_ascii(*at++, change, is_first);
      continue;
    }
    CharLength length = is_lookup ? utf8::measure(at, end) : precise_char_length(at, end, id);
    if (!length.is_valid()) return false;
    if (!is_lookup || is_first) {
      to += write_changed({at, length.bytes}, id, change, is_first, rules, to);
    } else if (const CaseMapping* mapping = unicode::find_case_mapping(utf8::decode(at, length.bytes), target)) {
      for (uint32_t code : *mapping) to += utf8::encode(code, to);
    } else {
      for (int index = 0; index < length.bytes; index++) *to++ = at[index];
    }
    at += length.bytes;
  }
  out.append(chunk, to - chunk);
  return true;
}

}  // namespace shinku

// What the Unicode Character Database says of characters, and the same questions for text in any encoding.
#pragma once

#include <span>
#include <string>

#include "text/encoding.h"

namespace shinku {

struct CodeInterval {
  uint32_t first;
  uint32_t last;
};
using CodeIntervals = std::span<const CodeInterval>;  // Ascending and apart.

bool contains(CodeIntervals, uint32_t code);

// The classes of POSIX brackets. The generator reads their names from here.
enum class CharType : uint8_t {
  alnum,
  alpha,
  ascii,
  blank,
  cntrl,
  digit,
  graph,
  lower,
  print,
  punct,
  space,
  upper,
  word,
  xdigit
};

namespace unicode {

std::string_view version();
CodeIntervals intervals_of(CharType);
// What \p{name} matches. Case, spaces, hyphens and underscores in the name do not count.
std::optional<CodeIntervals> find_property(std::string_view name);

// What one character becomes in another case.
struct CaseMapping {
  // Zero after the last, which is at most the third. GCC would return 12 bytes through the stack, with a stall.
  uint32_t codes[4];

  [[nodiscard]] int size() const { return codes[2] ? 3 : codes[1] ? 2 : 1; }
  [[nodiscard]] const uint32_t* begin() const { return codes; }
  [[nodiscard]] const uint32_t* end() const { return codes + size(); }
  bool operator==(const CaseMapping&) const = default;
};
struct CaseEntry {
  uint32_t code;
  CaseMapping mapping;
};
enum class Case : uint8_t { lower, upper, title, fold };

// Null if the character stays as it is. It must not be ASCII.
const CaseMapping* find_case_mapping(uint32_t code, Case);
CaseMapping map_case(uint32_t code, Case);
std::span<const CaseEntry> case_entries(Case);  // Every character that changes, ascending.

}  // namespace unicode

// `code` is a code point of that encoding.
bool has_char_type(uint32_t code, CharType, EncodingId);
// Whether String#inspect shows the character as it is.
inline bool is_printable(uint32_t code, EncodingId id) { return has_char_type(code, CharType::print, id); }

enum class CaseChange : uint8_t { upcase, downcase, capitalize, swapcase, fold };
// Ruby's :lithuanian gives the same results as no option.
enum class CaseRules : uint8_t { full, ascii, turkic };

// Appends the changed text. Returns false if it is broken, where Ruby raises "input string invalid".
[[nodiscard]] bool change_case(std::string_view, EncodingId, CaseChange, CaseRules, std::string& out);

// The bytes in the extended grapheme cluster at `at`, which is before `end`. Outside Unicode that is one character, or
// CR LF. A broken character stands alone.
size_t grapheme_cluster_length(const char* at, const char* end, EncodingId);

}  // namespace shinku

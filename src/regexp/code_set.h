// Sets of code points: what a class, type or property stands for in one encoding, and which characters differ only
// by case.
#pragma once

#include "regexp/syntax.h"

namespace shinku::regexp {

using CodeSet = std::vector<CodeInterval>;  // Ascending and apart.

// What a program is compiled for. Sets made for an ASCII subject are right only below 0x80.
struct Target {
  EncodingId encoding;
  bool ascii_subject;

  [[nodiscard]] bool has_single_bytes() const { return ascii_subject || is_single_byte(encoding); }
};

std::optional<CharType> find_char_type(std::string_view name);
bool has_ascii_type(uint32_t code, CharType type);
bool has_property(std::string_view name, EncodingId);

// Sorts and merges any intervals.
CodeSet normalize(CodeSet intervals);
// The characters that a node for which is_set() holds matches.
CodeSet evaluate_set(const Node& node, Target);

// Two texts are equal ignoring case if the foldings of their characters join to the same sequence.
unicode::CaseMapping fold(uint32_t code, EncodingId);
// Every character with the same folding, this one included.
CodeSet case_variants(uint32_t code, EncodingId);
// Whether any part of the folded text is what a single character folds to, as "ss" is.
bool has_compound_folding(std::u32string_view folded, EncodingId);
// The foldings of more than one character among those that the class lists outright.
std::vector<std::u32string> compound_foldings(const Node& set, EncodingId);

}  // namespace shinku::regexp

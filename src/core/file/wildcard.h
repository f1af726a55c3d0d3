// Shell patterns, for File.fnmatch and Dir.glob.
#pragma once

#include <string>
#include <vector>

#include "text/encoding.h"

namespace shinku::wildcard {

enum Flags : int { no_escape = 1, path_name = 2, dot_match = 4, case_fold = 8, braces = 16 };

// Both are in this encoding, which is ASCII-compatible.
bool matches(std::string_view pattern, std::string_view name, EncodingId encoding, int flags);

// The patterns that {a,b} stands for, in order. One with an unclosed brace stands for none.
std::vector<std::string> expand_braces(std::string_view pattern, EncodingId encoding, int flags);

// Where the first of these ASCII characters is, unless a backslash hides it. The pattern's size if there is none.
size_t find_unescaped(std::string_view pattern, std::string_view characters, size_t start, EncodingId encoding,
                      int flags);

}  // namespace shinku::wildcard

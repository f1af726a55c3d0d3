// Substring search that accepts a place only if characters start at both of its ends.
#pragma once

#include "text/encoding.h"

namespace shinku {

inline constexpr size_t not_found = std::string_view::npos;

// The byte offset of the first occurrence at or after the character at `from`, or not_found. The code range is the
// text's.
size_t find_substring(std::string_view text, std::string_view needle, size_t from, EncodingId,
                      CodeRange = CodeRange::unknown);
// The last occurrence that starts at or before `from`.
size_t find_last_substring(std::string_view text, std::string_view needle, size_t from, EncodingId,
                           CodeRange = CodeRange::unknown);

// Plain bytes, in linear time.
size_t find_bytes(std::string_view text, std::string_view needle, size_t from);

}  // namespace shinku

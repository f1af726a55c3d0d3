// Substring search: memchr while the first byte is rare, then the C library's linear-time memmem.
#include "text/search.h"

#include <algorithm>
#include <cstring>

namespace shinku {
namespace {

constexpr size_t false_starts_before_memmem = 8;

bool lies_on_boundaries(std::string_view text, size_t at, size_t length, EncodingId id, CodeRange range) {
  return range == CodeRange::ascii || (is_char_boundary(text, at, id) && is_char_boundary(text, at + length, id));
}

}  // namespace

size_t find_bytes(std::string_view text, std::string_view needle, size_t from) {
  if (from > text.size() || needle.size() > text.size() - from) return not_found;
  if (needle.empty()) return from;
  const char* at = text.data() + from;
  const char* end = text.data() + text.size();
  const char* last = end - needle.size();
  for (size_t attempt = 0; attempt < false_starts_before_memmem; attempt++, at++) {
    at = static_cast<const char*>(std::memchr(at, needle[0], last + 1 - at));
    if (!at) return not_found;
    if (needle.size() == 1 || std::memcmp(at, needle.data(), needle.size()) == 0) return at - text.data();
  }
  at = static_cast<const char*>(memmem(at, end - at, needle.data(), needle.size()));
  return at ? at - text.data() : not_found;
}

size_t find_substring(std::string_view text, std::string_view needle, size_t from, EncodingId id, CodeRange range) {
  for (size_t at; (at = find_bytes(text, needle, from)) != not_found; from = at + 1) {
    if (lies_on_boundaries(text, at, needle.size(), id, range)) return at;
  }
  return not_found;
}

size_t find_last_substring(std::string_view text, std::string_view needle, size_t from, EncodingId id,
                           CodeRange range) {
  if (needle.size() > text.size()) return not_found;
  size_t limit = std::min(from, text.size() - needle.size()) + 1;
  if (needle.empty()) return char_start(text, limit - 1, id);
  while (const auto* found = static_cast<const char*>(memrchr(text.data(), needle[0], limit))) {
    limit = found - text.data();
    if (std::memcmp(found, needle.data(), needle.size()) != 0) continue;
    if (lies_on_boundaries(text, limit, needle.size(), id, range)) return limit;
  }
  return not_found;
}

}  // namespace shinku

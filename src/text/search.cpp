// Substring search: memchr while the first byte is rare, then vectors while the first and last bytes together are, and
// then the C library's linear-time memmem.
#include "text/search.h"
#include "text/byte_vector.h"
#include "text/utf8.h"

#include <algorithm>
#include <cstring>

namespace shinku {
namespace {

constexpr size_t false_starts_before_vectors = 4;

bool lies_on_boundaries(std::string_view text, size_t at, size_t length, EncodingId id, CodeRange range) {
  if (range == CodeRange::ascii) return true;
  if (range == CodeRange::valid && is_utf8(id)) {
    auto starts_char = [&](size_t offset) { return offset == text.size() || !utf8::is_continuation(text[offset]); };
    return starts_char(at) && starts_char(at + length);
  }
  return is_char_boundary(text, at, id) && is_char_boundary(text, at + length, id);
}

// Moves on while the needle cannot start there, and for as long as false starts cost less than what they skip.
const char* skip_by_both_ends(const char* at, const char* last, std::string_view needle) {
  const char* start = at;
  auto candidates = [&](const char* place) {
    return (load_vector(place) == int8_t(needle.front())) &
           (load_vector(place + needle.size() - 1) == int8_t(needle.back()));
  };
  for (size_t compared = 0; last - at >= ptrdiff_t{2 * vector_bytes}; at += 2 * vector_bytes) {
    if (!has_high_bit(candidates(at) | candidates(at + vector_bytes))) continue;
    for (const char* word = at; word < at + 2 * vector_bytes; word += sizeof(uint64_t)) {
      auto [low, high] = std::bit_cast<VectorHalves>(candidates(word - (word - at) % vector_bytes));
      uint64_t lanes = ((word - at) % vector_bytes == 0 ? low : high) & 0x0101010101010101;
      for (; lanes != 0; lanes &= lanes - 1) {
        const char* place = word + std::countr_zero(lanes) / 8;
        compared += needle.size();
        if (compared > 4 * size_t(at - start) + 1024 || std::memcmp(place, needle.data(), needle.size()) == 0)
          return place;
      }
    }
  }
  return at;
}

}  // namespace

size_t find_bytes(std::string_view text, std::string_view needle, size_t from) {
  if (from > text.size() || needle.size() > text.size() - from) return not_found;
  if (needle.empty()) return from;
  const char* at = text.data() + from;
  const char* end = text.data() + text.size();
  const char* last = end - needle.size();
  for (size_t attempt = 0; attempt < false_starts_before_vectors; attempt++, at++) {
    at = static_cast<const char*>(std::memchr(at, needle[0], last + 1 - at));
    if (!at) return not_found;
    if (needle.size() == 1 || std::memcmp(at, needle.data(), needle.size()) == 0) return at - text.data();
  }
  at = skip_by_both_ends(at, last, needle);
  if (std::string_view(at, end - at).starts_with(needle)) return at - text.data();
  at = static_cast<const char*>(memmem(at, end - at, needle.data(), needle.size()));
  return at ? at - text.data() : not_found;
}

size_t find_substring(std::string_view text, std::string_view needle, size_t from, EncodingId id, CodeRange range) {
  // Some encodings tell where a character starts only by counting from an earlier one, so keep a recent one at hand.
  size_t known_start = from;
  for (size_t at; (at = find_bytes(text, needle, from)) != not_found; from = at + 1) {
    std::string_view rest = text.substr(known_start);
    if (lies_on_boundaries(rest, at - known_start, needle.size(), id, range)) return at;
    known_start += char_start(rest, at - known_start, id);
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

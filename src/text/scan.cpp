// Passes over whole runs of text: validation, counting and indexing. ASCII and UTF-8 go many bytes at a time.
#include <algorithm>
#include <cstring>

#include "text/byte_vector.h"
#include "text/encoding.h"
#include "text/utf8.h"

namespace shinku {
namespace {

constexpr uint64_t high_bits = 0x8080808080808080;
constexpr size_t word_bytes = sizeof(uint64_t);

uint64_t load_word(const char* at) {
  uint64_t word;
  std::memcpy(&word, at, word_bytes);
  return word;
}

size_t count_utf8_leads(uint64_t word) {
  uint64_t leads = ((~word | word << 1) & high_bits) >> 7;
  return leads * (high_bits >> 7) >> 56;
}

struct Progress {
  size_t bytes = 0;
  size_t chars = 0;
};

Progress advance_valid_utf8(std::string_view text, size_t char_limit) {
  Progress done;
  // A piece cannot hold more characters than bytes.
  for (size_t size; (size = std::min(text.size() - done.bytes, char_limit - done.chars)) >= 4 * vector_bytes;) {
    size -= size % (2 * vector_bytes);
    done.chars += count_bytes_where(text.substr(done.bytes, size), [](auto byte) { return byte >= int8_t(0xC0); });
    done.bytes += size;
  }
  for (; done.bytes + word_bytes <= text.size() && char_limit - done.chars >= word_bytes; done.bytes += word_bytes) {
    done.chars += count_utf8_leads(load_word(&text[done.bytes]));
  }
  for (; done.bytes < text.size(); done.bytes++) {
    if (utf8::is_continuation(text[done.bytes])) continue;
    if (done.chars == char_limit) break;
    done.chars++;
  }
  return done;
}

// Whether any of these bytes is out of place in UTF-8, given the three before each.
[[gnu::always_inline]] inline bool has_utf8_error(const char* at) {
  // Lanes are signed, so ASCII is above all other bytes.
  auto is_from = [](ByteVector bytes, uint8_t least) { return (bytes >= int8_t(least)) & bytes; };
  ByteVector bytes = load_vector(at);
  ByteVector previous = load_vector(at - 1);
  ByteVector continues =
      is_from(previous, 0xC0) | is_from(load_vector(at - 2), 0xE0) | is_from(load_vector(at - 3), 0xF0);
  ByteVector errors =
      (continues ^ (bytes < int8_t(0xC0))) | is_from(bytes, 0xF5) | ((bytes & int8_t(0xFE)) == int8_t(0xC0));
  // Overlong forms, surrogates, and codes past the last plane.
  errors |= previous == ((bytes < int8_t(0xA0)) ? int8_t(0xE0) : int8_t(0xED));
  errors |= previous == ((bytes < int8_t(0x90)) ? int8_t(0xF0) : int8_t(0xF4));
  return has_high_bit(errors);
}

// Passes valid UTF-8 from one character's start to another's, stopping somewhat before a fault or the end. Three bytes
// of the text come before it.
const char* skip_valid_utf8(const char* start, const char* end) {
  const char* at = start;
  while (size_t(end - at) >= vector_bytes && !has_utf8_error(at)) at += vector_bytes;
  if (at == start) return at;
  do at--;
  while (utf8::is_continuation(*at) && at > start);
  return at;
}

// Steps over characters until the limit or the end of the text.
Progress advance(std::string_view text, size_t char_limit, EncodingId id, CodeRange range) {
  if (range == CodeRange::ascii || is_single_byte(id)) {
    size_t count = std::min(text.size(), char_limit);
    return {count, count};
  }
  if (range == CodeRange::valid && is_utf8(id)) return advance_valid_utf8(text, char_limit);
  if (min_char_length(id) == 4) {
    size_t count = std::min((text.size() + 3) / 4, char_limit);
    return {std::min(count * 4, text.size()), count};
  }
  Progress done;
  while (done.bytes < text.size() && done.chars < char_limit) {
    size_t run = is_ascii_compatible(id) ? ascii_prefix_length(text.substr(done.bytes, char_limit - done.chars)) : 0;
    done.chars += run ? run : 1;
    done.bytes += run ? run : multibyte_char_length(&text[done.bytes], text.data() + text.size(), id);
  }
  return done;
}

}  // namespace

size_t ascii_prefix_length(std::string_view text) {
  const char* bytes = text.data();
  size_t at = 0;
  for (; at + 2 * vector_bytes <= text.size(); at += 2 * vector_bytes) {
    if (has_high_bit(load_vector(bytes + at) | load_vector(bytes + at + vector_bytes))) break;
  }
  while (at + word_bytes <= text.size() && !(load_word(bytes + at) & high_bits)) at += word_bytes;
  while (at < text.size() && uint8_t(bytes[at]) < 0x80) at++;
  return at;
}

size_t valid_prefix_length(std::string_view text, EncodingId id) {
  if (family_of(id) == EncodingFamily::single_byte) return text.size();
  const char* at = text.data();
  const char* end = at + text.size();
  bool skips_ascii = is_ascii_compatible(id);
  bool in_utf8 = is_utf8(id);
  bool may_skip = in_utf8;
  while (at < end) {
    if (may_skip && at - text.data() >= 3) {
      at = skip_valid_utf8(at, end);
      may_skip = false;
    }
    if (skips_ascii && uint8_t(*at) < 0x80) {
      at += ascii_prefix_length({at, size_t(end - at)});
      continue;
    }
    CharLength length = in_utf8 ? utf8::measure(at, end) : precise_char_length(at, end, id);
    if (!length.is_valid()) break;
    at += length.bytes;
  }
  return at - text.data();
}

CodeRange scan_code_range(std::string_view text, EncodingId id) {
  if (is_ascii_compatible(id)) {
    text.remove_prefix(ascii_prefix_length(text));
    if (text.empty()) return CodeRange::ascii;
  }
  return valid_prefix_length(text, id) == text.size() ? CodeRange::valid : CodeRange::broken;
}

size_t count_chars(std::string_view text, EncodingId id, CodeRange range) {
  return advance(text, SIZE_MAX, id, range).chars;
}

size_t byte_offset_of_char(std::string_view text, size_t char_index, EncodingId id, CodeRange range) {
  return advance(text, char_index, id, range).bytes;
}

}  // namespace shinku

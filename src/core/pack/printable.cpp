// Bytes as printable text and back: Base64, uuencode and quoted-printable.
#include "core/pack/printable.h"

#include <algorithm>
#include <array>

#include "text/ascii.h"

namespace shinku {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view uu_digits = "`!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_";

constexpr std::array<int8_t, 256> base64_values = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int8_t value = 0; value < 64; value++) values[base64_digits[value]] = value;
  return values;
}();

// Four digits for every three bytes.
void append_groups(std::string& out, std::string_view bytes, std::string_view digits, char padding) {
  size_t at = out.size();
  out.resize(at + (bytes.size() + 2) / 3 * 4);
  char* target = &out[at];
  auto write_group = [&target, table = digits.data()](const char* group) {
    uint32_t bits = uint8_t(group[0]) << 16 | uint8_t(group[1]) << 8 | uint8_t(group[2]);
    const char four[] = {table[bits >> 18], table[bits >> 12 & 63], table[bits >> 6 & 63], table[bits & 63]};
    target = std::copy_n(four, 4, target);
  };
  for (; bytes.size() >= 3; bytes.remove_prefix(3)) write_group(bytes.data());
  if (bytes.empty()) return;
  char last[3] = {};
  bytes.copy(last, bytes.size());
  write_group(last);
  std::fill(target - (3 - bytes.size()), target, padding);
}

// The bytes that up to four digits hold in full.
void append_decoded(std::string& out, uint32_t bits, int digit_count) {
  for (int shift = digit_count * 6 - 8; shift >= 0; shift -= 8) out += static_cast<char>(bits >> shift);
}

// Takes groups of four digits from the front of the text, up to the first that holds anything else.
void append_whole_groups(std::string& out, std::string_view& text) {
  const char* at = text.begin();
  for (char bytes[3 * 64];;) {
    char* target = bytes;
    for (char* end = bytes + 3 * std::min<size_t>((text.end() - at) / 4, 64); target < end; at += 4, target += 3) {
      auto value = [at](int index) -> int32_t { return base64_values[uint8_t(at[index])]; };
      int32_t bits = value(0) << 18 | value(1) << 12 | value(2) << 6 | value(3);
      if (bits < 0) break;
      target[0] = static_cast<char>(bits >> 16);
      target[1] = static_cast<char>(bits >> 8);
      target[2] = static_cast<char>(bits);
    }
    out.append(bytes, target - bytes);
    if (target < std::end(bytes)) break;
  }
  text.remove_prefix(at - text.begin());
}

}  // namespace

std::string encode_base64(std::string_view bytes, size_t bytes_per_line) {
  std::string out;
  size_t step = bytes_per_line == 0 ? bytes.size() : bytes_per_line;
  for (size_t at = 0; at < bytes.size(); at += step) {
    append_groups(out, bytes.substr(at, step), base64_digits, '=');
    if (bytes_per_line != 0) out += '\n';
  }
  return out;
}

std::string encode_uu(std::string_view bytes, size_t bytes_per_line) {
  std::string out;
  for (size_t at = 0; at < bytes.size(); at += bytes_per_line) {
    std::string_view line = bytes.substr(at, bytes_per_line);
    out += static_cast<char>(' ' + line.size());
    append_groups(out, line, uu_digits, '`');
    out += '\n';
  }
  return out;
}

std::string encode_quoted_printable(std::string_view bytes, size_t line_length) {
  constexpr std::string_view hex_digits = "0123456789ABCDEF";
  std::string out;
  size_t column = 0;
  for (uint8_t byte : bytes) {
    if (byte == '\n') {
      // Mail transports may drop white space at the end of a line.
      if (column > 0 && (out.back() == ' ' || out.back() == '\t')) out += "=\n";
      out += '\n';
      column = 0;
    } else if (byte == '\t' || (ascii::is_print(byte) && byte != '=')) {
      out += static_cast<char>(byte);
      column++;
    } else {
      out += {'=', hex_digits[byte >> 4], hex_digits[byte & 15]};
      column += 3;
    }
    if (column > line_length) {
      out += "=\n";
      column = 0;
    }
  }
  if (column > 0) out += "=\n";
  return out;
}

std::optional<std::string> decode_strict_base64(std::string_view text) {
  if (text.size() % 4 != 0) return std::nullopt;
  text.remove_suffix(text.ends_with("==") ? 2 : text.ends_with('='));
  std::string out;
  out.reserve(text.size() / 4 * 3 + 2);
  append_whole_groups(out, text);
  if (text.size() >= 4) return std::nullopt;
  uint32_t bits = 0;
  for (uint8_t digit : text) {
    if (base64_values[digit] < 0) return std::nullopt;
    bits = bits << 6 | base64_values[digit];
  }
  uint32_t spare_bits = bits & ((1 << text.size() * 6 % 8) - 1);
  if (spare_bits != 0) return std::nullopt;
  append_decoded(out, bits, static_cast<int>(text.size()));
  return out;
}

std::string decode_base64(std::string_view& text) {
  std::string out;
  out.reserve(text.size() / 4 * 3 + 2);
  uint32_t bits = 0;
  int count = 0;
  for (;; text.remove_prefix(1)) {
    if (count == 0) append_whole_groups(out, text);
    if (text.empty() || (text[0] == '=' && count >= 2)) break;
    int8_t value = base64_values[uint8_t(text[0])];
    if (value < 0) continue;
    bits = bits << 6 | value;
    if (++count < 4) continue;
    append_decoded(out, bits, count);
    bits = count = 0;
  }
  append_decoded(out, bits, count);
  return out;
}

std::string decode_uu(std::string_view& text) {
  auto has_digit = [&] { return !text.empty() && text[0] != '\r' && text[0] != '\n' && uint8_t(text[0]) < 'a'; };
  auto take_digit = [&] {
    uint32_t value = (text[0] - ' ') & 63;
    text.remove_prefix(1);
    return value;
  };
  std::string out;
  size_t limit = text.size() * 3 / 4;
  while (has_digit() && text[0] > ' ') {
    size_t end = std::min(out.size() + take_digit(), limit);
    while (out.size() < end && !text.empty()) {
      uint32_t bits = 0;
      for (int index = 0; index < 4; index++) bits = bits << 6 | (has_digit() ? take_digit() : 0);
      append_decoded(out, bits, 4);
    }
    out.resize(end);
    if (!text.empty() && text[0] != '\r' && text[0] != '\n') text.remove_prefix(1);  // A checksum.
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return out;
}

std::string decode_quoted_printable(std::string_view& text) {
  std::string out;
  while (!text.empty()) {
    if (text[0] != '=') {
      std::string_view plain = text.substr(0, text.find('='));
      out += plain;
      text.remove_prefix(plain.size());
    } else if (text.starts_with("=\n") || text.starts_with("=\r\n")) {
      text.remove_prefix(text.find('\n') + 1);
    } else if (text.size() >= 3 && ascii::digit_value(text[1]) < 16 && ascii::digit_value(text[2]) < 16) {
      out += static_cast<char>(ascii::digit_value(text[1]) << 4 | ascii::digit_value(text[2]));
      text.remove_prefix(3);
    } else {
      out += text;  // All that follows a malformed escape stays as it is.
      text = {};
    }
  }
  return out;
}

}  // namespace shinku

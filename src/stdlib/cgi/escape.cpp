// CGI's escaping, byte by byte. escape.rb checks the arguments and settles the encodings.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <string>

#include "loader/extension.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"

namespace shinku {
namespace {

constexpr std::pair<char, std::string_view> entities[] = {{'&', "&amp;"},  {'<', "&lt;"},   {'>', "&gt;"},
                                                          {'"', "&quot;"}, {'\'', "&#39;"}, {'\'', "&apos;"}};

// step appends to the output for the start of the input, and returns how many bytes it has used.
template <class Step>
Value rewrite(String* text, Step step) {
  std::string_view input = text->bytes();
  std::string output;
  output.reserve(input.size());
  while (!input.empty()) input.remove_prefix(step(input, output));
  TRY(check_string_size(output.size()));
  return new_string(output, text->encoding());
}

size_t copy_byte(std::string_view input, std::string& output) {
  output += input[0];
  return 1;
}

// How much of the start certainly has nothing to escape.
size_t plain_prefix_size(std::string_view text) {
  using Chunk [[gnu::vector_size(16)]] = char;
  for (size_t done = 0; done < text.size(); done += sizeof(Chunk)) {
    if (text.size() < sizeof(Chunk)) return 0;
    Chunk chunk;
    std::memcpy(&chunk, text.data() + std::min(done, text.size() - sizeof(Chunk)), sizeof chunk);
    auto found = std::bit_cast<std::array<uint64_t, 2>>((chunk == '&') | (chunk == '<') | (chunk == '>') |
                                                        (chunk == '"') | (chunk == '\''));
    if ((found[0] | found[1]) != 0) return done;
  }
  return text.size();
}

Value escape_html(String* text) {
  static constexpr auto entity_of = [] {
    std::array<std::string_view, 256> all{};
    for (auto [character, entity] : entities) {
      if (all[character].empty()) all[character] = entity;
    }
    return all;
  }();
  std::string_view input = text->bytes();
  size_t size = plain_prefix_size(input);
  for (uint8_t byte : input.substr(size)) size += std::max<size_t>(entity_of[byte].size(), 1);
  if (size == input.size()) return copy_string(text);
  TRY(check_string_size(size));
  String* result = new_blank_string(size, text->encoding());
  char* next = result->data;
  for (char byte : input) {
    std::string_view entity = entity_of[uint8_t(byte)];
    next = entity.empty() ? &(*next = byte) + 1 : std::ranges::copy(entity, next).out;
  }
  return result;
}

// For "&#65;" and "&#x41;". Zero if it is neither, or if the encoding has no such character.
size_t copy_numbered_character(std::string_view input, std::string& output, EncodingId encoding) {
  if (!input.starts_with("&#")) return 0;
  bool is_hexadecimal = input.starts_with("&#x") || input.starts_with("&#X");
  uint32_t code = 0;
  auto [end, error] = std::from_chars(input.begin() + 2 + is_hexadecimal, input.end(), code, is_hexadecimal ? 16 : 10);
  uint32_t limit = encoding == EncodingId::utf_8 ? 0x10ffff : encoding_name(encoding) == "ISO-8859-1" ? 0x100 : 0x80;
  if (error != std::errc() || end == input.end() || *end != ';' || code >= limit) return 0;
  char bytes[max_char_bytes];
  output.append(bytes, encode_char(code, encoding, bytes));
  return end + 1 - input.begin();
}

Value unescape_html(String* text) {
  return rewrite(text, [encoding = text->encoding()](std::string_view input, std::string& output) {
    if (input[0] != '&') return copy_byte(input, output);
    for (auto [character, entity] : entities) {
      if (!input.starts_with(entity)) continue;
      output += character;
      return entity.size();
    }
    size_t count = copy_numbered_character(input, output, encoding);
    return count > 0 ? count : copy_byte(input, output);
  });
}

bool is_unreserved(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') || byte == '-' ||
         byte == '.' || byte == '_' || byte == '~';
}

Value escape_url(String* text, Value plus_is_space) {
  return rewrite(text, [&](std::string_view input, std::string& output) -> size_t {
    if (is_unreserved(input[0])) return copy_byte(input, output);
    if (input[0] == ' ' && plus_is_space.is_truthy()) return copy_byte("+", output);
    constexpr std::string_view digits = "0123456789ABCDEF";
    output += {'%', digits[(input[0] >> 4) & 15], digits[input[0] & 15]};
    return 1;
  });
}

Value unescape_url(String* text, Value plus_is_space) {
  return rewrite(text, [&](std::string_view input, std::string& output) -> size_t {
    if (input[0] == '+' && plus_is_space.is_truthy()) return copy_byte(" ", output);
    uint8_t byte = 0;
    bool is_escape = input[0] == '%' && input.size() >= 3 &&
                     std::from_chars(input.begin() + 1, input.begin() + 3, byte, 16).ptr == input.begin() + 3;
    if (!is_escape) return copy_byte(input, output);
    output += static_cast<char>(byte);
    return 3;
  });
}

}  // namespace

EXTENSION("cgi/escape") {
  define_primitive("escape_html", escape_html);
  define_primitive("unescape_html", unescape_html);
  define_primitive("escape_url", escape_url);
  define_primitive("unescape_url", unescape_url);
  return success;
}

}  // namespace shinku

// Bytes as printable text and back: Base64, uuencode and quoted-printable.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shinku {

// With zero bytes per line, Base64 has no line ends.
std::string encode_base64(std::string_view bytes, size_t bytes_per_line);
std::string encode_uu(std::string_view bytes, size_t bytes_per_line);
std::string encode_quoted_printable(std::string_view bytes, size_t line_length);

// As RFC 4648 has it. Empty if the text is anything else.
std::optional<std::string> decode_strict_base64(std::string_view text);
// These take what they read off the front of the text.
std::string decode_base64(std::string_view& text);
std::string decode_uu(std::string_view& text);
std::string decode_quoted_printable(std::string_view& text);

}  // namespace shinku

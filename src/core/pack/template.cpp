// Reading the directives of a pack template.
#include "core/pack/template.h"

#include <bit>
#include <cstdio>
#include <string>

#include "core/encoding/encoding.h"
#include "runtime/calls/builtin.h"
#include "text/ascii.h"

namespace shinku {

static_assert(std::endian::native == std::endian::little && sizeof(long) == 8);

static constexpr std::string_view modifiable_letters = "sSiIlLqQjJ";

static constexpr void describe_number(Directive& directive, bool has_native_size) {
  auto set = [&](Directive::Kind kind, uint8_t size, bool is_big_endian = false) {
    directive.kind = kind;
    directive.size = size;
    directive.is_big_endian |= is_big_endian;
  };
  using enum Directive::Kind;
  switch (directive.letter) {
    case 'c':
    case 'C': set(integer, 1); break;
    case 's':
    case 'S':
    case 'v': set(integer, 2); break;
    case 'n': set(integer, 2, true); break;
    case 'i':
    case 'I':
    case 'V': set(integer, 4); break;
    case 'N': set(integer, 4, true); break;
    case 'l':
    case 'L': set(integer, has_native_size ? 8 : 4); break;
    case 'q':
    case 'Q':
    case 'j':
    case 'J': set(integer, 8); break;
    case 'f':
    case 'F':
    case 'e': set(floating, 4); break;
    case 'g': set(floating, 4, true); break;
    case 'd':
    case 'D':
    case 'E': set(floating, 8); break;
    case 'G': set(floating, 8, true); break;
    default: break;
  }
  directive.is_signed = ascii::is_lower(directive.letter) && directive.letter != 'n' && directive.letter != 'v';
}

constinit const std::array<Directive, 128> TemplateReader::bare_directives = [] {
  std::array<Directive, 128> all{};
  for (int letter = 0; letter < std::ssize(all); letter++) {
    if (!ascii::is_alpha(letter)) continue;
    all[letter].letter = static_cast<char>(letter);
    describe_number(all[letter], false);
  }
  return all;
}();

// A copy, because converting an element may run code that changes the template.
TemplateReader::TemplateReader(String* text, std::string_view verb)
    : text_(text->is_frozen() ? text : copy_string(text)),
      rest_(text_->bytes()),
      verb_(verb),
      is_readable_(is_ascii_compatible(text_->encoding())) {}

void TemplateReader::skip_blanks() {
  while (!rest_.empty() && (ascii::is_space(rest_[0]) || rest_[0] == '#')) {
    rest_.remove_prefix(rest_[0] == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
  }
}

Status TemplateReader::read_in_full(Directive& directive) {
  if (!is_readable_) TRY(check_ascii_compatible(text_->encoding()));
  skip_blanks();
  directive = {};
  if (rest_.empty()) return success;
  directive.letter = rest_[0];
  if (directive.letter == '\0') return raise_unknown('\0');
  rest_.remove_prefix(1);
  bool has_native_size = false;
  bool has_byte_order = false;
  for (; !rest_.empty(); rest_.remove_prefix(1)) {
    bool is_byte_order = rest_[0] == '<' || rest_[0] == '>';
    if (!is_byte_order && rest_[0] != '_' && rest_[0] != '!') break;
    if (modifiable_letters.find(directive.letter) == std::string_view::npos) {
      return raise(classes.argument_error, "'", rest_.substr(0, 1), "' allowed only after types ", modifiable_letters);
    }
    if (is_byte_order && has_byte_order) return raise(classes.range_error, "Can't use both '<' and '>'");
    has_byte_order |= is_byte_order;
    has_native_size |= !is_byte_order;
    directive.is_big_endian |= rest_[0] == '>';
  }
  directive.is_star = rest_.starts_with('*');
  if (directive.is_star) rest_.remove_prefix(1);
  for (; !directive.is_star && !rest_.empty() && ascii::is_digit(rest_[0]); rest_.remove_prefix(1)) {
    __int128 count = static_cast<__int128>(directive.count.value_or(0)) * 10 + (rest_[0] - '0');
    if (count > INT64_MAX) return raise(classes.range_error, "pack length too big");
    directive.count = count;
  }
  describe_number(directive, has_native_size);
  return success;
}

Unwind TemplateReader::raise_unknown(char letter) const {
  if (letter == '%') return raise(classes.argument_error, "% is not supported");
  auto shown = [](uint8_t byte, const char* escape) {
    char text[8];
    return std::string(text, std::snprintf(text, sizeof text, ascii::is_print(byte) ? "%c" : escape, byte));
  };
  std::string whole;
  for (uint8_t byte : text_->bytes()) {
    whole += byte >= 0x80 ? std::string(1, static_cast<char>(byte)) : shown(byte, byte == 0 ? "\\0" : "\\x%02X");
  }
  return raise(classes.argument_error, "unknown ", verb_, " directive '", std::string_view(shown(letter, "\\x%02x")),
               "' in '", new_string(whole, text_->encoding()), "'");
}

Symbol pointed_strings_name() { return "pointed_strings"_sym; }

}  // namespace shinku

// A Regexp as text, and text as a Regexp's source: inspect, to_s, quote and union.
#include "core/regexp/source.h"

#include <array>
#include <cstdio>

#include "core/encoding/encoding.h"
#include "core/regexp/searcher.h"
#include "core/string/edit.h"
#include "runtime/values/array.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace shinku {
namespace {

using namespace std::string_view_literals;

constexpr uint32_t embeddable_options = regexp::multiline | regexp::ignore_case | regexp::extended;
constexpr std::pair<char, uint32_t> option_letters[] = {
    {'m', regexp::multiline}, {'i', regexp::ignore_case}, {'x', regexp::extended}};

std::string letters_of(uint32_t options) {
  std::string letters;
  for (auto [letter, option] : option_letters) {
    if (options & option) letters += letter;
  }
  return letters;
}

void append_ascii(std::string& out, std::string_view text, EncodingId encoding) {
  for (char letter : text) out += EncodedChar(letter, encoding);
}

// Removes a character from the front. Its code is UINT32_MAX if it is broken.
std::string_view take_character(std::string_view& text, EncodingId encoding, uint32_t& code) {
  CharLength length = precise_char_length(text.begin(), text.end(), encoding);
  code = length.is_valid() ? decode_char(text.data(), length.bytes, encoding) : UINT32_MAX;
  std::string_view bytes = text.substr(0, length.is_valid() ? length.bytes : 1);
  text.remove_prefix(bytes.size());
  return bytes;
}

// Escapes what could not stand between the slashes of a literal, and what `shown_in` cannot hold.
void append_source(std::string& out, std::string_view source, EncodingId encoding, EncodingId shown_in,
                   bool escapes_slashes = true) {
  for (bool is_escaped = false; !source.empty();) {
    uint32_t code = 0;
    std::string_view bytes = take_character(source, encoding, code);
    char text[16] = {char(code)};
    if (encoding == EncodingId::binary && code >= 0x80) code = UINT32_MAX;
    if (code == UINT32_MAX || (code < 0x80 && !is_escaped && !ascii::is_print(code) && !ascii::is_space(code))) {
      std::snprintf(text, sizeof text, "\\x%02X", code < 0x80 ? code : uint8_t(bytes[0]));
      append_ascii(out, text, shown_in);
    } else if (code == '/' && !is_escaped && escapes_slashes) {
      append_ascii(out, "\\/", shown_in);
    } else if (encoding == shown_in) {
      out += bytes;
    } else {
      const char* unicode_format = code > 0xFFFF ? "\\u{%X}" : "\\u%04X";
      const char* native_format = code > 0xFF ? "\\x{%X}" : "\\x%02X";
      if (code >= 0x80) std::snprintf(text, sizeof text, is_unicode(encoding) ? unicode_format : native_format, code);
      out += text;
    }
    is_escaped = code == '\\' && !is_escaped;
  }
}

// If the whole source is one group of options, takes them out of it.
void unwrap_options(std::string_view& source, uint32_t& options, EncodingId encoding) {
  std::string_view rest = source;
  uint32_t inner = options;
  auto take = [&](std::string_view text) {
    if (!rest.starts_with(text)) return false;
    rest.remove_prefix(text.size());
    return true;
  };
  auto take_letters = [&] {
    uint32_t taken = 0;
    for (bool again = true; again;) {
      again = false;
      for (auto [letter, option] : option_letters) {
        if (!take({&letter, 1})) continue;
        taken |= option;
        again = true;
      }
    }
    return taken;
  };
  while (rest.size() >= 4 && take("(?")) {
    inner |= take_letters();
    if (take("-")) inner &= ~take_letters();
    if (take(")")) continue;
    if (!take(":") || !rest.ends_with(')')) return;
    rest.remove_suffix(1);
    regexp::Diagnostics ignored;
    if (!regexp::Pattern::compile(rest, encoding, inner, ignored, nesting_that_fits())) return;
    break;
  }
  source = rest;
  options = inner;
}

Result<String*> as_group(Regexp* regexp, bool escapes_slashes) {
  const regexp::Pattern* pattern = TRY(pattern_of(regexp));
  EncodingId encoding = pattern->encoding();
  std::string_view source = regexp->source->bytes();
  uint32_t options = pattern->options() & embeddable_options;
  unwrap_options(source, options, encoding);
  std::string out;
  std::string turned_off = options == embeddable_options ? "" : "-" + letters_of(~options);
  append_ascii(out, "(?" + letters_of(options) + turned_off + ":", encoding);
  append_source(out, source, encoding, encoding, escapes_slashes);
  append_ascii(out, ")", encoding);
  return new_string(out, encoding);
}

Value inspect_regexp(Regexp* self) {
  return self->source ? describe_regexp(self->source, self->pattern->options()) : default_to_s(self);
}

// The encoding of a union, as its parts come.
class UnionEncoding {
 public:
  Status add(EncodingId encoding, bool is_fixed) {
    if (!is_fixed && is_ascii_compatible(encoding)) {
      has_ascii_part_ = true;
    } else if (required_.value_or(encoding) != encoding) {
      return raise(classes.argument_error, "incompatible encodings: ", encoding_name(*required_), " and ",
                   encoding_name(encoding));
    } else {
      required_ = encoding;
    }
    if (has_ascii_part_ && !is_ascii_compatible(result())) {
      return raise(classes.argument_error, "ASCII incompatible encoding: ", encoding_display_name(result()));
    }
    return success;
  }
  [[nodiscard]] EncodingId result() const { return required_.value_or(EncodingId::binary); }

 private:
  std::optional<EncodingId> required_;
  bool has_ascii_part_ = false;
};

Value union_of(Value, Rest arguments) {
  Values parts = arguments;
  if (parts.size() == 1) {
    if (Array* array = TRY(try_coerce_to_array(parts[0]))) parts = new_array(array->elements())->elements();
  }
  if (parts.empty()) return TRY(new_regexp(new_string("(?!)"), 0));
  UnionEncoding encoding;
  std::string source;
  for (const Value& part : parts) {
    String* text = nullptr;
    if (Regexp* regexp = TRY(try_coerce_to_regexp(part))) {
      if (parts.size() == 1) return regexp;
      text = TRY(as_group(regexp, false));
      TRY(encoding.add(text->encoding(), regexp->pattern->has_fixed_encoding()));
    } else {
      text = quote_for_regexp(TRY(parts.size() == 1 ? coerce_to_operand(part) : coerce_to_string(part)));
      TRY(encoding.add(text->encoding(), !text->is_ascii()));
    }
    if (&part != parts.data()) append_ascii(source, "|", encoding.result());
    source += text->bytes();
  }
  return TRY(new_regexp(new_string(source, encoding.result()), 0));
}

}  // namespace

String* describe_regexp(String* source, uint32_t options) {
  EncodingId encoding = source->encoding();
  std::string out = "/";
  append_source(out, source->bytes(), encoding, encoding == inspect_encoding() ? encoding : EncodingId::us_ascii);
  EncodingId shown_in = is_ascii_compatible(encoding) ? encoding : EncodingId::us_ascii;
  return new_string(out + "/" + letters_of(options) + (options & regexp::no_encoding ? "n" : ""), shown_in);
}

// A Regexp that is interpolated into others is asked again and again.
Result<String*> regexp_to_string(Regexp* regexp) {
  String* text = __atomic_load_n(&regexp->as_text, __ATOMIC_ACQUIRE);
  if (!text) {
    text = TRY(as_group(regexp, true));
    text->freeze();
    heap::write_barrier(regexp, Value(text).bits());
    __atomic_store_n(&regexp->as_text, text, __ATOMIC_RELEASE);
  }
  return copy_string(text);
}

String* quote_for_regexp(String* text) {
  static constexpr auto letters = [] {
    std::array<char, 128> table{};
    for (char special : "[]{}()|-*.\\?+^$# "sv) table[special] = special;
    for (char control = '\t'; control <= '\r'; control++) table[control] = "tnvfr"[control - '\t'];
    return table;
  }();
  EncodingId encoding = text->is_ascii() ? EncodingId::us_ascii : text->encoding();
  bool is_bytewise = text->is_ascii() || is_utf8(encoding);
  std::string out;
  for (std::string_view rest = text->bytes(); !rest.empty();) {
    if (is_bytewise) {
      auto byte = static_cast<uint8_t>(rest[0]);
      char letter = byte < 0x80 ? letters[byte] : '\0';
      if (letter != '\0') out += '\\';
      out += letter != '\0' ? letter : rest[0];
      rest.remove_prefix(1);
      continue;
    }
    uint32_t code = 0;
    std::string_view bytes = take_character(rest, encoding, code);
    if (code < 0x80 && letters[code] != '\0') {
      append_ascii(out, std::string{'\\', letters[code]}, encoding);
    } else {
      out += bytes;
    }
  }
  return new_string(out, encoding);
}

BUILTINS {
  define_method(classes.regexp, "inspect", inspect_regexp);
  define_method(
      classes.regexp, "to_s", +[](Regexp* self) -> Value { return TRY(regexp_to_string(self)); });
  define_singleton_method(classes.regexp, "union", union_of);
  for (const char* name : {"quote", "escape"}) {
    define_singleton_method(
        classes.regexp, name,
        +[](Value, Value text) -> Value { return quote_for_regexp(TRY(coerce_to_operand(text))); });
  }
}

}  // namespace shinku

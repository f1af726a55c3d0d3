// Which Symbols can be written without quotes.
#include <algorithm>

#include "core/encoding/encoding.h"
#include "core/string/edit.h"
#include "core/string/text.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace shinku {

// The length of the identifier that the text starts with.
static size_t identifier_length(std::string_view text, EncodingId encoding) {
  if (text.empty() || ascii::is_digit(text[0])) return 0;
  size_t length = 0;
  while (length < text.size()) {
    int bytes = char_length(&text[length], text.end(), encoding);
    uint32_t code = decode_char(&text[length], bytes, encoding);
    if (code < 0x80 ? !ascii::is_word(code) : !is_printable(code, encoding)) break;
    length += bytes;
  }
  return length;
}

static bool is_identifier(std::string_view text, EncodingId encoding) {
  return !text.empty() && identifier_length(text, encoding) == text.size();
}

// Followed by at most one of the suffixes.
static bool is_identifier_with(std::string_view suffixes, std::string_view text, EncodingId encoding) {
  size_t length = identifier_length(text, encoding);
  if (length == 0 || length + 1 < text.size()) return false;
  return length == text.size() || suffixes.find(text.back()) != std::string_view::npos;
}

// Without its dollar sign.
static bool is_global_name(std::string_view name, EncodingId encoding) {
  if (name.empty()) return false;
  if (name.size() == 1 && std::string_view("~*$?!@/\\;,.=:<>\"&`'+0").find(name[0]) != std::string_view::npos)
    return true;
  if (name[0] != '-') {
    return is_identifier(name, encoding) || (name[0] != '0' && std::all_of(name.begin(), name.end(), ascii::is_digit));
  }
  name.remove_prefix(1);
  return count_chars(name, encoding) == 1 && (ascii::is_digit(name[0]) || is_identifier(name, encoding));
}

static bool is_operator(std::string_view text) {
  static constexpr std::string_view operators[] = {"+",  "-",  "*",  "/",   "%",  "**", "+@", "-@",  "~", "!",
                                                   "==", "!=", "=~", "===", "!~", "<",  "<=", "<=>", ">", ">=",
                                                   "<<", ">>", "&",  "|",   "^",  "`",  "[]", "[]="};
  return std::find(std::begin(operators), std::end(operators), text) != std::end(operators);
}

static bool is_shown_unescaped(EncodingId encoding) {
  return encoding == EncodingId::us_ascii || encoding == inspect_encoding();
}

static bool needs_no_quotes(std::string_view text, EncodingId encoding) {
  if (!is_shown_unescaped(encoding)) return false;
  if (text.starts_with('$')) return is_global_name(text.substr(1), encoding);
  if (text.starts_with('@')) return is_identifier(text.substr(text.starts_with("@@") ? 2 : 1), encoding);
  return is_identifier_with("?!=", text, encoding) || is_operator(text);
}

bool is_simple_hash_key(Symbol symbol) {
  EncodingId encoding = encoding_of(symbol);
  return is_shown_unescaped(encoding) && is_identifier_with("?!", text_of(symbol), encoding);
}

String* inspect_symbol(Symbol symbol) {
  String* text = symbol_to_string(symbol);
  if (!needs_no_quotes(text->bytes(), text->encoding())) text = inspect_string(text);
  text->splice(0, 0, ":");
  return text;
}

static Value inspect_method(Value self) { return inspect_symbol(self.peek_symbol()); }

BUILTINS { define_method(classes.symbol, "inspect", inspect_method); }

}  // namespace shinku

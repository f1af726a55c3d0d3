#include "core/module/names.h"

#include "compiler/serialize.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace shinku {

static bool is_identifier(std::string_view text, EncodingId encoding) {
  if (text.empty() || ascii::is_digit(text[0])) return false;
  for (const char *at = text.begin(), *end = text.end(); at < end; at += char_length(at, end, encoding)) {
    if (static_cast<uint8_t>(*at) < 0x80 && !ascii::is_word(*at)) return false;
  }
  return true;
}

static bool starts_with_capital(std::string_view text, EncodingId encoding) {
  if (static_cast<uint8_t>(text[0]) < 0x80) return ascii::is_upper(text[0]);
  if (!is_unicode(encoding)) {
    if (auto known = is_valid_name(text, encoding_name(encoding).data(), PrismName::constant)) return *known;
  }
  uint32_t code = decode_char(text.data(), char_length(text.begin(), text.end(), encoding), encoding);
  if (has_char_type(code, CharType::upper, encoding)) return true;
  return is_unicode(encoding) && contains(*unicode::find_property("Lt"), code);
}

NameKind kind_of_name(std::string_view text, EncodingId encoding) {
  size_t sigils = text.starts_with("@@") ? 2 : text.starts_with('@') ? 1 : 0;
  if (!is_ascii_compatible(encoding) || !is_identifier(text.substr(sigils), encoding)) return NameKind::other;
  if (sigils > 0) return sigils == 1 ? NameKind::instance_variable : NameKind::class_variable;
  return starts_with_capital(text, encoding) ? NameKind::constant : NameKind::local;
}

static String* explain_bad_name(Symbol name, NameKind kind, Value receiver) {
  switch (kind) {
    case NameKind::constant: return format_message({"wrong constant name ", name});
    case NameKind::instance_variable:
      return format_message({"'", name, "' is not allowed as an instance variable name"});
    case NameKind::class_variable: return format_message({"'", name, "' is not allowed as a class variable name"});
    default: return format_message({"wrong local variable name '", name, "' for ", receiver});
  }
}

Result<Symbol> coerce_to_name(Value name, NameKind kind, Value receiver) {
  return Value(TRY(coerce_to_lookup_name_of(name, kind, receiver)).symbol()).as_symbol();
}

Result<LookupName> coerce_to_lookup_name_of(Value name, NameKind kind, Value receiver) {
  LookupName coerced = TRY(coerce_to_lookup_name(name));
  if (kind_of_name(coerced.text(), coerced.encoding()) == kind) return coerced;
  Symbol symbol = coerced.symbol();
  Value error = TRY(new_exception(classes.name_error, explain_bad_name(symbol, kind, receiver)));
  set_ivar(error.as_cell(), "name"_sym, name.has_type(CellType::string) ? name : symbol);
  set_ivar(error.as_cell(), "receiver"_sym, receiver);
  return raise_exception(error);
}

}  // namespace shinku

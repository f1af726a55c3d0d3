// Changing case, for Strings and Symbols.
#include "core/string/case.h"

#include "core/string/edit.h"
#include "core/string/scratch.h"
#include "core/string/text.h"
#include "text/ascii.h"
#include "text/byte_vector.h"
#include "text/unicode.h"

namespace shinku {

Status check_not_dummy(EncodingId encoding) {
  if (!is_dummy(encoding)) return success;
  return raise(classes.compatibility_error, "incompatible encoding with this operation: ", encoding_name(encoding));
}

struct CaseOptions {
  CaseChange change;
  CaseRules rules = CaseRules::full;
};

static Result<CaseOptions> parse_options(CaseChange change, Values options) {
  if (options.empty()) return CaseOptions{change};
  if (options.size() > 2) return raise(classes.argument_error, "too many options");
  Value turkic = "turkic"_sym;
  Value lithuanian = "lithuanian"_sym;
  if (options[0] == turkic || options[0] == lithuanian) {
    if (options.size() == 2 && options[1] != (options[0] == turkic ? lithuanian : turkic)) {
      return raise(classes.argument_error, "invalid second option");
    }
    return CaseOptions{change, options.size() == 2 || options[0] == turkic ? CaseRules::turkic : CaseRules::full};
  }
  if (options.size() > 1) return raise(classes.argument_error, "too many options");
  if (options[0] == "ascii"_sym) return CaseOptions{change, CaseRules::ascii};
  if (options[0] != "fold"_sym) return raise(classes.argument_error, "invalid option");
  if (change != CaseChange::downcase) return raise(classes.argument_error, "option :fold only allowed for downcasing");
  return CaseOptions{CaseChange::fold};
}

static String* with_ascii_case(String* string, CaseChange change) {
  std::string_view text = string->bytes();
  String* result = new_blank_string(text.size(), string->encoding(), CodeRange::ascii);
  constexpr int8_t case_bit = 'a' ^ 'A';
  // With swapcase, both cases count as small letters.
  int8_t ignored = change == CaseChange::swapcase ? case_bit : 0;
  int8_t first = change == CaseChange::upcase || change == CaseChange::swapcase ? 'a' : 'A';
  map_bytes(text, result->data, [=](ByteVector bytes) {
    ByteVector letters = bytes | ignored;
    return bytes ^ ((letters >= first) & (letters < int8_t(first + 26)) & case_bit);
  });
  if (change == CaseChange::capitalize && !text.empty()) result->data[0] = char(ascii::to_upper(text[0]));
  return result;
}

Result<String*> with_unicode_case(String* string, CaseChange change, CaseRules rules) {
  ScratchText text;
  if (!change_case(string->bytes(), string->encoding(), change, rules, *TRY(text.lend(string->size())))) {
    return raise(classes.argument_error, "input string invalid");
  }
  return text.to_string(string->encoding());
}

template <CaseChange Change>
static Value with_case(String* self, Rest arguments) {
  auto [change, rules] = TRY(parse_options(Change, arguments));
  if (self->is_ascii() && rules != CaseRules::turkic) return with_ascii_case(self, change);
  TRY(check_not_dummy(self->encoding()));
  return TRY(with_unicode_case(self, change, rules));
}

template <CaseChange Change>
static Value with_case_bang(Mutable<String> self, Rest arguments) {
  auto* changed = TRY(with_case<Change>(self, arguments)).template as<String>();
  return changed_in_place(self, changed->bytes() == self->bytes() ? nullptr : changed);
}

template <CaseChange Change>
static Value symbol_with_case(Value self, Rest arguments) {
  Value changed = TRY(with_case<Change>(symbol_to_string(self.peek_symbol()), arguments));
  return TRY(string_to_symbol(changed.as<String>()));
}

template <CaseChange Change>
static void define_case_methods(std::string_view bang_name) {
  std::string_view name = bang_name.substr(0, bang_name.size() - 1);
  define_method(classes.string, name, with_case<Change>);
  define_method(classes.string, bang_name, with_case_bang<Change>);
  define_method(classes.symbol, name, symbol_with_case<Change>);
}

BUILTINS {
  define_case_methods<CaseChange::upcase>("upcase!");
  define_case_methods<CaseChange::downcase>("downcase!");
  define_case_methods<CaseChange::capitalize>("capitalize!");
  define_case_methods<CaseChange::swapcase>("swapcase!");
}

}  // namespace shinku

// String#unicode_normalize.
#include "text/normalize.h"

#include "core/encoding/encoding.h"
#include "core/string/edit.h"

namespace shinku {

static Result<unicode::NormalForm> form_named(Value name) {
  bool is_composed = name == "nfc"_sym || name == "nfkc"_sym;
  bool is_compatibility = name == "nfkc"_sym || name == "nfkd"_sym;
  if (is_composed || is_compatibility || name == "nfd"_sym) return unicode::NormalForm{is_composed, is_compatibility};
  return raise(classes.argument_error, "Invalid normalization form ", TRY(stringify(name)), ".");
}

static Result<String*> normalized(String* string, Optional<Value> form_name) {
  EncodingId encoding = string->encoding();
  if (encoding == EncodingId::us_ascii) return copy_string(string);
  bool is_wide = min_char_length(encoding) > 1;
  if (encoding != EncodingId::utf_8 && encoding != EncodingId::gb18030 && !is_wide) {
    return raise(classes.compatibility_error, "Unicode Normalization not appropriate for ", encoding_name(encoding));
  }
  unicode::NormalForm form = TRY(form_named(form_name.value_or("nfc"_sym)));
  if (string->is_ascii()) return copy_string(string);
  String* text = TRY(transcode(copy_string(string), EncodingId::utf_8));
  if (text->code_range() == CodeRange::broken) return raise_invalid_bytes(encoding);
  return transcode(new_string(unicode::normalize(text->bytes(), form)), encoding);
}

static Value unicode_normalize(String* self, Optional<Value> form) { return TRY(normalized(self, form)); }

static Value unicode_normalize_bang(Mutable<String> self, Optional<Value> form) {
  return changed_in_place(self, TRY(normalized(self, form)));
}

static Value is_unicode_normalized(String* self, Optional<Value> form) {
  return Value::boolean(strings_equal(self, TRY(normalized(self, form))));
}

BUILTINS {
  define_module(classes.object, "UnicodeNormalize");  // It has no public methods on CRuby either.
  define_method(classes.string, "unicode_normalize", unicode_normalize);
  define_method(classes.string, "unicode_normalize!", unicode_normalize_bang);
  define_method(classes.string, "unicode_normalized?", is_unicode_normalized);
}

}  // namespace shinku

// Adding to a String, and emptying it.
#include "core/string/edit.h"
#include "core/string/text.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/errors/warnings.h"
#include "runtime/values/integer.h"

namespace shinku {

static Status append_code_point(String* self, Value integer) {
  if (!integer.is_fixnum()) return raise(classes.range_error, "bignum out of char range");
  int64_t code = integer.as_fixnum();
  if (self->encoding() == EncodingId::us_ascii && code >= 0x80 && code <= 0xff) self->set_encoding(EncodingId::binary);
  EncodingId encoding = self->encoding();
  if (code >= 0 && code < (encoding == EncodingId::binary ? 0x100 : 0x80) && is_ascii_compatible(encoding)) {
    char byte = static_cast<char>(code);
    self->append({&byte, 1});
  } else {
    self->append(TRY(string_from_code_point(code, encoding))->bytes());
  }
  return success;
}

[[gnu::noinline]] static Value append_anything(String* self, Value value) {
  if (!value.is<String>() && !value.is_integer()) value = TRY(coerce_to_string(value));
  TRY(check_mutable(self));
  TRY(value.is<String>() ? append_string(self, value.as<String>()) : append_code_point(self, value));
  return self;
}

static Value append(String* self, Value value) {
  claim_unless_frozen(self);
  if (!value.is<String>() || self->is_frozen() || self->has_mark(String::chilled_mark))
    return append_anything(self, value);
  TRY(append_string(self, value.as<String>()));
  return self;
}

bool try_checking_mutable_slowly(String* string) {
  bool is_quiet = !string->is_frozen() && may_access(string, Access::write) && !string->has(String::locked_flag) &&
                  !is_warning_enabled(WarningLevel::deprecated);
  if (is_quiet) string->set_mark(String::chilled_marks, false);
  return is_quiet;
}

static Value append_plainly(Value receiver, Text other) {
  auto* self = receiver.as<String>();
  return try_checking_mutable(self) && try_appending(self, other) ? receiver : Value::undefined();
}

// Joined apart from the receiver, which may be among them.
static Result<String*> join_arguments(String* self, Values values, bool takes_code_points) {
  String* joined = new_string({}, self->encoding());
  for (Value value : values) TRY(append(joined, takes_code_points ? value : Value(TRY(coerce_to_string(value)))));
  return joined;
}

static Value concat(Mutable<String> self, Rest values) {
  return append(self, values.size() == 1 ? values[0] : Value(TRY(join_arguments(self, values, true))));
}

static Value prepend(Mutable<String> self, Rest values) {
  TRY(replace_span(self, {0, 0}, TRY(join_arguments(self, values, false))));
  return self.value();
}

static Value append_as_bytes(Mutable<String> self, Rest values) {
  size_t size = self->size();
  for (Value value : values) {
    if (!value.is<String>() && !value.is_integer()) return raise_wrong_type(value, "String or Integer");
    size += value.is_integer() ? 1 : value.as<String>()->size();
  }
  TRY(check_string_growth(self, size));
  size_t own_size = self->size();
  for (Value value : values) {
    if (auto* string = value.try_as<String>()) {
      self->append(string->bytes().substr(0, string == self ? own_size : SIZE_MAX));
    } else {
      char byte = static_cast<char>(integer_low_bits(value));
      self->append({&byte, 1});
    }
  }
  return self.value();
}

static Value clear(Mutable<String> self) { return changed_in_place(self, new_string({}, self->encoding())); }

BUILTINS {
  define_method(classes.string, "<<", inlined<append>(),
                {.leaf = writes(append_plainly).or_declines(), .result = types::string});
  define_method(classes.string, "concat", concat);
  define_method(classes.string, "prepend", prepend);
  define_method(classes.string, "append_as_bytes", append_as_bytes);
  define_method(classes.string, "clear", clear);
}

}  // namespace shinku

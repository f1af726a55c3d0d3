// Making, copying and freezing Strings.
#include "core/encoding/encoding.h"
#include "core/string/edit.h"
#include "runtime/calls/call.h"

namespace shinku {

static bool is_plain(String* string) { return (string->shape_id & ~1U) == shapes::string; }

static Value initialize(String* self, Optional<Value> source, Keywords keywords) {
  Value options[] = {Value::undefined(), Value::undefined()};
  if (keywords) TRY(take_keywords(keywords, {"encoding"_sym, "capacity"_sym}, options));
  auto [encoding, capacity] = options;
  if (source) {
    String* text = TRY(coerce_to_string(*source));
    TRY(check_mutable(self));
    self->replace(text);
  }
  if (capacity.is_truthy() && !capacity.is_undefined()) {
    int64_t size = std::max<int64_t>(TRY(coerce_to_int(capacity)), 0);
    TRY(check_mutable(self));
    TRY(check_string_size(size));
    self->reserve(size);
  }
  if (!encoding.is_nil() && !encoding.is_undefined()) {
    EncodingId id = TRY(coerce_to_encoding(encoding));
    TRY(check_mutable(self));
    self->set_encoding(id);
  }
  return self;
}

static Value replace(Mutable<String> self, ToStr other) {
  self->replace(other);
  return self.value();
}

static Value copy_plain(Text self) { return copy_string(self); }

static Value dup(String* self) {
  if (is_plain(self) && has_core_method(self, "initialize_copy"_sym)) return copy_string(self);
  Value slots[] = {self};
  return invoke(find_method(classes.kernel, "dup"_sym), self, {slots, {0}});
}

static Value freeze(String* self) {
  if (self->is_frozen()) return self;
  freeze_object(self);
  self->set_mark(String::chilled_marks, false);
  return self;
}

// A copy of the same class, without its instance variables.
static String* copy_with_class(String* string) {
  String* copy = copy_string(string);
  if (!is_plain(string)) change_shape(copy, bare_shape_id(class_of(string)));
  return copy;
}

static Value unary_plus(String* self) {
  return self->is_frozen() || self->has_mark(String::chilled_mark) ? copy_with_class(self) : self;
}

static Value unary_minus(String* self) {
  if (is_plain(self)) return deduplicate(self);
  if (self->is_frozen()) return self;
  return class_of(self) == classes.string ? deduplicate(self) : freeze(copy_with_class(self));
}

static Value to_s(String* self) {
  return is_plain(self) || class_of(self) == classes.string ? self : copy_string(self);
}

static Value string_try_convert(Value, Value value) { return Value::cell_or_nil(TRY(try_coerce_to_string(value))); }

static Value plus(String* self, ToStr other) {
  EncodingId encoding = TRY(check_compatible(self, other));
  size_t size = self->size() + other->size();
  TRY(check_string_size(size));
  String* result = new_string_with_capacity(size, encoding);
  bool is_known_ascii = self->known_range() == CodeRange::ascii && other->known_range() == CodeRange::ascii;
  CodeRange range = is_known_ascii ? CodeRange::ascii : CodeRange::unknown;
  result->append(self->bytes(), range);
  result->append(other->bytes(), range);
  return result;
}

static Value times(String* self, ToInt count) {
  if (count < 0) return raise(classes.argument_error, "negative argument");
  std::string_view bytes = self->bytes();
  int64_t size;
  if (__builtin_mul_overflow(bytes.size(), count.value, &size))
    return raise(classes.argument_error, "argument too big");
  TRY(check_string_size(size));
  String* result = new_blank_string(size, self->encoding(), self->is_ascii() ? CodeRange::ascii : CodeRange::unknown);
  fill_with(result->data, size, bytes);
  return result;
}

BUILTINS {
  Module* string = classes.string;
  set_allocator(string, allocate_string);
  define_singleton_method(string, "try_convert", string_try_convert);
  define_private_method(string, "initialize", initialize);
  define_private_method(string, "initialize_copy", replace);
  define_method(string, "replace", replace);
  define_method(string, "dup", dup, {Intrinsic::duplicate, reads(copy_plain), types::string});
  define_method(string, "freeze", freeze, {Intrinsic::freeze, {}, types::string});
  define_method(string, "+@", unary_plus, {.leaf = reads(unary_plus), .result = types::string});
  define_method(string, "-@", unary_minus);
  define_method(string, "dedup", unary_minus);
  define_method(string, "to_s", to_s, {Intrinsic::plain_string});
  define_method(string, "to_str", to_s, {Intrinsic::plain_string});
  define_method(string, "+", plus, {.result = types::string});
  define_method(string, "*", times);
}

}  // namespace shinku

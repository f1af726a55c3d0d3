// Arrays as text: join and inspect.
#include "core/array/array.h"
#include "core/encoding/encoding.h"
#include "runtime/modules/variables.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {

Status append_part(String* text, String* part) {
  if (text->size() == 1 && is_ascii_compatible(part->encoding())) text->set_encoding(part->encoding());
  return append_string(text, part);
}

Status append_inspected(String* text, Value value) { return append_part(text, TRY(inspect(value))); }

namespace {

class Joiner {
 public:
  Joiner(String* separator, size_t capacity)
      : separator_(separator), text_(new_string_with_capacity(capacity, EncodingId::us_ascii)) {}

  // `source` is the Array, or the object that was converted to it.
  Status join(Value source, Array* array) {
    TRY(check_stack());
    RecursionGuard guard("join"_sym, source);
    if (guard.is_recursive()) return raise(classes.argument_error, "recursive array join");
    for (size_t index = 0; index < array->size(); index++) {
      if (index > 0 && separator_) TRY(append_string(text_, separator_));
      TRY(add(array->at(index)));
    }
    return success;
  }

  [[nodiscard]] String* text() const { return text_; }

 private:
  Status add(Value element) {
    if (element.is<String>()) return append(element.as<String>());
    if (String* string = element.is<Array>() ? nullptr : TRY(try_coerce_to_string(element))) return append(string);
    Array* array = TRY(try_coerce_to_array(element));
    if (!array) return append(TRY(stringify(element)));
    is_first_ = false;
    return join(element, array);
  }

  Status append(String* part) {
    if (is_first_ && text_->size() == 0) text_->set_encoding(part->encoding());
    is_first_ = false;
    return append_string(text_, part);
  }

  String* separator_;
  String* text_;
  bool is_first_ = true;
};

}  // namespace

Value join_array(Array* array, String* separator) {
  constexpr size_t guess_for_others = 8;
  constexpr size_t most_reserved = size_t{1} << 19;
  size_t size = 0;
  Value first_other = Value::undefined();
  for (Value element : array->elements()) {
    if (!element.is<String>() && first_other.is_undefined()) first_other = element;
    size +=
        (element.is<String>() ? element.as<String>()->size() : guess_for_others) + (separator ? separator->size() : 0);
    if (size > most_reserved) break;
  }
  auto* first = first_other.is_undefined() && size <= most_reserved ? array->at(0).try_as<String>() : nullptr;
  if (first && first->encoding() == EncodingId::utf_8) {
    if (String* text = try_joining_utf8(array->elements(), separator)) return text;
  }
  // CRuby also measures the parts first, and stops at one that is no String once it has asked that for to_str.
  if (first_other.is_plain()) TRY(try_coerce_to_string(first_other));
  Joiner joiner(separator, std::min(size, most_reserved));
  TRY(joiner.join(array, array));
  return joiner.text();
}

static Value join(Array* self, Optional<Value> argument) {
  Value separator = argument.value_or(Value::nil());
  if (separator.is_nil()) {
    static Global* global;
    separator = TRY(read_global(made_once(global, [] { return global_named("$,"_sym); })));
    if (!separator.is_nil()) TRY(warn(WarningLevel::deprecated, {"$, is set to non-nil value"}));
  }
  return join_array(self, separator.is_nil() || self->size() == 0 ? nullptr : TRY(coerce_to_string(separator)));
}

static Value inspect_array(Array* self) {
  TRY(check_stack());
  RecursionGuard guard("inspect"_sym, self);
  if (guard.is_recursive()) return new_string("[...]", EncodingId::us_ascii);
  String* text = new_string("[", EncodingId::us_ascii);
  for (size_t index = 0; index < self->size(); index++) {
    if (index > 0) text->append(", ");
    TRY(append_inspected(text, self->at(index)));
  }
  text->append("]");
  return text;
}

BUILTINS {
  define_method(classes.array, "join", join);
  define_method(classes.array, "inspect", inspect_array);
  define_primitive("array_join", join);
  define_primitive("array_inspect", inspect_array);
}

}  // namespace shinku

// The steps that build an Array or a Hash with splats in it, and the constructs that test each element of a splat.
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

// The elements of *value, as an Array that may be the program's own.
static Value splat(Value value) {
  if (value.is<Array>()) return value;
  if (value.is_nil()) return new_array();
  Value converted = TRY(try_convert(value, classes.array, "to_a"_sym));
  return converted.is_nil() ? array_of(value) : converted;
}

static Value splat_copy(Value value) { return new_array(TRY(splat(value)).as<Array>()->elements()); }

static Value append_elements(Array* array, Values elements) {
  TRY(check_array_size(array->size() + elements.size()));
  array->append(elements);
  return array;
}

static Value splat_append(Array* array, Value value) {
  return append_elements(array, TRY(splat(value)).as<Array>()->elements());
}

static Value array_append(Array* array, Rest elements) { return append_elements(array, elements); }

// Keywords at the end of an Array literal make an element only if there are any.
static Value keywords_append(Array* array, Hash* keywords) {
  if (keywords->size() > 0) array->push(keywords);
  return array;
}

static Value hash_append(Hash* hash, Rest pairs) {
  for (size_t index = 0; index < pairs.size(); index += 2) TRY(hash->store(pairs[index], pairs[index + 1]));
  return hash;
}

static Value hash_splat(Hash* hash, Value value) {
  if (value.is_nil()) return hash;
  Hash* other = TRY(coerce_to_hash(value));
  claim(other, Access::read);
  if (hash->size() == 0 && !other->has(Hash::by_identity_flag)) return copy_hash(other);
  for (auto [key, element] : *other) TRY(hash->store(key, element));
  return hash;
}

// The keywords that a lone **value passes: a Hash that the callee may keep, or nil for none.
static Value splat_keywords(Value value) {
  if (value.is_nil()) return value;
  Hash* hash = TRY(coerce_to_hash(value));
  return hash->size() == 0 ? Value::nil() : copy_hash(hash);
}

template <class Test>
static Value any_element(Value splatted, Test test) {
  auto* array = TRY(splat(splatted)).as<Array>();
  for (size_t index = 0; index < array->size(); index++) {
    if (TRY(test(array->at(index))).is_truthy()) return Value::boolean(true);
  }
  return Value::boolean(false);
}

static Value when_any(Value patterns, Optional<Value> subject) {
  return any_element(patterns, [&](Value pattern) { return subject ? call(pattern, "==="_sym, *subject) : pattern; });
}

static Value rescues(Value pattern, Value exception) {
  if (!pattern.is<Module>()) return raise(classes.type_error, "class or module required for rescue clause");
  return call(pattern, "==="_sym, exception);
}

static Value rescues_any(Value patterns, Value exception) {
  return any_element(patterns, [&](Value pattern) { return rescues(pattern, exception); });
}

static Value rescues_standard(Value exception) { return rescues(classes.standard_error, exception); }

BUILTINS {
  define_primitive("syntax_splat", inlined<splat>(), {.intrinsic = Intrinsic::convert, .result = types::array});
  define_primitive("syntax_splat_copy", splat_copy, {Intrinsic::splat_copy});
  define_primitive("syntax_splat_append", splat_append, {Intrinsic::splat_append});
  define_primitive("syntax_array_append", array_append);
  define_primitive("syntax_keywords_append", keywords_append);
  define_primitive("syntax_hash_append", hash_append);
  define_primitive("syntax_hash_splat", hash_splat);
  define_primitive("syntax_keywords", inlined<splat_keywords>(), {Intrinsic::splat_keywords});
  define_primitive("syntax_when_any", when_any);
  define_primitive("syntax_rescues", rescues);
  define_primitive("syntax_rescues_any", rescues_any);
  define_primitive("syntax_rescues_standard", rescues_standard);
}

}  // namespace shinku

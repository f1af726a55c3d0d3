// Hash codes and eql?, with the core types built in. A code is the same whether it is computed here or comes back
// from the type's `hash` method, so a key that delegates `hash` and `eql?` finds the entry of its target.
#include "runtime/values/hash_key.h"

#include <sys/auxv.h>
#include <xxhash.h>

#include <algorithm>

#include "runtime/calls/call.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/module.h"
#include "runtime/objects/coerce.h"
#include "runtime/objects/recursion.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"

namespace shinku {
namespace {

// Hashed, because the C library makes its own secrets from these bytes of the kernel's.
XXH128_hash_t random_seeds() { return XXH3_128bits(reinterpret_cast<const void*>(getauxval(AT_RANDOM)), 16); }

bool is_boxed_number(Value value) { return value.has_type(CellType::boxed_float) || value.has_type(CellType::bignum); }

bool is_leaf(Value value) { return !value.is_cell() || is_plain_string(value) || is_boxed_number(value); }

bool is_flat(Array* array) { return std::ranges::all_of(array->elements(), is_leaf); }

uint64_t hash_builtin(Value value) {
  if (!value.is_cell()) return hash_identity(value);
  switch (value.as_cell()->type) {
    case CellType::string: return hash_string(value.as<String>());
    case CellType::boxed_float:
      if (value.as_float() == 0) return hash_identity(new_float(0));
      return hash_combine(hash_seed, std::bit_cast<uint64_t>(value.as_float()));
    case CellType::bignum: {
      auto* number = value.as<Bignum>();
      std::string_view limbs(reinterpret_cast<const char*>(number->limbs()), number->limb_count * sizeof(uint64_t));
      return hash_combine(hash_bytes(limbs), number->negative);
    }
    default: return hash_identity(value);
  }
}

// The module whose builtin this is, or null if a program wrote it.
Module* core_owner(const Method* method, Symbol name) {
  return method && method->is_core() && method->original_name == name ? method->defined_in.get() : nullptr;
}

Result<uint64_t> hash_by_method(Value key) {
  TRY(check_stack());
  Method* method = record_for_class(dispatch_class_of(key), "hash"_sym)->method;
  Module* owner = core_owner(method, "hash"_sym);
  if (owner == classes.kernel || owner == classes.string) return hash_builtin(key);
  if (owner == classes.array && is_flat(key.as<Array>())) return hash_elements(key.as<Array>());
  // A method such as `[parent, name].hash` makes a new Array each time, so that only this guard can see a cycle.
  RecursionGuard guard("hash"_sym, key, Value::boolean(true));
  return guard.unless_cyclic([=]() -> Result<uint64_t> {
    Value slot = key;
    Value code = TRY(method ? invoke(method, key, {&slot, {0}}) : call(key, "hash"_sym));
    if (!code.is_integer()) code = TRY(coerce_to_integer(code));
    return code.is_fixnum() ? static_cast<uint64_t>(code.as_fixnum()) : hash_builtin(code);
  });
}

bool leaves_eql(Value left, Value right) {
  if (left == right) return true;
  if (left.is_float()) return right.is_float() && left.as_float() == right.as_float();
  if (!left.is_cell() || !right.has_type(left.as_cell()->type)) return false;
  if (left.is<String>()) return strings_equal(left.as<String>(), right.as<String>());
  return compare_integers(left, right) == 0;
}

}  // namespace

const uint64_t hash_seed = random_seeds().low64;
const uint64_t second_hash_seed = random_seeds().high64;

uint64_t hash_long_bytes(std::string_view bytes) { return XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash_seed); }
uint64_t hash_bytes(std::string_view bytes) { return hash_text(bytes); }

uint64_t hash_combine(uint64_t hash, uint64_t word) {
  return fold_multiply(std::rotl(hash, 23) ^ word ^ hash_seed, 0xe7037ed1a0b428db) + hash;
}

uint64_t hash_with_encoding(uint64_t code, String* string) {
  if (string->size() == 0 || string->is_ascii()) return code;
  return hash_combine(code, static_cast<uint64_t>(string->encoding()));
}

bool is_hashed_by_identity(Value key) {
  if (is_leaf(key) || key.is<String>()) return false;
  return core_owner(record_for_shape(shape_id_of(key), "hash"_sym)->method, "hash"_sym) == classes.kernel;
}

Value builtin_hash(Value value) { return hash_to_value(hash_builtin(value)); }

Result<uint64_t> hash_of(Value key) {
  // A String's own `hash` is never called, not even a subclass's.
  return (is_leaf(key) || key.is<String>() ? hash_builtin(key) : TRY(hash_by_method(key))) & fixnum_max;
}

Result<uint64_t> hash_elements(Array* array) {
  uint64_t code = hash_combine(static_cast<uint64_t>(CellType::array), array->size());
  for (size_t index = 0; index < array->size(); index++) code = hash_combine(code, TRY(hash_of(array->at(index))));
  return code;
}

Result<bool> values_eql(Value left, Value right) {
  if (left == right) return true;
  if (is_leaf(left)) return leaves_eql(left, right);
  TRY(check_stack());
  Method* method = record_for_class(dispatch_class_of(left), "eql?"_sym)->method;
  Module* owner = core_owner(method, "eql?"_sym);
  if (owner == classes.kernel) return false;
  if (owner == classes.array && right.is<Array>() && is_flat(left.as<Array>())) {
    return std::ranges::equal(left.as<Array>()->elements(), right.as<Array>()->elements(), leaves_eql);
  }
  Value slots[] = {left, right};
  return TRY(method ? invoke(method, left, {slots, {1}}) : call(left, "eql?"_sym, right)).is_truthy();
}

}  // namespace shinku

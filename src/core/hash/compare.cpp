// Comparing Hashes, searching their values, and inspect.
#include "core/array/array.h"
#include "core/array/equality.h"
#include "core/hash/hash.h"
#include "core/string/text.h"

namespace shinku {

using Comparison = Result<bool> (*)(Value, Value);

static Result<bool> is_within(Hash* part, Hash* whole, Comparison equal) {
  if (part->size() > whole->size()) return false;
  for (auto [key, value] : Iteration(part)) {
    Value other = TRY(whole->find(key));
    if (other.is_undefined() || !TRY(equal(value, other))) return false;
  }
  return true;
}

static Result<bool> same_entries(Hash* self, Value argument, Symbol name, Comparison equal) {
  if (argument == self) return true;
  if (!argument.is<Hash>()) return TRY(responds_to(argument, "to_hash"_sym)) && TRY(equal(argument, self));
  auto* other = argument.as<Hash>();
  if (self->size() != other->size()) return false;
  if (self->size() == 0) return true;
  if (self->has(Hash::by_identity_flag) != other->has(Hash::by_identity_flag)) return false;
  TRY(check_stack());
  RecursionGuard guard(name, self, other);
  return guard.is_recursive() || TRY(is_within(self, other, equal));
}

static Value equals(Hash* self, Value other) {
  return Value::boolean(TRY(same_entries(self, other, "=="_sym, values_equal)));
}

static Value is_eql(Hash* self, Value other) {
  return Value::boolean(TRY(same_entries(self, other, "eql?"_sym, values_eql)));
}

template <bool IsProper>
static Value is_subset(Hash* self, ToHash other) {
  return Value::boolean(!(IsProper && self->size() == other->size()) && TRY(is_within(self, other, values_equal)));
}

template <bool IsProper>
static Value is_superset(Hash* self, ToHash other) {
  return is_subset<IsProper>(other, {{self}});
}

static Value hash(Hash* self) {
  return guarded_hash(self, [self]() -> Result<uint64_t> {
    uint64_t sum = 0;  // So that order does not count.
    for (auto [key, value] : Iteration(self)) {
      uint64_t key_code = hash_combine(0, TRY(hash_of(key)));
      sum += hash_combine(key_code, TRY(hash_of(value)));
    }
    return hash_combine(static_cast<uint64_t>(CellType::hash), sum);
  });
}

// The first entry whose key or value is == to the target, as an Array.
template <Value Hash::Pair::*Part>
static Value find_entry(Hash* self, Value target) {
  Equality equal;
  for (Hash::Pair pair : Iteration(self)) {
    if (TRY(equal(pair.*Part, target))) return array_of(pair.key, pair.value);
  }
  return Value::nil();
}

static Value assoc(Hash* self, Value key) {
  bool by_identity = self->has(Hash::by_identity_flag);
  Value value = by_identity || !key.is_cell() || key.is<String>() ? TRY(self->find(key)) : Value::undefined();
  if (!value.is_undefined()) return array_of(key, value);
  return find_entry<&Hash::Pair::key>(self, key);
}

static Value key_of(Hash* self, Value value) {
  Value entry = TRY(find_entry<&Hash::Pair::value>(self, value));
  return entry.is_nil() ? entry : entry.as<Array>()->at(0);
}

static Value has_value(Hash* self, Value value) {
  return Value::boolean(!TRY(find_entry<&Hash::Pair::value>(self, value)).is_nil());
}

static Status append_key(String* text, Value key) {
  if (!key.is_symbol()) {
    TRY(append_inspected(text, key));
    text->append(" => ");
    return success;
  }
  String* name = symbol_to_string(key.peek_symbol());
  TRY(append_part(text, is_simple_hash_key(key.peek_symbol()) ? name : inspect_string(name)));
  text->append(": ");
  return success;
}

static Value inspect_hash(Hash* self) {
  TRY(check_stack());
  RecursionGuard guard("inspect"_sym, self);
  if (guard.is_recursive()) return new_string("{...}", EncodingId::us_ascii);
  String* text = new_string("{", EncodingId::us_ascii);
  for (auto [key, value] : Iteration(self)) {
    if (text->size() > 1) text->append(", ");
    TRY(append_key(text, key));
    TRY(append_inspected(text, value));
  }
  text->append("}");
  return text;
}

BUILTINS {
  Module* klass = classes.hash;
  for (const char* name : {"value?", "has_value?"}) define_method(klass, name, has_value);
  define_method(klass, "==", equals, {Intrinsic::collection_equal});
  define_method(klass, "eql?", is_eql);
  define_method(klass, "hash", hash);
  define_method(klass, "<=", is_subset<false>);
  define_method(klass, "<", is_subset<true>);
  define_method(klass, ">=", is_superset<false>);
  define_method(klass, ">", is_superset<true>);
  define_method(klass, "assoc", assoc);
  define_method(klass, "rassoc", find_entry<&Hash::Pair::value>);
  define_method(klass, "key", key_of);
  define_method(klass, "inspect", inspect_hash);
}

}  // namespace shinku

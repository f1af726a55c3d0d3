// Making Hashes and Arrays out of a whole Hash, and rebuilding one.
#include "core/array/array.h"
#include "core/hash/hash.h"
#include "runtime/calls/block.h"
#include "runtime/values/hash_literal.h"
#include "runtime/values/string.h"

namespace shinku {

static Status check_not_iterating(Hash* hash, std::string_view message) {
  return !hash->is_being_iterated() ? Status(success) : raise(classes.runtime_error, message);
}

static Status store_all(Hash* target, Hash* source) {
  for (auto [key, value] : Iteration(source)) TRY(target->store(key, value));
  return success;
}

static void copy_default(Hash* target, Hash* source) {
  target->fallback.set(target, source->fallback);
  target->set_flag(Hash::default_proc_flag, source->has(Hash::default_proc_flag));
}

static Status store_pairs(Hash* hash, Array* pairs) {
  for (size_t index = 0; index < pairs->size(); index++) {
    Value element = pairs->at(index);
    Array* pair = TRY(try_coerce_to_array(element));
    if (!pair) {
      bool is_named = element.is_nil() || element.is_true() || element.is_false();
      return raise(classes.argument_error, "wrong element type ",
                   is_named ? TRY(inspect(element)) : display_name(class_of(element)), " at ", index,
                   " (expected array)");
    }
    if (pair->size() - 1 > 1) {
      return raise(classes.argument_error, "invalid number of elements (", pair->size(), " for 1..2)");
    }
    TRY(hash->store(pair->at(0), pair->at(1)));
  }
  return success;
}

static Value literal(Module* klass, Rest arguments) {
  auto* hash = TRY(allocate_instance(klass)).as<Hash>();
  if (arguments.size() == 1) {
    if (Hash* other = TRY(try_coerce_to_hash(arguments[0]))) {
      if (other->has(Hash::by_identity_flag)) {
        TRY(store_all(hash, other));
      } else {
        hash->replace(other);
      }
      return hash;
    }
    if (Array* pairs = TRY(try_coerce_to_array(arguments[0]))) {
      TRY(store_pairs(hash, pairs));
      return hash;
    }
  }
  if (arguments.size() % 2 != 0) return raise(classes.argument_error, "odd number of arguments for Hash");
  for (size_t index = 0; index < arguments.size(); index += 2) TRY(hash->store(arguments[index], arguments[index + 1]));
  return hash;
}

static Value try_convert_to_hash(Value, Value object) { return Value::cell_or_nil(TRY(try_coerce_to_hash(object))); }

static Value replace(Mutable<Hash> self, ToHash other) {
  if (self.pointer == other.pointer) return self.value();
  TRY(check_not_iterating(self, "can't replace hash during iteration"));
  self->replace(other);
  copy_default(self, other);
  return self.value();
}

Hash* duplicate_hash(Hash* hash, size_t spare) {
  auto* copy = allocate_hash(class_of(hash)).as<Hash>();
  copy->replace(hash, spare);
  copy_default(copy, hash);
  copy_ivars(hash, copy);
  return copy;
}

static Value resolve_conflict(Hash* hash, Value key, Value old, Value value, Block* block) {
  Iteration iteration(hash);
  return yield(block, key, old, value);
}

static Value update(Mutable<Hash> self, Rest others, Block* block) {
  for (Value argument : others) {
    Hash* other = TRY(coerce_to_hash(argument));
    for (auto [key, value] : Iteration(other)) {
      Value old = block ? TRY(self->find(key)) : Value::undefined();
      Value merged = old.is_undefined() ? value : TRY(resolve_conflict(self, key, old, value, block));
      TRY(check_mutable(self.value()));
      TRY(self->store(key, merged));
    }
  }
  return self.value();
}

static Value merge(Hash* self, Rest others, Block* block) {
  constexpr size_t most_spare = 16;  // Many more are likely to replace values.
  auto* other = others.empty() ? nullptr : others[0].try_as<Hash>();
  return update({{duplicate_hash(self, other ? std::min(other->size(), most_spare) : 0)}}, others, block);
}

static Value rehash(Hash* self) {
  TRY(check_not_iterating(self, "rehash during iteration"));
  TRY(check_mutable(self));
  Hash* rebuilt = new_hash_like(self, self->size());
  TRY(store_all(rebuilt, self));
  self->replace(rebuilt);
  return self;
}

static Value compare_by_identity(Hash* self) {
  if (self->has(Hash::by_identity_flag)) return self;
  TRY(check_mutable(self));
  TRY(check_not_iterating(self, "compare_by_identity during iteration"));
  switch_to_identity(self);
  return self;
}

static Value is_by_identity(Hash* self) { return Value::boolean(self->has(Hash::by_identity_flag)); }

template <Value Hash::Pair::*Part>
static Value parts(Hash* self) {
  return self->column(Part);
}

static Value to_a(Hash* self) {
  Array* result = new_array(self->size());
  for (auto [key, value] : *self) result->push(array_of(key, value));
  return result;
}

static Value keys_and_values(Hash* self) {
  Array* result = new_array(self->size() * 2);
  for (auto [key, value] : *self) {
    result->push(key);
    result->push(value);
  }
  return result;
}

static Value to_hash(Hash* self) { return self; }
static Value deconstruct_keys(Hash* self, Value) { return self; }

static Value invert(Hash* self) {
  Hash* result = new_hash(self->size());
  for (auto [key, value] : Iteration(self)) TRY(result->store(value, key));
  return result;
}

static Value slice(Hash* self, Rest keys) {
  Hash* result = new_hash_like(self);
  for (Value key : keys) {
    Value value = TRY(self->find(key));
    if (!value.is_undefined()) TRY(result->store(key, value));
  }
  return result;
}

static Value except(Hash* self, Rest keys) {
  Hash* result = copy_hash(self);
  for (Value key : keys) TRY(result->remove(key));
  return result;
}

static Value compact_bang(Mutable<Hash> self) {
  size_t size = self->size();

  Hash::Pair pair;
  for (uint32_t position = 0; self->next(position, pair); position++) {
    if (pair.value.is_nil()) self->remove_at(position);
  }
  return self->size() == size ? Value::nil() : self.value();
}

static Value compact(Hash* self) {
  Hash* result = duplicate_hash(self);
  TRY(compact_bang({{result}}));
  return result;
}

static Value is_ruby2_keywords_hash(Value, Value hash) {
  if (!hash.is<Hash>()) return raise_wrong_type(hash, "Hash");
  return Value::boolean(hash.as<Hash>()->has(Hash::ruby2_keywords_flag));
}

static Value ruby2_keywords_hash(Value, Value hash) {
  if (!hash.is<Hash>()) return raise_wrong_type(hash, "Hash");
  Hash* copy = duplicate_hash(hash.as<Hash>());
  copy->set_flag(Hash::ruby2_keywords_flag);
  return copy;
}

static Value hash_copy(Hash* hash) { return copy_hash(hash); }

static Value hash_to_plain(Hash* hash) {
  if (class_of(hash) == classes.hash) return hash;
  Hash* copy = copy_hash(hash);
  copy_default(copy, hash);
  return copy;
}

BUILTINS {
  Module* hash = classes.hash;
  define_singleton_method(hash, "[]", literal);
  define_singleton_method(hash, "try_convert", try_convert_to_hash);
  define_singleton_method(hash, "ruby2_keywords_hash?", is_ruby2_keywords_hash);
  define_singleton_method(hash, "ruby2_keywords_hash", ruby2_keywords_hash);
  for (const char* name : {"update", "merge!"}) define_method(hash, name, update);
  define_method(hash, "replace", replace);
  define_private_method(hash, "initialize_copy", replace);
  define_method(hash, "merge", merge);
  define_method(hash, "rehash", rehash);
  define_method(hash, "compare_by_identity", compare_by_identity);
  define_method(hash, "compare_by_identity?", is_by_identity);
  define_method(hash, "keys", parts<&Hash::Pair::key>);
  define_method(hash, "values", parts<&Hash::Pair::value>);
  define_method(hash, "to_a", to_a);
  define_method(hash, "to_hash", to_hash);
  define_method(hash, "deconstruct_keys", deconstruct_keys);
  define_method(hash, "invert", invert);
  define_method(hash, "slice", slice);
  define_method(hash, "except", except);
  define_method(hash, "compact", compact);
  define_method(hash, "compact!", compact_bang);
  define_primitive("hash_copy", hash_copy);
  define_primitive("hash_keys", parts<&Hash::Pair::key>);
  define_primitive("hash_to_a", to_a);
  define_primitive("hash_keys_and_values", keys_and_values);
  define_primitive("hash_to_plain", hash_to_plain);
}

}  // namespace shinku

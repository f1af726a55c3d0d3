// Reading and changing single entries of a Hash, its default, and the steps of a loop written in Ruby.
#include <algorithm>

#include "core/array/array.h"
#include "core/hash/hash.h"
#include "runtime/calls/block.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/hash_position.h"
#include "runtime/values/string.h"

namespace shinku {

static Value or_nil(Value value) { return value.is_undefined() ? Value::nil() : value; }

static Value get(Hash* self, Value key) { return self->fetch_or_default(key); }
static Value size(Hash* self) { return Value::fixnum(self->size()); }
static Value is_empty(Hash* self) { return Value::boolean(self->size() == 0); }
static Value has_key(Hash* self, Value key) { return Value::boolean(!TRY(self->find(key)).is_undefined()); }
static Value dig(Hash* self, Value key, Rest keys) { return dig_into(TRY(self->fetch_or_default(key)), keys); }

static Value store(Mutable<Hash> self, Value key, Value value) {
  TRY(self->store(key, value));
  return value;
}

static Value find_plainly(Hash* self, Value key, KeySite* site) { return self->find_plainly(key, site); }

static Value get_plainly(Hash* self, Value key, KeySite* site) {
  Value value = self->find_plainly(key, site);
  if (value.is_undefined() && !self->has(Hash::default_proc_flag)) return self->fallback;
  return value.is_unwind() ? Value::undefined() : value;
}

static Value has_plain_key(Hash* self, Value key, KeySite* site) {
  Value value = self->find_plainly(key, site);
  return value.is_unwind() ? Value::undefined() : Value::boolean(!value.is_undefined());
}

static Value store_plainly(Mutable<Hash> self, Value key, Value value) {
  bool is_plain = self->is_plain_key(key) && self->iterations == 0 && !self->is_large_and_full();
  return is_plain ? store(self, key, value) : Value::undefined();
}

static Value delete_key(Mutable<Hash> self, Value key, Block* block) {
  Value value = TRY(self->remove(key));
  return value.is_undefined() && block ? yield(block, key) : or_nil(value);
}

static Value shift(Mutable<Hash> self) {
  Hash::Pair pair;
  return self->shift(pair) ? array_of(pair.key, pair.value) : Value::nil();
}

static Value clear(Mutable<Hash> self) {
  self->clear();
  return self.value();
}

static Value values_at(Hash* self, Rest keys) {
  Array* values = new_array(keys.size());
  for (Value key : keys) values->push(TRY(self->fetch_or_default(key)));
  return values;
}

static Value default_proc(Hash* self) { return self->has(Hash::default_proc_flag) ? self->fallback : Value::nil(); }

static Value default_value(Hash* self, Optional<Value> key) {
  Value fallback = self->fallback;
  if (!self->has(Hash::default_proc_flag)) return fallback;
  return key && fallback.is<Proc>() ? yield(fallback.as<Proc>()->block, self, *key) : Value::nil();
}

static Value set_default(Mutable<Hash> self, Value value) {
  self->set_flag(Hash::default_proc_flag, false);
  self->fallback.set(self, value);
  return value;
}

static Value set_default_proc(Mutable<Hash> self, Value value) {
  if (value.is_nil()) return set_default(self, value);
  Value proc = value.is<Proc>() ? value : TRY(call_if_possible(value, "to_proc"_sym));
  if (!proc.is<Proc>())
    return raise(classes.type_error, "wrong default_proc type ", class_of(value), " (expected Proc)");
  if (proc.as<Proc>()->block->is_lambda()) {
    int64_t arity = TRY(coerce_to_int(TRY(call(proc, "arity"_sym))));
    if (arity != 2 && (arity >= 0 || arity < -3)) {
      return raise(classes.type_error, "default_proc takes two arguments (2 for ", arity < 0 ? ~arity : arity, ")");
    }
  }
  self->fallback.set(self, proc);
  self->set_flag(Hash::default_proc_flag);
  return proc;
}

static Value initialize(Mutable<Hash> self, Optional<Value> fallback, Keywords keywords, Block* block) {
  if (keywords) {
    Value capacity;
    TRY(take_keywords(keywords, {"capacity"_sym}, &capacity));
    constexpr int64_t largest_hint = 1 << 22;
    if (!capacity.is_undefined()) self->reserve(std::clamp<int64_t>(TRY(coerce_to_int(capacity)), 0, largest_hint));
  }
  if (block && fallback) return raise_arity(1, 0, 0);
  TRY(block ? set_default_proc(self, proc_of(block)) : set_default(self, fallback.value_or(Value::nil())));
  return self.value();
}

static Value hash_find(Hash* hash, Value key) { return hash->find(key); }
static Value hash_add(Mutable<Hash> hash, Value key, Value value) { return Value::boolean(TRY(hash->add(key, value))); }
static Value hash_increment(Mutable<Hash> hash, Value key) { return Value::boolean(TRY(hash->increment(key))); }
static Value hash_remove(Mutable<Hash> hash, Value key) { return hash->remove(key); }

static Value hash_begin_iteration(Hash* hash) {
  hash->begin_iteration();
  return hash;
}

static Value hash_end_iteration(Hash* hash) {
  hash->end_iteration();
  return hash;
}

// The position of the first entry after this one, or nil. A loop starts from -1.
static Value hash_next(Hash* hash, Value after) { return next_position(hash, after.as_fixnum() + 1); }
static Value hash_key_at(Hash* hash, Value position) { return key_from(hash, position.as_fixnum()); }
static Value hash_value_at(Hash* hash, Value position) { return value_from(hash, position.as_fixnum()); }

static Value hash_store_at(Mutable<Hash> hash, Value position, Value value) {
  hash->store_at(position.as_fixnum(), value);
  return value;
}

static Value hash_remove_at(Mutable<Hash> hash, Value position) {
  hash->remove_at(position.as_fixnum());
  return hash.value();
}

BUILTINS {
  Module* hash = classes.hash;
  set_allocator(hash, allocate_hash);
  for (const char* name : {"[]=", "store"})
    define_method(hash, name, inlined<store>(), {.leaf = writes(store_plainly).or_declines()});
  for (const char* name : {"size", "length"}) define_method(hash, name, inlined<size>(), {Intrinsic::size});
  for (const char* name : {"key?", "has_key?", "include?", "member?"})
    define_method(hash, name, inlined<has_key>(),
                  {Intrinsic::hash_lookup, reads(has_plain_key).or_declines(), types::boolean});
  define_private_method(hash, "initialize", initialize);
  define_method(hash, "[]", inlined<get>(), {Intrinsic::hash_read, reads(get_plainly).or_declines()});
  define_method(hash, "empty?", inlined<is_empty>(), {Intrinsic::is_empty});
  define_method(hash, "dig", dig);
  define_method(hash, "delete", delete_key);
  define_method(hash, "shift", shift);
  define_method(hash, "clear", clear);
  define_method(hash, "values_at", values_at);
  define_method(hash, "default", default_value);
  define_method(hash, "default=", set_default);
  define_method(hash, "default_proc", default_proc);
  define_method(hash, "default_proc=", set_default_proc);
  define_primitive("hash_get", inlined<get>());
  define_primitive("hash_size", inlined<size>(), {Intrinsic::size});
  define_primitive("hash_key?", inlined<has_key>(),
                   {Intrinsic::hash_lookup, reads(has_plain_key).or_declines(), types::boolean});
  define_primitive("hash_find", inlined<hash_find>(), {Intrinsic::hash_find, reads(find_plainly)});
  define_primitive("hash_store", inlined<store>(), {.leaf = writes(store_plainly).or_declines()});
  define_primitive("hash_add", inlined<hash_add>());
  define_primitive("hash_increment", inlined<hash_increment>());
  define_primitive("hash_remove", hash_remove);
  define_primitive("hash_begin_iteration", inlined<hash_begin_iteration>(), {.leaf = writes(hash_begin_iteration)});
  define_primitive("hash_end_iteration", inlined<hash_end_iteration>(), {.leaf = writes(hash_end_iteration)});
  define_primitive("hash_next", inlined<hash_next>(), {.leaf = reads(hash_next), .result = types::fixnum | types::nil});
  define_primitive("hash_key_at", inlined<hash_key_at>(), {.leaf = reads(hash_key_at), .result = types::defined});
  define_primitive("hash_value_at", inlined<hash_value_at>(), {.leaf = reads(hash_value_at), .result = types::defined});
  define_primitive("hash_store_at", hash_store_at);
  define_primitive("hash_remove_at", hash_remove_at);
}

}  // namespace shinku

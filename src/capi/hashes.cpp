// Hashes and Sets, and hash codes.
#include "capi/frame.h"
#include "runtime/objects/coerce.h"
#include "runtime/values/hash.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

Hash* changing(Value hash) { return modifiable(as_hash(hash)); }
Hash* table_of(Value set) { return as_hash(primitive("set_table", {set})); }

// visit returns one of ST_CONTINUE and its kin.
template <class Visit>
void for_each_entry(Hash* hash, Visit visit) {
  hash->begin_iteration();
  Value outcome = guarded([&]() -> VALUE {
    Hash::Pair pair;
    for (uint32_t position = hash->first; hash->next(position, pair); position++) {
      int answer = visit(pair.key, pair.value);
      if (answer == ST_STOP) break;
      if (answer == ST_DELETE) hash->remove_at(position);
    }
    return nil;
  });
  hash->end_iteration();
  ok(outcome);
}

}  // namespace

VALUE rb_hash_new() { return new_hash(); }
VALUE rb_hash_new_capa(long capacity) {
  if (capacity < 0 || capacity > INT32_MAX) fail(classes.runtime_error, "st_table too big");
  return new_hash(capacity);
}
VALUE rb_ident_hash_new() { return new_identity_hash(); }
VALUE rb_hash_dup(VALUE hash) {
  return call_core(classes.hash, "replace", allocate_hash(class_of(as_hash(hash))), {hash});
}
VALUE rb_check_hash_type(VALUE object) { return Value::cell_or_nil(ok(try_coerce_to_hash(object))); }
size_t rb_hash_size_num(VALUE hash) { return as_hash(hash)->size(); }
VALUE rb_hash_size(VALUE hash) { return rb_uint2inum(rb_hash_size_num(hash)); }
VALUE rb_hash_aref(VALUE hash, VALUE key) { return as_hash(hash)->fetch_or_default(key); }
VALUE rb_hash_lookup2(VALUE hash, VALUE key, VALUE fallback) {
  VALUE value = as_hash(hash)->find(key);
  return value.is_undefined() ? fallback : value;
}
VALUE rb_hash_lookup(VALUE hash, VALUE key) { return rb_hash_lookup2(hash, key, nil); }
VALUE rb_hash_fetch(VALUE hash, VALUE key) { return call_core(classes.hash, "fetch", hash, {key}); }

VALUE rb_hash_aset(VALUE hash, VALUE key, VALUE value) {
  ok(changing(hash)->store(key, value));
  return value;
}
void rb_hash_bulk_insert(long count, const VALUE* keys_and_values, VALUE hash) {
  Hash* table = changing(hash);
  for (long index = 0; index + 1 < count; index += 2)
    ok(table->store(keys_and_values[index], keys_and_values[index + 1]));
}
VALUE rb_hash_delete(VALUE hash, VALUE key) {
  VALUE value = changing(hash)->remove(key);
  return value.is_undefined() ? nil : value;
}
VALUE rb_hash_delete_if(VALUE hash) { return call_core(classes.hash, "delete_if", hash, {}, invocation().block); }
VALUE rb_hash_clear(VALUE hash) { return call_core(classes.hash, "clear", hash); }
VALUE rb_hash_set_ifnone(VALUE hash, VALUE fallback) {
  call_core(classes.hash, "default=", hash, {fallback});
  return hash;
}
VALUE rb_hash_update_by(VALUE hash, VALUE other, rb_hash_update_func* merge) {
  rb_check_frozen(hash);
  for_each_entry(ok(coerce_to_hash(other)), [&](VALUE key, VALUE value) {
    VALUE present = merge ? as_hash(hash)->find(key) : Value::undefined();
    rb_hash_aset(hash, key, present.is_undefined() ? value : merge(key, present, value));
    return ST_CONTINUE;
  });
  return hash;
}
void rb_hash_foreach(VALUE hash, int (*visit)(VALUE, VALUE, VALUE), VALUE data) {
  for_each_entry(as_hash(hash), [&](Value key, Value value) { return visit(key, value, data); });
}

VALUE rb_hash(VALUE object) {
  VALUE code = rb_to_int(call_method(object, "hash"));
  return code.is_fixnum() ? code : hash_to_value(ok(hash_of(code)));
}
st_index_t rb_memhash(const void* bytes, long length) {
  return hash_bytes({static_cast<const char*>(bytes), static_cast<size_t>(length)});
}
st_index_t rb_hash_start(st_index_t code) { return hash_combine(hash_bytes({}), code); }
st_index_t rb_st_hash_uint(st_index_t code, st_index_t word) { return hash_combine(code, word); }

VALUE rb_set_new() { return call_method(classes.set, "new"); }
VALUE rb_set_new_capa(size_t /*capacity*/) { return rb_set_new(); }
size_t rb_set_size(VALUE set) { return table_of(set)->size(); }
bool rb_set_lookup(VALUE set, VALUE element) { return call_core(classes.set, "include?", set, {element}).is_truthy(); }
bool rb_set_add(VALUE set, VALUE element) { return call_core(classes.set, "add?", set, {element}).is_truthy(); }
bool rb_set_delete(VALUE set, VALUE element) { return call_core(classes.set, "delete?", set, {element}).is_truthy(); }
VALUE rb_set_clear(VALUE set) { return call_core(classes.set, "clear", set); }
void rb_set_foreach(VALUE set, int (*visit)(VALUE, VALUE), VALUE data) {
  for_each_entry(table_of(set), [&](Value element, Value) { return visit(element, data); });
}

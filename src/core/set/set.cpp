// A Set is an object with the hidden variable `table`: a Hash whose keys are its elements.
#include "core/array/array.h"
#include "core/array/table_room.h"
#include "core/hash/hash.h"
#include "runtime/values/string.h"

namespace shinku {

static Value allocate_set(Module* klass) {
  Value set = allocate_object(klass);
  set_ivar(set.as_cell(), "table"_sym, new_hash());
  return set;
}

static Hash* table_of(Value set) { return get_ivar(set, "table"_sym).as<Hash>(); }

// Whether the element is new. The caller has the table at hand.
static Value set_add(Value set, Hash* table, Value element) {
  TRY(check_mutable(set));
  claim(table, Access::write);
  if (table->is_being_iterated() && TRY(table->find(element)).is_undefined()) [[unlikely]]
    return raise(classes.runtime_error, "can't add a new item into set during iteration");
  return Value::boolean(TRY(table->add(element, Value::boolean(true))));
}

static Value set_add_elements(Value set, Array* elements) {
  Hash* table = table_of(set);
  if (table->size() == 0 && !set.is_frozen()) table->reserve(std::min(elements->size(), most_keys_taken_on_trust));
  for (size_t index = 0; index < elements->size(); index++) {
    reserve_for_elements(table, index, elements->size());
    TRY(set_add(set, table, elements->at(index)));
  }
  return set;
}

// These four take a Set and another's table.

static Value set_add_keys(Value set, Hash* keys) {
  Hash* table = table_of(set);
  for (Hash::Pair pair : Iteration(keys)) TRY(set_add(set, table, pair.key));
  return set;
}

static Value set_remove_keys(Value set, Hash* keys) {
  Hash* table = table_of(set);
  for (Hash::Pair pair : Iteration(keys)) TRY(table->remove(pair.key));
  return set;
}

static Value set_toggle_keys(Value set, Hash* keys) {
  Hash* table = table_of(set);
  for (Hash::Pair pair : Iteration(keys)) {
    if (TRY(table->remove(pair.key)).is_undefined()) TRY(set_add(set, table, pair.key));
  }
  return set;
}

static Value set_add_common_keys(Value set, Hash* keys, Hash* others) {
  Hash* table = table_of(set);
  for (Hash::Pair pair : Iteration(keys)) {
    if (!TRY(others->find(pair.key)).is_undefined()) TRY(set_add(set, table, pair.key));
  }
  return set;
}

static Value set_check_idle(Value set, ToStr message) {
  TRY(check_mutable(set));
  claim(table_of(set), Access::write);
  return !table_of(set)->is_being_iterated() ? set : raise(classes.runtime_error, message.value());
}

static Value hash(Value self) {
  return guarded_hash(self, [self]() -> Result<uint64_t> {
    uint64_t sum = 0;  // So that order does not count.
    for (Hash::Pair pair : Iteration(table_of(self))) sum += hash_combine(0, TRY(hash_of(pair.key)));
    return hash_combine(table_of(self)->size(), sum);
  });
}

BUILTINS {
  set_allocator(classes.set, allocate_set);
  define_method(classes.set, "hash", hash);
  define_primitive("set_add", set_add);
  define_primitive("set_add_elements", set_add_elements);
  define_primitive("set_add_keys", set_add_keys);
  define_primitive("set_remove_keys", set_remove_keys);
  define_primitive("set_toggle_keys", set_toggle_keys);
  define_primitive("set_add_common_keys", set_add_common_keys);
  define_primitive("set_check_idle", set_check_idle);
}

}  // namespace shinku

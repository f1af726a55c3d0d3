#include "runtime/threads/shareable.h"

#include "runtime/modules/module.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/symbol.h"

namespace shinku {

Array* (*parts_of_extension_object)(Value) = [](Value) -> Array* { return nullptr; };

bool is_known_shareable(Value value) {
  if (!value.is_cell()) return true;
  const Cell* cell = value.as_cell();
  if (cell->has_mark(Cell::shareable_mark) || cell->shape_id == (shapes::string | 1)) return true;
  return Module::matches(cell) || value.is_float() || value.is_integer();
}

bool is_opaque(Value object) {
  if (object.is_plain()) return is_kind_of(object, classes.enumerator);
  if (!object.is_native()) return object.has_type(CellType::proc);
  return !is_kind_of(object, classes.regexp) && !is_kind_of(object, classes.match_data) &&
         !is_kind_of(object, classes.unbound_method) && !parts_of_extension_object(object);
}

Array* part_variables_of(Value object) {
  // A Time's and an exception's trace never change, and the hidden state of a native object is its class's affair.
  bool has_hidden_parts = !object.is_native() && !is_kind_of(object, classes.time);
  Array* parts = new_array();
  for (Value name : ivar_names(object, has_hidden_parts)->elements()) {
    if (name != "trace"_sym && name != "backtrace_locations"_sym) parts->push(name);
  }
  return parts;
}

void add_parts(Value object, Array* parts) {
  auto add = [parts](Value part) {
    if (!is_known_shareable(part)) parts->push(part);
  };
  if (auto* array = object.try_as<Array>()) {
    for (Value element : array->elements()) add(element);
  } else if (auto* hash = object.try_as<Hash>()) {
    for (auto [key, value] : *hash) {
      add(key);
      add(value);
    }
    add(hash->fallback);
  } else if (Array* marked = parts_of_extension_object(object)) {
    for (Value part : marked->elements()) add(part);
  }
  for (Value name : part_variables_of(object)->elements()) {
    Value value = get_ivar_or_nil(object, name.as_symbol());
    bool is_table_of_set = name == "table"_sym && is_kind_of(object, classes.set);
    if (is_table_of_set) {
      add_parts(value, parts);
    } else {
      add(value);
    }
  }
}

bool is_shareable(Value value) {
  if (is_known_shareable(value)) return true;
  if (!value.is_frozen()) return false;
  Hash* seen = new_identity_hash();
  for (Array* pending = array_of(value); pending->size() > 0;) {
    Value object = pending->pop();
    if (!seen->find_identical(object).is_undefined()) continue;
    if (!object.is_frozen() || is_opaque(object)) return false;
    seen->store_identical(object, object);
    add_parts(object, pending);
  }
  for (Hash::Pair pair : *seen) mark_shareable(pair.key.as_cell());
  return true;
}

}  // namespace shinku

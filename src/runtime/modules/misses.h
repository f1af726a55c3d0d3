// Whether a lookup finds nothing, asked without running Ruby.
#pragma once

#include "runtime/modules/call_record.h"
#include "runtime/modules/module.h"
#include "runtime/objects/object.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/hash_key.h"
#include "runtime/values/symbol.h"

namespace shinku {

// The key is an index, a key, an element of a Set, the name of a variable, or that of an attribute. True if in doubt.
// `readable` claims whatever else has to be read, and is false if it cannot.
template <class Readable>
bool may_miss(Cell* object, Value key, Readable readable) {
  auto is_absent = [](Value found) { return found.is_undefined() || !found.is_truthy(); };
  if (auto* array = Value(object).try_as<Array>()) return !key.is_fixnum() || is_absent(array->at(key.as_fixnum()));
  auto* hash = Value(object).try_as<Hash>();
  if (!hash && is_kind_of(object, classes.set)) hash = get_ivar(object, "table"_sym).try_as<Hash>();
  if (hash) {
    bool runs_ruby = key.is_cell() && !hash->has(Hash::by_identity_flag) && !is_plain_string(key);
    return runs_ruby || !readable(hash) || (key.is<String>() && !readable(key.as_cell())) || is_absent(hash->find(key));
  }
  if (!key.is_symbol() || !is_pinned(key.peek_symbol()) || !Object::matches(object)) return false;
  Symbol name = key.as_symbol();
  if (text_of(name).starts_with('@')) return is_absent(get_ivar(object, name));
  // A method that a program wrote returns, and CRuby may switch there.
  const Method* method = record_for_shape(object->shape_id, name)->method;
  return method && method->kind == MethodKind::attr_reader && is_absent(get_ivar(object, method->payload->as_symbol()));
}

}  // namespace shinku

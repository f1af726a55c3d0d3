// How backtraces and warnings name a method.
#pragma once

#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/values/string.h"

namespace shinku {

// "Foo#bar" or "Foo.bar", if the module has a name that leads to it. owner may be null.
inline String* qualified_label(String* label, Module* owner) {
  if (!owner) return label;
  Module* named = owner->is_singleton() ? owner->attached->try_as<Module>() : owner;
  if (!named || !named->has(Module::permanent_name_flag)) return label;
  return format_message({named, named == owner ? "#" : ".", label});
}

}  // namespace shinku

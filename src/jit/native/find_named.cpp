#include "jit/native/library.h"
#include "jit/native/names.h"
#include "runtime/modules/module_links.h"
#include "runtime/modules/variables.h"
#include "runtime/objects/object.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/array.h"
#include "runtime/values/symbol.h"

namespace shinku::jit::native {

namespace {

template <class Found>
Found find_once(uint64_t name, Found (*find)(NameKind, uint64_t first, RecordReader& rest)) {
  static auto* known = new std::unordered_map<uint64_t, Found>;
  if (auto entry = known->find(name); entry != known->end()) return entry->second;
  RecordReader record(find_record(name));
  auto kind = static_cast<NameKind>(record.take());
  Found found = find(kind, record.take(), record);
  if (found) known->emplace(name, found);
  return found;
}

Module* find_module(NameKind kind, uint64_t first, uint64_t second) {
  if (kind == NameKind::builtin) return builtin_modules()[first];
  Module* base = first != 0 ? find_named_module(first) : nullptr;
  if (!base && first != 0) return nullptr;
  if (kind == NameKind::singleton) {
    Module* klass = dispatch_class_of(base ? Value(base) : Value(main_object));
    return klass->is_singleton() ? klass : nullptr;
  }
  if (kind == NameKind::constant) {
    Constant* constant = own_constant(base, find_named_symbol(second));
    return constant ? constant->value->try_as<Module>() : nullptr;
  }
  std::vector<Module*> subclasses = unnamed_subclasses(base, kind == NameKind::unnamed_singleton);
  return second < subclasses.size() ? subclasses[second] : nullptr;
}

Layout* find_named_layout(uint64_t name) {
  return find_once<Layout*>(name, [](NameKind kind, uint64_t first, RecordReader& rest) {
    switch (kind) {
      case NameKind::empty_layout: return empty_layout(first);
      case NameKind::longer_layout: return find_named_layout(first)->with(find_named_symbol(rest.take()));
      case NameKind::table_layout: return table_layout(find_named_layout(first));
      case NameKind::range_layout: return range_layout();
      default: return external_layout();
    }
  });
}

}  // namespace

std::vector<Module*> unnamed_subclasses(const Module* superclass, bool are_singletons) {
  std::vector<Module*> found = superclass->links->dependents;
  std::erase_if(found, [=](const Module* each) {
    return each->name || each->superclass != superclass || each->is_singleton() != are_singletons ||
           (are_singletons && each->attached->is<Module>());
  });
  return found;
}

Symbol find_named_symbol(uint64_t name) {
  return find_once<Symbol>(name, [](NameKind, uint64_t encoding, RecordReader& rest) {
    return intern(rest.take_text(), static_cast<EncodingId>(encoding));
  });
}

Module* find_named_module(uint64_t name) {
  return find_once<Module*>(name, [](NameKind kind, uint64_t first, RecordReader& rest) {
    static Array* kept;
    made_once(kept, [] { return new_array(); });
    Module* module = find_module(kind, first, rest.take());
    if (module) kept->push(module);
    return module;
  });
}

uint32_t find_named_shape(Module* klass, uint64_t layout_name, bool enlarges) {
  if (!klass->is_class()) return 0;
  Layout* layout = find_named_layout(layout_name & ~1);
  if (klass->allocator == allocate_object && !klass->is_singleton()) {
    if (klass->instance_shape_id == 0) prepare_instances(klass);
    if (layout->inline_capacity > klass->instance_slots) {
      if (!enlarges) return 0;
      enlarge_instances(klass, layout->inline_capacity + 1);
    }
  }
  uint32_t shape_id = shape_id_for(klass, layout);
  // Code assumes more of these than their class and layout.
  return shape_id < shapes::first_free ? 0 : shape_id | (layout_name & 1);
}

}  // namespace shinku::jit::native

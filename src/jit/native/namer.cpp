#include <algorithm>
#include <ranges>

#include "jit/native/names.h"
#include "runtime/modules/module_links.h"
#include "runtime/modules/variables.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku::jit::native {

// With more than this, or if any has died, they are made as the program goes along, and their order means nothing.
constexpr size_t most_unnamed_subclasses = 16;
// Finding a layout takes some stack for each.
constexpr size_t most_variables = 256;

uint64_t Namer::add(const RecordWriter& name) {
  uint64_t key = hash_of({reinterpret_cast<const char*>(name.words.data()), std::span(name.words).size_bytes()}) & ~1;
  archive_.add(key, RecordKind::name, name.words);
  return key;
}

uint64_t Namer::add(NameKind kind, uint64_t first, uint64_t second) {
  return add(RecordWriter{{static_cast<uint64_t>(kind), first, second}});
}

template <class Described>
uint64_t Namer::remembered(Described* described) {
  if (auto known = known_.find(described); known != known_.end()) return known->second;
  uint64_t name = describe(described);
  return known_[described] = name;
}

uint64_t Namer::spell(Symbol symbol) {
  RecordWriter name{{static_cast<uint64_t>(NameKind::symbol), static_cast<uint64_t>(encoding_of(symbol))}};
  name.put_list(text_of(symbol));
  return add(name);
}

uint64_t Namer::name_of(Symbol symbol) { return vocabulary_.has_name(symbol) ? spell(symbol) : 0; }

uint64_t Namer::name_of(Module* module) { return remembered(module); }

uint64_t Namer::describe_by_path(const Module* module) {
  Module* outer = classes.object;
  uint64_t name = name_of(outer);
  for (auto part : std::views::split(module->name->bytes(), std::string_view("::"))) {
    Symbol symbol = find_symbol({part.begin(), part.end()}, module->name->encoding());
    Constant* constant = symbol ? own_constant(outer, symbol) : nullptr;
    outer = constant ? constant->value->try_as<Module>() : nullptr;
    if (!outer || name_of(symbol) == 0) return 0;
    name = add(NameKind::constant, name, name_of(symbol));
  }
  return outer == module ? name : 0;
}

uint64_t Namer::describe(Module* module) {
  auto builtins = builtin_modules();
  if (auto found = std::ranges::find(builtins, module); found != builtins.end())
    return add(NameKind::builtin, found - builtins.begin());
  if (module->is_singleton() && module->attached.get() == main_object) return add(NameKind::singleton);
  if (module->is_singleton() && module->attached->is<Module>()) {
    uint64_t attached = name_of(module->attached->as<Module>());
    return attached != 0 ? add(NameKind::singleton, attached) : 0;
  }
  if (module->name) return describe_by_path(module);
  Module* superclass = module->superclass;
  if (!superclass || name_of(superclass) == 0) return 0;
  std::vector<Module*> siblings = unnamed_subclasses(superclass, module->is_singleton());
  auto found = std::ranges::find(siblings, module);
  if (found == siblings.end() || siblings.size() > most_unnamed_subclasses ||
      superclass->links->added_dependent_count != superclass->links->dependents.size())
    return 0;
  return add(module->is_singleton() ? NameKind::unnamed_singleton : NameKind::unnamed_class, name_of(superclass),
             found - siblings.begin());
}

uint64_t Namer::describe(const Layout* layout) {
  if (layout == external_layout()) return add(NameKind::external_layout);
  if (layout == range_layout()) return add(NameKind::range_layout);
  if (layout->count > most_variables) return 0;
  if (!layout->parent) return add(NameKind::empty_layout, layout->inline_capacity);
  uint64_t parent = remembered<const Layout>(layout->parent);
  if (parent == 0) return 0;
  if (layout->storage == Layout::Storage::table) return add(NameKind::table_layout, parent);
  // No program can choose the name of a hidden variable.
  uint64_t variable = text_of(layout->name).starts_with('@') ? name_of(layout->name) : spell(layout->name);
  return variable != 0 ? add(NameKind::longer_layout, parent, variable) : 0;
}

uint64_t Namer::name_of_layout_in(uint32_t shape_id) {
  uint64_t name = remembered<const Layout>(shape_at(shape_id).layout);
  return name != 0 ? name | (shape_id & 1) : 0;
}

}  // namespace shinku::jit::native

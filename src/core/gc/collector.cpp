// The collector's switches, and the walk over all objects.
#include "heap/collector.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/gc/history.h"
#include "core/gc/visible.h"
#include "heap/space.h"
#include "heap/world.h"
#include "runtime/calls/builtin.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

static Value configure_collector(ToInt stress_interval, Optional<Value> verify) {
  heap::Settings settings = heap::settings();
  settings.stress_interval = static_cast<uint32_t>(stress_interval);
  if (verify) settings.verify = verify->is_truthy();
  heap::configure(settings);
  return Value::nil();
}

static Value is_stressed(Value /*self*/) { return Value::boolean(heap::settings().stress_interval != 0); }

// Returns whether it was disabled before.
static Value set_disabled(Value disabled) {
  heap::Settings settings = heap::settings();
  bool was_disabled = std::exchange(settings.disabled, disabled.is_truthy());
  heap::configure(settings);
  return Value::boolean(was_disabled);
}

// Returns the setting that is then in force.
static Value defer_major(Optional<Value> defers) {
  heap::Settings settings = heap::settings();
  if (defers) {
    settings.defers_major = defers->is_truthy();
    heap::configure(settings);
  }
  return Value::boolean(settings.defers_major);
}

static Value is_major_due(Value /*self*/) { return Value::boolean(heap::is_major_due()); }

static Value collect(Value is_full) {
  collect_on_request(is_full.is_truthy() ? heap::Collection::major : heap::Collection::minor);
  TRY(take_interrupts(false));
  return Value::nil();
}

static bool is_ruby_value(Value value) {
  return value.is_cell() ? is_ruby_type(value.as_cell()->type) : !value.is_undefined();
}

// Every class has a singleton class, which counts only once a program has asked for it and it has one in turn.
static bool is_hidden_metaclass(Module* module) {
  auto* attached = module->is_singleton() ? module->attached->try_as<Module>() : nullptr;
  return attached && attached->is_class() && dispatch_class_of(module)->attached.get() != Value(module);
}

static bool has_class(Value object) {
  return is_ruby_value(object) && object.as_cell()->shape_id != 0 && dispatch_class_of(object) != nullptr;
}

bool is_visible_object(Value object) {
  if (!has_class(object) || object == Value(living_threads)) return false;
  if (object.is<Module>() && is_hidden_metaclass(object.as<Module>())) return false;
  if (auto* array = object.try_as<Array>()) return std::ranges::all_of(array->elements(), is_ruby_value);
  if (auto* hash = object.try_as<Hash>()) {
    for (auto [key, value] : *hash) {
      if (!is_ruby_value(key) || !is_ruby_value(value)) return false;
    }
  }
  return true;
}

Array* array_of_unrooted(Values values) {
  Value was_disabled = set_disabled(Value::boolean(true));
  Array* array = new_array(values);
  (void)set_disabled(was_disabled);
  return array;
}

// Calls visit(object, class) for the instances of a module. As on CRuby, they include the dead that no major collection
// has found yet. The caller stops the world for as long as it holds any of them outside the heap.
template <class Visit>
static void for_each_instance(Module* module, Visit visit) {
  Module* last_class = nullptr;  // Neighbours are mostly of one class.
  bool is_wanted = false;
  auto examine = [&](Cell* cell) {
    if (!has_class(cell)) return;
    Module* klass = dispatch_class_of(cell);
    if (std::exchange(last_class, klass) != klass) is_wanted = has_ancestor(klass, module);
    if (is_wanted && is_visible_object(cell)) visit(cell, klass);
  };
  heap::for_each_cell([](Cell* cell, void* data) { (*static_cast<decltype(examine)*>(data))(cell); }, &examine,
                      heap::Collection::minor);
}

// Every class and module has a destructor, so finding them takes no walk over the heap.
static Value all_modules(Module* klass) {
  static auto& found = *new std::vector<Value>;  // The world is stopped.
  if (!heap::settings().disabled) heap::collect(heap::Collection::minor);
  found.clear();
  heap::for_each_finalizable_cell([](Cell* cell) {
    if (Value(cell).is<Module>() && is_visible_object(cell)) found.emplace_back(cell);
  });
  std::erase_if(found, [klass](Value module) { return !is_kind_of(module, klass); });
  return array_of_unrooted(found);
}

static Value all_objects(Module* module) {
  std::vector<Value> found;
  run_alone();
  heap::StoppedWorld stopped;
  if (has_ancestor(module, classes.module)) return all_modules(module);
  for_each_instance(module, [&](Value object, Module*) { found.push_back(object); });
  return array_of_unrooted(found);
}

// One instance of each class, each followed by how many there are.
static Value count_instances(Value /*self*/) {
  std::vector<Value> found;
  std::unordered_map<Module*, size_t> places;
  run_alone();
  heap::StoppedWorld stopped;
  for_each_instance(classes.basic_object, [&](Value object, Module* klass) {
    auto [place, is_new] = places.try_emplace(klass, found.size() + 1);
    if (is_new) found.insert(found.end(), {object, Value::fixnum(0)});
    found[place->second] = Value::fixnum(found[place->second].as_fixnum() + 1);
  });
  return array_of_unrooted(found);
}

static Value heap_constants(Value /*self*/) {
  Hash* constants = new_hash();
  constants->store_identical("BASE_SLOT_SIZE"_sym, Value::fixnum(heap::granule));
  constants->store_identical("RBASIC_SIZE"_sym, Value::fixnum(sizeof(Basic)));
  constants->store_identical("RVALUE_OVERHEAD"_sym, Value::fixnum(0));
  constants->store_identical("HEAP_PAGE_OBJ_LIMIT"_sym, Value::fixnum(heap::block_bytes / heap::granule));
  constants->store_identical("HEAP_PAGE_SIZE"_sym, Value::fixnum(heap::block_bytes));
  constants->store_identical("HEAP_COUNT"_sym, Value::fixnum(1));
  constants->freeze();
  return constants;
}

static Value verify(Value /*self*/) {
  heap::Settings before = heap::settings();
  heap::Settings verifying = before;
  verifying.verify = true;
  heap::configure(verifying);
  collect_on_request(heap::Collection::minor);
  heap::configure(before);
  return Value::nil();
}

BUILTINS {
  define_primitive("heap_constants", heap_constants);
  define_primitive("verify_heap", verify);
  define_primitive("configure_collector", configure_collector);
  define_primitive("collector_stressed?", is_stressed);
  define_primitive("set_collector_disabled", set_disabled);
  define_primitive("collect", collect);
  define_primitive("defer_major_collections", defer_major);
  define_primitive("major_collection_due?", is_major_due);
  define_primitive("all_objects", all_objects);
  define_primitive("count_instances", count_instances);
}

}  // namespace shinku

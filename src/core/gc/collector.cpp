// The collector's switches and figures, and the walk over all objects.
#include "heap/collector.h"

#include <algorithm>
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
#include "runtime/values/integer.h"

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

static Value statistics(ToInt nanoseconds) {
  heap::Statistics figures = heap::statistics();
  Hash* result = new_hash();
  auto add = [&](const char* name, uint64_t number) { result->store_identical(intern(name), new_integer(number)); };
  add("count", figures.minor_collections + figures.major_collections);
  add("time", nanoseconds / 1'000'000);
  add("marking_time", nanoseconds / 1'000'000);
  add("heap_allocated_pages", figures.blocks_in_use);
  // Cells have many sizes, so free room is counted in the smallest.
  uint64_t live_cells = figures.allocated_cells - figures.freed_cells;
  uint64_t held_bytes = figures.blocks_in_use * heap::block_bytes;
  uint64_t free_slots = (held_bytes - std::min(held_bytes, figures.surviving_bytes)) / heap::granule;
  add("heap_available_slots", live_cells + free_slots);
  add("heap_live_slots", live_cells);
  add("heap_free_slots", free_slots);
  add("heap_eden_pages", figures.blocks_in_use);
  add("total_allocated_pages", figures.blocks_in_use);
  add("heap_marked_slots", figures.surviving_cells);
  add("total_allocated_objects", figures.allocated_cells);
  add("total_freed_objects", figures.freed_cells);
  add("total_allocated_bytes", figures.allocated_bytes);
  add("minor_gc_count", figures.minor_collections);
  add("major_gc_count", figures.major_collections);
  add("old_objects", figures.surviving_cells);
  add("old_bytes", figures.surviving_bytes);
  // Monitors read all of CRuby's keys. These count what does not exist here, or is not counted apart.
  for (const char* name :
       {"sweeping_time", "heap_empty_pages", "heap_allocatable_slots", "heap_final_slots", "total_freed_pages",
        "malloc_increase_bytes", "malloc_increase_bytes_limit", "compact_count", "read_barrier_faults",
        "total_moved_objects", "remembered_wb_unprotected_objects", "remembered_wb_unprotected_objects_limit",
        "old_objects_limit", "oldmalloc_increase_bytes", "oldmalloc_increase_bytes_limit"}) {
    add(name, 0);
  }
  return result;
}

static Value total_time(Value /*self*/) { return new_integer(heap::statistics().nanoseconds); }

static bool is_ruby_value(Value value) {
  return value.is_cell() ? is_ruby_type(value.as_cell()->type) : !value.is_undefined();
}

// Every class has a singleton class, which counts only once a program has asked for it and it has one in turn.
static bool is_hidden_metaclass(Module* module) {
  auto* attached = module->is_singleton() ? module->attached->try_as<Module>() : nullptr;
  return attached && attached->is_class() && dispatch_class_of(module)->attached.get() != Value(module);
}

bool is_visible_object(Value object) {
  if (!is_ruby_value(object) || object.as_cell()->shape_id == 0 || object == Value(living_threads)) return false;
  if (object.is<Module>() && is_hidden_metaclass(object.as<Module>())) return false;
  if (auto* array = object.try_as<Array>()) return std::ranges::all_of(array->elements(), is_ruby_value);
  if (auto* hash = object.try_as<Hash>()) {
    for (auto [key, value] : *hash) {
      if (!is_ruby_value(key) || !is_ruby_value(value)) return false;
    }
  }
  return dispatch_class_of(object) != nullptr;
}

Array* array_of_unrooted(Values values) {
  Value was_disabled = set_disabled(Value::boolean(true));
  Array* array = new_array(values);
  (void)set_disabled(was_disabled);
  return array;
}

static Value all_objects(Module* module) {
  struct Search {
    Module* module;
    std::vector<Value> found;
  } search{module, {}};
  run_alone();
  heap::StoppedWorld stopped;
  heap::for_each_cell(
      [](Cell* cell, void* data) {
        auto* search = static_cast<Search*>(data);
        if (is_visible_object(cell) && is_kind_of(cell, search->module)) search->found.emplace_back(cell);
      },
      &search);
  return array_of_unrooted(search.found);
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
  define_primitive("collector_statistics", statistics);
  define_primitive("collector_nanoseconds", total_time);
  define_primitive("all_objects", all_objects);
}

}  // namespace shinku

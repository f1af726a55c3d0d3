// What an object refers to and how much room it takes, as the collector sees it.
#include "stdlib/objspace/references.h"

#include <array>
#include <unordered_set>
#include <vector>

#include "core/gc/visible.h"
#include "heap/collector.h"
#include "heap/hooks.h"
#include "heap/state.h"
#include "heap/world.h"
#include "loader/extension.h"
#include "runtime/calls/builtin.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"
#include "stdlib/objspace/allocations.h"

namespace shinku {

namespace {

// Stands for a cell that is no Ruby object, such as a method or a scope.
struct Wrapper : Native<Wrapper> {
  static constexpr Guard guard = Guard::none;

  Field<Cell*> cell;

  void trace(Tracer& tracer) { tracer.visit(cell); }
};
Module* wrapper_class;

bool is_object(Cell* cell) { return is_visible_object(cell) && is_kind_of(cell, classes.basic_object); }

// Buffers and tables count as part of the object that has them.
bool is_storage(Cell* cell) {
  if (cell->type == CellType::values || cell->type == CellType::bytes) return true;
  bool may_be_table = cell->type == CellType::array || cell->type == CellType::hash || is_plain_type(cell->type);
  return may_be_table && !is_object(cell);
}

struct Contents {
  size_t bytes = 0;
  std::vector<Value> references;
};

// These two need the world stopped. The root may be null.
Contents follow_storage(Tracer& tracer, Cell* root) {
  Contents contents;
  std::unordered_set<Cell*> seen{root};
  while (!tracer.is_empty()) {
    uintptr_t entry = tracer.pop();
    auto* cell = reinterpret_cast<Cell*>(entry & ~Tracer::tags);
    if ((entry & Tracer::conservative_tag) != 0 || !heap::contains(cell) || !seen.insert(cell).second) continue;
    if (!is_storage(cell)) {
      contents.references.emplace_back(cell);
      continue;
    }
    contents.bytes += heap::size_of(cell);
    trace_cell(cell, heap::size_of(cell), tracer);
  }
  return contents;
}

Contents contents_of(Cell* root) {
  Tracer tracer;
  trace_cell(root, heap::size_of(root), tracer);
  if (is_ruby_type(root->type)) tracer.visit(dispatch_class_of(root));
  Contents contents = follow_storage(tracer, root);
  if (root->type == CellType::string && root->has_mark(String::borrowed_mark)) contents.bytes = 0;
  contents.bytes += heap::size_of(root);
  return contents;
}

// Null for an immediate.
Cell* cell_of(Value object) {
  if (auto* wrapper = object.try_as<Wrapper>()) return wrapper->cell;
  return object.is_cell() ? object.as_cell() : nullptr;
}

// The world must still be stopped, as nothing else keeps these alive.
Array* wrapped(const std::vector<Value>& references) {
  Array* found = new_array(references);
  for (size_t index = 0; index < found->size(); index++) {
    Cell* cell = found->at(index).as_cell();
    if (is_object(cell)) continue;
    Wrapper* wrapper = Wrapper::create(wrapper_class);
    wrapper->cell.set(wrapper, cell);
    found->store(index, wrapper);
  }
  return found;
}

Value reachable_objects_from(Value /*self*/, Value object) {
  if (!cell_of(object)) return Value::nil();
  run_alone();
  heap::StoppedWorld stopped;
  return wrapped(contents_of(cell_of(object)).references);
}

Value root_objects(Value /*self*/) {
  run_alone();
  heap::StoppedWorld stopped;
  Tracer tracer;
  heap::trace_global_roots(tracer);
  return wrapped(follow_storage(tracer, nullptr).references);
}

// By CRuby's names for the like.
Value count_internal_cells(Value /*self*/) {
  using Counts = std::array<int64_t, 256>;
  Counts counts{};
  heap::for_each_cell([](Cell* cell, void* data) { (*static_cast<Counts*>(data))[size_t(cell->type)]++; }, &counts);
  Hash* result = new_hash();
  auto add = [&](Symbol name, CellType type) { result->store_identical(name, Value::fixnum(counts[size_t(type)])); };
  add("imemo_env"_sym, CellType::env);
  add("imemo_cref"_sym, CellType::cref);
  add("imemo_ment"_sym, CellType::method);
  add("imemo_iseq"_sym, CellType::function);
  add("imemo_callcache"_sym, CellType::call_record);
  add("imemo_constcache"_sym, CellType::constant_cache);
  return result;
}

Value address_of(Value object) { return cell_of(object) ? new_integer(Value(cell_of(object)).bits()) : Value::nil(); }
Value slot_size_of(Value object) { return new_integer(heap::size_of(cell_of(object))); }
Value internal_class_of(Value /*self*/, Value object) { return dispatch_class_of(object); }

}  // namespace

Value memsize_of(Value /*self*/, Value object) {
  run_alone();
  size_t outside_bytes = size_of_extension_object ? size_of_extension_object(object) : 0;
  heap::StoppedWorld stopped;
  return new_integer(cell_of(object) ? contents_of(cell_of(object)).bytes + outside_bytes : 0);
}

EXTENSION("objspace") {
  Module* space = TRY(open_extension_module(classes.object, "ObjectSpace"));
  add_root(&wrapper_class);
  wrapper_class = define_class(space, "InternalObjectWrapper", classes.object);
  set_allocator(wrapper_class, nullptr);
  define_module_function(space, "memsize_of", memsize_of);
  define_module_function(space, "reachable_objects_from", reachable_objects_from);
  define_module_function(space, "internal_class_of", internal_class_of);
  define_primitive("root_objects", root_objects);
  define_primitive("count_internal_cells", count_internal_cells);
  define_primitive("address_of", address_of);
  define_primitive("slot_size_of", slot_size_of);
  define_allocation_tracing();
  return success;
}

}  // namespace shinku

// What an object refers to and how much room it takes, as the collector sees it.
#include <unordered_set>
#include <vector>

#include "core/gc/visible.h"
#include "core/library/objspace/allocations.h"
#include "core/loader/extension.h"
#include "heap/collector.h"
#include "heap/world.h"
#include "runtime/array.h"
#include "runtime/builtin.h"
#include "runtime/integer.h"
#include "runtime/string.h"

namespace shinku {

namespace {

// Stands for a cell that is no Ruby object, such as a method or a scope.
struct Wrapper : Native<Wrapper> {
  Field<Cell*> cell;

  void trace(Tracer& tracer) { tracer.visit(cell); }
};
Module* wrapper_class;

bool is_object(Cell* cell) { return is_visible_object(cell) && is_kind_of(cell, classes.basic_object); }

// Buffers and tables count as part of the object that has them.
bool is_storage(Cell* cell) {
  if (cell->type == CellType::values || cell->type == CellType::bytes) return true;
  bool may_be_table = cell->type == CellType::array || cell->type == CellType::hash || cell->type == CellType::object;
  return may_be_table && !is_object(cell);
}

struct Contents {
  size_t bytes = 0;
  std::vector<Value> references;
};

// The world must be stopped.
Contents contents_of(Cell* root) {
  Contents contents{heap::size_of(root), {}};
  std::unordered_set<Cell*> seen{root};
  Tracer tracer;
  trace_cell(root, contents.bytes, tracer);
  if (root->type <= CellType::bignum) tracer.visit(dispatch_class_of(root));
  while (!tracer.is_empty()) {
    uintptr_t entry = tracer.pop();
    auto* cell = reinterpret_cast<Cell*>(entry & ~Tracer::tags);
    if ((entry & Tracer::conservative_tag) != 0 || !seen.insert(cell).second) continue;
    if (!is_storage(cell)) {
      contents.references.emplace_back(cell);
      continue;
    }
    if (root->type != CellType::string || !root->has(String::borrowed_flag)) contents.bytes += heap::size_of(cell);
    trace_cell(cell, heap::size_of(cell), tracer);
  }
  return contents;
}

// Null for an immediate.
Cell* cell_of(Value object) {
  if (auto* wrapper = object.try_as<Wrapper>()) return wrapper->cell;
  return object.is_cell() ? object.as_cell() : nullptr;
}

Value memsize_of(Value /*self*/, Value object) {
  GlobalLock lock;
  heap::StoppedWorld stopped;
  return new_integer(cell_of(object) ? contents_of(cell_of(object)).bytes : 0);
}

Value reachable_objects_from(Value /*self*/, Value object) {
  if (!cell_of(object)) return Value::nil();
  GlobalLock lock;
  heap::StoppedWorld stopped;
  Array* found = new_array(contents_of(cell_of(object)).references);
  for (size_t index = 0; index < found->size(); index++) {
    Cell* cell = found->at(index).as_cell();
    if (is_object(cell)) continue;
    Wrapper* wrapper = Wrapper::create(wrapper_class);
    wrapper->cell.set(wrapper, cell);
    found->store(index, wrapper);
  }
  return found;
}

Value address_of(Value object) { return cell_of(object) ? new_integer(Value(cell_of(object)).bits()) : Value::nil(); }
Value slot_size_of(Value object) { return new_integer(heap::size_of(cell_of(object))); }
Value internal_class_of(Value /*self*/, Value object) { return dispatch_class_of(object); }

}  // namespace

EXTENSION("objspace") {
  Module* space = TRY(open_extension_module(classes.object, "ObjectSpace"));
  add_root(&wrapper_class);
  wrapper_class = define_class(space, "InternalObjectWrapper", classes.object);
  set_allocator(wrapper_class, nullptr);
  define_module_function(space, "memsize_of", memsize_of);
  define_module_function(space, "reachable_objects_from", reachable_objects_from);
  define_module_function(space, "internal_class_of", internal_class_of);
  define_primitive("address_of", address_of);
  define_primitive("slot_size_of", slot_size_of);
  define_allocation_tracing();
  return success;
}

}  // namespace shinku

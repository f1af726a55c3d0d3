#include "stdlib/objspace/allocations.h"

#include <mutex>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/gc/history.h"
#include "heap/collector.h"
#include "heap/observer.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/errors/backtrace.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

struct Allocation {
  Function* function = nullptr;
  Method* method = nullptr;  // The core method that the function had called, or else its own.
  uint32_t pc = 0;
  uint64_t generation = 0;
};

struct Allocations {
  std::mutex mutex;
  std::unordered_map<const void*, Allocation> by_cell;
  std::vector<const void*> recent;  // Only they can die in a minor collection.
  std::unordered_set<Cell*> code;   // What the entries point to.
};
Allocations* allocations;

// No code is compiled while allocations are traced, so the linked frames are all there is to see.
void record(const void* cell) {
  Allocation allocation;
  Frame* frame = current.frame;
  for (; frame && (!frame->function || frame->function->is_core()); frame = frame->caller) {
    if (is_visible({frame->function, 0, frame->context})) allocation.method = frame->context->method;
  }
  if (!frame) return;
  allocation.function = frame->function;
  allocation.pc = frame->pc - frame->function->code;
  if (!allocation.method) allocation.method = frame->context->method;
  allocation.generation = collection_count();
  std::lock_guard guard(allocations->mutex);
  allocations->by_cell[cell] = allocation;
  allocations->recent.push_back(cell);
  allocations->code.insert({allocation.function, allocation.method});
}

void sweep(heap::Collection kind) {
  auto is_dead = [](const void* cell) { return !heap::is_live(static_cast<const Cell*>(cell)); };
  for (const void* cell : allocations->recent) {
    if (is_dead(cell)) allocations->by_cell.erase(cell);
  }
  allocations->recent.clear();
  if (kind != heap::Collection::minor)
    std::erase_if(allocations->by_cell, [&](auto& entry) { return is_dead(entry.first); });
}

Value trace_allocations(Value on) {
  heap::set_allocation_observer(on.is_truthy() ? record : nullptr);
  return Value::nil();
}

Value forget_allocations(Value /*self*/) {
  std::lock_guard guard(allocations->mutex);
  allocations->by_cell.clear();
  allocations->code.clear();
  return Value::nil();
}

Allocation find_allocation(Value object) {
  std::lock_guard guard(allocations->mutex);
  auto found = allocations->by_cell.find(object.as_cell());
  return found == allocations->by_cell.end() ? Allocation{} : found->second;
}

// [file, line, class path, method name, generation], or nil.
Value allocation_of(Value object) {
  auto [function, method, pc, generation] = find_allocation(object);
  if (!function) return Value::nil();
  Module* owner = method ? method->defined_in.get() : nullptr;
  return array_of(function->unit->path.get(), Value::fixnum(function->image->line_at(pc)),
                  Value::cell_or_nil(owner ? owner->name.get() : nullptr),
                  method ? Value(method->original_name) : Value::nil(), new_integer(generation));
}

}  // namespace

void define_allocation_tracing() {
  if (allocations) return;
  allocations = new Allocations;
  heap::add_weak_sweeper(sweep);
  heap::add_roots([](Tracer& tracer) {
    for (Cell* cell : allocations->code) tracer.visit(cell);
    // Memory profilers disable the collector, and then count the dead too with each_object.
    if (!heap::is_collection_unwanted()) return;
    for (const auto& [cell, _] : allocations->by_cell) tracer.visit_conservatively(&cell, &cell + 1);
  });
  define_primitive("trace_allocations", trace_allocations);
  define_primitive("forget_allocations", forget_allocations);
  define_primitive("allocation_of", allocation_of);
}

}  // namespace shinku

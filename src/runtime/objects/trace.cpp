// What each type of cell refers to.
#include "heap/collector.h"
#include "heap/hooks.h"
#include "runtime/calls/block.h"
#include "runtime/calls/sites.h"
#include "runtime/modules/module_links.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

// Every word from this member up to that address.
[[gnu::always_inline]] inline void visit_range(Tracer& tracer, const void* first, const void* end) {
  tracer.visit_words(first, static_cast<const uint64_t*>(end) - static_cast<const uint64_t*>(first));
}

// For a Ruby object that is no Object.
[[gnu::always_inline]] inline void visit_class_and_holder(const Cell* cell, Tracer& tracer) {
  if (cell->shape_id < shapes::first_free) return;
  const Shape& shape = shape_at(cell->shape_id);
  tracer.visit(shape.klass);
  if (shape.layout == external_layout()) tracer.visit(external_holder_of(cell));
}

void trace_native(Cell* cell, Tracer& tracer) {
  Object::matches(cell) ? visit_range(tracer, cell + 1, static_cast<Object*>(cell) + 1)
                        : visit_class_and_holder(cell, tracer);
  if (const NativeType* type = native_type_of(cell)) type->trace(cell, tracer);
}

void trace_function(Function* function, Tracer& tracer) {
  tracer.visit(function->unit);
  tracer.visit(function->tiers);
  if (!function->sites) return;
  tracer.visit_interior(function->sites);
  tracer.visit_words(function->sites, function->image->site_word_count + 1);
}

[[gnu::noinline]] void trace_rare_cell(Cell* cell, const void* end, Tracer& tracer) {
  if (is_native_type(cell->type)) return trace_native(cell, tracer);
  switch (cell->type) {
    case CellType::class_module:
    case CellType::mixin_module: return visit_range(tracer, cell + 1, &static_cast<Module*>(cell)->allocator);
    case CellType::unit: {
      auto* unit = static_cast<Unit*>(cell);
      tracer.visit_interior(unit->image);
      tracer.visit_interior(unit->symbols);
      return visit_range(tracer, &unit->functions, end);
    }
    case CellType::function: return trace_function(static_cast<Function*>(cell), tracer);
    case CellType::method: {
      auto* method = static_cast<Method*>(cell);
      tracer.visit(method->cref);
      return visit_range(tracer, &method->payload, &method->native);
    }
    case CellType::cref: return visit_range(tracer, cell + 1, &static_cast<Cref*>(cell)->default_visibility);
    case CellType::call_record: {
      auto* record = static_cast<CallRecord*>(cell);
      visit_range(tracer, cell + 1, &record->entry);
      return visit_range(tracer, &record->klass, &record->name);
    }
    case CellType::constant: return visit_range(tracer, cell + 1, &static_cast<Constant*>(cell)->line);
    case CellType::global: return visit_range(tracer, cell + 1, &static_cast<Global*>(cell)->getter);
    default: return visit_range(tracer, cell + 1, end);
  }
}

}  // namespace

void trace_cell(Cell* cell, size_t cell_bytes, Tracer& tracer) {
  const char* end = reinterpret_cast<const char*>(cell) + cell_bytes;
  auto is_inside = [&](const void* address) { return address >= cell && address < end; };
  if (is_plain_type(cell->type)) return visit_range(tracer, cell + 1, end);
  switch (cell->type) {
    case CellType::env: return visit_range(tracer, cell + 1, end);
    case CellType::values: return visit_range(tracer, static_cast<ValueBuffer*>(cell)->slots(), end);
    case CellType::array: {
      auto* array = static_cast<Array*>(cell);
      visit_class_and_holder(cell, tracer);
      if (is_inside(array->data)) return tracer.visit_words(array->data, array->length);
      if (array->has(Array::borrowed_flag)) return tracer.visit(heap::cell_containing(array->data));
      if (array->capacity != 0 || array->length != 0) tracer.visit_interior(array->data);
      return;
    }
    case CellType::string: {
      const char* data = static_cast<String*>(cell)->data;
      visit_class_and_holder(cell, tracer);
      if (!is_inside(data)) tracer.visit_interior(data);
      return;
    }
    case CellType::hash:
      visit_class_and_holder(cell, tracer);
      return visit_range(tracer, &static_cast<Hash*>(cell)->entries, &static_cast<Hash*>(cell)->length);
    case CellType::bytes:
    case CellType::boxed_float:
    case CellType::bignum: return;
    default: return trace_rare_cell(cell, end, tracer);
  }
}

bool heap::holds_only_words(const Cell* cell) { return cell->type == CellType::values; }
bool heap::has_only_whole_words(const Cell* cell) {
  return is_plain_type(cell->type) || cell->type == CellType::array || cell->type == CellType::env;
}

void finalize_cell(Cell* cell) {
  Module::matches(cell) ? destroy_links(static_cast<Module*>(cell)) : native_type_of(cell)->destroy(cell);
}

}  // namespace shinku

#include "runtime/objects/object.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "heap/collector.h"
#include "heap/world.h"
#include "runtime/calls/function.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/method.h"
#include "runtime/modules/module.h"
#include "runtime/modules/module_links.h"
#include "runtime/objects/cell_map.h"
#include "runtime/objects/layout.h"
#include "runtime/objects/variable_index.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

using Storage = Layout::Storage;

Layout* layout_of(const Cell* cell) { return shape_at(cell->shape_id).layout; }
Value overflow_of(Cell* object) { return static_cast<Object*>(object)->overflow; }
ValueBuffer* overflow_buffer(Cell* object) { return overflow_of(object).as<ValueBuffer>(); }
Hash* overflow_table(Object* object) { return overflow_of(object).as<Hash>(); }
Value& word_of(Cell* cell, uint32_t word) { return reinterpret_cast<Value*>(cell)[word]; }

// For adding the overflow's variable at this index. Until there is a second, the first lies in the object itself.
ValueBuffer* overflow_buffer_with_room(Object* object, size_t index) {
  ValueBuffer* buffer = index > 1 ? overflow_buffer(object) : nullptr;
  if (buffer && index < buffer->capacity) return buffer;
  ValueBuffer* larger = new_value_buffer(std::max<size_t>(index * 2, 4));
  if (buffer) std::copy_n(buffer->slots(), buffer->capacity, larger->slots());
  if (!buffer) larger->slots()[0] = object->overflow;
  object->overflow.set(object, larger);
  return larger;
}

Object* new_holder(uint32_t slot_count) {
  return allocate_shaped<Object>(CellType::plain, shape_id_for(hidden_class, empty_layout(slot_count)),
                                 sizeof(Object) + slot_count * sizeof(Value));
}

// Each key's trace visits its holder.
struct Holders {
  CellMap<Object*> by_cell;
  std::mutex mutex;
};
Holders* holders;

// The Object that has this value's variables, or null if there is none yet.
Object* holder_of(Value value) {
  if (!value.is_cell()) return nullptr;
  if (Object::matches(value.as_cell())) return value.as<Object>();
  return layout_of(value.as_cell())->storage == Storage::external ? external_holder_of(value.as_cell()) : nullptr;
}

void add_holder(Cell* cell, Object* holder) {
  if (!holders) {
    holders = new Holders;
    heap::add_weak_sweeper([](heap::Collection kind) { holders->by_cell.sweep(kind, [](Object*) {}); });
  }
  heap::write_barrier(cell, Value(holder).bits());
  std::lock_guard guard(holders->mutex);
  holders->by_cell.add(cell, holder);
}

Object* ensure_holder(Cell* cell) {
  if (Object* holder = holder_of(cell)) return holder;
  claim(cell, Access::write);
  if (Object* holder = holder_of(cell)) return holder;
  RuntimeLock lock;
  uint32_t shape_id = shape_id_for(dispatch_class_of(cell), external_layout());
  constexpr uint32_t slots_of_file = 7;
  Object* holder = new_holder(cell->type == CellType::file ? slots_of_file : 1);
  if (cell->type == CellType::file) {
    static_cast<FileObject*>(cell)->holder.set(cell, holder);
  } else {
    add_holder(cell, holder);
  }
  change_shape(static_cast<Basic*>(cell), shape_id);
  return holder;
}

Value read_slot(Object* object, uint32_t index) {
  const Layout* layout = layout_of(object);
  uint32_t word = layout->inline_word_of(index);
  return word != 0 ? word_of(object, word) : overflow_buffer(object)->slots()[index - layout->inline_capacity];
}

// Names and values alternate.
Array* variables_of(Object* object) {
  claim(object, Access::read);
  Layout* layout = layout_of(object);
  Array* pairs = new_array(layout->count * size_t{2});
  pairs->resize(layout->count * size_t{2});
  for (Layout* each = layout; each; each = each->parent) {
    if (!each->name) continue;
    pairs->store(each->count * size_t{2} - 2, each->name);
    pairs->store(each->count * size_t{2} - 1, read_slot(object, each->count - 1));
  }
  if (layout->storage != Storage::table) return pairs;
  for (auto [name, value] : *overflow_table(object)) {
    pairs->push(name);
    pairs->push(value);
  }
  return pairs;
}

void set_variables(Cell* object, Array* pairs) {
  for (size_t index = 0; index < pairs->size(); index += 2) {
    set_ivar(object, pairs->at(index).as_symbol(), pairs->at(index + 1));
  }
}

void clear_variables(Object* object, Layout* empty) {
  Hash* table = empty->storage == Storage::table ? new_identity_hash() : nullptr;
  uint32_t shape_id = shape_id_for(dispatch_class_of(object), empty);
  std::fill(object->inline_slots() + empty->count, object->inline_slots() + empty->inline_capacity, Value::nil());
  object->overflow.set(object, table);
  change_shape(object, shape_id);
}

// Sets the variables again, without one, starting from this layout.
void rearrange_variables(Object* object, Layout* empty, Symbol removed = {}) {
  Array* pairs = variables_of(object);
  if (removed) pairs->splice(*layout_of(object)->index_of(removed) * size_t{2}, 2, {});
  clear_variables(object, empty);
  set_variables(object, pairs);
}

void set_in_table(Object* object, Symbol name, Value value) {
  if (layout_of(object)->storage != Storage::table) rearrange_variables(object, table_layout(layout_of(object)->root));
  if (auto index = layout_of(object)->index_of(name)) {
    heap::write_barrier(object, value.bits());
    object->inline_slots()[*index] = value;
  } else {
    overflow_table(object)->store_identical(name, value);
  }
}

void collect_assigned_names(Module* module, std::vector<uint32_t>& names) {
  if (!module->methods) return;
  for (auto [name, entry] : *module->methods.get()) {
    auto* method = entry.as<Method>();
    if (method->kind == MethodKind::attr_writer) names.push_back(method->payload->as_symbol().id);
    Function* function = method->function();
    // A module's other methods mostly assign what few instances ever get.
    if (!function || (!module->is_class() && name != "initialize"_sym)) continue;
    for (uint32_t index : function->image->assigned_ivars) names.push_back(function->ivar_name(index).id);
  }
}

// What extensions take its instances for.
CellType plain_type_of(Module* klass) {
  for (; klass && klass != classes.object; klass = klass->superclass) {
    if (klass == classes.struct_class || klass == classes.data) return CellType::plain_struct;
    if (klass == classes.rational) return CellType::plain_rational;
    if (klass == classes.complex) return CellType::plain_complex;
    if (klass == classes.time || klass == classes.set || klass == classes.enumerator) return CellType::plain_data;
  }
  return CellType::plain;
}

// The last variable lies in the overflow. Whoever reads the shape first never gets too few slots for it.
void make_room_in_instances(Module* klass, size_t variable_count) {
  size_t words = std::clamp<size_t>(variable_count, 1, max_inline_slots + 1);
  size_t slots = (heap::usable_size(sizeof(Basic) + words * sizeof(Value)) - sizeof(Object)) / sizeof(Value);
  __atomic_store_n(&klass->instance_slots, slots, __ATOMIC_RELAXED);
  __atomic_store_n(&klass->instance_shape_id, shape_id_for(klass, empty_layout(slots)), __ATOMIC_RELEASE);
}

// A class's own methods do not tell of the variables that modules and other code assign. The first few instances do.
[[gnu::noinline]] void note_overflow(Object* object) {
  constexpr uint32_t patience = 3;
  constexpr size_t most_variables = 64;
  Module* klass = object->klass;
  if (object->type != CellType::plain || klass->allocator != allocate_object || klass->is_singleton() ||
      klass == classes.object || klass->instance_slots >= most_variables || is_outgrown(object->shape_id))
    return;
  RuntimeLock lock;
  if (++klass->links->overflow_count < patience) return;
  klass->links->overflow_count = 0;
  size_t count = 0;
  for (uint32_t shape_id : klass->links->shape_ids) count = std::max<size_t>(count, shape_at(shape_id).layout->count);
  enlarge_instances(klass, std::clamp<size_t>(count, klass->instance_slots + 2, most_variables + 1));
}

}  // namespace

Module* hidden_class;
const NativeType* public_native_types[UINT8_MAX + 1];

Object* external_holder_of(const Cell* cell) {
  if (cell->type == CellType::file) return static_cast<const FileObject*>(cell)->holder;
  std::unique_lock guard(holders->mutex, std::defer_lock);
  if (current.is_parallel) guard.lock();
  return *holders->by_cell.find(cell);
}

Value IvarAccess::read(Cell* object) const {
  if (is_absent()) return Value::undefined();
  return word_of(is_inline() ? object : overflow_buffer(object), word_offset());
}

void IvarAccess::write(Cell* object, Value value) const {
  Cell* holder = object;
  if (!is_inline()) {
    size_t index = word_offset() - sizeof(ValueBuffer) / sizeof(Value);
    holder = adds_variable() ? overflow_buffer_with_room(static_cast<Object*>(object), index) : overflow_buffer(object);
  }
  heap::write_barrier(holder, value.bits());
  word_of(holder, word_offset()) = value;
  if (!adds_variable()) return;
  object->change_layout(next_shape_id());
  if (const Layout* layout = layout_of(object); layout->count == layout->inline_capacity + 2)
    note_overflow(static_cast<Object*>(object));
}

void enlarge_instances(Module* klass, size_t variable_count) {
  make_room_in_instances(klass, variable_count);
  forget_calls_to(klass);
}

bool is_outgrown(uint32_t shape_id) {
  const Shape& shape = shape_at(shape_id);
  return shape.klass && shape.layout->inline_capacity < shape.klass->instance_slots;
}

void prepare_instances(Module* klass) {
  RuntimeLock lock;
  if (klass->instance_shape_id != 0) return;
  std::vector<uint32_t> names;
  size_t reserved = 0;
  for (Module* ancestor : Ancestors(klass)) {
    if (ancestor == classes.object || ancestor == classes.basic_object) break;
    reserved = std::max<size_t>(reserved, ancestor->reserved_slots);
    collect_assigned_names(ancestor, names);
  }
  std::ranges::sort(names);
  size_t count = std::unique(names.begin(), names.end()) - names.begin() + reserved;
  klass->instance_type = plain_type_of(klass);
  make_room_in_instances(klass, count);
}

Value allocate_object(Module* klass) {
  if (klass->instance_shape_id == 0) [[unlikely]]
    prepare_instances(klass);
  uint32_t shape_id = __atomic_load_n(&klass->instance_shape_id, __ATOMIC_ACQUIRE);
  size_t slots = __atomic_load_n(&klass->instance_slots, __ATOMIC_RELAXED);
  return allocate_shaped<Object>(klass->instance_type, shape_id, sizeof(Object) + slots * sizeof(Value));
}

Value get_ivar(Value value, Symbol name) {
  Object* object = value.is<Object>() ? value.as<Object>() : holder_of(value);
  if (!object) return Value::undefined();
  claim(object, Access::read);
  Layout* layout = layout_of(object);
  if (uint32_t index = variable_index(layout, name); index != no_variable) return read_slot(object, index);
  return layout->storage == Storage::table ? overflow_table(object)->find_identical(name) : Value::undefined();
}

Value get_ivar_or_nil(Value object, Symbol name) {
  Value value = get_ivar(object, name);
  return value.is_undefined() ? Value::nil() : value;
}

[[gnu::noinline]] static void set_ivar_slowly(Object* object, Symbol name, Value value) {
  if (IvarAccess access = IvarAccess::for_writing(object->shape_id & ~1U, name)) return access.write(object, value);
  set_in_table(object, name, value);
}

void set_ivar(Cell* cell, Symbol name, Value value) {
  Object* object = Object::matches(cell) ? static_cast<Object*>(cell) : ensure_holder(cell);
  claim(object, Access::write);
  Shape& shape = shape_at(object->shape_id);
  Shape::Transition latest;
  __atomic_load(&shape.latest, &latest, __ATOMIC_ACQUIRE);
  bool adds = latest.name == name;
  uint32_t index = adds ? shape.layout->count : variable_index(shape.layout, name);
  uint32_t word = index == no_variable ? 0 : (adds ? shape_at(latest.shape_id) : shape).layout->inline_word_of(index);
  if (word == 0) return set_ivar_slowly(object, name, value);
  heap::write_barrier(object, value.bits());
  word_of(object, word) = value;
  if (adds) object->change_layout(latest.shape_id);
}

Value remove_ivar(Cell* cell, Symbol name) {
  if (Object* holder = holder_of(cell)) claim(holder, Access::write);
  Value removed = get_ivar(cell, name);
  if (removed.is_undefined()) return removed;
  Object* object = holder_of(cell);
  if (layout_of(object)->storage == Storage::table) {
    overflow_table(object)->remove_identical(name);
    return removed;
  }
  rearrange_variables(object, layout_of(object)->root, name);
  return removed;
}

Array* ivar_names(Value value, bool with_hidden) {
  Array* names = new_array();
  Object* object = holder_of(value);
  if (!object) return names;
  Array* pairs = variables_of(object);
  for (size_t index = 0; index < pairs->size(); index += 2) {
    if (with_hidden || text_of(pairs->at(index).as_symbol()).starts_with('@')) names->push(pairs->at(index));
  }
  return names;
}

void freeze_object(Cell* object) {
  if (object->is_frozen()) return;
  claim(object, Access::write);
  object->freeze();
}

void copy_ivars(Cell* from, Cell* to) {
  Object* source = holder_of(from);
  if (!source) return;
  claim(source, Access::read);
  claim(to, Access::write);
  Layout* layout = layout_of(source);
  bool is_inline = layout->storage == Storage::slots && layout->count <= layout->inline_capacity + 1;
  bool is_alike = is_inline && Object::matches(to) && layout_of(to) == layout->root &&
                  dispatch_class_of(to) == dispatch_class_of(source);
  if (!is_alike) return set_variables(to, variables_of(source));
  heap::write_barrier(to, nullptr, layout->count);
  std::copy_n(source->inline_slots() - 1, std::min<size_t>(layout->count, layout->inline_capacity) + 1,
              static_cast<Object*>(to)->inline_slots() - 1);
  to->change_layout(source->shape_id & ~1U);
}

}  // namespace shinku

// The tree of layouts and the table of shapes.
#include "runtime/objects/shape.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "heap/collector.h"
#include "heap/hooks.h"
#include "heap/machine.h"
#include "heap/outside.h"
#include "heap/reservation.h"
#include "heap/thread_sanitizer.h"
#include "runtime/calls/sites.h"
#include "runtime/modules/module_links.h"
#include "runtime/objects/buffer.h"
#include "runtime/objects/layout.h"
#include "runtime/objects/variable_index.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/symbol.h"

namespace shinku {

Shape* shape_table;

namespace {

constexpr size_t most_shapes_per_class = 2048;
// Reusing ids costs a full collection, so it waits until there are many.
constexpr size_t least_ids_to_recycle = 1 << 18;

constexpr uint32_t shape_id_limit = 1U << shape_id_bits;
// The program is told while there are still some left, since making a shape cannot fail.
constexpr uint32_t spare_ids = 1 << 14;

constinit heap::Reservation shape_range;
uint32_t next_shape_id = shapes::first_free;
std::vector<uint32_t> retired_ids;
std::vector<uint32_t> free_ids;

// Shapes and layouts reach other threads through objects' headers, where the sanitizer sees no order.
template <class Description>
Description* published(Description* description) {
  thread_sanitizer::allow_races(description, sizeof(Description));
  return description;
}

Layout* child_of(Layout* parent, Symbol name, Layout::Storage storage) {
  RuntimeLock lock;
  static auto* children = new std::map<std::pair<Layout*, uint32_t>, Layout>;
  auto count = static_cast<uint16_t>(parent->count + (name ? 1 : 0));
  Layout child{parent, parent->root, name, count, parent->inline_capacity, storage};
  auto [entry, is_new] = children->try_emplace({parent, name.id}, child);
  return is_new ? published(&entry->second) : &entry->second;
}

bool has_room_for_ids(size_t count) { return count <= shape_id_limit && shape_range.extend(count / 2 * sizeof(Shape)); }

void make_shape_table() {
  if (shape_table) return;
  shape_range = heap::Reservation(shape_id_limit / 2 * sizeof(Shape));
  shape_table = reinterpret_cast<Shape*>(shape_range.start());
  while (!has_room_for_ids(2 * size_t{spare_ids})) heap::release_spare_memory();
}

uint32_t take_shape_id() {
  make_shape_table();
  bool is_short = next_shape_id + 2 * spare_ids >= shape_id_limit && !retired_ids.empty();
  if (free_ids.empty() && (retired_ids.size() >= least_ids_to_recycle || is_short)) {
    forget_ivar_sites();
    free_ids.swap(retired_ids);
  }
  if (!free_ids.empty()) {
    uint32_t id = free_ids.back();
    free_ids.pop_back();
    return id;
  }
  size_t wanted = next_shape_id + spare_ids;
  if (!has_room_for_ids(wanted + -wanted % spare_ids)) {
    while (!has_room_for_ids(next_shape_id + 2)) heap::release_spare_memory();
    heap::report_exhaustion();
  }
  return (next_shape_id += 2) - 2;
}

void fill_shape(uint32_t shape_id, Module* klass, Layout* layout) {
  make_shape_table();
  *published(&shape_at(shape_id)) = {klass, layout, {}, 0};
  // The id goes into headers and sites with plain stores.
  std::atomic_thread_fence(std::memory_order_release);
  if (layout == empty_layout(0) && klass->links->bare_shape_id == 0)
    __atomic_store_n(&klass->links->bare_shape_id, shape_id & ~1U, __ATOMIC_RELEASE);
  klass->links->shape_ids.push_back(shape_id & ~1U);
}

}  // namespace

constinit thread_local RecentVariable recent_variables[1024]{};

uint32_t search_layout(const Layout* layout, Symbol name, RecentVariable& entry) {
  const Layout* found = layout;
  while (found && found->name != name) found = found->parent;
  entry = {layout, name, found ? found->count - 1U : no_variable};
  return entry.index;
}

[[gnu::always_inline]] static inline std::optional<uint32_t> optional_index(const Layout* layout, Symbol name) {
  uint32_t index = variable_index(layout, name);
  return index == no_variable ? std::nullopt : std::optional(index);
}

std::optional<uint32_t> Layout::index_of(Symbol variable) const { return optional_index(this, variable); }

Layout* Layout::with(Symbol variable) { return child_of(this, variable, Storage::slots); }

Layout* empty_layout(uint32_t inline_capacity) {
  static Layout roots[max_inline_slots + 1];
  Layout& root = roots[inline_capacity];
  if (!__atomic_load_n(&root.root, __ATOMIC_ACQUIRE)) {
    __atomic_store_n(&root.inline_capacity, inline_capacity, __ATOMIC_RELAXED);
    publish(root.root, &root);
  }
  return &root;
}

Layout* range_layout() {
  constexpr uint8_t capacity = (heap::usable_size(sizeof(Range)) - sizeof(Object)) / sizeof(Value);
  static Layout root{
      empty_layout(capacity)->with("begin"_sym)->with("end"_sym), &root, "exclude_end"_sym, 3, capacity, {}};
  return &root;
}

Layout* table_layout(Layout* root) { return child_of(root, {}, Layout::Storage::table); }

Layout* external_layout() {
  static constinit Layout layout{nullptr, &layout, {}, 0, 0, Layout::Storage::external};
  return &layout;
}

uint32_t shape_id_for(Module* klass, Layout* layout) {
  RuntimeLock lock;
  for (uint32_t shape_id : klass->links->shape_ids) {
    if (shape_at(shape_id).layout == layout) return shape_id;
  }
  uint32_t shape_id = take_shape_id();
  fill_shape(shape_id, klass, layout);
  return shape_id;
}

// For a shape that has several. An entry is right if the shape that it names now says so.
static uint32_t find_transition(uint32_t shape_id, Symbol name) {
  static constinit uint32_t recent[4096];
  RuntimeLock lock;
  const Shape& shape = shape_at(shape_id);
  uint32_t& entry = recent[(shape_id / 2 * 61 + name.id) % std::size(recent)];
  const Shape& known = shape_at(entry);
  if (entry != 0 && known.klass == shape.klass && known.layout->parent == shape.layout && known.layout->name == name)
    return entry;
  if (shape.layout->count == max_layout_variables) return 0;
  if (shape.klass->links->shape_ids.size() >= most_shapes_per_class) return 0;
  return entry = shape_id_for(shape.klass, shape.layout->with(name));
}

uint32_t shape_id_after_adding(uint32_t shape_id, Symbol name) {
  Shape& shape = shape_at(shape_id);
  Shape::Transition latest;
  __atomic_load(&shape.latest, &latest, __ATOMIC_ACQUIRE);
  if (latest.name != name) {
    latest = {name, find_transition(shape_id, name)};
    if (latest.shape_id == 0) return 0;
    __atomic_store(&shape.latest, &latest, __ATOMIC_RELEASE);
  }
  return latest.shape_id | (shape_id & 1);
}

void assign_shape(uint32_t shape_id, Module* klass) { fill_shape(shape_id, klass, empty_layout(0)); }

void retire_shape(uint32_t shape_id) {
  shape_at(shape_id).klass = nullptr;
  retired_ids.push_back(shape_id);
}

uint32_t bare_shape_id(Module* klass) {
  uint32_t known = __atomic_load_n(&klass->links->bare_shape_id, __ATOMIC_ACQUIRE);
  return known != 0 ? known : shape_id_for(klass, empty_layout(0));
}

void change_class(Cell* object, Module* klass) {
  claim(object, Access::write);
  RuntimeLock lock;
  uint32_t shape_id = shape_id_for(klass, shape_at(object->shape_id).layout);
  heap::write_barrier(object, Value(klass).bits());
  change_shape(static_cast<Basic*>(object), shape_id);
}

[[gnu::always_inline]] inline IvarAccess::IvarAccess(uint32_t shape_id, uint32_t next_shape_id,
                                                     std::optional<uint32_t> index) {
  const Layout* layout = shape_at(next_shape_id).layout;
  uint32_t place = absent_place;
  if (index) {
    uint32_t word = layout->inline_word_of(*index);
    place = word != 0 ? word : overflow_place + sizeof(ValueBuffer) / sizeof(Value) + *index - layout->inline_capacity;
  }
  bits_ = uint64_t{shape_id} << 40 | uint64_t{next_shape_id} << 16 | place << 1 | 1;
}

IvarAccess IvarAccess::for_reading(uint32_t shape_id, Symbol name) {
  Layout* layout = shape_at(shape_id).layout;
  if (layout->storage != Layout::Storage::slots) return IvarAccess();
  return {shape_id, shape_id, optional_index(layout, name)};
}

IvarAccess IvarAccess::for_writing(uint32_t shape_id, Symbol name) {
  IvarAccess access = (shape_id & 1) != 0 ? IvarAccess() : for_reading(shape_id, name);
  if (!access || !access.is_absent()) return access;
  uint32_t next_shape_id = shape_id_after_adding(shape_id, name);
  if (next_shape_id == 0) return IvarAccess();
  return {shape_id, next_shape_id, shape_at(shape_id).layout->count};
}

}  // namespace shinku

// A shape pairs a class with a layout, which says where each instance variable lies and does not depend on the class.
// A shape id is twice the index into the table, plus one for a frozen object.
#pragma once

#include "heap/allocate.h"
#include "runtime/value.h"

namespace shinku {

struct Layout;

struct Shape {
  Module* klass;  // Weak. Null once the class is dead.
  Layout* layout;
  struct alignas(uint64_t) Transition {
    Symbol name;
    uint32_t shape_id;
  };
  Transition latest;  // The last one taken from here.
  uint16_t set_bit;   // See shape_set.h.
};
extern Shape* shape_table;
constexpr uint32_t shape_id_bits = Cell::shape_id_bits;

// Ids that never change: of immediates, and of direct instances without instance variables.
namespace shapes {
constexpr uint32_t fixnum = 3, floating = 5, symbol = 7, nil = 9, true_value = 11, false_value = 13, bignum = 15;
constexpr uint32_t string = 16, array = 18, hash = 20, proc = 22;
constexpr uint32_t first_free = 24;
}  // namespace shapes

[[gnu::always_inline]] inline uint32_t shape_id_of(Value value) {
  if (value.is_cell()) [[likely]]
    return value.as_cell()->shape_id;
  if (value.is_fixnum()) return shapes::fixnum;
  if (value.is_flonum()) return shapes::floating;
  if (value.is_symbol()) return shapes::symbol;
  if (value.is_false()) return shapes::false_value;
  return value.is_true() ? shapes::true_value : shapes::nil;
}

inline Shape& shape_at(uint32_t shape_id) { return shape_table[shape_id >> 1]; }
// Where method lookup starts: the singleton class if there is one.
inline Module* dispatch_class_of(Value value) { return shape_at(shape_id_of(value)).klass; }

template <class T>
[[gnu::always_inline]] inline T* allocate_shaped(CellType type, uint32_t shape_id, size_t bytes = sizeof(T)) {
  T* object = heap::allocate<T>(type, shape_id, bytes);
  object->klass = shape_at(shape_id).klass;
  return object;
}

// Keeps the frozen bit. Unless the object is new, the barrier must have seen the class.
inline void change_shape(Basic* object, uint32_t unfrozen_id) {
  object->shape_id = unfrozen_id | (object->shape_id & 1);
  object->klass = shape_at(unfrozen_id).klass;
}

// The shape of a new instance that has no inline slots: all but plain objects and ranges.
uint32_t bare_shape_id(Module* klass);
// Keeps the layout and the frozen bit. For making a singleton class.
void change_class(Cell* object, Module* klass);

}  // namespace shinku

// Objects and their instance variables.
//
// A name without an @ is hidden from Ruby programs. In the core library's Ruby, @name means the hidden variable `name`.
#pragma once

#include <new>

#include "heap/allocate.h"
#include "heap/tracer.h"
#include "runtime/shape.h"

namespace shinku {

// Plain objects and ranges have inline slots after this. Variables that find no room there overflow.
struct Object : Cell {
  static bool matches(const Cell* cell) { return cell->type <= CellType::native; }

  Field<Cell*> overflow;  // A ValueBuffer. It holds only a Hash once the object has had too many layouts.

  Value* inline_slots() { return reinterpret_cast<Value*>(this + 1); }
};

// The allocator of plain objects.
Value allocate_object(Module* klass);

// These take any value, and never check for frozen. Only cells can be given variables.
Value get_ivar(Value object, Symbol name);  // undefined if it is not set.
Value get_ivar_or_nil(Value object, Symbol name);
void set_ivar(Cell* object, Symbol name, Value value);
Value remove_ivar(Cell* object, Symbol name);  // The old value, or undefined.
Array* ivar_names(Value object, bool with_hidden = false);
void freeze_object(Cell* object);
void copy_ivars(Cell* from, Cell* to);  // Hidden ones too.

// The fields are the hidden variables @begin, @end and @exclude_end, all nil until it is initialized.
struct Range : CellOf<CellType::range, Object> {
  Field<Value> begin;
  Field<Value> end;
  Field<Value> exclude_end;
};
Value allocate_range(Module* klass);
// Frozen. Raises unless the ends can be compared.
Value new_range(Value begin, Value end, bool exclude_end);

// What keeps threads from using an object's C++ members at once.
enum class Guard : uint8_t {
  state,  // Write access to the object.
  lock,   // The global lock, for those that reach into each other.
  none,   // They never change, or only one thread can use them.
};

struct NativeObject;
struct NativeType {
  void (*trace)(NativeObject*, Tracer&);
  void (*destroy)(NativeObject*);
  Guard guard;
};
struct NativeObject : Object {
  const NativeType* native_type;
};

// The base of a Ruby object with C++ members: `struct Mutex : Native<Mutex> { ... };`, made by Mutex::create(klass).
// T may define `void trace(Tracer&)`, and a destructor, which runs in the collector and must not touch other cells.
// A builtin that takes one has it to itself, as its `guard` says.
template <class T>
struct Native : NativeObject {
  static constexpr Guard guard = Guard::state;
  static const NativeType* descriptor() {
    static constexpr NativeType type{
        [](NativeObject* object, Tracer& tracer) { static_cast<T*>(object)->trace(tracer); },
        [](NativeObject* object) { static_cast<T*>(object)->~T(); }, T::guard};
    return &type;
  }
  static bool matches(const Cell* cell) {
    return cell->type == CellType::native && static_cast<const NativeObject*>(cell)->native_type == descriptor();
  }
  static T* create(Module* klass) {
    uint32_t shape_id = bare_shape_id(klass);
    T* object = new (heap::allocate<T>(CellType::native)) T();
    heap::start_cell(object, CellType::native, shape_id);
    object->native_type = descriptor();
    if constexpr (!std::is_trivially_destructible_v<T>) heap::finalize_when_dead(object);
    return object;
  }
  static Value allocate(Module* klass) { return create(klass); }
  void trace(Tracer&) {}
};

}  // namespace shinku

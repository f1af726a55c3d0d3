// Objects and their instance variables.
//
// A name without an @ is hidden from Ruby programs. In the core library's Ruby, @name means the hidden variable `name`.
#pragma once

#include <new>

#include "heap/allocate.h"
#include "heap/tracer.h"
#include "runtime/objects/shape.h"

namespace shinku {

// Plain objects and ranges have inline slots after this. Variables that find no room there overflow.
struct Object : Basic {
  static bool matches(const Cell* cell) { return cell->type <= CellType::native; }

  // The one variable that found no slot, or a ValueBuffer of several. A Hash once the object has had too many layouts.
  Field<Value> overflow;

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
// The same for one that has been allocated. An instance of a subclass stays unfrozen.
Value set_range_ends(Range* range, Value begin, Value end, bool exclude_end);

// What keeps threads from using an object's C++ members at once.
enum class Guard : uint8_t {
  state,  // Write access to the object.
  lock,   // The global lock, for those that reach into each other.
  none,   // They never change, or only one thread can use them.
};

struct NativeType {
  void (*trace)(Cell*, Tracer&);
  void (*destroy)(Cell*);
  Guard guard;
};
template <class T>
inline constexpr NativeType native_type_for{
    [](Cell* object, Tracer& tracer) { static_cast<T*>(object)->trace(tracer); },
    [](Cell* object) { static_cast<T*>(object)->~T(); }, T::guard};

struct NativeObject : Object {
  const NativeType* native_type;
};

// By CellType, for those that have one to themselves.
extern const NativeType* public_native_types[UINT8_MAX + 1];
// Null while it is being made.
inline const NativeType* native_type_of(const Cell* cell) {
  if (cell->type == CellType::native) return static_cast<const NativeObject*>(cell)->native_type;
  return public_native_types[static_cast<uint8_t>(cell->type)];
}

template <class T>
T* construct_native(CellType type, Module* klass) {
  uint32_t shape_id = bare_shape_id(klass);
  T* object = new (heap::allocate<T>(type)) T();
  heap::start_cell(object, header_bits(type, shape_id));
  object->klass = klass;
  if constexpr (!std::is_trivially_destructible_v<T>) heap::finalize_when_dead(object);
  return object;
}

// The base of a Ruby object with C++ members: `struct Mutex : Native<Mutex> { ... };`, made by Mutex::create(klass).
// T may define `void trace(Tracer&)`, and a destructor, which runs in the collector and must not touch other cells.
// A builtin that takes one has it to itself, as its `guard` says.
template <class T>
struct Native : NativeObject {
  static constexpr Guard guard = Guard::state;
  static bool matches(const Cell* cell) {
    return cell->type == CellType::native && native_type_of(cell) == &native_type_for<T>;
  }
  static T* create(Module* klass) {
    T* object = construct_native<T>(CellType::native, klass);
    object->native_type = &native_type_for<T>;
    return object;
  }
  static Value allocate(Module* klass) { return create(klass); }
  void trace(Tracer&) {}
};

// The same for a type whose first members C extensions read, which leaves no room for a NativeObject's.
template <class T, CellType Type, class Base = Basic>
struct PublicNative : CellOf<Type, Base> {
  static constexpr Guard guard = Guard::state;
  // Before the first is made.
  static void register_type() { public_native_types[static_cast<uint8_t>(Type)] = &native_type_for<T>; }
  static T* create(Module* klass) { return construct_native<T>(Type, klass); }
  static Value allocate(Module* klass) { return create(klass); }
};

// How an IO starts. It has variables too often to have them looked up like a String's.
struct FileObject : Basic {
  void* description;  // For extensions, in a ByteBuffer. Null until one has met it.
  Field<Object*> holder;
};

}  // namespace shinku

// The places of the runtime's fields.
#pragma once

#include "heap/allocate.h"
#include "jit/ir/graph.h"
#include "runtime/calls/block.h"
#include "runtime/modules/method.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku::jit::places {

using Kind = Place::Kind;

constexpr Place at(Kind kind, size_t offset, uint32_t name = 0) {
  return {.kind = kind, .offset = static_cast<uint16_t>(offset), .name = name};
}
constexpr Place fixed(size_t offset) { return at(Kind::fixed, offset); }

inline constexpr Place array_data = at(Kind::array_data, offsetof(Array, data));
inline constexpr Place array_length = at(Kind::array_length, offsetof(Array, length));
inline constexpr Place string_data = at(Kind::string_data, offsetof(String, data));
inline constexpr Place string_length = at(Kind::string_length, offsetof(String, length));
inline constexpr Place string_flags = at(Kind::string_flags, offsetof(String, flags));
inline constexpr Place hash_size = at(Kind::hash_size, offsetof(Hash, length));
inline constexpr Place overflow = at(Kind::overflow, offsetof(Object, overflow));
inline constexpr Place global = at(Kind::global, offsetof(Global, value));
inline constexpr Place flags = at(Kind::flags, offsetof(Cell, flags));
inline constexpr Place marks = at(Kind::flags, offsetof(Cell, marks));  // Only the frozen mark stays as loaded.
inline constexpr Place cell_type = at(Kind::flags, offsetof(Cell, type));
// Making the Proc is not a store that the passes see, so this may still read as null until the next call.
inline constexpr Place block_proc = at(Kind::global, offsetof(Block, proc));
inline constexpr Place break_target = at(Kind::break_target, Cell::shape_offset);

// An Env's block changes only from a descriptor on the stack to its copy in the heap.
inline constexpr Place env_block = fixed(offsetof(Env, block));
inline constexpr Place env_parent = fixed(offsetof(Env, parent));
inline constexpr Place env_function = fixed(offsetof(Env, function));
inline constexpr Place block_code = fixed(offsetof(Block, code));
inline constexpr Place block_env = fixed(offsetof(Block, env));
inline constexpr Place block_self = fixed(offsetof(Block, self));
inline constexpr Place block_context = fixed(offsetof(Block, context));
inline constexpr Place proc_block = fixed(offsetof(Proc, block));
inline constexpr Place context_method = fixed(offsetof(Context, method));
inline constexpr Place context_cref = fixed(offsetof(Context, cref));

// Those of what Op::new_char makes.
inline constexpr uint16_t char_flags = String::ascii_utf8_flags | heap::size_class_of(sizeof(String));

constexpr Place variable(size_t slot) { return at(Kind::variable, sizeof(Env) + slot * sizeof(Value)); }

inline Type type_at(Place place) {
  if (place.holds_integer()) return types::fixnum;
  if (place.kind == Kind::overflow) return types::object;
  return place.kind == Kind::array_data || place.kind == Kind::string_data ? types::raw_word : types::any;
}

}  // namespace shinku::jit::places

// Whatever the builder reads of a constant node, it must be here or else have a step of its own.
#include <algorithm>

#include "jit/builder/graph_writer.h"
#include "jit/native/executable.h"
#include "jit/native/names.h"
#include "jit/native/steps.h"
#include "runtime/calls/builtin_traits.h"
#include "runtime/modules/variables.h"
#include "runtime/values/hash_key.h"
#include "runtime/values/symbol.h"

namespace shinku::jit::native {

namespace {

// The functions of libraries and extensions are all alike, since no code holds their addresses.
template <class Callable>
uint64_t place_of(Callable* function) {
  return function ? offset_in_executable(reinterpret_cast<uintptr_t>(function)).value_or(1) : 0;
}

// Zero unless it is one.
size_t builtin_index(const Module* module) {
  if (!module || !module->has(Module::core_flag)) return 0;
  return (std::ranges::find(builtin_modules(), module) - builtin_modules().begin()) % builtin_modules().size();
}

uint64_t of_symbol(Symbol symbol) { return symbol ? hash_of(text_of(symbol)) + uint64_t(encoding_of(symbol)) : 0; }

uint64_t of_module(const Module* module) {
  const Module* real = module;
  while (real->is_singleton()) real = real->superclass;
  const Module* builtin = real;
  size_t index = 0;
  while (builtin && (index = builtin_index(builtin)) == 0) builtin = builtin->superclass;
  return mix(module->is_class(), module->is_singleton(), builtin == module, index, place_of(real->allocator));
}

uint64_t of_method(const Method* method) {
  uint64_t body = key_of(method->function());
  if (method->kind == MethodKind::attr_reader || method->kind == MethodKind::attr_writer)
    body = of_symbol(method->payload->as_symbol());
  if (method->kind == MethodKind::builtin) {
    const BuiltinTraits& traits = traits_of(method);
    body = mix(place_of(method->native), traits.intrinsic, place_of(traits.leaf.function), traits.result,
               place_of(traits.variables_for));
  }
  return mix(method->kind, method->visibility, method->flags & ~Method::aliased_flag, body,
             method->kind == MethodKind::ruby ? 0 : place_of(method->entry), method->name == method->original_name,
             of_symbol(method->original_name), method->defined_in != nullptr, builtin_index(method->defined_in));
}

}  // namespace

uint64_t fingerprint_of(Value value) {
  if (value.is_symbol()) return of_symbol(value.as_symbol());
  if (value.is_float()) return mix(std::bit_cast<uint64_t>(value.as_float()));
  if (!value.is_cell()) return value.bits() ^ Value::nil().bits();  // The commonest answer needs no room.
  if (auto* method = value.try_as<Method>()) return of_method(method);
  if (auto* function = value.try_as<Function>()) return key_of(function);
  if (auto* module = value.try_as<Module>()) return of_module(module);
  CellType type = value.as_cell()->type;
  if (auto* cache = value.try_as<ConstantCache>()) return mix(type, broad_type_of(cache->value));
  if (auto* cref = value.try_as<Cref>()) return mix(type, cref->has(Cref::from_block_eval));
  if (auto* block = value.try_as<Block>()) return mix(type, block->is_lambda(), key_of(block->function()));
  if (auto* global = value.try_as<Global>())
    return mix(type, global->is_valid(), global->getter != nullptr, global->value->is_undefined());
  return value.is<String>() ? mix(type, value.is_frozen(), is_plain_string(value)) : mix(type);
}

}  // namespace shinku::jit::native

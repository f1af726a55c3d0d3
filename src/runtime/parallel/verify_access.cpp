// The compiler puts a call before each access to memory, as it would for a kernel's AddressSanitizer. This file is
// compiled without them.
#include "runtime/parallel/verify_access.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "heap/collector.h"
#include "runtime/calls/function.h"
#include "runtime/modules/variables.h"
#include "runtime/objects/object.h"
#include "runtime/parallel/worker.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

// The rest never changes, has a lock of its own, is a note that readers leave, or is reached through one of these
// parts.
bool is_guarded(const Cell* cell, size_t offset, Access access) {
  if (offset < sizeof(Cell)) return offset == Cell::shape_offset && access == Access::write && is_ruby_type(cell->type);
  if (offset < sizeof(Basic) && is_ruby_type(cell->type)) return false;
  if (is_plain_type(cell->type)) return true;
  if (Object::matches(cell) && offset == offsetof(Object, overflow)) return true;
  if (is_native_type(cell->type)) {
    const NativeType* type = native_type_of(cell);
    return offset >= sizeof(NativeObject) && type && type->guard == Guard::state;
  }
  switch (cell->type) {
    case CellType::range: return true;
    case CellType::array: return offset != offsetof(Array, capacity);
    case CellType::hash: return offset != offsetof(Hash, iterations);
    // Another String may have borrowed its inline bytes, or taken them over.
    case CellType::string: return offset < offsetof(String, inline_bytes);
    case CellType::env: return offset >= sizeof(Env);
    case CellType::global: return offset == offsetof(Global, value) && !static_cast<const Global*>(cell)->setter;
    default: return false;
  }
}

void verify(const void* address, Access access, const void* code) {
  if (!heap::contains(address) || !ownership::can_claim()) return;
  const Cell* cell = heap::cell_containing(address);
  auto offset = static_cast<size_t>(static_cast<const char*>(address) - reinterpret_cast<const char*>(cell));
  if (cell->type == CellType::free || !is_guarded(cell, offset, access) || ownership::allows(cell, access)) return;
  std::fprintf(stderr, "shinku: the code at %p %s byte %zu of a cell of type %d in state %d without a claim\n", code,
               access == Access::read ? "reads" : "writes", offset, static_cast<int>(cell->type), cell->state);
  std::abort();
}

}  // namespace

void verify_access(const void* address, Access access) {
  static constinit thread_local bool is_verifying;
  if (!current.is_parallel || std::exchange(is_verifying, true)) return;
  verify(address, access, __builtin_return_address(0));
  is_verifying = false;
}

#ifdef SHINKU_VERIFIES_ACCESS
#define HOOKS(size, ...)                                                                                   \
  void __asan_load##size##_noabort(void* address, ##__VA_ARGS__) { verify_access(address, Access::read); } \
  void __asan_store##size##_noabort(void* address, ##__VA_ARGS__) { verify_access(address, Access::write); }
extern "C" {
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
HOOKS(N, size_t)
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char*) {}
void __asan_after_dynamic_init() {}
}
#endif

}  // namespace shinku

// What the words and bytes of a function's side vector hold. They are the interpreter's caches and the JIT's profile.
#pragma once

#include "runtime/calls/function.h"
#include "runtime/modules/call_record.h"
#include "runtime/objects/buffer.h"
#include "runtime/objects/layout.h"

namespace shinku {

namespace profile {
enum : uint8_t {
  taken = 1 << 0,
  not_taken = 1 << 1,
  // What an operator saw on its fast paths. Anything else is in its call site.
  fixnums = 1 << 2,
  floats = 1 << 3,
  mixed = 1 << 4,             // A fixnum and a Float, in either order.
  array = 1 << 5,             // With a fixnum index, or pushed to.
  immediates = 1 << 6,        // Compared by identity.
  frozen_array = immediates,  // For `[]`, which compares nothing.
  overflow = 1 << 7,          // The result was no fixnum, or the index was out of bounds.
};
}

constexpr size_t site_history_size = 6;

struct CallCache {
  CallRecord* latest;
  // Null while the site has seen one receiver shape. Then every record, up to its size; one more makes it megamorphic.
  ValueBuffer* history;

  enum : uint8_t { megamorphic_flag = 1 };  // In the history's header.
};

struct IvarCache {
  IvarAccess latest;
  ValueBuffer* history;  // As for calls.
};

struct ConstantCache : CellOf<CellType::constant_cache> {
  enum : uint8_t { varying_key_flag = 1 };
  Watchpoint* watchpoint;
  Value key;  // The Cref, or the scope.
  Value value;
  Value name;  // Only where no site says it.
};

// Allocates the side vector.
void prepare_sites(Function* function);

template <class Cache, class Site>
[[gnu::always_inline]] inline Cache& cache_at(Value* sites, Site site) {
  return *reinterpret_cast<Cache*>(sites + site.index);
}
[[gnu::always_inline]] inline uint8_t& profile_at(Value* sites, Profile profile) {
  return reinterpret_cast<uint8_t*>(sites)[~static_cast<ptrdiff_t>(profile.index)];
}
inline void store_site(Function* function, uint32_t index, Value value) {
  heap::write_barrier(function, value.bits());
  publish(function->sites[index], value);
}

// Clears every function's instance variable sites, the only places that hold a shape id but not its class.
void forget_ivar_sites();

}  // namespace shinku

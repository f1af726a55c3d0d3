#include "runtime/objects/recursion.h"

#include <algorithm>
#include <utility>

#include "runtime/values/hash_key.h"

namespace shinku {

static constexpr size_t bucket_count = 2000;

RecursionGuard*& RecursionGuard::bucket() const { return table[hash_identity(object) % bucket_count]; }

bool RecursionGuard::ends_cycle() const {
  const UnwindReason& reason = current.unwinding;
  if (reason.kind != UnwindKind::throw_tag || !reason.target.is_undefined() || reason.value != Value(name))
    return false;
  for (const RecursionGuard* guard = outer; guard; guard = guard->outer) {
    if (guard->name == name) return false;
  }
  return true;
}

// The last listed guard makes the table, at which every bucket ends.
void RecursionGuard::enter_table() {
  if (!outer->table) {
    outer->table = reinterpret_cast<RecursionGuard**>(new_byte_buffer(bucket_count * sizeof(void*))->bytes());
    std::fill_n(outer->table, bucket_count, outer);
  }
  table = outer->table;
  next_candidate = std::exchange(bucket(), this);
}

}  // namespace shinku

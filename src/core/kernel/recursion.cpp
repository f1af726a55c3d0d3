#include "core/kernel/recursion.h"

#include "runtime/array.h"
#include "runtime/block.h"
#include "runtime/builtin.h"
#include "runtime/hash.h"

namespace shinku {

// Maps each object to its innermost call, as [name, other, the next call outwards].
static Hash* calls_under_way() {
  if (auto* calls = get_ivar(current.fiber, "guarded_calls"_sym).try_as<Hash>()) return calls;
  Hash* calls = new_identity_hash();
  set_ivar(current.fiber, "guarded_calls"_sym, calls);
  return calls;
}

RecursionGuard::RecursionGuard(Symbol name, Value object, Value other)
    : calls_(calls_under_way()), object_(object), outer_(calls_->find_identical(object)) {
  for (auto* call = outer_.try_as<Array>(); call; call = call->at(2).try_as<Array>()) {
    is_recursive_ = call->at(0) == Value(name) && call->at(1) == other;
    if (is_recursive_) return;
  }
  calls_->store_identical(object, array_of(name, other, outer_.is_undefined() ? Value::nil() : outer_));
}

RecursionGuard::~RecursionGuard() {
  if (is_recursive_) return;
  if (outer_.is_undefined()) {
    calls_->remove_identical(object_);
  } else {
    calls_->store_identical(object_, outer_);
  }
}

static Value guard_recursion(ToSymbol name, Value object, Optional<Value> other, Block* block) {
  RecursionGuard guard(name, object, other.value_or(Value::nil()));
  return yield(block, Value::boolean(guard.is_recursive()));
}

BUILTINS { define_primitive("guard_recursion", guard_recursion); }

}  // namespace shinku

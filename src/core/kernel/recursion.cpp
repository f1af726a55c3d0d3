#include "runtime/recursion.h"

#include "runtime/block.h"
#include "runtime/builtin.h"

namespace shinku {

static Value guard_recursion(ToSymbol name, Value object, Optional<Value> other, Block* block) {
  RecursionGuard guard(name, object, other.value_or(Value::nil()));
  return yield(block, Value::boolean(guard.is_recursive()));
}

BUILTINS { define_primitive("guard_recursion", guard_recursion); }

}  // namespace shinku

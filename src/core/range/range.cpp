// Initializing Ranges. Their other methods are in Ruby, where the JIT can see through them.
#include <cmath>

#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/integer.h"

namespace shinku {

static Value initialize(Mutable<Range> self, Value begin, Value end, Optional<Value> exclude_end) {
  if (!self->exclude_end->is_nil()) {
    return raise_name_error(classes.name_error, self.value(), "initialize"_sym, {"'initialize' called twice"});
  }
  TRY(set_range_ends(self, begin, end, exclude_end && exclude_end->is_truthy()));
  return Value::nil();
}

// Numbers the floats in order, so that a binary search can halve their count.
static Value float_rank(ToFloat number) {
  auto magnitude = std::bit_cast<int64_t>(std::fabs(number));
  return new_integer(number < 0 ? -magnitude : magnitude);
}

static Value float_at_rank(ToInt origin, ToInt distance) {
  int64_t rank = origin.value + distance.value;
  auto magnitude = std::bit_cast<double>(std::abs(rank));
  return new_float(rank < 0 ? -magnitude : magnitude);
}

BUILTINS {
  define_primitive("float_rank", float_rank);
  define_primitive("float_at_rank", float_at_rank);
  set_allocator(classes.range, allocate_range);
  define_private_method(classes.range, "initialize", initialize);
}

}  // namespace shinku

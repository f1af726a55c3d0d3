// Comparing many values in a row.
#pragma once

#include "runtime/calls/call.h"
#include "runtime/modules/call_record.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/hash_key.h"

namespace shinku {

// Compares by ==, which it does not call for immediates and Strings unless it has been redefined.
class Equality {
 public:
  [[gnu::always_inline]] Result<bool> operator()(Value left, Value right) {
    if (left == right) return true;
    if (is_core_) [[likely]] {
      if ((left.is_fixnum() && right.is_fixnum()) || (left.is_flonum() && right.is_flonum()) || left.is_symbol())
        return false;
    }
    if (is_plain_string(left) && is_plain_string(right) && has_core_strings(left)) {
      return left.as<String>()->size() == right.as<String>()->size() &&
             strings_equal(left.as<String>(), right.as<String>());
    }
    return TRY(call(left, "=="_sym, right)).is_truthy();
  }

 private:
  bool has_core_strings(Value sample) {
    if (!has_core_strings_) has_core_strings_ = has_core_method(sample, "=="_sym);
    return has_core_strings_;
  }

  static inline Watchpoint* watchpoint_;
  bool is_core_ = made_once(watchpoint_, [] { return operator_watchpoint(Operator::equal); })->is_valid();
  bool has_core_strings_ = false;
};

}  // namespace shinku

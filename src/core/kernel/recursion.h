// Detects that a call such as inspect or == has come back to an object that it is already working on.
#pragma once

#include "runtime/value.h"

namespace shinku {

// While it lives, (name, object, other) counts as under way in this fiber.
class RecursionGuard {
 public:
  RecursionGuard(Symbol name, Value object, Value other = Value::nil());
  RecursionGuard(const RecursionGuard&) = delete;
  ~RecursionGuard();

  // Whether it was under way already.
  [[nodiscard]] bool is_recursive() const { return is_recursive_; }

 private:
  Hash* calls_;
  Value object_;
  Value outer_;
  bool is_recursive_ = false;
};

}  // namespace shinku

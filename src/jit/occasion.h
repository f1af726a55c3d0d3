// How a function was being entered when its budget ran out, which says what code is wanted for it.
#pragma once

#include "jit/ir/graph.h"
#include "runtime/calls/function.h"
#include "runtime/modules/method.h"

namespace shinku::jit {

// Stands for a function's start, in place of a loop's header.
constexpr uint32_t by_call = UINT32_MAX;

struct Occasion {
  Function* function;
  uint32_t pc;
  Graph::Callee callee;
  Function* block = nullptr;  // That of every call, if the function is an iterator.

  // These are likely to be the same next time. Each may be null.
  Cref* scope = nullptr;  // For constants.
  Cref* block_scope = nullptr;
  Method* running = nullptr;

  // For a loop's occasion: that of the call which has led to it.
  [[nodiscard]] Occasion as_call() const {
    Occasion call = *this;
    call.pc = by_call;
    if (function->image->kind == FunctionKind::method) call.callee = Graph::Callee::method;
    return call;
  }
};

}  // namespace shinku::jit

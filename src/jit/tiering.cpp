#include "interpreter/tiering.h"

#include "runtime/builtin.h"
#include "runtime/function.h"
#include "runtime/watchpoint.h"

namespace shinku {

bool consider_compiling(Function* function, Cell*, Block*) {
  function->budget = INT32_MAX;
  return false;
}

LoopOutcome consider_compiling_loop(Frame* frame) {
  frame->function->budget = INT32_MAX;
  return {LoopOutcome::Kind::go_on, {}};
}

void invalidate_compiled_code(Cell*) {}

bool visit_compiled_frames(const void*, const void*, bool (*)(const FrameView&, void*), void*) { return true; }

static Value configure_jit(Value, Rest) { return Value::nil(); }

BUILTINS {
  define_primitive("configure_jit", configure_jit);
  define_primitive("finish_jit", configure_jit);
}

}  // namespace shinku

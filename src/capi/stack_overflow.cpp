// An extension never checks the stack, so its overflow is a fault on the guard, which becomes SystemStackError here.
#include <algorithm>

#include "capi/frame.h"
#include "heap/stack_probe.h"
#include "runtime/calls/builtin.h"
#include "runtime/errors/crash_report.h"
#include "runtime/threads/interrupted_registers.h"
#include "runtime/threads/native_stack.h"
#include "runtime/threads/thread.h"

namespace shinku::capi {

namespace {

// The runtime's functions that the extension has called may have frames too.
ExtensionFrame* innermost_extension() {
  Frame* frame = current.frame;
  while (frame && !frame->function && !as_foreign(frame)) frame = frame->caller;
  return as_foreign(frame) ? reinterpret_cast<ExtensionFrame*>(frame) : nullptr;
}

[[noreturn]] void raise_overflow() { propagate(raise_stack_overflow()); }

bool leave_extension(const void* address, mcontext_t& machine) {
  uintptr_t guard = current.stack_floor - stack_reserve_bytes - stack_guard_bytes;
  if (!current.thread || reinterpret_cast<uintptr_t>(address) - guard >= stack_guard_bytes) return false;
  ExtensionFrame* frame = innermost_extension();
  bool may_raise = !current_thread()->in_system_call && !rb_during_gc() && current.runtime_lock_depth == 0;
  if (!frame || !may_raise) return false;
  // All below the landing is given up.
  auto landing = reinterpret_cast<uintptr_t>(frame->landing);
  uintptr_t stack = std::min(landing, current.stack_floor) - stack_reserve_bytes / 16;
  while (current.holds && reinterpret_cast<uintptr_t>(current.holds) < landing) current.holds = current.holds->outer;
  current.frame = reinterpret_cast<Frame*>(frame);
  divert(machine, raise_overflow, stack);
  return true;
}

}  // namespace

BUILTINS { recover_from_fault = leave_extension; }

}  // namespace shinku::capi

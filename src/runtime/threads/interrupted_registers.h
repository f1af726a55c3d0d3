// The registers of code that a signal has interrupted, on each processor.
#pragma once

#include <ucontext.h>

#include <cstdint>

namespace shinku {

struct NativePosition {
  uintptr_t instruction;
  uintptr_t stack_pointer;
  uintptr_t frame_pointer;
  // Where a function that has no frame of its own returns to, if the processor keeps that in a register.
  uintptr_t link = 0;
};

#if defined(__x86_64__)

inline NativePosition position_of(const mcontext_t& machine) {
  auto read = [&](int name) { return static_cast<uintptr_t>(machine.gregs[name]); };
  return {read(REG_RIP), read(REG_RSP), read(REG_RBP)};
}

// Makes the thread go on in a function that never returns, with no frames above it.
inline void divert(mcontext_t& machine, void (*function)(), uintptr_t stack) {
  machine.gregs[REG_RSP] = static_cast<greg_t>(stack / 16 * 16 - sizeof(void*));
  machine.gregs[REG_RBP] = 0;
  machine.gregs[REG_RIP] = reinterpret_cast<greg_t>(function);
}

#elif defined(__aarch64__)

inline NativePosition position_of(const mcontext_t& machine) {
  return {machine.pc, machine.sp, machine.regs[29], machine.regs[30]};
}

inline void divert(mcontext_t& machine, void (*function)(), uintptr_t stack) {
  machine.sp = stack / 16 * 16;
  machine.regs[29] = machine.regs[30] = 0;
  machine.pc = reinterpret_cast<uintptr_t>(function);
}

#endif

}  // namespace shinku

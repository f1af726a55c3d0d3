// What differs between x86-64 and arm64 for all of the runtime. docs/arm64.md lists the other files that know.
#pragma once

#include <cstdint>

namespace shinku::processor {

struct StackWords {
  const void** start;
  const void** end;
};

#if defined(__x86_64__)

// Whether other threads see this one's stores, and it makes its loads, in the program's order.
constexpr bool keeps_memory_order = true;

// For each pass of a loop that waits for another thread.
inline void pause() { __builtin_ia32_pause(); }
inline uint64_t read_ticks() { return __builtin_ia32_rdtsc(); }
inline uintptr_t without_signature(uintptr_t return_address) { return return_address; }

// Where GCC keeps the temporaries of a function that calls alloca, and none of its caller's registers.
inline StackWords spill_area(void* end_of_alloca, void* frame_pointer, void* /*frame_end*/) {
  constexpr int saved_registers = 5;
  return {static_cast<const void**>(end_of_alloca), static_cast<const void**>(frame_pointer) - saved_registers};
}

#elif defined(__aarch64__)

constexpr bool keeps_memory_order = false;

// `yield` takes no time on most cores.
inline void pause() { asm volatile("isb" ::: "memory"); }

inline uint64_t read_ticks() {
  uint64_t ticks = 0;
  asm volatile("isb\n mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}

// A library may sign the return addresses that it saves. This is xpaclri, which does nothing where none can.
inline uintptr_t without_signature(uintptr_t return_address) {
  register uintptr_t link asm("x30") = return_address;
  asm("hint #7" : "+r"(link));
  return link;
}

// They lie above the frame record here. The function must be compiled to leave d8 to d15 alone.
inline StackWords spill_area(void* /*end_of_alloca*/, void* frame_pointer, void* frame_end) {
  constexpr int saved_registers = 12;
  return {static_cast<const void**>(frame_pointer) + saved_registers, static_cast<const void**>(frame_end)};
}

#endif

}  // namespace shinku::processor

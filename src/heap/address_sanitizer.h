// What AddressSanitizer must be told. In any other build these do nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace shinku::address_sanitizer {

// Just after the switch. A jump out of frames clears their marks only within the stack that the sanitizer knows.
inline void enter_stack([[maybe_unused]] uintptr_t low_end, [[maybe_unused]] uintptr_t base) {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(nullptr, reinterpret_cast<const void*>(low_end), base - low_end);
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

// For a stack whose frames never returned.
inline void forget_frames([[maybe_unused]] const void* stack, [[maybe_unused]] size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
  __asan_unpoison_memory_region(stack, bytes);
#endif
}

}  // namespace shinku::address_sanitizer

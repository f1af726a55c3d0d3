// What ThreadSanitizer must be told. In any other build these do nothing.
#pragma once

#include <cstddef>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>

#include <unordered_map>

extern "C" void AnnotateBenignRaceSized(const char* file, int line, const volatile void*, size_t, const char* reason);
#endif

namespace shinku::thread_sanitizer {

// For memory whose words are meant to be read while another thread writes them.
inline void allow_races([[maybe_unused]] const void* start, [[maybe_unused]] size_t bytes) {
#ifdef __SANITIZE_THREAD__
  AnnotateBenignRaceSized(__FILE__, __LINE__, start, bytes, "");
#endif
}

// Just before the switch. The thread's own stack is null.
[[gnu::always_inline]] inline void switch_stack([[maybe_unused]] const void* stack, [[maybe_unused]] bool is_fresh) {
#ifdef __SANITIZE_THREAD__
  static thread_local std::unordered_map<const void*, void*> fibers{{nullptr, __tsan_get_current_fiber()}};
  void*& fiber = fibers[stack];
  if (is_fresh && fiber) __tsan_destroy_fiber(fiber);
  if (is_fresh) fiber = __tsan_create_fiber(0);
  __tsan_switch_to_fiber(fiber, 0);
#endif
}

}  // namespace shinku::thread_sanitizer

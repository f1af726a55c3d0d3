// Keeps the executable to glibc 2.34. CMakeLists.txt has the linker send calls of two later symbols here.
#include <sys/random.h>

#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

// For std::random_device.
uint32_t __wrap_arc4random() {
  uint32_t number = 0;
  while (getrandom(&number, sizeof number, 0) < 0) continue;
  return number;
}

// For unwinding a C++ exception, which nothing in the executable catches.
int __wrap__dl_find_object(void* /*address*/, void* /*result*/) { return -1; }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

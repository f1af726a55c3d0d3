#include "heap/dead_stack.h"

#include <cstring>

namespace shinku::heap {

constinit thread_local bool has_collected;

[[gnu::noinline]] void clear_dead_stack() {
  char dead[dead_stack_bytes];
  explicit_bzero(dead, sizeof dead);
}

}  // namespace shinku::heap

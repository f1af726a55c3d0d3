#include "heap/address_sanitizer.h"

#ifdef __SANITIZE_ADDRESS__
// The collector scans real stacks, and frees nothing at exit. Signals, and a refusal of memory, are Ruby's to handle.
extern "C" const char* __asan_default_options() {
  return "detect_stack_use_after_return=0:detect_leaks=0:use_sigaltstack=0:allocator_may_return_null=1";
}
#endif

// What a fault in Shinku or in a C extension prints before the process dies.
#pragma once

#include <ucontext.h>

#include <cstddef>

namespace shinku {

void install_crash_report();
// Asked first about a bad address. True if it has changed the registers so that the thread can go on.
inline bool (*recover_from_fault)(const void* address, mcontext_t& machine);

// Where the report runs for this thread while it exists, since the thread's own stack may have overflowed.
class CrashStack {
 public:
  CrashStack();
  CrashStack(const CrashStack&) = delete;
  ~CrashStack();

 private:
  alignas(16) char room_[size_t{48} << 10];
};

}  // namespace shinku

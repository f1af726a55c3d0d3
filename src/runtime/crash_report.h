// What a fault in Shinku or in a C extension prints before the process dies.
#pragma once

#include <cstddef>

namespace shinku {

void install_crash_report();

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

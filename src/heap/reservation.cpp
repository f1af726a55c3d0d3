#include "heap/reservation.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdint>

namespace shinku::heap {

namespace {

constexpr int usual_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

// The system maps things next to the C library, and so never an eighth of the address space below it.
uintptr_t remote_address() {
  auto library = reinterpret_cast<uintptr_t>(&munmap);
  return library - std::bit_ceil(library) / 8;
}

char* aligned(uintptr_t address) { return std::bit_cast<char*>(address + -address % Reservation::alignment); }

bool map_exactly(char* start, size_t bytes) {
  void* memory = mmap(start, bytes, PROT_READ | PROT_WRITE, usual_flags | MAP_FIXED_NOREPLACE, -1, 0);
  if (memory != start && memory != MAP_FAILED) munmap(memory, bytes);
  return memory == start;
}

}  // namespace

// Even a mapping that cannot be used counts against `ulimit -v`, so there is one only if no remote range can be had.
Reservation::Reservation(size_t bytes) {
  static uintptr_t remote_end = remote_address();
  start_ = aligned(remote_end -= bytes + alignment);
  if (extend(1)) return;
  void* memory = mmap(nullptr, bytes + alignment, PROT_NONE, usual_flags, -1, 0);
  is_mapped_ = memory != MAP_FAILED;
  if (is_mapped_) start_ = aligned(reinterpret_cast<uintptr_t>(memory));
}

bool Reservation::extend(size_t bytes) {
  if (bytes <= usable_bytes_) return true;
  bytes += -bytes % getpagesize();
  char* end = start_ + usable_bytes_;
  size_t added = bytes - usable_bytes_;
  bool has_grown = is_mapped_ ? mprotect(end, added, PROT_READ | PROT_WRITE) == 0 : map_exactly(end, added);
  if (has_grown) usable_bytes_ = bytes;
  return has_grown;
}

}  // namespace shinku::heap

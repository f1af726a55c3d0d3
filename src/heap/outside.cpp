#include "heap/outside.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "heap/machine.h"
#include "heap/space.h"

namespace shinku::heap {

namespace {

constexpr size_t least_checked_bytes = size_t{1} << 20;
constexpr size_t spare_share = 64;
// Each arena that malloc makes for a thread reserves 64 MB.
constexpr size_t bytes_per_arena = size_t{1} << 30;
constexpr size_t most_arenas = 64;

// Several, as a program that rescues the error needs memory to go on, and a helper thread has nobody to tell.
std::atomic<void*> spare_pieces[8];

void release_spare_piece() {
  for (auto& piece : spare_pieces) {
    if (void* memory = piece.exchange(nullptr)) {
      std::free(memory);
      return report_shortage();
    }
  }
  exit_for_lack_of_memory();
}

}  // namespace

bool keep_spare_memory() {
  std::set_new_handler(release_spare_piece);
  size_t limit = address_space_limit();
  if (limit == SIZE_MAX) return true;
  mallopt(M_ARENA_MAX, static_cast<int>(std::min(limit / bytes_per_arena + 1, most_arenas)));
  return std::ranges::all_of(spare_pieces, [&](std::atomic<void*>& piece) {
    if (piece) return true;
    void* fresh = std::malloc(limit / spare_share / std::size(spare_pieces));
    std::free(piece.exchange(fresh));  // Another thread may have been quicker.
    return fresh != nullptr;
  });
}

void* reallocate(void* memory, size_t bytes) {
  while (true) {
    if (void* moved = std::realloc(memory, bytes)) return moved;
    release_spare_piece();
  }
}

bool can_malloc(size_t bytes) {
  if (bytes < least_checked_bytes || address_space_limit() == SIZE_MAX) return true;
  void* volatile trial = std::malloc(bytes);  // Volatile, or the compiler would leave out both calls.
  bool is_granted = trial != nullptr;
  std::free(trial);
  return is_granted;
}

void expect_doubling(size_t table_bytes) {
  if (!can_malloc(table_bytes * 2)) report_exhaustion();
}

}  // namespace shinku::heap

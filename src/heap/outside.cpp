#include "heap/outside.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "heap/allocate.h"
#include "heap/hooks.h"
#include "heap/machine.h"
#include "heap/state.h"

namespace shinku::heap {

namespace {

constexpr size_t spare_share = 8;
constexpr size_t most_spare_bytes = size_t{128} << 20;
// Each arena that malloc makes for a thread reserves 64 MB.
constexpr size_t bytes_per_arena = size_t{1} << 30;
constexpr size_t most_arenas = 64;

// Several, as a program that rescues the error needs memory to go on, and a helper thread has nobody to tell.
std::atomic<void*> spare_pieces[16];
// The next step of the largest table.
std::atomic<void*> table_piece;
std::atomic<size_t> table_piece_bytes;

bool give_back(std::atomic<void*>& piece) {
  void* memory = piece.exchange(nullptr);
  std::free(memory);
  return memory != nullptr;
}

bool try_releasing_spare_piece() {
  if (!std::ranges::any_of(spare_pieces, give_back)) return false;
  report_shortage();
  return true;
}

}  // namespace

bool try_returning_malloc_pages() {
  constexpr int wait_per_cost = 200;
  static std::atomic<Clock::time_point> next_time;
  auto start = Clock::now();
  if (start < next_time.load()) return false;
  malloc_trim(0);
  next_time = start + (Clock::now() - start) * wait_per_cost;
  return true;
}

bool try_releasing_spare_memory() {
  if (give_back(table_piece)) {
    table_piece_bytes = 0;
    report_exhaustion();
    return true;
  }
  return try_releasing_spare_piece();
}

void release_spare_memory() {
  if (!try_releasing_spare_memory()) exit_for_lack_of_memory();
}

bool keep_spare_memory() {
  std::set_new_handler(release_spare_memory);
  if (!may_refuse_memory()) return true;
  size_t limit = address_space_limit();
  mallopt(M_ARENA_MAX, static_cast<int>(std::min(limit / bytes_per_arena + 1, most_arenas)));
  size_t piece_bytes = std::min(limit / spare_share, most_spare_bytes) / std::size(spare_pieces);
  return std::ranges::all_of(spare_pieces, [&](std::atomic<void*>& piece) {
    if (piece) return true;
    void* fresh = std::malloc(piece_bytes);
    std::free(piece.exchange(fresh));  // Another thread may have been quicker.
    return fresh != nullptr;
  });
}

void* reallocate(void* memory, size_t bytes) {
  while (true) {
    if (void* moved = std::realloc(memory, bytes)) return moved;
    // The need may pass, as a collection's does, and taking the table's piece would raise.
    if (!try_releasing_spare_piece()) release_spare_memory();
  }
}

bool can_malloc(size_t bytes) {
  if (bytes < least_checked_bytes) return true;
  if (bytes > memory_limit() - std::min(memory_limit(), outside_bytes() + state.statistics.surviving_bytes))
    return false;
  if (!may_refuse_memory()) return true;
  void* volatile trial = std::malloc(bytes);  // Volatile, or the compiler would leave out both calls.
  bool is_granted = trial != nullptr;
  std::free(trial);
  return is_granted;
}

void expect_doubling(size_t table_bytes) {
  size_t bytes = table_bytes * 2;
  if (bytes < least_checked_bytes || bytes <= table_piece_bytes) return;
  give_back(table_piece);
  if (!can_malloc(bytes)) return report_exhaustion();
  if (!may_refuse_memory()) return;
  std::free(table_piece.exchange(std::malloc(bytes)));
  table_piece_bytes = bytes;
}

}  // namespace shinku::heap

#include "runtime/threads/native_stack.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <span>
#include <vector>

#include "heap/address_sanitizer.h"
#include "heap/collector.h"
#include "heap/machine.h"
#include "heap/stack_probe.h"
#include "runtime/calls/builtin.h"
#include "runtime/threads/wakeup.h"

namespace shinku {

constexpr size_t megabyte = size_t{1} << 20;

// CRuby keeps Ruby's frames apart, in 1 MB unless told otherwise. Ours are native, and get eight times its room.
static const size_t wanted_megabytes = [] {
  const char* setting = getenv("RUBY_THREAD_VM_STACK_SIZE");
  return setting ? strtoull(setting, nullptr, 10) / (megabyte / 8) : 0;
}();

static size_t chosen_stack_bytes(size_t least_megabytes) {
  return std::clamp<size_t>(wanted_megabytes, least_megabytes, 4096) * megabyte;
}

size_t main_stack_bytes() { return chosen_stack_bytes(8); }

// Three megabytes still hold as many calls as CRuby's stack.
size_t thread_stack_bytes() {
  constexpr size_t stacks_to_fit = 512;
  return chosen_stack_bytes(std::clamp<size_t>(heap::address_space_limit() / stacks_to_fit / megabyte, 3, 8));
}

namespace {

// Mapping a stack costs far more than a short fiber's work, so more than this are kept while programs go on
// using them, unless addresses or mappings may be short.
constexpr size_t most_idle_stacks = 128;
constexpr Deadline idle_time = 1000 * millisecond;

std::mutex pool_mutex;
std::vector<char*>& pool = *new std::vector<char*>;
size_t least_pooled = 0;  // Since the last trimming. So many, from the first on, have been idle.
Deadline trimmed_at = 0;
size_t mapped_count = 0;  // Of fibers' stacks.

// Each takes two of the mappings that a process may have. Without any to spare, malloc and the JIT would fail.
size_t most_fiber_stacks() {
  static const size_t most = [] {
    size_t mappings = 65530;
    if (FILE* setting = std::fopen("/proc/sys/vm/max_map_count", "re")) {
      char digits[24];
      if (std::fgets(digits, sizeof digits, setting)) mappings = std::strtoul(digits, nullptr, 10);
      std::fclose(setting);
    }
    return mappings / 2 - mappings / 16;
  }();
  return most;
}

void unmap_fiber_stack(char* stack) {
  munmap(stack - stack_guard_bytes, stack_guard_bytes + fiber_stack_bytes);
  mapped_count--;
}

void trim_pool(heap::Collection /*kind*/) {
  std::lock_guard guard(pool_mutex);
  if (pool.size() <= most_idle_stacks || monotonic_now() - trimmed_at < idle_time) return;
  size_t surplus = least_pooled - std::min(least_pooled, most_idle_stacks);
  for (char* stack : std::span(pool).first(surplus)) unmap_fiber_stack(stack);
  pool.erase(pool.begin(), pool.begin() + static_cast<ptrdiff_t>(surplus));
  least_pooled = pool.size();
  trimmed_at = monotonic_now();
}

}  // namespace

char* map_stack(size_t bytes) {
  size_t all = stack_guard_bytes + bytes;
  void* guard = mmap(nullptr, all, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (guard == MAP_FAILED) return nullptr;
  char* stack = static_cast<char*>(guard) + stack_guard_bytes;
  if (mprotect(stack, bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(guard, all);
    return nullptr;
  }
  madvise(stack, bytes, MADV_NOHUGEPAGE);
  return stack;
}

char* take_fiber_stack() {
  std::lock_guard guard(pool_mutex);
  if (!pool.empty()) {
    char* stack = pool.back();
    pool.pop_back();
    least_pooled = std::min(least_pooled, pool.size());
    return stack;
  }
  bool has_room = mapped_count < most_idle_stacks || mapped_count < most_fiber_stacks();
  char* stack = has_room ? map_stack(fiber_stack_bytes) : nullptr;
  if (stack) mapped_count++;
  return stack;
}

void return_fiber_stack(char* stack) {
  address_sanitizer::forget_frames(stack, fiber_stack_bytes);
  std::lock_guard guard(pool_mutex);
  static const bool has_room = !heap::may_refuse_memory();
  bool is_kept = pool.size() < most_idle_stacks || (has_room && pool.size() < most_fiber_stacks() / 2);
  is_kept ? pool.push_back(stack) : unmap_fiber_stack(stack);
}

BUILTINS { heap::add_weak_sweeper(trim_pool); }

}  // namespace shinku

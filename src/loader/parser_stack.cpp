#include "loader/parser_stack.h"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/errors/errors.h"
#include "runtime/threads/native_stack.h"
#include "runtime/threads/thread_state.h"

namespace shinku {
namespace {

#ifdef NDEBUG
constexpr size_t frame_growth = 1;
#else
constexpr size_t frame_growth = 8;
#endif

// Each byte may open a bracket, up to Prism's limit on nesting. Chains such as a.b.c have no limit, but small frames.
size_t stack_bytes_for(size_t source_bytes) {
  constexpr size_t deepest_nesting = 10'000;
  constexpr size_t bytes_per_nesting = 2048 * frame_growth;
  constexpr size_t bytes_per_link = 256 * frame_growth;
  return stack_reserve_bytes + std::min(source_bytes, deepest_nesting) * bytes_per_nesting +
         source_bytes * bytes_per_link;
}

struct Job {
  void (*work)(void*, uintptr_t);
  void* data;
  uintptr_t limit;
};

}  // namespace

Status call_with_parser_stack(size_t source_bytes, void (*work)(void* data, uintptr_t limit), void* data) {
  size_t bytes = stack_bytes_for(source_bytes);
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) > current.stack_floor + bytes) {
    work(data, current.stack_floor);
    return success;
  }
  // Whole pages, and no fewer than a thread has.
  bytes = (bytes / main_stack_bytes() + 2) * main_stack_bytes();
  char* stack = map_stack(bytes);
  if (!stack) return raise_no_memory();
  Job job{work, data, reinterpret_cast<uintptr_t>(stack + bytes - main_stack_bytes())};
  auto run = [](void* given) {
    auto* job = static_cast<Job*>(given);
    job->work(job->data, job->limit);
  };
  shinku_call_on_stack(&job, run, stack + bytes);
  munmap(stack, bytes);
  return success;
}

}  // namespace shinku

// The threads that use the heap, and stopping them. Each is running or stopped. A stopped thread touches no reference,
// and cannot start running while another has stopped the world.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shinku {

struct ThreadState;

namespace heap {

// Before it touches the heap. stack_base is the high end of the stack that it runs on.
void attach_thread(ThreadState* thread, const void* stack_base);
void detach_thread();
// A fiber switch moves the thread to another stack. Whoever owns the suspended one traces it.
void set_stack_base(const void* stack_base);
// In the child of a fork.
void forget_other_threads();

// Runs work with this thread counted as stopped. Others may collect meanwhile.
void run_stopped(void (*work)(void* data), void* data);
template <class Work>
void run_stopped(Work work) {
  run_stopped([](void* data) { (*static_cast<Work*>(data))(); }, &work);
}
// Stops for as long as another thread wants that.
void pause_if_asked();

// While one exists, its thread alone runs. They nest. Making one may first let another thread collect.
// Take the runtime's lock before it, never under it. Objects are not claimed meanwhile.
class StoppedWorld {
 public:
  StoppedWorld();
  StoppedWorld(const StoppedWorld&) = delete;
  ~StoppedWorld();
};
bool has_stopped_world();
uint64_t collection_count();

// The visitor must not block.
void for_each_thread(void (*visit)(ThreadState*));
// The native frame in which a thread has stopped.
const void* stopping_frame_of(const ThreadState* thread);
size_t processor_count();

}  // namespace heap
}  // namespace shinku

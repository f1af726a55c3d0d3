// Blocking regions, in which an extension holds no lock and counts as stopped.
#include <pthread.h>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "capi/frame.h"
#include "heap/helper_thread.h"
#include "heap/resume.h"
#include "ruby/thread.h"
#include "runtime/global_lock.h"
#include "runtime/parallelism.h"
#include "runtime/thread.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

struct Region {
  Thread* thread;
  rb_unblock_function_t* unblock;
  void* unblock_data;
};
constinit thread_local bool is_in_region;

// An interrupt may come from a signal handler, which cannot call an extension's unblocking function. So a thread of
// its own looks at the regions every so often, for as long as there are any.
class Watcher {
 public:
  static Watcher& instance() {
    [[maybe_unused]] static int registered = pthread_atfork(nullptr, nullptr, [] { running = nullptr; });
    if (!running) {
      running = new Watcher;
      start_helper_thread("unblocker", [](void* watcher) { static_cast<Watcher*>(watcher)->run(); }, running);
    }
    return *running;
  }

  void add(Region* region) {
    std::lock_guard guard(guard_);
    regions_.push_back(region);
    if (is_idle_) change_.notify_one();
  }

  void remove(Region* region) {
    std::lock_guard guard(guard_);
    std::erase(regions_, region);
  }

 private:
  static bool is_wanted_back(const Thread* thread) {
    uint32_t pending = __atomic_load_n(&thread->native_state->requests, __ATOMIC_SEQ_CST);
    return (pending & (requests::interrupt | requests::signal)) != 0 || __atomic_load_n(&thread->woken, __ATOMIC_SEQ_CST);
  }

  [[noreturn]] void run() {
    std::unique_lock guard(guard_);
    while (true) {
      is_idle_ = true;
      change_.wait(guard, [this] { return !regions_.empty(); });
      is_idle_ = false;
      change_.wait_for(guard, std::chrono::milliseconds(5));
      for (Region* region : regions_) {
        if (!region->unblock || !is_wanted_back(region->thread)) continue;
        region->unblock == RUBY_UBF_IO ? rouse(region->thread) : std::exchange(region->unblock, nullptr)(region->unblock_data);
      }
    }
  }

  static inline Watcher* running;  // Made under the global lock.
  std::mutex guard_;
  std::condition_variable change_;
  std::vector<Region*> regions_;
  bool is_idle_ = false;
};

void set_blocked(bool is_blocked) {
  is_in_region = is_blocked;
  current_thread()->state = is_blocked ? Thread::State::sleeping : Thread::State::running;
  __atomic_store_n(&current_thread()->in_system_call, is_blocked, __ATOMIC_SEQ_CST);
  is_blocked ? note_thread_asleep() : note_thread_awake();
}

}  // namespace

void* rb_nogvl(void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data, int flags) {
  bool takes_interrupts = (flags & RB_NOGVL_INTR_FAIL) == 0;
  if (!takes_interrupts && (current.requests & (requests::interrupt | requests::signal)) != 0) return nullptr;
  Region region{current_thread(), unblock, unblock_data};
  Watcher* watcher = unblock ? &Watcher::instance() : nullptr;
  region.thread->woken = false;
  void* result = nullptr;
  int error = 0;
  Value outcome;
  ok(run_blocking([&]() -> long {
    if (watcher) watcher->add(&region);
    is_in_region = true;
    outcome = guarded([&]() -> VALUE {
      result = work(data);
      error = errno;
      return nil;
    });
    is_in_region = false;
    if (watcher) watcher->remove(&region);
    return 0;
  }));
  ok(outcome);
  if (takes_interrupts) ok(take_interrupts(true));
  errno = error;
  return result;
}

void* rb_thread_call_without_gvl(void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data) {
  return rb_nogvl(work, data, unblock, unblock_data, 0);
}

void* rb_thread_call_without_gvl2(void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data) {
  return rb_nogvl(work, data, unblock, unblock_data, RB_NOGVL_INTR_FAIL);
}

void* rb_thread_call_with_gvl(void* (*work)(void*), void* data) {
  if (!ruby_native_thread_p()) rb_bug("rb_thread_call_with_gvl() is called from a thread that Ruby did not start");
  if (!is_in_region) return work(data);
  void* result = nullptr;
  Value outcome;
  auto resumed = [&] {
    set_blocked(false);
    global_lock::exchange_depth(global_lock::base_depth() + 1);
    outcome = guarded([&]() -> VALUE {
      result = work(data);
      return nil;
    });
    global_lock::exchange_depth(0);
    set_blocked(true);
  };
  heap::run_resumed([](void* run) { (*static_cast<decltype(resumed)*>(run))(); }, &resumed);
  ok(outcome);  // It lands in rb_nogvl, which ends the region first.
  return result;
}

int ruby_thread_has_gvl_p() { return ruby_native_thread_p() && !is_in_region; }

// Blocking regions, in which an extension holds no lock and counts as stopped.
#include <pthread.h>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "capi/frame.h"
#include "heap/helper_thread.h"
#include "heap/resume.h"
#include "ruby/fiber/scheduler.h"
#include "ruby/thread.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/scheduler.h"

using namespace shinku;
using namespace shinku::capi;

// The work of a region, which a fiber scheduler may give to another thread.
struct rb_fiber_scheduler_blocking_operation {
  enum State : uint8_t { waiting, running, finished, cancelled };
  void* (*work)(void*);
  void* data;
  rb_unblock_function_t* unblock;
  void* unblock_data;
  void* result;
  int error;
  std::atomic<State> state;

  bool advance(State from, State to) { return state.compare_exchange_strong(from, to); }
};

namespace {

using Operation = rb_fiber_scheduler_blocking_operation;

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
      start_helper_thread(
          "unblocker", [](void* watcher) { static_cast<Watcher*>(watcher)->run(); }, running);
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
    return (pending & (requests::interrupt | requests::signal)) != 0 ||
           __atomic_load_n(&thread->woken, __ATOMIC_SEQ_CST);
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
        region->unblock == RUBY_UBF_IO ? interrupt_wait(region->thread)
                                       : std::exchange(region->unblock, nullptr)(region->unblock_data);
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
}

const rb_data_type_t operation_type{"blocking operation", {.dfree = RUBY_DEFAULT_FREE}};

VALUE call_operation(VALUE self) {
  Operation* operation = rb_fiber_scheduler_blocking_operation_extract(self);
  if (operation->state != Operation::waiting)
    fail(classes.runtime_error, "Blocking operation has already been executed!");
  auto execute = [](void* data) -> void* {
    rb_fiber_scheduler_blocking_operation_execute(static_cast<Operation*>(data));
    return nullptr;
  };
  rb_nogvl(execute, operation, operation->unblock, operation->unblock_data, 0);
  return nil;
}

void* offload(Value scheduler, void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data) {
  static Module* klass;
  made_once(klass, [] {
    Module* made = new_class(classes.object);
    rb_undef_alloc_func(made);
    rb_define_method(made, "call", reinterpret_cast<shinku_any_function>(call_operation), 0);
    return made;
  });
  VALUE object = rb_data_typed_object_zalloc(klass, sizeof(Operation), &operation_type);
  auto* operation =
      new (rb_fiber_scheduler_blocking_operation_extract(object)) Operation{work, data, unblock, unblock_data};
  Value outcome = guarded([&] { return rb_funcall(scheduler, "blocking_operation_wait"_sym, 1, object); });
  // Its data may lie on this stack, so it must not start later.
  rb_fiber_scheduler_blocking_operation_extract(object)->advance(Operation::waiting, Operation::cancelled);
  ok(outcome);
  errno = operation->error;
  return operation->result;
}

}  // namespace

Operation* rb_fiber_scheduler_blocking_operation_extract(VALUE object) {
  return static_cast<Operation*>(rb_check_typeddata(object, &operation_type));
}

int rb_fiber_scheduler_blocking_operation_execute(Operation* operation) {
  if (!operation || !operation->advance(Operation::waiting, Operation::running)) return -1;
  operation->result = operation->work(operation->data);
  operation->error = errno;
  if (operation->advance(Operation::running, Operation::finished)) return 0;
  operation->error = EINTR;
  return -1;
}

// One if it was running, and has been told to stop.
int rb_fiber_scheduler_blocking_operation_cancel(Operation* operation) {
  if (!operation) return -1;
  if (operation->advance(Operation::waiting, Operation::cancelled) ||
      !operation->advance(Operation::running, Operation::cancelled))
    return 0;
  if (operation->unblock && operation->unblock != RUBY_UBF_IO) operation->unblock(operation->unblock_data);
  return 1;
}

void* rb_nogvl(void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data, int flags) {
  if (Cell* scheduler = flags & RB_NOGVL_OFFLOAD_SAFE ? ok(scheduler_for("blocking_operation_wait"_sym)) : nullptr) {
    return offload(scheduler, work, data, unblock, unblock_data);
  }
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
  claim_for_unaware_code();
  errno = error;
  return result;
}

void* rb_thread_call_without_gvl(void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data) {
  return rb_nogvl(work, data, unblock, unblock_data, 0);
}

void* rb_thread_call_without_gvl2(void* (*work)(void*), void* data, rb_unblock_function_t* unblock,
                                  void* unblock_data) {
  return rb_nogvl(work, data, unblock, unblock_data, RB_NOGVL_INTR_FAIL);
}

void* rb_thread_call_with_gvl(void* (*work)(void*), void* data) {
  if (!ruby_native_thread_p()) rb_bug("rb_thread_call_with_gvl() is called from a thread that Ruby did not start");
  if (!is_in_region) return work(data);
  void* result = nullptr;
  Value outcome;
  auto resumed = [&] {
    set_blocked(false);
    restore_holds();
    claim_for_unaware_code();
    outcome = guarded([&]() -> VALUE {
      result = work(data);
      return nil;
    });

    set_blocked(true);
  };
  turns::enter();
  heap::run_resumed([](void* run) { (*static_cast<decltype(resumed)*>(run))(); }, &resumed);
  turns::leave();
  ok(outcome);  // It lands in rb_nogvl, which ends the region first.
  return result;
}

int ruby_thread_has_gvl_p() { return ruby_native_thread_p() && !is_in_region; }

bool rb_thread_lock_native_thread() { return false; }

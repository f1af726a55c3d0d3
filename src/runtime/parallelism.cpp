#include "runtime/parallelism.h"

#include <atomic>
#include <thread>

#include "heap/collector.h"
#include "heap/helper_thread.h"
#include "heap/world.h"
#include "runtime/global_lock.h"
#include "runtime/thread.h"
#include "runtime/watchpoint.h"

namespace shinku {

namespace {

constexpr std::chrono::milliseconds reload_interval{20};

std::atomic<uint32_t> awake_count = 1;
std::atomic<uint32_t> have_overlapped;
bool has_ticker;

[[noreturn]] void tick(void* /*data*/) {
  while (true) {
    have_overlapped.wait(0);
    std::this_thread::sleep_for(reload_interval);
    have_overlapped = 0;
    if (awake_count > 1) have_overlapped = 1;
    request_reload_of_all_threads();
  }
}

void start_sharing() {
  single_thread_watchpoint()->fire();
  heap::share_roots();
  // The runtime has weak lists of these, such as the subclasses of a class and the streams to flush.
  heap::for_each_finalizable_cell([](Cell* cell) { heap::share(Value(cell).bits()); });
}

}  // namespace

void prepare_for_threads() {
  if (!global_lock::is_in_use) {
    if (!global_lock::is_permanent) start_sharing();
    global_lock::is_in_use = true;
    if (current.lock_depth > 0) global_lock::acquire();
  }
  GlobalLock lock;
  if (!has_ticker && threads_are_parallel()) has_ticker = start_helper_thread("shinku-ticker", tick, nullptr);
}

Watchpoint* single_thread_watchpoint() {
  static Watchpoint* watchpoint;
  return threads_are_parallel() ? nullptr : made_once(watchpoint, new_watchpoint);
}

void note_thread_awake() {
  if (awake_count++ > 0 && have_overlapped == 0 && have_overlapped.exchange(1) == 0) have_overlapped.notify_one();
}

void note_thread_asleep() { awake_count--; }

bool has_processor_to_spare() {
  return threads_are_parallel() && awake_count < heap::processor_count() && heap::processor_count() > 1;
}

void forget_awake_threads() {
  awake_count = 1;
  has_ticker = false;
}

Value expose_to_threads(Value value) {
  share_if_parallel(value);
  request_reload_of_all_threads();
  return value;
}

void request_reload_of_all_threads() {
  heap::for_each_thread([](ThreadState* thread) { post_request(thread, requests::reload); });
}

}  // namespace shinku

// Turns go to the threads in line in order of arrival. A helper thread, the ticker, ends time slices, and decides from
// what it sees whether threads run in parallel.
#include "runtime/parallel/turns.h"

#include <sched.h>

#include <pthread.h>
#include <algorithm>
#include <thread>
#include <utility>

#include "heap/helper_thread.h"
#include "heap/waiting.h"
#include "runtime/hooks.h"
#include "runtime/modules/module.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/lock_groups.h"
#include "runtime/parallel/parallel_gain.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/thread_statistics.h"
#include "runtime/parallel/worker.h"
#include "runtime/threads/wait_observer.h"

namespace shinku {

ThreadOptions thread_options;
bool shinku_threads_are_parallel;
constinit std::mutex turns::guard;

namespace {

constexpr Deadline tick_interval = 2 * millisecond;
constexpr Deadline stressed_tick_interval = 100 * microsecond;
constexpr int idle_ticks_before_sleep = 16;
// A thread that does not need the lock is not disturbed by a switch, and so gives way sooner.
constexpr Deadline parallel_slice = 4 * millisecond;
// A new thread soon shows whether it has work to do in parallel.
constexpr Deadline first_turn_wait = 10 * millisecond;
// Definitions come in bursts.
constexpr Deadline time_alone = 2 * millisecond;

struct Turns {
  std::vector<Worker*> active;
  Worker* first_in_line = nullptr;
  Worker* last_in_line = nullptr;
  Worker* watcher = nullptr;
  Worker* owners[turns::most_owners + 1]{};
  uint8_t latest_owner_id = 0;
  size_t dozing_count = 0;
  bool is_parallel = false;  // For the turns that start from now on.
  bool has_ticker = false;
  bool is_ticking = false;
  Wakeup ticker_wakeup;
  Deadline serial_until = 0;
  size_t solitude_seekers = 0;  // Threads that wait to run alone. One that goes before them must not go parallel.
  std::atomic<uint32_t> awake_count = 0;
  ParallelGain gain;
};
Turns& all = *new Turns;
bool has_been_parallel;
constinit thread_local uint32_t loading_depth;

void summon_ticker() {
  if (!std::exchange(all.is_ticking, true)) all.ticker_wakeup.raise();
}

bool may_go_parallel() {
  return !all.is_parallel && !thread_options.is_serial && (heap::processor_count() > 1 || thread_options.stress) &&
         all.solitude_seekers == 0 && monotonic_now() >= all.serial_until;
}

// Going parallel for the first time costs all compiled code, so it takes evidence.
bool is_parallel_worth_trying() {
  return has_been_parallel || thread_options.stress || thread_options.keeps_statistics || all.gain.has_demand();
}

// When ids run short, a parked thread's goes to another, and all of its objects with it.
void assign_owner_id(Worker& worker) {
  for (size_t tries = 0; worker.owner_id == 0; tries++) {
    all.latest_owner_id = all.latest_owner_id % turns::most_owners + 1;
    Worker*& owner = all.owners[all.latest_owner_id];
    if (owner && (tries < turns::most_owners || owner->status != Worker::Status::parked)) continue;
    if (owner) owner->owner_id = 0;
    owner = &worker;
    worker.owner_id = all.latest_owner_id;
  }
}

bool has_room() {
  if (!all.is_parallel) return all.active.empty();
  size_t processors = std::max<size_t>(heap::processor_count(), thread_options.stress ? 4 : 1);
  return all.active.size() - all.dozing_count < processors && all.active.size() < turns::most_owners;
}

void admit(Worker& worker) {
  worker.is_alone = !all.is_parallel;
  worker.is_new = false;
  if (has_been_parallel) assign_owner_id(worker);
  worker.since = all.first_in_line || all.is_parallel ? monotonic_now() : 0;
  worker.status = Worker::Status::running;
  all.active.push_back(&worker);
}

void admit_from_line() {
  while (all.first_in_line && has_room()) {
    Worker& worker = *std::exchange(all.first_in_line, all.first_in_line->next_in_line);
    admit(worker);
    if (Wakeup* wakeup = std::exchange(worker.asleep_on, nullptr)) wakeup->raise();
    worker.wakeup.raise();
  }
}

void join_line(Worker& worker, bool goes_first) {
  worker.wakeup.lower();
  worker.since = monotonic_now();
  worker.next_in_line = goes_first ? all.first_in_line : nullptr;
  if (!worker.next_in_line && all.first_in_line) all.last_in_line->next_in_line = &worker;
  if (!worker.next_in_line) all.last_in_line = &worker;
  if (goes_first || !all.first_in_line) all.first_in_line = &worker;
  summon_ticker();
}

void end_turn() {
  global_lock::release();
  std::erase(all.active, &this_worker);
  this_worker.asks &= ~(asks::pause_wanted | asks::pause_due);
  turns::set_status(Worker::Status::parked);
}

void start_turn() {
  Worker& worker = this_worker;
  if (worker.is_alone && shinku_threads_are_parallel) {
    shinku_threads_are_parallel = false;
    update_dispatch_table();
  }
  current.is_parallel = current.lacks_lock = !worker.is_alone;
  if (has_been_parallel) ownership::start_turn(worker);
  turns::apply_stress();
}

void wait_for_turn(bool spins) {
  Worker& worker = this_worker;
  if (spins) spin_until([&] { return worker.wakeup.is_raised(); });
  while (!worker.wakeup.is_raised()) worker.wakeup.sleep_until(never);
  start_turn();
  announce(TurnEvent::resumed);
}

void change_turn(bool goes_first) {
  announce(TurnEvent::suspended);
  announce(TurnEvent::ready);
  heap::run_stopped([goes_first] {
    std::unique_lock lock(turns::guard);
    end_turn();
    join_line(this_worker, goes_first);
    admit_from_line();
    lock.unlock();
    wait_for_turn(goes_first);
  });
}

void stop_being_parallel(Deadline duration) {
  if (!thread_options.stress) all.serial_until = std::max(all.serial_until, monotonic_now() + duration);
  if (!std::exchange(all.is_parallel, false)) return;
  for (Worker* worker : all.active) worker->ask(asks::turn_wanted);
  summon_ticker();
}

bool is_draining(const Worker* worker) { return !all.is_parallel && !worker->is_alone; }

void end_slices(Deadline now) {
  Worker* longest = nullptr;
  for (Worker* worker : all.active) {
    if (is_draining(worker)) worker->ask(asks::turn_wanted);
    if (!worker->is_dozing && (!longest || worker->since < longest->since)) longest = worker;
  }
  const Worker* next = all.first_in_line;
  if (!longest || !next) return;
  Deadline used = now - std::max(longest->since, next->since);
  if (used >= time_slice) return longest->ask(asks::turn_due);
  bool is_first_turn_due = next->is_new && !has_been_parallel && used >= first_turn_wait && may_go_parallel();
  if (is_first_turn_due || (all.is_parallel && used >= parallel_slice)) longest->ask(asks::turn_wanted);
}

// Whether there is a reason to look again soon.
bool supervise() {
  Deadline now = monotonic_now();
  bool is_contended = all.first_in_line || all.dozing_count > 0;
  if (thread_options.keeps_statistics && all.awake_count > 1)
    thread_statistics::sample(!all.is_parallel || global_lock::is_in_use());
  end_slices(now);
  if (all.is_parallel) {
    Deadline pause = all.gain.sample_parallel(now, all.dozing_count > 0);
    if (pause > 0 && !thread_options.stress) stop_being_parallel(pause);
  } else if (all.first_in_line && all.active.size() == 1 && all.active[0]->is_alone) {
    all.gain.sample_serial(now, all.active[0]);
    if (may_go_parallel() && is_parallel_worth_trying()) all.active[0]->ask(asks::parallel_wanted);
  }
  return is_contended || all.gain.has_waste() || thread_options.keeps_statistics ||
         std::ranges::any_of(all.active, is_draining);
}

[[noreturn]] void tick(void* /*data*/) {
  for (int idle_ticks = 0;;) {
    while (!all.ticker_wakeup.is_raised()) all.ticker_wakeup.sleep_until(never);
    std::this_thread::sleep_for(
        std::chrono::nanoseconds(thread_options.stress ? stressed_tick_interval : tick_interval));
    std::lock_guard lock(turns::guard);
    idle_ticks = supervise() ? 0 : idle_ticks + 1;
    if (idle_ticks < idle_ticks_before_sleep) continue;
    idle_ticks = 0;
    all.is_ticking = false;
    all.ticker_wakeup.lower();
  }
}

}  // namespace

std::atomic<void (*)(TurnEvent)> turn_observer;

void turns::start_with_this_thread() {
  new (&guard) std::mutex;
  new (&all) Turns;
  global_lock::reset();
  lock_groups::reset();
  this_worker.state = &current;
  this_worker.owner_id = 0;
  this_worker.has_left = true;
  enter();
}

bool turns::prepare_for_thread() {
  // The child of a fork would wait for ever for anything that the ticker was in the middle of.
  static std::once_flag once;
  std::call_once(
      once, pthread_atfork, [] { guard.lock(); }, [] { guard.unlock(); }, nullptr);
  std::lock_guard lock(guard);
  if (!all.has_ticker) all.has_ticker = start_helper_thread("shinku-ticker", tick, nullptr);
  if (thread_options.keeps_statistics) summon_ticker();
  return all.has_ticker;
}

const std::vector<Worker*>& turns::active_workers() { return all.active; }
Worker* turns::worker_with_id(uint8_t owner_id) { return all.owners[owner_id]; }

void turns::set_status(Worker::Status status) {
  this_worker.status = status;
  if (all.watcher) all.watcher->wakeup.raise();
}

void turns::watch_statuses(bool watches) {
  all.watcher = watches ? &this_worker : nullptr;
  if (watches) this_worker.wakeup.lower();
  summon_ticker();
}

void turns::set_dozing(bool is_dozing) {
  this_worker.is_dozing = is_dozing;
  all.dozing_count += is_dozing ? 1 : -1;
  admit_from_line();
  summon_ticker();
}

void turns::count_waste(Deadline duration) {
  if (!all.gain.add_waste(duration)) return;
  std::lock_guard lock(guard);
  summon_ticker();
}

void turns::leave() {
  lock_groups::leave();
  announce(TurnEvent::suspended);
  all.awake_count--;
  current.wait_count++;
  std::lock_guard lock(guard);
  end_turn();
  this_worker.has_left = true;
  admit_from_line();
}

void turns::enter() {
  announce(TurnEvent::ready);
  Worker& worker = this_worker;
  std::unique_lock lock(guard);
  worker.asleep_on = nullptr;
  if (std::exchange(worker.has_left, false)) {
    all.awake_count++;
    if (!all.first_in_line && has_room()) {
      admit(worker);
      lock.unlock();
      start_turn();
      return announce(TurnEvent::resumed);
    }
    join_line(worker, false);
  }
  bool is_next = all.first_in_line == &worker;
  lock.unlock();
  wait_for_turn(is_next);
}

void turns::wake_in_turn(Worker& sleeper, Wakeup& wakeup) {
  std::unique_lock lock(guard);
  if (!sleeper.has_left || (!all.first_in_line && has_room())) {
    lock.unlock();
    return wakeup.raise();
  }
  sleeper.has_left = false;
  sleeper.asleep_on = &wakeup;
  all.awake_count++;
  join_line(sleeper, false);
}

void turns::enter_first() {
  this_worker.state = &current;
  this_worker.is_new = true;
  enter();
}

void turns::leave_last() {
  leave();
  std::lock_guard lock(guard);
  if (this_worker.owner_id != 0) all.owners[this_worker.owner_id] = nullptr;
}

bool turns::may_end_turn_early(bool is_using_lock) {
  std::lock_guard lock(guard);
  return this_worker.is_alone ? loading_depth == 0 : !is_using_lock || is_draining(&this_worker);
}

void turns::apply_stress() {
  if (thread_options.stress && this_worker.is_alone) this_worker.ask(asks::parallel_wanted);
}

void turns::disown_objects() {
  std::lock_guard lock(guard);
  all.owners[std::exchange(this_worker.owner_id, 0)] = nullptr;
  assign_owner_id(this_worker);
  ownership::start_turn(this_worker);
}

void turns::rotate() {
  std::unique_lock lock(guard);
  bool drains = is_draining(&this_worker);
  if (!all.first_in_line && !drains) return;
  lock.unlock();
  change_turn(drains && global_lock::is_own());
}

void turns::pass() {
  lock_groups::leave();
  std::unique_lock lock(guard);
  global_lock::release();
  bool has_line = all.first_in_line != nullptr;
  lock.unlock();
  if (has_line) {
    change_turn(false);
  } else {
    heap::run_stopped([] { sched_yield(); });
  }
  restore_holds();
}

bool turns::has_contenders() { return all.awake_count > 1; }

// It takes the lock before any other thread can, and so goes on as if nothing had changed.
bool turns::try_going_parallel() {
  if ((loading_depth > 0 && !thread_options.stress) || !this_worker.is_alone) return false;
  if (Watchpoint* watchpoint = serial_watchpoint()) watchpoint->fire();
  std::lock_guard lock(guard);
  has_been_parallel = true;
  if (!may_go_parallel()) return false;
  all.is_parallel = shinku_threads_are_parallel = true;
  update_dispatch_table();
  all.gain.start_parallel(monotonic_now());
  this_worker.is_alone = false;
  assign_owner_id(this_worker);
  start_turn();
  global_lock::take_while_free();
  admit_from_line();
  return true;
}

void run_alone() {
  if (!has_been_parallel || current.runtime_lock_depth > 0 || heap::has_stopped_world()) return;
  std::unique_lock lock(turns::guard);
  stop_being_parallel(time_alone);
  if (this_worker.is_alone) return;
  all.solitude_seekers++;
  lock.unlock();
  thread_statistics::note_running_alone();
  change_turn(true);
  lock.lock();
  all.solitude_seekers--;
  stop_being_parallel(time_alone);
}

void run_alone_to_change(const Module* module) {
  while (module && module->is_singleton()) module = module->attached->try_as<Module>();
  if (module && module->name) run_alone();
}

RunningAlone::RunningAlone() {
  run_alone();
  loading_depth++;
}

RunningAlone::~RunningAlone() { loading_depth--; }

Watchpoint* serial_watchpoint() {
  static Watchpoint* watchpoint;
  return has_been_parallel ? nullptr : made_once(watchpoint, new_watchpoint);
}

void request_reload_of_all_threads() {
  heap::for_each_thread([](ThreadState* thread) { post_request(thread, requests::reload); });
}

}  // namespace shinku

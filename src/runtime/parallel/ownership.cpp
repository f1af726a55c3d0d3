// The states of objects, and how they change.
//
//   State        Who reads       Who writes     An object gets there
//   owned        one thread      that thread    when it is made, or written by a thread that takes it
//   read-owned   one thread      nobody         when it is read by a thread that takes it
//   read-only    any thread      nobody         by being older than parallelism, frozen, read by two, or by cooling
//   locked       the lock's holder              when it changes hands often, or is written after it was shared
//
// Only the lock's holder changes a state, and only while each thread that loses access is at a safepoint or waits
// for the lock. There are two exceptions, in which nobody loses access that is of any use: a thread owns what it
// read-owns by asking, and a frozen object becomes read-only for anyone.
#include "runtime/parallel/ownership.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <optional>
#include <utility>

#include "heap/processor.h"
#include "heap/waiting.h"
#include "runtime/calls/function.h"
#include "runtime/modules/misses.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/thread_statistics.h"
#include "runtime/parallel/turns.h"
#include "runtime/parallel/updates.h"
#include "runtime/parallel/worker.h"

namespace shinku {

namespace {

// Read-only, and never written while it was shared. Its first writer gets to own it.
constexpr uint8_t pristine = 0;
constexpr uint8_t cooled = 1;
// A locked object's state tells the epoch of its last write.
constexpr uint8_t first_locked = 8;
constexpr uint8_t epoch_count = 8;
constexpr uint8_t first_owned = first_locked + epoch_count;
static_assert(first_owned + turns::most_owners * 2 == UINT8_MAX + 1);

constexpr uint8_t owned_by(uint8_t owner_id) { return first_owned + (owner_id - 1) * 2; }
constexpr uint8_t read_owned_by(uint8_t owner_id) { return owned_by(owner_id) + 1; }
constexpr uint8_t owner_of(uint8_t state) { return (state - first_owned) / 2 + 1; }
constexpr bool is_locked(uint8_t state) { return state >= first_locked && state < first_owned; }
constexpr bool is_read_owned(uint8_t state) { return state >= first_owned && state % 2 == 1; }

constexpr auto denies_update = static_cast<uint8_t>(Access::update);
constexpr uint8_t denies_write = denies_update | static_cast<uint8_t>(Access::write);
constexpr uint8_t denies_all = denies_write | static_cast<uint8_t>(Access::read);

constexpr Deadline epoch_length = 10 * millisecond;
// An object cools after this many epochs with no write, and one more for each time that it has lately been heated.
constexpr uint32_t least_cooling_age = 2;
constexpr uint32_t epochs_of_memory = 256;
// Every so often, a locked object's writer tries owning it: the other threads may be done with it.
constexpr uint32_t epochs_between_trials = 64;
// An object that is taken twice within this time is locked.
constexpr Deadline quick_retaking = 200 * microsecond;
constexpr Deadline time_between_asks = 200 * microsecond;
constexpr Deadline cost_of_change = 50;
// What a waiting thread is working with is among its innermost frames.
constexpr size_t working_stack_bytes = 8 << 10;
constexpr size_t most_updates = 8;

// All of this belongs to the lock's holder.
struct History {
  const Cell* cell;
  Deadline taken_at;
  uint8_t heat_count;
};
History histories[1024];
uint32_t epoch;
Deadline epoch_start;
// The object that the holder is waiting to take. It changes under the guard.
const Cell* wanted_object;

struct Update {
  Function* function;
  uintptr_t stack_depth;
  bool is_nested;  // The function may have more than one frame.
};
constinit thread_local Update updates[most_updates]{};
constinit thread_local size_t update_count;

History& history_of(const Cell* cell) {
  return histories[(reinterpret_cast<uintptr_t>(cell) * 0x9e3779b97f4a7c15 >> 32) % std::size(histories)];
}

uint8_t state_of(const Cell* cell) { return __atomic_load_n(&cell->state, __ATOMIC_ACQUIRE); }
uint8_t freshly_locked() { return first_locked + epoch % epoch_count; }

bool replace_state(const Cell* cell, uint8_t seen, uint8_t state) {
  return __atomic_compare_exchange_n(&const_cast<Cell*>(cell)->state, &seen, state, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_RELAXED);
}

[[gnu::no_sanitize("address", "thread")]] bool stack_refers_to(const Cell* cell, const void* top, uintptr_t end) {
  for (const auto* word = static_cast<const Cell* const*>(top); reinterpret_cast<uintptr_t>(word) < end; word++) {
    if (*word == cell) return true;
  }
  return false;
}

bool is_using(const Worker& waiter, const Cell* cell) {
  auto end = reinterpret_cast<uintptr_t>(waiter.stack_top) + working_stack_bytes;
  return stack_refers_to(cell, waiter.stack_top, std::min(end, waiter.state->stack_base));
}

bool is_held(const Cell* cell) {
  const Hold* hold = current.holds;
  while (hold && hold->object != cell) hold = hold->outer;
  return hold != nullptr;
}

// Other kinds of cell give the lowest bit of their shape id another meaning, or have members that freezing leaves
// alone.
bool is_immutable(const Cell* cell) {
  return is_ruby_type(cell->type) && !is_native_type(cell->type) &&
         (__atomic_load_n(&cell->marks, __ATOMIC_ACQUIRE) & Cell::frozen_mark) != 0;
}

// The changes that need no lock. False if this is not one.
bool claim_freely(const Cell* cell, Access access) {
  uint8_t seen = state_of(cell);
  if (seen == runtime_table_state || !ownership::can_claim()) return true;
  if (access != Access::write && is_immutable(cell)) {
    if (!may_access(cell, Access::read) && !replace_state(cell, seen, pristine)) return claim_freely(cell, access);
    return true;
  }
  return seen == read_owned_by(this_worker.owner_id) && replace_state(cell, seen, owned_by(this_worker.owner_id));
}

// A thread that waits for the lock goes on with it, so what it has claimed stays open to it if that is locked.
bool may_have_claimed(const Worker* worker, const Cell* cell) {
  return worker->status == Worker::Status::waiting && (worker->is_midway || is_using(*worker, cell));
}

bool may_unlock(const Cell* cell) {
  std::lock_guard guard(turns::guard);
  return std::ranges::none_of(turns::active_workers(),
                              [cell](const Worker* worker) { return may_have_claimed(worker, cell); });
}

uint8_t next_state_of_locked(const Cell* cell, uint8_t seen, Access access) {
  if (access == Access::write) {
    bool tries_owning = epoch % (thread_options.stress ? 5 : epochs_between_trials) == 0 && seen != freshly_locked();
    return tries_owning && may_unlock(cell) ? owned_by(this_worker.owner_id) : freshly_locked();
  }
  uint32_t age = (epoch - (seen - first_locked)) % epoch_count;
  uint32_t cooling_age = least_cooling_age + (thread_options.stress ? 0 : history_of(cell).heat_count);
  return access == Access::read && age >= cooling_age && !is_held(cell) && may_unlock(cell) ? cooled : seen;
}

// Taking an object from those who may be using it. The lock is held throughout, unless it is lent.
class Taking {
 public:
  enum class Manner : uint8_t { in_place, at_start, midway };
  enum class Outcome : uint8_t { done, try_again, refused };

  Taking(const Cell* cell, Access access, Manner manner) : cell_(cell), access_(access), manner_(manner) {}

  Outcome attempt(uint8_t seen) {
    std::unique_lock guard(turns::guard);
    Worker* owner = seen >= first_owned ? turns::worker_with_id(owner_of(seen)) : nullptr;
    auto losers =
        seen < first_owned ? std::span(turns::active_workers()) : std::span<Worker* const>(&owner, owner ? 1 : 0);
    if (Worker* borrower = waiter_to_spare(losers)) {
      guard.unlock();
      if (manner_ == Manner::in_place) return Outcome::refused;
      global_lock::lend(*borrower, manner_ == Manner::midway);
      return Outcome::try_again;
    }
    if (ask_to_pause(losers)) {
      guard.unlock();
      wait_for_change();
      return Outcome::try_again;
    }
    return replace_state(cell_, seen, next_state(seen, losers)) ? Outcome::done : Outcome::try_again;
  }

  void finish() {
    if (has_asked_) {
      std::lock_guard guard(turns::guard);
      turns::watch_statuses(false);
      for (Worker* worker : turns::active_workers()) {
        worker->asks &= ~(asks::pause_wanted | asks::pause_due);
        if (worker->status == Worker::Status::paused) worker->wakeup.raise();
      }
    }
    this_worker.add_waste(waited_ + cost_of_change);
  }

 private:
  using Workers = std::span<Worker* const>;

  [[nodiscard]] bool is_overdue() const { return monotonic_now() - start_ >= time_slice; }

  // A thread that is waiting in the middle of an update of this object finishes that first. Two threads that are both
  // in the middle cannot both be spared, and an extension must not be entered twice.
  [[nodiscard]] Worker* waiter_to_spare(Workers losers) const {
    auto found = std::ranges::find_if(losers, [this](const Worker* worker) {
      return worker->status == Worker::Status::waiting && worker->is_updating && is_using(*worker, cell_);
    });
    return found == losers.end() || global_lock::is_borrowed() || is_held(nullptr) || is_overdue() ? nullptr : *found;
  }

  // False if all of them stand still.
  bool ask_to_pause(Workers losers) {
    auto is_running = [](const Worker* worker) {
      return worker != &this_worker && worker->status == Worker::Status::running;
    };
    if (std::ranges::none_of(losers, is_running)) return false;
    wanted_object = cell_;
    has_asked_ = true;
    for (Worker* worker : losers) {
      if (worker != &this_worker && worker->status != Worker::Status::parked)
        worker->ask(is_overdue() ? asks::pause_due : asks::pause_wanted);
    }
    turns::watch_statuses(true);
    return true;
  }

  void wait_for_change() {
    wait_unannounced([this] {
      Deadline start = monotonic_now();
      bool has_changed = spin_until([] { return this_worker.wakeup.is_raised(); });
      waited_ += monotonic_now() - start;
      if (!has_changed) this_worker.wakeup.sleep_until(start + time_between_asks);
    });
  }

  uint8_t next_state(uint8_t seen, Workers losers) {
    History& history = history_of(cell_);
    bool is_retaken = seen >= first_owned && history.cell == cell_ && start_ - history.taken_at < quick_retaking;
    if (seen == cooled && history.heat_count < epoch_count) history.heat_count++;
    history.cell = cell_;
    history.taken_at = start_;
    bool is_in_use = false;
    for (Worker* worker : losers) {
      worker->pause_count++;
      is_in_use |= may_have_claimed(worker, cell_);
    }
    if (seen == cooled || is_retaken || is_in_use) return freshly_locked();
    return access_ == Access::read ? read_owned_by(this_worker.owner_id) : owned_by(this_worker.owner_id);
  }

  const Cell* cell_;
  Access access_;
  Manner manner_;
  Deadline start_ = monotonic_now();
  Deadline waited_ = 0;
  bool has_asked_ = false;
};

// False if that takes more than the manner allows.
bool change_state(const Cell* cell, Access access, Taking::Manner manner) {
  std::optional<Taking> taking;
  Taking::Outcome outcome = Taking::Outcome::try_again;
  auto replace = [cell](uint8_t seen, uint8_t state) {
    return state == seen || replace_state(cell, seen, state) ? Taking::Outcome::done : Taking::Outcome::try_again;
  };
  while (outcome == Taking::Outcome::try_again) {
    uint8_t seen = state_of(cell);
    if (may_access(cell, access) || (seen <= cooled && access != Access::write) || claim_freely(cell, access)) {
      outcome = Taking::Outcome::done;
    } else if (is_locked(seen)) {
      outcome = replace(seen, next_state_of_locked(cell, seen, access));
    } else if (is_read_owned(seen) && access == Access::read) {
      outcome = replace(seen, cooled);
    } else {
      outcome = (taking ? *taking : taking.emplace(cell, access, manner)).attempt(seen);
    }
  }
  if (taking) taking->finish();
  return outcome == Taking::Outcome::done;
}

bool claim_in_manner(const Cell* cell, Access access, Taking::Manner manner, CodePlace place = {}) {
  if (may_access(cell, access) || claim_freely(cell, access)) return true;
  if (current.lacks_lock) {
    if (manner != Taking::Manner::in_place) global_lock::take(manner == Taking::Manner::midway);
    if (!global_lock::try_to_take()) return false;
    thread_statistics::note_cause(cell, place);
  }
  return change_state(cell, access, manner);
}

bool claim_in_manner(Cell* object, Access access, Value key, Taking::Manner manner, CodePlace place) {
  // What `Fiber[key]` reads belongs to the running fiber.
  if (access == Access::update && object == classes.fiber) return true;
  if (!key.is_undefined()) {
    if (!claim_in_manner(object, Access::read, manner, place)) return false;
    if (is_immutable(object)) return true;
    auto readable = [&](const Cell* part) { return claim_in_manner(part, Access::read, manner, place); };
    if (!may_miss(object, key, readable)) return true;
  }
  if (!claim_in_manner(object, access, manner, place)) return false;
  if (access == Access::update && !may_access(object, access) && !is_immutable(object)) note_update(place.function);
  return true;
}

}  // namespace

void claim_midway(const Cell* cell, Access access) { claim_in_manner(cell, access, Taking::Manner::midway); }
void claim_at_start(const Cell* cell, Access access) { claim_in_manner(cell, access, Taking::Manner::at_start); }

void claim_for_instruction(Cell* object, Access access, Function* function, Value key) {
  claim_in_manner(object, access, key, Taking::Manner::at_start, {function, CodePlace::running});
}

bool try_claim_in_place(Cell* object, Function* function, Value key, uint64_t place) {
  return claim_in_manner(object, static_cast<Access>(place), key, Taking::Manner::in_place,
                         {function, static_cast<uint32_t>(place >> place_shift)});
}

void note_update(Function* function, uintptr_t depth) {
  std::span known(updates, update_count);
  auto found = std::ranges::find(known, function, &Update::function);
  if (found != known.end()) {
    found->is_nested |= found->stack_depth != depth;
    found->stack_depth = std::max(found->stack_depth, depth);
  } else {
    // The outer ones last longer.
    update_count = std::min(update_count + 1, most_updates);
    updates[update_count - 1] = {function, depth, false};
  }
}

bool ownership::can_claim() {
  return current.runtime_lock_depth == 0 && this_worker.status == Worker::Status::running && !heap::has_stopped_world();
}

bool ownership::allows(const Cell* cell, Access access) {
  uint8_t state = state_of(cell);
  return may_access(cell, access) || (is_locked(state) && !current.lacks_lock) || state == runtime_table_state ||
         (access == Access::read && is_immutable(cell));
}

void ownership::start_turn(const Worker& worker) {
  static constinit thread_local uint8_t id_in_table;
  uint8_t id = worker.is_alone ? 0 : worker.owner_id;
  new_cell_header = std::bit_cast<uint64_t>(Cell{.state = owned_by(worker.owner_id)});
  if (std::exchange(id_in_table, id) == id) return;
  std::memset(denied_accesses, id == 0 ? 0 : denies_all, sizeof denied_accesses);
  if (id == 0) return;
  denied_accesses[pristine] = denied_accesses[cooled] = denied_accesses[read_owned_by(id)] = denies_write;
  denied_accesses[owned_by(id)] = 0;
}

void ownership::open_locked_objects(Deadline now) {
  if (now - epoch_start >= epoch_length || thread_options.stress) {
    epoch_start = now;
    if (++epoch % epochs_of_memory == 0) std::ranges::fill(histories, History{});
  }
  denied_accesses[freshly_locked()] = denies_update;
  denied_accesses[first_locked + (epoch - 1) % epoch_count] = denies_write;
}

void ownership::close_locked_objects() { std::memset(denied_accesses + first_locked, denies_all, epoch_count); }

static bool holds_need_lock() {
  const Hold* hold = current.holds;
  while (hold && hold->object && may_access(hold->object, Access::update)) hold = hold->outer;
  return hold != nullptr;
}

bool ownership::may_need_lock() { return update_count > 0 || holds_need_lock(); }

bool ownership::needs_lock() { return holds_need_lock() || is_updating_under_lock(); }

bool ownership::is_updating_under_lock() {
  if (update_count == 0) return false;
  // No frame is smaller than this, though several may be inlined into one.
  constexpr size_t least_frame_bytes = 32;
  constexpr size_t most_inlined_frames = 24;
  std::span known(updates, update_count);
  auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  uintptr_t outermost = std::max(std::ranges::max(known, {}, &Update::stack_depth).stack_depth, here);
  size_t frames_left = (outermost - here) / least_frame_bytes + most_inlined_frames;
  size_t unseen = std::ranges::any_of(known, &Update::is_nested) ? SIZE_MAX : update_count;
  bool is_updating = false;
  walk_frames([&](const FrameView& frame) {
    if (std::ranges::count(known, frame.function, &Update::function) > 0) {
      is_updating = is_inside_update(frame.function, frame.pc);
      unseen--;
    }
    return !is_updating && unseen > 0 && --frames_left > 0;
  });
  if (is_updating) return true;
  forget_updates();
  return false;
}

void ownership::forget_updates() { update_count = 0; }

static bool is_updating(const Cell* object) {
  constexpr size_t most_frames = 32;
  if (object->type == CellType::env) {
    return is_any_frame_updating(most_frames, [object](const FrameView& frame) {
      const Env* env = frame.env;
      while (env && env != object) env = env->parent;
      return env != nullptr;
    });
  }
  bool may_be_in_use = object->type == CellType::global || object->type == CellType::hash ||
                       stack_refers_to(object, __builtin_frame_address(0), current.stack_base);
  return may_be_in_use && is_any_frame_updating(most_frames, [](const FrameView&) { return true; });
}

void ownership::pause(bool may_decline) {
  Worker& worker = this_worker;
  auto is_asked = [&] { return (worker.asks & (asks::pause_wanted | asks::pause_due)) != 0; };
  std::unique_lock guard(turns::guard);
  const Cell* wanted = wanted_object;
  if (!is_asked()) return;
  guard.unlock();
  if (may_decline && !thread_options.stress && is_updating(wanted)) {
    worker.asks &= ~asks::pause_wanted;
    return;
  }
  Deadline start = monotonic_now();
  heap::run_stopped([&] {
    guard.lock();
    turns::set_status(Worker::Status::paused);
    // One object leads to others, so it lingers for as long as more are being taken.
    for (uint32_t seen = worker.pause_count - 1;
         is_asked() || std::exchange(seen, worker.pause_count) != worker.pause_count;) {
      worker.wakeup.lower();
      guard.unlock();
      if (!spin_until(std::not_fn(is_asked))) worker.wakeup.sleep_until(monotonic_now() + time_between_asks);
      constexpr int lingering_spins = 16;
      for (int spin = 0; spin < lingering_spins; spin++) processor::pause();
      guard.lock();
      if (monotonic_now() - start > millisecond && !is_asked()) break;
    }
    turns::set_status(Worker::Status::running);
    guard.unlock();
  });
  worker.add_waste(monotonic_now() - start + microsecond);
}

}  // namespace shinku

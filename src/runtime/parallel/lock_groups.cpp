// Each group has a gate, which one thread holds. Nothing is lost if another takes it away, so no wait here lasts
// longer than a time slice.
#include "runtime/parallel/lock_groups.h"

#include <pthread.h>
#include <algorithm>
#include <ctime>
#include <thread>
#include <utility>

#include "heap/waiting.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/parallel/updates.h"
#include "runtime/parallel/worker.h"

namespace shinku {

namespace {

// Unrelated groups may share a number, which only costs parallelism.
constexpr uint8_t group_count = 64;
// A mutex that has not had both roles is at risk only once, which is not worth much waiting.
constexpr Deadline brief_stay = 100 * microsecond;
// Longer waits for such mutexes may take one part in this many of the time, and so much at once.
constexpr int patience_ratio = 100;
constexpr Deadline most_patience = 20 * millisecond;
constexpr Deadline shortest_nap = 50 * microsecond;
constexpr Deadline longest_nap = 2 * millisecond;
constexpr size_t innermost_frames = 8;

// One stay of one thread in a group: the id of the thread's processor clock, a serial number, and a flag.
enum class Stay : uint64_t { none };

bool is_lasting(Stay stay) { return (static_cast<uint64_t>(stay) & 1) != 0; }
clockid_t clock_of(Stay stay) { return static_cast<clockid_t>(static_cast<uint64_t>(stay) >> 32); }
Stay make_stay(clockid_t clock, uint32_t number, bool lasts) {
  return Stay{uint64_t{static_cast<uint32_t>(clock)} << 32 | number << 1 | uint32_t{lasts}};
}

struct alignas(64) Gate {
  std::atomic<Stay> stay;
};
constinit Gate gates[group_count + 1]{};
constinit std::atomic<uint32_t> founder_count;
constinit std::atomic<Deadline> patience_spent_until;

struct Visitor {
  Gate* gate;
  Stay stay;
  clockid_t clock;
  uint32_t stay_count;
  uint32_t held_count;  // The stay ends when the thread holds fewer mutexes than this.
  uint8_t own_group;
};
constinit thread_local Visitor visitor{};

uint8_t own_group() {
  if (visitor.own_group == 0) visitor.own_group = 1 + founder_count++ % group_count;
  return visitor.own_group;
}

// Groups that meet take the lower number, and so merge one mutex at a time.
uint8_t merged(uint8_t group, uint8_t other) {
  if (group == 0 && other == 0) return own_group();
  return group == 0 || other == 0 ? std::max(group, other) : std::min(group, other);
}

bool replace_stay(Gate& gate, Stay seen, Stay stay) {
  if (current.is_parallel) return gate.stay.compare_exchange_strong(seen, stay, std::memory_order_relaxed);
  if (gate.stay.load(std::memory_order_relaxed) != seen) return false;
  gate.stay.store(stay, std::memory_order_relaxed);
  return true;
}

bool is_inside() { return visitor.gate && visitor.gate->stay.load(std::memory_order_relaxed) == visitor.stay; }

// A lasting stay is not given up for a brief one. With --gvl, threads switch only where they do on CRuby.
bool needs_to_enter(const Gate& gate, bool lasts) {
  if (!is_inside()) return !thread_options.is_serial;
  return visitor.gate == &gate ? lasts && !is_lasting(visitor.stay) : lasts || !is_lasting(visitor.stay);
}

bool try_to_enter(Gate& gate, bool lasts, uint32_t held_count, Stay ousted = Stay::none) {
  if (visitor.clock == 0) pthread_getcpuclockid(pthread_self(), &visitor.clock);
  Stay stay = make_stay(visitor.clock, ++visitor.stay_count, lasts);
  if (!replace_stay(gate, visitor.gate == &gate && is_inside() ? visitor.stay : ousted, stay)) return false;
  if (visitor.gate != &gate) lock_groups::leave();
  visitor.gate = &gate;
  visitor.stay = stay;
  visitor.held_count = held_count;
  return true;
}

// Zero once the thread has ended.
Deadline processor_time(Stay stay) {
  timespec time{};
  clock_gettime(clock_of(stay), &time);
  return time.tv_sec * 1000 * millisecond + time.tv_nsec;
}

bool spend_patience(Deadline duration) {
  Deadline now = monotonic_now();
  Deadline spent_until = std::max(patience_spent_until.load(), now - most_patience * patience_ratio);
  if (spent_until > now) return false;
  patience_spent_until = spent_until + duration * patience_ratio;
  return true;
}

// Returns the stay to cut short, or none if the gate is free. A brief stay is timed by its thread's own clock, as that
// thread may be waiting for a processor.
Stay wait_at(const Gate& gate, Deadline start) {
  auto look = [&] { return gate.stay.load(std::memory_order_relaxed); };
  Deadline arrival = monotonic_now();
  bool is_free = spin_until([&] { return look() == Stay::none; });
  this_worker.add_waste(monotonic_now() - arrival + microsecond);
  Stay watched = Stay::none;
  for (Deadline watched_since = 0; !is_free;) {
    Stay stay = look();
    Deadline waited = monotonic_now() - start;
    if (stay == Stay::none || waited >= time_slice) return stay;
    Deadline nap = std::clamp(waited / 4, shortest_nap, longest_nap);
    if (!is_lasting(stay)) {
      Deadline used = processor_time(stay);
      if (std::exchange(watched, stay) != stay) watched_since = used;
      if (used - watched_since >= brief_stay && !spend_patience(nap)) return stay;
    }
    std::this_thread::sleep_for(std::chrono::nanoseconds(nap));
  }
  return Stay::none;
}

// Waiting would let other threads in between a read and its store, as in `@cache ||= build`.
bool must_not_wait(bool lasts) {
  if (lasts) return !current.lacks_lock && ownership::is_updating_under_lock();
  return is_any_frame_updating(innermost_frames, [](const FrameView&) { return true; });
}

[[gnu::noinline]] void wait_to_enter(Gate& gate, bool lasts, uint32_t held_count) {
  if (must_not_wait(lasts)) return;
  Stay ousted = Stay::none;
  Deadline start = monotonic_now();
  do {
    heap::run_stopped([&] {
      turns::leave();
      ousted = wait_at(gate, start);
      turns::enter();
    });
    if (monotonic_now() - start >= time_slice) ousted = gate.stay.load(std::memory_order_relaxed);
  } while (!try_to_enter(gate, lasts, held_count, ousted) && !try_to_enter(gate, lasts, held_count));
  restore_holds();
}

}  // namespace

LockNesting::LockNesting() : group_(own_group()) {}

void LockNesting::enter_group_slowly() const {
  Gate& gate = gates[group_];
  if (!needs_to_enter(gate, has_both_roles())) return;
  uint32_t held_count = current_thread()->held_mutex_count + 1;
  if (!try_to_enter(gate, has_both_roles(), held_count)) wait_to_enter(gate, has_both_roles(), held_count);
}

void LockNesting::join_nest(uint32_t held_count) {
  was_inner_ |= held_count > 1;
  nest_.group = group_ = merged(group_, nest_.group);
  if (needs_to_enter(gates[group_], has_both_roles())) try_to_enter(gates[group_], has_both_roles(), held_count);
}

void LockNesting::leave_nest(uint32_t held_count) {
  if (lock_number_ != nest_.lock_count) {
    was_outer_ = true;
    group_ = merged(group_, nest_.group);
  }
  if (!was_inner_ && !was_outer_) group_ = 0;
  if (held_count < visitor.held_count) lock_groups::leave();
}

void lock_groups::leave() {
  if (visitor.gate) replace_stay(*std::exchange(visitor.gate, nullptr), visitor.stay, Stay::none);
}

void lock_groups::reset() {
  for (Gate& gate : gates) gate.stay = Stay::none;
  visitor = {};
}

}  // namespace shinku

#include "runtime/parallel/safepoints.h"

#include <bit>

#include "runtime/calls/frame.h"
#include "runtime/modules/module.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/lock_groups.h"
#include "runtime/parallel/ownership.h"
#include "runtime/parallel/turns.h"
#include "runtime/parallel/updates.h"
#include "runtime/parallel/worker.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

constexpr uint32_t about_lock = asks::lock_idle | asks::lock_wanted;
constexpr uint32_t about_pause = asks::pause_wanted | asks::pause_due;
// A test and the step that relies on it often have a return between them, but seldom a loop. So a thread lets this many
// returns go by in the hope of a back edge.
constexpr uint32_t patient_returns = 32;
constexpr uint32_t most_parking_delays = 33;
constexpr size_t innermost_frames = 8;

// Under stress, a compiled loop goes round this often before it leaves a safepoint to the interpreter.
constexpr uint32_t stressed_loop_rounds = 16;

constinit thread_local uint32_t returns_passed;
constinit thread_local uint32_t stressed_polls;

bool is_collection(Value value) {
  return value.is<Array>() || value.is<Hash>() || value.is<String>() || is_kind_of(value, classes.set) ||
         is_kind_of(value, classes.struct_class);
}

// A loop of the core library counts as the program's own if the method that the program called has a block to yield to.
Safepoint classify(Safepoint if_called_by_program) {
  FrameView called{};
  bool has_caller = false;
  walk_frames([&](const FrameView& frame) {
    has_caller = frame.is_user_code();
    if (!has_caller) called = frame;
    return !has_caller;
  });
  if (!called.context) return if_called_by_program;
  if (!has_caller || called.has_block) return Safepoint::back_edge;
  return is_collection(called.self) ? Safepoint::closed : Safepoint::late;
}

// As when an extension calls a function that is written in the core's Ruby, and is C on CRuby.
bool is_working_for_lock_holder() { return current.holds && !current.holds->object; }

bool is_closed(Safepoint point) {
  if (point != Safepoint::late) return point == Safepoint::closed;
  return (this_worker.asks & asks::due) == 0 || is_working_for_lock_holder();
}

// The request stands for as long as anything is left to do, which under stress is for ever.
void clear_asks(uint32_t done) {
  if (thread_options.stress) done &= ~asks::lock_idle;
  take_request(requests::safepoint);
  if ((this_worker.asks &= ~done) != 0) post_request(&current, requests::safepoint);
}

bool holds_lock() { return current.is_parallel && !current.lacks_lock; }

// Whether a thread that cannot park the lock now is to try again at its next safepoint, and not wait to be asked.
bool put_off_parking() { return ++this_worker.parking_delays < most_parking_delays && !thread_options.stress; }

void forget_reminder() {
  if (holds_lock() && put_off_parking()) return;
  if ((this_worker.asks & asks::lock_idle) == 0 && this_worker.asks != 0) return;
  clear_asks(asks::lock_idle);
  global_lock::keep();
}

bool is_any_frame(const FrameView& /*frame*/) { return true; }

// It had no reason to note the updates that are under way.
void go_parallel() {
  if (!turns::try_going_parallel()) return;
  walk_frames([](const FrameView& frame) {
    if (frame.is_user_code() && is_inside_update(frame.function, frame.pc))
      note_update(frame.function, current.stack_base);
    return true;
  });
}

void give_way() {
  Worker& worker = this_worker;
  uint32_t asked = worker.asks;
  bool had_lock = holds_lock();
  clear_asks(asked & ~about_pause);
  if ((asked & asks::lock_due) != 0) {
    std::lock_guard guard(turns::guard);
    global_lock::release();
  } else if (had_lock) {
    if (ownership::needs_lock()) {
      global_lock::keep();
    } else {
      global_lock::park();
    }
  }
  if ((asked & about_pause) != 0) {
    ownership::pause((asked & asks::pause_due) == 0);
    clear_asks(0);
  }
  if (thread_options.stress && current.lacks_lock) turns::disown_objects();
  if ((asked & asks::parallel_wanted) != 0) go_parallel();
  bool is_willing = (asked & asks::turn_wanted) != 0 && turns::may_end_turn_early(had_lock) &&
                    !is_any_frame_updating(innermost_frames, is_any_frame);
  if ((asked & asks::turn_due) != 0) lock_groups::leave();
  if (is_willing || (asked & asks::turn_due) != 0) turns::rotate();
  restore_holds();
}

}  // namespace

Safepoint classify_back_edge() { return classify(Safepoint::back_edge); }

void park_lock_if_idle() {
  if ((this_worker.asks & about_lock) == 0 || current.runtime_lock_depth > 0) return;
  // Looking at the frames is slow, so it does that ever more seldom.
  bool skips = !std::has_single_bit(this_worker.parking_delays + 1) && holds_lock() && ownership::may_need_lock();
  if (skips && put_off_parking()) return;
  bool is_needed = holds_lock() && ownership::needs_lock();
  if (is_needed && put_off_parking()) return;
  clear_asks(about_lock);
  if (holds_lock()) {
    if (is_needed) {
      global_lock::keep();
    } else {
      global_lock::park();
    }
  }
}

Status pass_safepoint(Safepoint point) {
  if (!is_safepoint_due() || current.runtime_lock_depth > 0) return success;
  if (is_closed(point)) {
    forget_reminder();
    return success;
  }
  bool is_only_about_lock = (this_worker.asks & ~about_lock) == 0 && this_worker.asks != 0 && !thread_options.stress;
  bool can_wait = point == Safepoint::call_return && !thread_options.stress && !global_lock::is_borrowed();
  if (is_only_about_lock || (can_wait && this_worker.asks != 0 && returns_passed++ < patient_returns)) {
    park_lock_if_idle();
    return success;
  }
  returns_passed = 0;
  give_way();
  return take_interrupts(false);
}

bool take_poll_in_place(CompiledPoll poll) {
  refresh_stack_limit();
  if (has_request(~(requests::pause | requests::safepoint))) return false;
  if (take_request(requests::pause)) heap::pause_if_asked();
  if (has_request(~(requests::pause | requests::safepoint))) return false;
  if (!is_safepoint_due()) return true;
  // Most loops soon end, and a return costs less than finding out what this is.
  bool is_plain = poll.point == Safepoint::back_edge && !poll.depends_on_caller && !poll.relies_on_reads;
  if ((this_worker.asks & ~about_lock) == 0 && holds_lock() && (!is_plain || ownership::may_need_lock()) &&
      put_off_parking())
    return true;
  Safepoint point = poll.depends_on_caller ? classify(poll.point) : poll.point;
  if (thread_options.stress && !is_closed(point) && ++stressed_polls % stressed_loop_rounds == 0) return false;
  uint32_t asked = this_worker.asks;
  bool can_park = point == Safepoint::back_edge && !poll.relies_on_reads && !ownership::may_need_lock();
  if ((asked & ~about_lock) == 0 && (can_park || !holds_lock())) {
    if (asked == 0) {
      clear_asks(0);
    } else {
      park_lock_if_idle();
    }
    return true;
  }
  if (asked != asks::lock_idle && !is_closed(point)) return false;
  forget_reminder();
  return true;
}

}  // namespace shinku

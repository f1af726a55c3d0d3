// Crossing between Ruby and an extension's code, in both directions.
#pragma once

#include "capi/api.h"
#include "runtime/calls/foreign_frame.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/safepoints.h"

namespace shinku::capi {

// What the running C function was called as.
struct Invocation {
  Value self = nil;
  Method* method = nullptr;  // Null outside any method.
  Block* block = nullptr;
  bool has_keywords = false;
  bool lends_block = false;   // To its next call, as rb_iterate does.
  bool is_unaware = false;    // Its code was built with CRuby's headers, and so claims nothing.
  Cell* iteration = nullptr;  // What rb_iter_break ends.
};

// While an extension's code runs, this is the fiber's innermost frame.
struct ExtensionFrame : ForeignFrame {
  Invocation invocation;
  void** landing;  // Where propagate jumps to.
  Values arguments;
  // The first and the latest wrapper that the API has given it. Extensions such as json 2.18.0 keep only a pointer to
  // the structure, and on CRuby a stale word on the stack saves them.
  Cell* first_wrapper;
  Cell* latest_wrapper;
};
inline ExtensionFrame& running_frame() { return *reinterpret_cast<ExtensionFrame*>(current.frame); }
inline Invocation& invocation() { return running_frame().invocation; }
inline bool is_running_unaware_code() { return as_foreign(current.frame) && invocation().is_unaware; }

// Among Method's flags. The second says that it reads too much to have it all claimed.
constexpr uint16_t unaware_method_flag = 0x100;
constexpr uint16_t solitary_method_flag = 0x200;

void present_argument(Cell* object);

enum class Moment : uint8_t { entering, resuming };
// For code that claims nothing itself, which may read all that its arguments, globals and locals lead to.
void claim_all_in_reach(Moment moment);

// At the start, and after each safepoint.
[[gnu::always_inline]] inline void claim_for_unaware_code(Moment moment = Moment::resuming) {
  if (current.is_parallel && is_running_unaware_code()) [[unlikely]]
    claim_all_in_reach(moment);
}

// For hooks, in heap_events.cpp.
extern constinit thread_local bool has_untold_allocations;
void tell_of_allocations();

[[gnu::always_inline]] inline void present_arguments(Values values) {
  if (has_untold_allocations) [[unlikely]]
    tell_of_allocations();
  running_frame().arguments = values;
  for (Value value : values) {
    if (value.is_cell() && value.as_cell()->type >= CellType::string) present_argument(value.as_cell());
  }
  claim_for_unaware_code(Moment::entering);
}

// Holds the lock and the frame while an extension's code runs. The function that has it sets the landing, and so cannot
// be inlined.
class Crossing {
 public:
  // Field by field, since the compiler would first clear a whole aggregate, which takes longer than the call.
  [[gnu::always_inline]] Crossing(const Invocation& invocation, Method* shown) {
    static_cast<ForeignFrame&>(frame_) = {{current.frame, nullptr, shown, invocation.self}, __builtin_frame_address(0)};
    frame_.invocation = invocation;
    frame_.landing = landing;
    frame_.first_wrapper = nullptr;
    current.frame = reinterpret_cast<Frame*>(&frame_);
  }

  [[gnu::always_inline]] Value leave(Value result) {
    current.frame = frame_.caller;
    current.holds = lock_.outer;
    if (current.is_parallel) park_lock_if_idle();
    return result;
  }

  // After a jump to the landing.
  Value abandon();

  void* landing[5];

 private:
  Hold lock_;
  ExtensionFrame frame_;
};

// Any callable that gives a VALUE, without a template for each.
class Body {
 public:
  template <class Callable>
  Body(const Callable& callable)
      : run_([](const void* data) -> VALUE { return (*static_cast<const Callable*>(data))(); }), data_(&callable) {}
  Value operator()() const { return run_(data_); }

 private:
  VALUE (*run_)(const void*);
  const void* data_;
};

// Runs extension code under the lock, in a new frame that backtraces do not show.
Value run_extension(const Invocation& invocation, Body body);
// Runs it in the present frame, and catches what would have jumped further.
Value guarded(Body body);
// Runs Ruby code of any length for the extension, which need not keep the lock meanwhile.
template <class Work>
[[gnu::always_inline]] inline VALUE run_ruby(const Work& work) {
  Hold* holds = current.holds;
  if (holds && !holds->object) current.holds = holds->outer;
  Value result = work();
  current.holds = holds;
  restore_holds();
  claim_for_unaware_code();
  return result;
}

// A Proc that runs C. function and data are whatever `run` needs, and data is kept alive if it is an object.
struct Callback : Native<Callback> {
  static constexpr Guard guard = Guard::lock;

  using Run = VALUE (*)(Callback& callback, Values arguments, Block* block);
  Run run;
  void* function;
  VALUE data;
  Invocation home;

  void trace(Tracer& tracer);
};
Proc* new_callback(Callback::Run run, void* function, VALUE data);
inline VALUE as_word(const void* pointer) { return std::bit_cast<VALUE>(pointer); }

// Copies arguments from C, to slots if they fit. `keywords` is one of RB_NO_KEYWORDS and its kin.
struct ArgumentSlots {
  Value slots[8];
  [[gnu::always_inline]] CallArguments fill(Values values, int keywords = RB_NO_KEYWORDS) {
    if (keywords != RB_NO_KEYWORDS || values.size() >= std::size(slots)) [[unlikely]]
      return fill_slowly(values, keywords);
    // Bounded by the slots, so that it does not become a call of memmove.
    for (size_t index = 1; index < std::size(slots) && index <= values.size(); index++)
      slots[index] = values[index - 1];
    return {slots, {static_cast<uint32_t>(values.size())}};
  }

 private:
  CallArguments fill_slowly(Values values, int keywords);
};

}  // namespace shinku::capi

// Crossing between Ruby and an extension's code, in both directions.
#pragma once

#include "capi/api.h"
#include "runtime/foreign_frame.h"
#include "runtime/thread_state.h"

namespace shinku::capi {

// What the running C function was called as.
struct Invocation {
  Value self = nil;
  Method* method = nullptr;  // Null outside any method.
  Block* block = nullptr;
  bool has_keywords = false;
  Cell* iteration = nullptr;  // What rb_iter_break ends.
};

// While an extension's code runs, this is the fiber's innermost frame.
struct ExtensionFrame : ForeignFrame {
  Invocation invocation;
  void** landing;  // Where propagate jumps to.
};
inline ExtensionFrame& running_frame() { return *reinterpret_cast<ExtensionFrame*>(current.frame); }
inline Invocation& invocation() { return running_frame().invocation; }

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

// Runs extension code in a new frame, under the lock. Backtraces show the frame as the method if is_shown.
Value run_extension(const Invocation& invocation, Body body, bool is_shown = false);
// Runs it in the present frame, and catches what would have jumped further.
Value guarded(Body body);
// Runs Ruby code of any length for the extension, which lets go of the lock meanwhile.
VALUE run_ruby(Value (*work)(const void*), const void* data);
template <class Work>
VALUE run_ruby(const Work& work) {
  return run_ruby([](const void* data) -> Value { return (*static_cast<const Work*>(data))(); }, &work);
}
// Whatever crosses may be kept in C memory, where any thread can find it.
void hand_over(Values values);
inline VALUE handed_over(Value value) {
  hand_over({&value, 1});
  return value;
}

// A Proc that runs C. function and data are whatever `run` needs, and data is kept alive if it is an object.
struct Callback : Native<Callback> {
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
  CallArguments fill(Values values, int keywords = RB_NO_KEYWORDS);
};

}  // namespace shinku::capi

// Fibers: each is a native stack, and never leaves the thread that made it. A thread's own stack is its root fiber.
#pragma once

#include "runtime/calls/frame.h"
#include "runtime/objects/object.h"
#include "runtime/threads/thread_state.h"

namespace shinku {

struct Thread;

struct Fiber : Native<Fiber> {
  static constexpr Guard guard = Guard::none;  // Only its own thread can run it.
  enum class State : uint8_t { created, running, suspended, finished };

  Field<Thread*> thread;    // Null until it is initialized.
  Field<Proc*> body;        // Null for a root fiber.
  Field<Fiber*> resumer;    // Where Fiber.yield goes.
  Field<Fiber*> resumed;    // The fiber that this one waits for in Fiber#resume.
  Field<Env*> first_scope;  // The outermost of its first block, for which it has its own $~ and $_.
  Field<ValueBuffer*> specials;
  State state = State::created;
  bool is_yielding = false;
  char* stack = nullptr;          // The low end, if it is from the pool.
  void* stack_pointer = nullptr;  // While it is suspended.
  StackPosition position{};       // While it is suspended.

  ~Fiber();
  void trace(Tracer& tracer);
  // Forgets its frames without running them.
  void abandon();
};

inline Fiber* current_fiber() { return static_cast<Fiber*>(current.fiber); }

// An Array of the positional arguments, and then a Hash of the keywords or nil.
Array* pack_arguments(CallArguments arguments);
// Runs the first block of this fiber.
Value call_with_packed(Proc* body, Array* packed);

// What a switch hands to the other side.
struct FiberMessage {
  enum class Kind : uint8_t {
    value,  // Packed arguments, for a fiber that has not started.
    raise,
    kill,    // Of the fiber given: this one, or one that is resuming it.
    unwind,  // Carry on with the thread's reason for unwinding.
  };
  Kind kind;
  Value value;
};

// Makes the running stack the root fiber of this thread.
void enter_root_fiber(Fiber* fiber);
// Gives a fiber that has not started its stack, or raises.
Status reserve_stack(Fiber* fiber);
// What a message means to the running fiber.
Value accept_message(FiberMessage message);
// Runs another fiber of this thread, and returns what the next switch back here hands over.
Value switch_to_fiber(Fiber* target, FiberMessage message);
// Where control goes when the running fiber yields or ends. It stops being resumed by that one.
Fiber* leave_to_resumer();

// Whether any fiber but the running one, of any thread, has frames.
bool has_other_stacks();

}  // namespace shinku

// The Ruby frames of the running fiber. Interpreted and builtin frames are linked; compiled ones are found from
// return addresses.
#pragma once

#include "runtime/modules/method.h"

namespace shinku {

// A builtin's frame has only the first four fields. The registers of an interpreted one follow it.
struct BuiltinFrame {
  Frame* caller;
  Function* function;  // Null for a builtin.
  Context* context;
  Value builtin_self;
};
struct Frame {
  Frame* caller;
  Function* function;
  Context* context;
  const Code* pc;  // The instruction that is running, whenever it calls out.
  Env* env;        // Its own, or else the innermost enclosing one.
  Block* passed_block;
  uint64_t flags;

  // The bits above these hold the Env that with_variables has copied its registers to, if any.
  enum : uint64_t { lambda_flag = 1, catches_return_flag = 2, traced_flag = 4, switches_flag = 8, flag_mask = 15 };
  Value* registers() { return reinterpret_cast<Value*>(this + 1); }
};

// A frame of any kind, as reflection sees it.
struct FrameView {
  Function* function;  // Null for a builtin.
  uint32_t pc;
  Context* context;
  Value self;          // nil if compiled code has removed the object.
  Env* env;            // Its own, or else the innermost enclosing one that exists.
  bool has_block;      // What block_given? says there.
  Frame* interpreted;  // Null if it is compiled or a builtin.
  struct Compiled {
    const void* frame_pointer;  // Null unless it is compiled.
    const void* return_address;
    uint32_t depth;  // Among the frames that are inlined there, from the innermost.
  } compiled;

  // Whether it is a program's own code, and not the core library's.
  [[nodiscard]] bool is_user_code() const;
  [[nodiscard]] int32_t line() const;
};

// Where a suspended fiber or a stopped thread left off.
struct StackPosition {
  Frame* frame;
  const void* native_frame;  // __builtin_frame_address(0) of a function that is still active there.
  uintptr_t stack_base;
};

// Visits the frames from the innermost outwards, until visit returns false. The visitor may allocate.
void walk_frames(bool (*visit)(const FrameView&, void* data), void* data, const StackPosition* position = nullptr);
template <class Visit>
void walk_frames(Visit visit, const StackPosition* position = nullptr) {
  walk_frames([](const FrameView& view, void* data) { return (*static_cast<Visit*>(data))(view); }, &visit, position);
}

// The innermost frame of user code. Its function is null if there is none.
FrameView user_frame();

// The view with its real self, and with an Env through which a Binding sees its variables, ready to be kept. If the
// function has no Env, its registers are copied to one, and back when control returns there. The slots are then
// numbered as the registers are. A compiled frame may have to go on in the interpreter.
FrameView with_variables(const FrameView& view);

// The block that yield calls in this frame.
Block* method_block_of(const Frame* frame);

// The nearest scope of user code, as the home of $~ and $_. Null if no code could read them there, so that a MatchData
// need not be made.
Env* home_of_specials();
// The same for the scope that has this Env.
Env* home_of_specials(Env* env);

enum class Special : uint8_t { last_match, last_line };
Value get_special(Special which);
void set_special(Env* home, Special which, Value value);
inline void set_special(Special which, Value value) { set_special(home_of_specials(), which, value); }

}  // namespace shinku

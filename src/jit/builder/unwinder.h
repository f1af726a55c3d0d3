// The ways out of a frame. A `break` or `return` whose target has been inlined is a jump, by way of any `ensure`. Other
// unwindings exit to the interpreter, until a call has had so many that its handlers are compiled too.
#pragma once

#include "jit/builder/activation.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

class Unwinder {
 public:
  explicit Unwinder(Builder& builder) : b_(builder) {}

  // The current frame has made this block, so its `break` and `return` come back here.
  void note_block(const Node* block);
  // After a call that may run Ruby.
  void follow_unwinding(Node* call);

  void return_from(Activation& activation, Node* result);
  void break_from_block(Node* result);
  void return_from_block(Node* result);
  void rethrow(Node* reason);

 private:
  // A `break` or `return` in a block.
  struct Jump {
    UnwindKind kind;
    Activation* target;
    Node* value;
  };

  Node* unwinding();
  void close_frame(const Activation& activation);
  [[nodiscard]] bool handles_unwinding() const;
  Node* save_jump(const Jump& jump);
  void enter_handlers(Activation& activation, const Jump* jump);
  // Without a jump, the thread's state says why.
  void unwind(const Jump* jump);
  void jump_out(Jump jump);

  Builder& b_;
  std::unordered_map<const Node*, Activation*> block_homes_;
  std::unordered_map<const Node*, Jump> saved_jumps_;
};

}  // namespace shinku::jit

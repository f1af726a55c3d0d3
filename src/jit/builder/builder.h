// What every instruction is built with: the current frame, and the means to speculate.
//
// An instruction is a choice between cases that the profile has seen. A case states what it needs with `require`,
// before it changes anything. If that fails, the next case is tried; after the last comes a general fallback, or an
// exit that runs the instruction again in the interpreter. The more often a site has failed, the less is assumed there.
#pragma once

#include "jit/builder/build.h"
#include "jit/builder/hints.h"
#include "jit/builder/inliner.h"
#include "jit/builder/loops.h"
#include "jit/builder/unwinder.h"

namespace shinku::jit {

class Builder : public GraphWriter {
 public:
  Builder(Graph& graph, const BuildRequest& request)
      : GraphWriter(graph, request.code, request.recorder), request(request) {}

  const BuildRequest& request;
  Activation* root = nullptr;
  Activation* frame = nullptr;
  size_t effect_count = 0;  // Of what an exit could not do a second time.
  Hints hints;
  Inliner inliner{*this};
  Loops loops{*this};
  Unwinder unwinder{*this};

  // The current instruction's operands.
  Node* operator[](Src operand) const { return frame->registers[operand.index]; }
  Node* operator[](Imm operand) { return fixnum(operand.value); }
  template <OperandKind Kind>
  std::vector<Node*> operator[](RegisterRange<Kind> range) const {
    return {frame->registers.begin() + range.first, frame->registers.begin() + range.first + range.count};
  }
  Value operator[](ValueSite site) const { return frame->function->sites[site.index]; }
  uint8_t operator[](Profile seen) const { return profile_at(frame->function->sites, seen); }
  void set(Dst to, Node* value) { frame->registers[to.index] = value; }
  [[nodiscard]] const Code* instruction() const { return frame->function->code + frame->pc; }
  // What the current instruction's site holds, which is not false.
  Node* constant_at(ValueSite site);
  // The first two arguments of the functions in interpreter/operations.h, and then these.
  std::vector<Node*> at_instruction(std::initializer_list<Node*> rest = {});

  void require(const Condition& condition);
  // These give the value back.
  Node* require_type(Node* value, Type type);
  Node* require_shape(Node* value, uint32_t shape_id);
  void require_any_shape(Node* value, const std::vector<uint32_t>& shape_ids);
  Node* choose(const std::vector<Case>& cases, const Case& fallback = {});
  // In a loop it bets on the first, as a call there would make the passes forget all that they know.
  Node* usually(const Case& usual, const Case& otherwise);
  [[nodiscard]] bool is_in_loop() const;
  // How many earlier versions of the code were given up because of this instruction.
  [[nodiscard]] uint8_t failures() const;

  void exit(ExitReason reason = ExitReason::speculation);
  // Exits, and returns true, unless code that has not run is wanted here.
  bool skip_as_unreached();
  // Unlike `require`, it exits even if there are more cases.
  void guard(const Condition& condition, ExitReason reason);
  // A node that may exit by itself, as on overflow.
  Node* add_checked(Op op, Type type, std::vector<Node*> inputs, int64_t immediate = 0);

  // With Op::call it may run Ruby, and its result must be what the instruction gives.
  template <class Function>
  Node* call_c(Op op, Function* function, std::vector<Node*> inputs, Type type = types::any, size_t slot_count = 0) {
    return add_call(op, reinterpret_cast<uintptr_t>(function), std::move(inputs), type, slot_count);
  }
  Node* add_call(Op op, uintptr_t target, std::vector<Node*> inputs, Type type, size_t slot_count,
                 Node* replacement = nullptr);

  FrameState* state_before();
  FrameState* state_during_call(Node* replacement);

  // While a callee is being inlined, its failed requirements must not lead to the caller's next case.
  class Callee {
   public:
    explicit Callee(Builder& b) : b_(b), frame_(b.frame), miss_(std::exchange(b.miss_, nullptr)) {}
    ~Callee() {
      b_.frame = frame_;
      b_.miss_ = miss_;
    }

   private:
    Builder& b_;
    Activation* frame_;
    Join* miss_;
  };

 private:
  FrameState* make_state(uint32_t pc, const BitSet& live, Node* replacement);

  Join* miss_ = nullptr;  // Where a failed `require` goes, or null to exit.
};

}  // namespace shinku::jit

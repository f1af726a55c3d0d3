#include "jit/builder/unwinder.h"

#include <algorithm>
#include <utility>

#include "interpreter/operations.h"
#include "jit/builder/builder.h"
#include "jit/builder/instructions.h"
#include "jit/builder/values.h"

namespace shinku::jit {

namespace {

void restore_error(Value saved) { current.error = saved; }
Value current_error() { return current.error; }
Value is_raising() { return Value::boolean(current.unwinding.kind == UnwindKind::raise); }

}  // namespace

Node* Unwinder::unwinding() { return b_.graph.constant(Value::unwind_bits); }

void Unwinder::note_block(const Node* block) { block_homes_[block] = b_.frame; }

void Unwinder::close_frame(const Activation& activation) {
  if (activation.breaking_block) b_.store(activation.env, places::break_target, b_.fixnum(0));
  if (!activation.function->image->has(FunctionImage::catches_return)) return;
  b_.store(activation.env, places::flags,
           b_.fixnum(Env::finished_flag | (activation.is_lambda ? Env::lambda_flag : 0)));
}

void Unwinder::return_from(Activation& activation, Node* result) {
  close_frame(activation);
  if (activation.caller) return b_.leave_to(activation.returns, {result});
  b_.end_block(Op::leave, {result});
}

bool Unwinder::handles_unwinding() const {
  for (const Activation* each = b_.frame; each; each = each->caller) {
    bool catches = each->breaking_block || each->function->image->has(FunctionImage::catches_return);
    if (catches || each->facts->is_handled(each->pc)) return true;
  }
  return false;
}

void Unwinder::follow_unwinding(Node* call) {
  call->reason = handles_unwinding() ? ExitReason::call : ExitReason::plain_call;
  bool is_usual = b_.code->tiers->failures.contains(key_of(unwinding_at({b_.frame->function, b_.frame->pc})));
  if (!b_.is_reachable() || call->reason != ExitReason::call || !is_usual) return;
  call->goes_on_unwinding = true;
  call->type |= unwinding()->type;
  Join returned;
  b_.branch_to(returned, !is_equal(call, unwinding()));
  unwind(nullptr);
  b_.enter(returned);
}

// It is what the interpreter would have made, in case an exit comes before the end of the `ensure`.
Node* Unwinder::save_jump(const Jump& jump) {
  auto place = [](size_t offset) { return places::fixed(offsetof(SavedUnwinding, reason) + offset); };
  Node* saved = allocate(b_, header_bits(CellType::unwinding), sizeof(SavedUnwinding));
  b_.store(saved, place(offsetof(UnwindReason, kind)), b_.word(static_cast<uint64_t>(jump.kind)));
  b_.store(saved, place(offsetof(UnwindReason, value)), jump.value);
  b_.store(saved, place(offsetof(UnwindReason, target)),
           jump.kind == UnwindKind::leave_frame ? b_.nil() : jump.target->env);
  saved_jumps_[saved] = jump;
  return saved;
}

// As find_handler does.
void Unwinder::enter_handlers(Activation& activation, const Jump* jump) {
  for (const HandlerImage& handler : activation.function->image->handlers) {
    if (!b_.is_reachable() || activation.pc < handler.start || activation.pc >= handler.end) continue;
    if (handler.kind == HandlerKind::restore_error) {
      b_.call_c(Op::call_writing, restore_error, {activation.registers[handler.register_index]});
      continue;
    }
    Join passed;
    if (handler.kind == HandlerKind::rescue) {
      if (jump) continue;
      b_.branch_to(passed, has_type(b_.call_c(Op::call_reading, is_raising, {}, types::boolean), types::false_value));
    }
    std::vector<Node*> registers = activation.registers_live_at(handler.target, b_.nil());
    registers[handler.register_index + 1] = b_.call_c(Op::call_reading, current_error, {});
    registers[handler.register_index] = jump ? save_jump(*jump) : b_.call_c(Op::call_writing, take_unwinding, {});
    b_.leave_to(activation.labels[handler.target], std::move(registers));
    b_.enter(passed);
  }
}

void Unwinder::unwind(const Jump* jump) {
  auto outcome_of = [this](Value (*catcher)(Env*, Value), Node* env) {
    return b_.call_c(Op::call_writing, catcher, {env, unwinding()});
  };
  for (Activation* each = b_.frame; each; each = each->caller) {
    bool is_target = jump && jump->target == each;
    if (is_target && jump->kind == UnwindKind::break_block) return b_.leave_to(each->breaks, {jump->value});
    if (each->breaking_block && jump) {
      b_.store(each->env, places::break_target, b_.fixnum(0));
    } else if (each->breaking_block) {
      Node* result = outcome_of(close_break_target, each->env);
      b_.branch_to(each->breaks, !is_equal(result, unwinding()), {result});
    }
    enter_handlers(*each, jump);
    if (!b_.is_reachable()) return;
    if (is_target) return return_from(*each, jump->value);
    bool catches_return = each->function->image->has(FunctionImage::catches_return);
    if (!jump && (catches_return || each->is_lambda)) {
      Node* result = outcome_of(catch_own_return, catches_return ? each->env : b_.no_block());
      Join passed;
      b_.branch_to(passed, is_equal(result, unwinding()));
      return_from(*each, result);
      b_.enter(passed);
    }
    close_frame(*each);
  }
  b_.end_block(Op::leave, {unwinding()});
}

// The target is null, or has returned, if it was not inlined on the way here.
void Unwinder::jump_out(Jump jump) {
  if (b_.frame->is_lambda) jump = {UnwindKind::leave_frame, b_.frame, jump.value};
  for (const Activation* each = b_.frame; each; each = each->caller) {
    if (each == jump.target) return unwind(&jump);
  }
  auto* start = jump.kind == UnwindKind::break_block ? start_break : start_return;
  b_.call_c(Op::call, start, {b_.constant(b_.frame->function), b_.frame->env, b_.word(0), jump.value});
  b_.exit(ExitReason::handover);  // Never reached.
}

void Unwinder::break_from_block(Node* result) {
  auto home = block_homes_.find(b_.frame->running_block);
  bool is_waiting = home != block_homes_.end() && home->second->breaking_block == b_.frame->running_block;
  jump_out({UnwindKind::break_block, is_waiting ? home->second : nullptr, result});
}

void Unwinder::return_from_block(Node* result) {
  Activation* target = b_.frame;
  while (target && !target->is_lambda && target->function->image->kind != FunctionKind::method) {
    auto home = block_homes_.find(target->running_block);
    target = home == block_homes_.end() ? nullptr : home->second;
  }
  jump_out({UnwindKind::return_block, target, result});
}

void Unwinder::rethrow(Node* reason) {
  auto known = saved_jumps_.find(reason);
  if (known != saved_jumps_.end()) {
    Jump jump = known->second;
    return unwind(&jump);
  }
  b_.call_c(Op::call_writing, start_rethrow, {reason});
  unwind(nullptr);
}

void build_leave(Builder& b, Src result) { b.unwinder.return_from(*b.frame, b[result]); }
void build_break_block(Builder& b, Src result) { b.unwinder.break_from_block(b[result]); }
void build_return_from_block(Builder& b, Src result) { b.unwinder.return_from_block(b[result]); }
void build_rethrow(Builder& b, Src reason) { b.unwinder.rethrow(b[reason]); }
void build_restore_error(Builder& b, Src saved) { b.call_c(Op::call_writing, restore_error, {b[saved]}); }

}  // namespace shinku::jit

// The ways out of a frame. A `break` or `return` whose target has been inlined is a jump, by way of any `ensure`. Other
// unwindings exit to the interpreter, until a call has had so many that its handlers are compiled too.
#include <algorithm>

#include "interpreter/operations.h"
#include "jit/builder/builder.h"

namespace shinku::jit {

namespace {

void restore_error(Value saved) { current.error = saved; }
Value current_error() { return current.error; }
Value is_raising() { return Value::boolean(current.unwinding.kind == UnwindKind::raise); }

}  // namespace

void Builder::close_frame(const Activation& activation) {
  if (activation.breaking_block) store(activation.env, places::break_target, fixnum(0));
  if (!activation.function->image->has(FunctionImage::catches_return)) return;
  store(activation.env, places::flags, fixnum(Env::finished_flag | (activation.is_lambda ? Env::lambda_flag : 0)));
}

void Builder::return_from(Activation& activation, Node* result) {
  close_frame(activation);
  if (activation.caller) return leave_to(activation.returns, {result});
  add(Op::leave, types::none, {result});
  block_ = nullptr;
}

void Builder::build_leave(Src result) { return_from(*frame_, (*this)[result]); }

bool Builder::handles_unwinding() const {
  for (const Activation* each = frame_; each; each = each->caller) {
    bool catches = each->breaking_block || each->function->image->has(FunctionImage::catches_return);
    if (catches || each->facts->is_handled(each->pc)) return true;
  }
  return false;
}

void Builder::follow_unwinding(Node* call) {
  call->reason = handles_unwinding() ? ExitReason::call : ExitReason::plain_call;
  bool is_usual = code_->tiers->failures.contains(unwinding_at({frame_->function, frame_->pc}));
  if (!block_ || call->reason != ExitReason::call || !is_usual) return;
  call->goes_on_unwinding = true;
  call->type |= unwinding()->type;
  Join returned;
  branch_to(returned, !is_equal(call, unwinding()));
  unwind(nullptr);
  enter(returned);
}

// It is what the interpreter would have made, in case an exit comes before the end of the `ensure`.
Node* Builder::save_jump(const Jump& jump) {
  auto place = [](size_t offset) { return places::fixed(offsetof(SavedUnwinding, reason) + offset); };
  Node* saved = allocate(header_bits(CellType::unwinding), sizeof(SavedUnwinding));
  store(saved, place(offsetof(UnwindReason, kind)), word(static_cast<uint64_t>(jump.kind)));
  store(saved, place(offsetof(UnwindReason, value)), jump.value);
  store(saved, place(offsetof(UnwindReason, target)), jump.kind == UnwindKind::leave_frame ? nil() : jump.target->env);
  saved_jumps_[saved] = jump;
  return saved;
}

// As find_handler does.
void Builder::enter_handlers(Activation& activation, const Jump* jump) {
  for (const HandlerImage& handler : activation.function->image->handlers) {
    if (!block_ || activation.pc < handler.start || activation.pc >= handler.end) continue;
    if (handler.kind == HandlerKind::restore_error) {
      call_c(Op::call_writing, restore_error, {activation.registers[handler.register_index]});
      continue;
    }
    Join passed;
    if (handler.kind == HandlerKind::rescue) {
      if (jump) continue;
      branch_to(passed, has_type(call_c(Op::call_reading, is_raising, {}, types::boolean), types::false_value));
    }
    std::vector<Node*> registers = registers_live_at(activation, handler.target);
    registers[handler.register_index + 1] = call_c(Op::call_reading, current_error, {});
    registers[handler.register_index] = jump ? save_jump(*jump) : call_c(Op::call_writing, take_unwinding, {});
    leave_to(activation.labels[handler.target], std::move(registers));
    enter(passed);
  }
}

void Builder::unwind(const Jump* jump) {
  auto outcome_of = [this](Value (*catcher)(Env*, Value), Node* env) {
    return call_c(Op::call_writing, catcher, {env, unwinding()});
  };
  for (Activation* each = frame_; each; each = each->caller) {
    bool is_target = jump && jump->target == each;
    if (is_target && jump->kind == UnwindKind::break_block) return leave_to(each->breaks, {jump->value});
    if (each->breaking_block && jump) {
      store(each->env, places::break_target, fixnum(0));
    } else if (each->breaking_block) {
      Node* result = outcome_of(close_break_target, each->env);
      branch_to(each->breaks, !is_equal(result, unwinding()), {result});
    }
    enter_handlers(*each, jump);
    if (!block_) return;
    if (is_target) return return_from(*each, jump->value);
    bool catches_return = each->function->image->has(FunctionImage::catches_return);
    if (!jump && (catches_return || each->is_lambda)) {
      Node* result = outcome_of(catch_own_return, catches_return ? each->env : no_block());
      Join passed;
      branch_to(passed, is_equal(result, unwinding()));
      return_from(*each, result);
      enter(passed);
    }
    close_frame(*each);
  }
  add(Op::leave, types::none, {unwinding()});
  block_ = nullptr;
}

// The target is null, or has returned, if it was not inlined on the way here.
void Builder::jump_out(Jump jump) {
  if (frame_->is_lambda) jump = {UnwindKind::leave_frame, frame_, jump.value};
  for (const Activation* each = frame_; each; each = each->caller) {
    if (each == jump.target) return unwind(&jump);
  }
  auto* start = jump.kind == UnwindKind::break_block ? start_break : start_return;
  call_c(Op::call, start, {constant(frame_->function), frame_->env, word(0), jump.value});
  exit(ExitReason::handover);  // Never reached.
}

void Builder::build_break_block(Src result) {
  auto home = block_homes_.find(frame_->running_block);
  bool is_waiting = home != block_homes_.end() && home->second->breaking_block == frame_->running_block;
  jump_out({UnwindKind::break_block, is_waiting ? home->second : nullptr, (*this)[result]});
}

void Builder::build_return_from_block(Src result) {
  Activation* target = frame_;
  while (target && !target->is_lambda && target->function->image->kind != FunctionKind::method) {
    auto home = block_homes_.find(target->running_block);
    target = home == block_homes_.end() ? nullptr : home->second;
  }
  jump_out({UnwindKind::return_block, target, (*this)[result]});
}

void Builder::build_rethrow(Src reason) {
  auto known = saved_jumps_.find((*this)[reason]);
  if (known != saved_jumps_.end()) {
    Jump jump = known->second;
    return unwind(&jump);
  }
  call_c(Op::call_writing, start_rethrow, {(*this)[reason]});
  unwind(nullptr);
}

void Builder::build_restore_error(Src saved) { call_c(Op::call_writing, restore_error, {(*this)[saved]}); }

}  // namespace shinku::jit

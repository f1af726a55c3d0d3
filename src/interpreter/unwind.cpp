// Starting a break or a return, and finding the handler that takes an unwinding.
#include "interpreter/calls.h"
#include "interpreter/operations.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/errors.h"
#include "runtime/threads/fiber.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

Value save_unwinding() {
  UnwindReason reason = end_unwinding();
  auto* saved = heap::allocate<SavedUnwinding>(CellType::unwinding);
  saved->reason.kind = reason.kind;  // Not a copy of the whole: its padding would look like a reference.
  saved->reason.value = reason.value;
  saved->reason.target = reason.target;
  return saved;
}

// Whether the unfinished frame that owns this Env belongs to the running fiber.
bool is_on_this_stack(Env* env) {
  if (!has_other_stacks() || !env->function->has_env()) return true;
  bool found = false;
  walk_frames([&](const FrameView& frame) {
    found = frame.function == env->function && (frame.env == env || !frame.interpreted);
    return !found;
  });
  return found;
}

}  // namespace

Value start_break(Function* function, Env* env, bool is_lambda, Value result) {
  if (is_lambda) return unwind(UnwindKind::leave_frame, result);
  Env* home = function->has_env() ? env->parent.get() : env;
  if (home && home->is_break_target_of(function) && is_on_this_stack(home))
    return unwind(UnwindKind::break_block, result, home);
  return raise_local_jump(function->is_core() ? "unexpected break" : "break from proc-closure", "break"_sym, result);
}

Value start_return(Function*, Env* env, bool is_lambda, Value result) {
  if (is_lambda) return unwind(UnwindKind::leave_frame, result);
  auto kind_of = [](const Env* scope) { return scope->function->image->kind; };
  bool may_end_file = true;  // Not from an eval inside a block.
  for (; env && !env->has(Env::lambda_flag) && env->parent && kind_of(env) != FunctionKind::top; env = env->parent) {
    if (kind_of(env) == FunctionKind::eval && kind_of(env->parent) == FunctionKind::block) may_end_file = false;
  }
  if (env && !env->has(Env::finished_flag)) {
    FunctionKind kind = kind_of(env);
    bool can_return = env->has(Env::lambda_flag) || kind == FunctionKind::method || kind == FunctionKind::eval ||
                      (kind == FunctionKind::top && may_end_file);
    if (can_return && is_on_this_stack(env)) return unwind(UnwindKind::return_block, result, env);
  }
  return raise_local_jump("unexpected return", "return"_sym, result);
}

Value start_rethrow(Value reason) {
  if (!reason.is<SavedUnwinding>()) return unwind(UnwindKind::raise, reason);
  current.unwinding = reason.as<SavedUnwinding>()->reason;
  return Unwind{};
}

Value catch_own_return(Env* env, Value result) {
  const UnwindReason& reason = current.unwinding;
  if (!result.is_unwind()) return result;
  bool is_own = reason.kind == UnwindKind::return_block && env && reason.target == env;
  return is_own || reason.kind == UnwindKind::leave_frame ? end_unwinding().value : result;
}

Value take_unwinding() {
  return current.unwinding.kind == UnwindKind::raise ? current.error = end_unwinding().value : save_unwinding();
}

const Code* find_handler(Frame* frame) {
  Function* function = frame->function;
  auto offset = static_cast<uint32_t>(frame->pc - function->code);
  for (const HandlerImage& handler : function->image->handlers) {
    if (offset < handler.start || offset >= handler.end) continue;
    Value* registers = frame->registers() + handler.register_index;
    bool is_exception = current.unwinding.kind == UnwindKind::raise;
    if (handler.kind == HandlerKind::restore_error) {
      current.error = registers[0];
    } else if (is_exception || handler.kind == HandlerKind::ensure) {
      registers[1] = current.error;
      registers[0] = take_unwinding();
      return function->code + handler.target;
    }
  }
  return nullptr;
}

bool complete_instruction(Frame* frame, Value result) {
  const Code* pc = frame->pc;
  Value* registers = frame->registers();
  std::optional<CallFlags> flags = find_operand<CallFlags>(pc);
  if (flags && flags->has(CallFlags::catches_break)) result = close_break_target(frame->env, result);
  if (result.is_unwind()) return false;
  if (opcode_at(pc) == Opcode::stringify) result = string_or_default(registers[find_operand<Src>(pc)->index], result);
  if (opcode_at(pc) == Opcode::destructure) {
    // The result is an Array of the targets.
    auto targets = *find_operand<DstWindow>(pc);
    static_cast<void>(destructure(registers + targets.first, targets.count, -1, result));
  }
  if (auto target = find_operand<Dst>(pc)) registers[target->index] = result;
  bool jumps = info_at(pc).flow == Flow::jump;
  if (info_at(pc).flow == Flow::branch) jumps = result.is_truthy() == (find_operand<Small>(pc)->value != 0);
  frame->pc += jumps ? find_operand<Target>(pc)->offset : info_at(pc).length;
  return true;
}

}  // namespace shinku

#include "interpreter/observe.h"

#include <algorithm>

#include "interpreter/calls.h"
#include "interpreter/claims.h"
#include "interpreter/instruction_counts.h"
#include "interpreter/operations.h"
#include "interpreter/tiering.h"
#include "interpreter/tracing.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/backtrace.h"
#include "runtime/hooks.h"
#include "runtime/modules/module.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/safepoints.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

Status (*event_listener)(const TraceEvent&);
size_t captured_frame_count;
Watchpoint* untraced;
auto& trace_targets = *new std::vector<const Function*>;  // Sorted.

Env* captured_env_of(const Frame* frame) { return reinterpret_cast<Env*>(frame->flags & ~Frame::flag_mask); }

// After its variables, the Env has what they were at the last exchange, which tells who has changed one since.
void exchange_variables(Frame* frame) {
  Env* env = captured_env_of(frame);
  if (!env) return;
  claim(env, Access::write);
  size_t count = frame->function->local_count;
  for (size_t index = 0; index < count; index++) {
    Value& variable = frame->registers()[index];
    if (env->slots()[index] != env->slots()[count + index]) variable = env->slots()[index];
    env->store(index, variable);
    env->store(count + index, variable);
  }
}

// Whether it runs as a method, as define_method's block does.
bool is_method_body(const Frame* frame) {
  return frame->context->method && frame->context->method->function() == frame->function;
}

// The context of a frame that only says that the call above it is to be seen.
Method* seen_call_marker() {
  static Method* marker;
  return made_once(marker, [] {
    Method* made = new_marker_method("call"_sym, MethodKind::builtin);
    made->set_flag(Method::frameless_flag);
    return made;
  });
}

// Core methods look like C, and what they call is their own business.
Status fire_core_event(Frame* frame, uint32_t kind, Value result) {
  Frame* caller = frame->caller;
  if (!traces_builtins() || !caller || !is_method_body(frame) || frame->function->has(Function::primitive_flag))
    return success;
  if (caller->function ? caller->function->is_core() : caller->context != seen_call_marker()) return success;
  Method* method = frame->context->method;
  Value self = frame->registers()[0];
  Method* each = frame->passed_block ? implied_each(method, self) : nullptr;
  if (each && kind == events::c_return) TRY(fire_event({kind, self, each, self}));
  current.frame = caller;  // A C function has no frame at its own events.
  Status status = fire_event({kind, result, method, self});
  current.frame = frame;
  TRY(status);
  return each && kind == events::c_call ? fire_event({kind, result, each, self}) : success;
}

Status fire_entry_events(Frame* frame) {
  if (frame->function->is_core()) return fire_core_event(frame, events::c_call, Value::undefined());
  int32_t line = frame->function->image->start.line;
  if (is_method_body(frame)) TRY(fire_event({.kind = events::call, .line = line}));
  bool is_block = frame->function->image->kind == FunctionKind::block;
  return is_block ? fire_event({.kind = events::b_call, .line = line}) : success;
}

// That of a singleton class has no events.
bool is_class_body(const Function* function) {
  return function->image->kind == FunctionKind::class_body || function->image->kind == FunctionKind::module_body;
}

// What an unwinding frame seems to return.
Value value_of_unwinding(Frame* frame) {
  const UnwindReason& reason = current.unwinding;
  Env* home = frame->function->has_env() && frame->env ? frame->env->parent.get() : frame->env;
  bool breaks = reason.kind == UnwindKind::break_block && reason.target == Value(home) &&
                home->is_break_target_of(frame->function) && frame->function->unit == home->function->unit;
  return breaks ? reason.value : Value::nil();
}

Status fire_exit_events(Frame* frame, Value result) {
  if (result.is_unwind()) result = value_of_unwinding(frame);
  if (frame->function->is_core()) return fire_core_event(frame, events::c_return, result);
  const FunctionImage& image = *frame->function->image;
  if (is_class_body(frame->function)) return fire_event({.kind = events::class_end, .line = image.end.line});
  if (image.kind == FunctionKind::block) TRY(fire_event({.kind = events::b_return, .value = result}));
  return is_method_body(frame) ? fire_event({.kind = events::method_return, .value = result}) : success;
}

// Fires events after something that gave this result, which stands unless a hook raises.
template <class Fire>
Value after_events(Value result, Fire fire) {
  UnwindReason reason = current.unwinding;
  TRY(fire());
  current.unwinding = reason;
  return result;
}

bool is_call(const Code* pc) {
  Opcode opcode = opcode_at(pc);
  return opcode == Opcode::call || opcode == Opcode::call_with_block || opcode == Opcode::call_general;
}

// False for Ruby, for a builtin that only passes the call on, and for `raise`, which has its own way.
bool needs_events(const Method* method) {
  if (!method || method->kind == MethodKind::ruby || method->kind == MethodKind::block || method->entry == call_proc)
    return false;
  if (!method->is_core() || method->native) return true;
  Symbol name = method->original_name;
  return name != "send"_sym && name != "__send__"_sym && name != "raise"_sym && name != "fail"_sym;
}

// The builtin that the call goes to, if it needs events.
Method* traced_target(const CallPoint& point, Value receiver, Context* context) {
  Method* method = target_at(point, receiver, context);
  if (!needs_events(method)) return nullptr;
  // A call that cannot be cached goes through `send`, which has the events.
  bool is_direct = point.flags.has(CallFlags::super_call) ||
                   is_cacheable(point, record_for_shape(shape_id_of(receiver), point.name()));
  return is_direct ? method : nullptr;
}

template <class Call>
Value call_between_events(Method* method, Value receiver, Call call) {
  TRY(fire_event({events::c_call, Value::undefined(), method, receiver}));
  return fire_builtin_return(method, receiver, call());
}

// CRuby's interpreter does these itself.
bool is_built_into_call(const Method* method, const CallPoint& point, Value receiver) {
  if (!method->is_core()) return false;
  if (method->defined_in == classes.class_class)
    return method->name == "new"_sym && !point.flags.has(CallFlags::has_block);
  return method->name == "freeze"_sym && receiver.is<String>() && receiver.is_frozen();
}

Observation trace_stringify(Frame* frame) {
  Value value = frame->registers()[find_operand<Src>(frame->pc)->index];
  if (!value.is_float() && (!value.is_cell() || value.is<String>() || value.is<Module>())) return Observation::proceed;
  Method* method = find_method(dispatch_class_of(value), "to_s"_sym);
  if (!needs_events(method)) return Observation::proceed;
  return complete_instruction(frame, invoke_traced(method, {&value, {0}}, nullptr)) ? Observation::done
                                                                                    : Observation::unwinding;
}

Observation trace_builtin_call(Frame* frame) {
  const Code* pc = frame->pc;
  CallPoint point = call_point_at(frame->function, pc);
  Value* registers = frame->registers();
  Value receiver = registers[find_operand<Src>(pc)->index];
  Method* method = traced_target(point, receiver, frame->context);
  if (!method || is_built_into_call(method, point, receiver)) return Observation::proceed;
  Block* block = nullptr;
  if (opcode_at(pc) == Opcode::call_with_block || point.flags.has(CallFlags::has_block)) {
    const Code* at = pc + OperandList<void(Dst, Src, Arguments)>::length;
    block = registers[read_operand<Src>(at).index].as<Block>();
  }
  Value result = call_between_events(method, receiver, [&] {
    Value* slots = registers + find_operand<Arguments>(pc)->first - 1;
    slots[0] = receiver;
    if (point.flags.has(CallFlags::catches_break)) open_break_target(frame->env, block);
    return call_at(point, slots, block, frame->context, registers[0]);
  });
  exchange_variables(frame);
  return complete_instruction(frame, result) ? Observation::done : Observation::unwinding;
}

// Makes the call that an operator instruction stands for, whatever its fast path would do.
bool call_operator(Frame* frame, bool is_traced) {
  const Code* pc = frame->pc;
  Value slots[3];
  Value* next = slots;
  for_each_operand(pc, [&]<class Operand>(Operand operand) {
    if constexpr (Operand::kind == OperandKind::src) *next++ = frame->registers()[operand.index];
    if constexpr (Operand::kind == OperandKind::imm) *next++ = Value::fixnum(operand.value);
  });
  profile_at(frame->function->sites, *find_operand<Profile>(pc)) |= profile::taken | profile::not_taken;
  CallPoint point = call_point_at(frame->function, pc);
  Value receiver = slots[0];
  auto call = [&] { return call_at(point, slots, nullptr, frame->context, frame->registers()[0]); };
  Method* method = is_traced ? traced_target(point, receiver, frame->context) : nullptr;
  return complete_instruction(frame, method ? call_between_events(method, receiver, call) : call());
}

Status fire_instruction_events(Frame* frame) {
  Function* function = frame->function;
  auto offset = static_cast<uint32_t>(frame->pc - function->code);
  uint8_t due = function->image->events_at(offset);
  if ((due & LineImage::entry_event) != 0) {
    // A rescue clause keeps its exception just below the earlier $!.
    const auto* clause = std::ranges::find_if(function->image->handlers, [&](const HandlerImage& handler) {
      return handler.kind == HandlerKind::restore_error && handler.start <= offset && offset < handler.end;
    });
    TRY(clause == function->image->handlers.end()
            ? fire_entry_events(frame)
            : fire_event({events::rescue, frame->registers()[clause->register_index - 1]}));
  }
  return (due & LineImage::line_event) != 0 ? fire_event({events::line}) : success;
}

}  // namespace

void update_dispatch_table() {
  DispatchTables& tables = dispatch_tables();
  bool is_observed = (traced_events & instruction_events) != 0 || captured_frame_count > 0 || instruction_counts;
  for (size_t opcode = 0; opcode < opcode_count; opcode++) {
    bool claims = shinku_threads_are_parallel && needs_claim(static_cast<Opcode>(opcode));
    tables.active[opcode] = is_observed ? tables.observe : claims ? tables.claim : tables.unobserved[opcode];
  }
}

void set_traced_events(uint32_t mask, Status (*listener)(const TraceEvent&), std::vector<const Function*> targets) {
  RuntimeLock lock;
  std::ranges::sort(targets);
  trace_targets = std::move(targets);
  traced_events = mask;
  event_listener = listener;
  if (untraced && (mask & instruction_events) != 0) untraced->fire();
  update_dispatch_table();
}

bool is_trace_target(const Function* function) { return std::ranges::binary_search(trace_targets, function); }

Status deliver_event(const TraceEvent& event) {
  if (current.in_trace_hook) return success;
  current.in_trace_hook = true;
  Status status = event_listener(event);
  current.in_trace_hook = false;
  return status;
}

Value fire_builtin_return(Method* method, Value receiver, Value result) {
  return after_events(result, [&] {
    return fire_event({events::c_return, result.is_unwind() ? Value::nil() : result, method, receiver});
  });
}

Value invoke_traced(Method* method, CallArguments arguments, Block* block) {
  Value receiver = arguments.slots[0];
  auto call = [&] { return invoke(method, receiver, arguments, block); };
  if (current.in_trace_hook) return call();
  if (needs_events(method)) return call_between_events(method, receiver, call);
  if (!method->is_core() || !method->function()) return call();
  BuiltinFrame marker{current.frame, nullptr, seen_call_marker(), receiver};
  current.frame = reinterpret_cast<Frame*>(&marker);
  Value result = call();
  current.frame = marker.caller;
  return result;
}

Status fire_skipped_call(Value receiver, Symbol name, Value result) {
  Method* method = find_method(dispatch_class_of(receiver), name);
  if (method && method->is_core()) TRY(call_between_events(method, receiver, [&] { return result; }));
  return success;
}

Watchpoint* untraced_watchpoint() {
  RuntimeLock lock;
  if ((traced_events & instruction_events) != 0 && trace_targets.empty()) return nullptr;
  if (!made_once(untraced, new_watchpoint)->is_valid()) untraced = new_watchpoint();
  return untraced;
}

void disable_fast_paths(Operator op) {
  DispatchTables& tables = dispatch_tables();
  for (size_t opcode = 0; opcode < opcode_count; opcode++) {
    const InstructionInfo& info = instruction_infos[opcode];
    if (info.op == op || (op == Operator::case_equal && info.flow == Flow::switch_table)) {
      tables.unobserved[opcode] = tables.redefined_operator;
    }
  }
  update_dispatch_table();
}

bool run_redefined_operator(Frame* frame) {
  const Code* pc = frame->pc;
  if (opcode_at(pc) == Opcode::switch_literal) {
    frame->pc += info_at(pc).length + (find_operand<Imm>(pc)->value + 1) * info_of(Opcode::case_target).length;
    return true;
  }
  return call_operator(frame, false);
}

Env* new_captured_env(const Frame& frame, const Value* registers) {
  size_t count = frame.function->local_count;
  auto* env = heap::allocate<Env>(CellType::env, 0, sizeof(Env) + 2 * count * sizeof(Value));
  env->parent.set(env, frame.env);
  env->function.set(env, frame.function);
  if (!frame.env) env->block.set(env, frame.passed_block);
  env->set_flag(Env::lambda_flag, (frame.flags & Frame::lambda_flag) != 0);
  for (size_t index = 0; index < 2 * count; index++) env->store(index, registers[index % count]);
  return env;
}

void attach_captured_env(Frame* frame, Env* env) {
  frame->flags |= Value(env).bits();
  RuntimeLock lock;
  if (captured_frame_count++ == 0) update_dispatch_table();
}

Env* capture_registers(Frame* frame) {
  if (!captured_env_of(frame)) attach_captured_env(frame, new_captured_env(*frame, frame->registers()));
  exchange_variables(frame);
  return captured_env_of(frame);
}

Observation observe_instruction(Frame* frame) {
  exchange_variables(frame);
  if (instruction_counts) count_instruction(opcode_at(frame->pc));
  if ((traced_events & instruction_events) == 0 || current.in_trace_hook) return Observation::proceed;
  frame->flags |= Frame::traced_flag;
  if (fire_instruction_events(frame).failed) return Observation::unwinding;
  exchange_variables(frame);
  if (!traces_builtins() || frame->function->is_core()) return Observation::proceed;
  if (info_at(frame->pc).op) return call_operator(frame, true) ? Observation::done : Observation::unwinding;
  if (opcode_at(frame->pc) == Opcode::stringify) return trace_stringify(frame);
  return is_call(frame->pc) ? trace_builtin_call(frame) : Observation::proceed;
}

Status observe_start(Frame* frame) {
  if (!is_class_body(frame->function) || frame->function->is_core()) return success;
  frame->flags |= Frame::traced_flag;
  return fire_event({.kind = events::class_start, .line = frame->function->image->start.line});
}

Value finish_frame(Frame* frame, Value result) {
  Env* own = frame->function->has_env() ? frame->env : captured_env_of(frame);
  result = catch_own_return(own, result);
  if (traced_events != 0) result = after_events(result, [&] { return fire_exit_events(frame, result); });
  if (frame->function->has_env() && own) own->set_flag(Env::finished_flag);
  if (Env* captured = captured_env_of(frame)) {
    exchange_variables(frame);
    captured->set_flag(Env::finished_flag);
    RuntimeLock lock;
    if (--captured_frame_count == 0) update_dispatch_table();
  }
  if ((frame->flags & Frame::switches_flag) != 0 && !result.is_unwind()) TRY(pass_safepoint(Safepoint::call_return));
  return result;
}

}  // namespace shinku

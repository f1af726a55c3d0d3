// One handler for each instruction, inlined into run.cpp alone. The cursor's address never escapes, so that it stays
// in machine registers: slow paths get the frame.
#pragma once

#include "interpreter/calls.h"
#include "interpreter/operations.h"
#include "interpreter/operators.h"
#include "runtime/objects/coerce.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

#define HANDLER [[gnu::always_inline]] inline Step

namespace shinku::handlers {

enum class Step : uint8_t { next, jumped, unwinding, leaving, looping };

struct Cursor {
  const Code* pc;
  Value* registers;
  Value* sites;

  [[gnu::always_inline]] [[nodiscard]] Frame* frame() const { return reinterpret_cast<Frame*>(registers) - 1; }
  // For anything that may raise, or look at the stack.
  [[gnu::always_inline]] Frame* published() const {
    frame()->pc = pc;
    return frame();
  }
  template <OperandKind Kind>
  [[gnu::always_inline]] Value& operator[](Register<Kind> operand) const {
    return registers[operand.index];
  }
  [[gnu::always_inline]] Value operator[](Imm operand) const { return Value::fixnum(operand.value); }
  [[gnu::always_inline]] Value operator[](ValueSite site) const { return sites[site.index]; }
  [[gnu::always_inline]] uint8_t& operator[](Profile profile) const { return profile_at(sites, profile); }
  [[gnu::always_inline]] CallCache& operator[](CallSite site) const { return cache_at<CallCache>(sites, site); }
  template <OperandKind Kind>
  [[gnu::always_inline]] Value* operator[](RegisterRange<Kind> range) const {
    return registers + range.first;
  }

  HANDLER set(Dst to, Value value) const {
    registers[to.index] = value;
    return Step::next;
  }
  HANDLER finish(Dst to, Value result) const {
    if (result.is_unwind()) [[unlikely]]
      return Step::unwinding;
    return set(to, result);
  }
  HANDLER jump(Target target) {
    pc += target.offset;
    return Step::jumped;
  }
  HANDLER branch(bool jumps, Target target, Profile seen, uint8_t kinds = 0) {
    if (jumps) {
      note((*this)[seen], kinds | profile::taken);
      return jump(target);
    }
    note((*this)[seen], kinds | profile::not_taken);
    return Step::next;
  }
};

HANDLER check(Value result) { return result.is_unwind() ? Step::unwinding : Step::next; }

// These take the instruction from frame->pc.
Value call_slowly(Frame* frame, Value* slots, Block* block);
Value stringify_slowly(Frame* frame, Value value);
Value take_shortcut(Frame* frame, Value* slots, CallInfo info, const CallRecord* record);
Value call_catching_break(Frame* frame, Value* slots, CallInfo info, const CallRecord* record, Block* block);
// Null if a polymorphic site has not got this shape.
CallRecord* earlier_record(const CallCache& cache, uint32_t shape_id);

[[gnu::always_inline]] inline CallRecord* cached_record(const CallCache& cache, Value receiver) {
  CallRecord* record = cache.latest;
  if (record && record->receiver_shape_id() == shape_id_of(receiver)) [[likely]]
    return record;
  return earlier_record(cache, shape_id_of(receiver));
}

// What an operator's handler leaves: its rarer fast paths, and then the call.
template <Operator Op>
[[gnu::noinline]] Value operate_slowly(Frame* frame, uint8_t& seen, const CallCache& cache, Value receiver, Value first,
                                       Value second = {}) {
  Value slots[] = {receiver, first, second};
  if (!receiver.is_cell() || receiver.is<Array>() || receiver.is_float()) {
    if (Value result = apply_operator(Op, slots, seen); !result.is_undefined()) return result;
  }
  CallRecord* record = cached_record(cache, receiver);
  if (!record) [[unlikely]]
    return call_slowly(frame, slots, nullptr);
  if (is_equality(Op) && record->shortcut == Shortcut::identical) return Value::boolean(receiver == first);
  return (*record->entry)(slots,
                          {Op == Operator::logical_not ? 0
                           : Op == Operator::index_set ? 2
                                                       : 1},
                          record->method, nullptr);
}

// Values

HANDLER op_move(Cursor& at, Dst to, Src from) { return at.set(to, at[from]); }
HANDLER op_load_immediate(Cursor& at, Dst to, Imm bits) { return at.set(to, Value::from_bits(bits.value)); }
HANDLER op_load_literal(Cursor& at, Dst to, LiteralIndex, ValueSite site) {
  if (!at[site].is_false()) [[likely]]
    return at.set(to, at[site]);
  return at.finish(to, load_literal_at(at.published()->function, at.pc));
}
HANDLER op_new_string(Cursor& at, Dst to, LiteralIndex, ValueSite) {
  return at.set(to, new_string_at(at.frame()->function, at.pc));
}
HANDLER op_new_array(Cursor& at, Dst to, Window elements) {
  return at.set(to, new_array(Values(at[elements], elements.count)));
}
HANDLER op_new_hash(Cursor& at, Dst to, Window pairs) {
  at.published();
  return at.finish(to, new_hash_of(at[pairs], pairs.count));
}
HANDLER op_new_range(Cursor& at, Dst to, Src begin, Src end, Imm exclusive) {
  at.published();
  return at.finish(to, new_range(at[begin], at[end], exclusive.value != 0));
}
HANDLER op_stringify(Cursor& at, Dst to, Src value, CallSite) {
  if (at[value].is<String>()) return at.set(to, at[value]);
  return at.finish(to, stringify_slowly(at.published(), at[value]));
}
HANDLER op_interpolate(Cursor& at, Dst to, Window parts, Imm encoding) {
  at.published();
  return at.finish(to, concatenate({at[parts], parts.count}, static_cast<EncodingId>(encoding.value)));
}
HANDLER op_destructure(Cursor& at, DstWindow targets, Src value, Imm rest_index) {
  at.published();
  return check(destructure(at[targets], targets.count, rest_index.value, at[value]));
}
HANDLER op_array_size(Cursor& at, Dst size, Src array) {
  return at.set(size, Value::fixnum(static_cast<int64_t>(at[array].as<Array>()->size())));
}
HANDLER op_array_at(Cursor& at, Dst element, Src array, Src index) {
  return at.set(element, at[array].as<Array>()->at(at[index].as_fixnum()));
}

// Variables

[[gnu::always_inline]] inline Env* env_at(const Cursor& at, Small depth) {
  Env* env = at.frame()->env;
  for (uint16_t left = depth.value; left != 0; left--) env = env->parent;
  return env;
}
HANDLER op_get_env(Cursor& at, Dst to, Small depth, Small slot) {
  return at.set(to, env_at(at, depth)->slots()[slot.value]);
}
HANDLER op_set_env(Cursor& at, Small depth, Small slot, Src from) {
  env_at(at, depth)->store(slot.value, at[from]);
  return Step::next;
}

[[gnu::always_inline]] inline bool is_inline_hit(Value self, IvarAccess access) {
  return self.is_cell() && self.as_cell()->shape_id == access.shape_id() && access.is_inline();
}
HANDLER op_get_ivar(Cursor& at, Dst to, Name, IvarSite site) {
  Value self = at.registers[0];
  IvarAccess access = cache_at<IvarCache>(at.sites, site).latest;
  if (is_inline_hit(self, access)) [[likely]]
    return at.set(to, reinterpret_cast<Value*>(self.as_cell())[access.word_offset()]);
  return at.finish(to, get_ivar_at(at.published()->function, at.pc, self));
}
HANDLER op_set_ivar(Cursor& at, Name, Src from, IvarSite site) {
  Value self = at.registers[0];
  IvarAccess access = cache_at<IvarCache>(at.sites, site).latest;
  if (!is_inline_hit(self, access)) [[unlikely]]
    return check(set_ivar_at(at.published()->function, at.pc, self, at[from]));
  heap::write_barrier(self.as_cell(), at[from].bits());
  reinterpret_cast<Value*>(self.as_cell())[access.word_offset()] = at[from];
  self.as_cell()->change_layout(access.next_shape_id());
  return Step::next;
}
HANDLER op_get_global(Cursor& at, Dst to, Name, ValueSite site) {
  auto* global = at[site].as<Global>();
  if (global && global->is_valid() && !global->value->is_undefined()) [[likely]]
    return at.set(to, global->value);
  return at.finish(to, get_global_at(at.published()->function, at.pc));
}
HANDLER op_set_global(Cursor& at, Name, Src from, ValueSite site) {
  auto* global = at[site].as<Global>();
  if (!global || !global->is_valid()) return check(set_global_at(at.published()->function, at.pc, at[from]));
  global->value.set(global, at[from]);
  return Step::next;
}

[[gnu::always_inline]] inline bool is_current(const ConstantCache* cache, Value key) {
  return cache && cache->key == key && cache->watchpoint->is_valid();
}
HANDLER op_get_constant(Cursor& at, Dst to, Name, ValueSite site) {
  Context* context = at.frame()->context;
  if (is_current(at[site].as<ConstantCache>(), context->cref.get())) [[likely]]
    return at.set(to, at[site].as<ConstantCache>()->value);
  return at.finish(to, get_constant_at(at.published()->function, at.pc, context));
}
HANDLER op_get_scoped_constant(Cursor& at, Dst to, Src scope, Name, ValueSite site) {
  if (is_current(at[site].as<ConstantCache>(), at[scope])) [[likely]]
    return at.set(to, at[site].as<ConstantCache>()->value);
  return at.finish(to, get_scoped_constant_at(at.published()->function, at.pc, at[scope]));
}
HANDLER op_load_once(Cursor& at, Dst to, Target target, ValueSite site) {
  if (at[site].is_false()) return Step::next;
  at[to] = at[site];
  return at.jump(target);
}
HANDLER op_store_once(Cursor& at, Src value, ValueSite site) {
  store_site(at.frame()->function, site.index, at[value]);
  return Step::next;
}

// The frame's own state

[[gnu::always_inline]] inline Function* child_at(const Cursor& at, ValueSite site) {
  return at[site].is_false() ? child_function_at(at.frame()->function, at.pc) : at[site].as<Function>();
}
HANDLER op_load_context(Cursor& at, Dst context) { return at.set(context, at.frame()->context); }
HANDLER op_load_env(Cursor& at, Dst env) { return at.set(env, at.frame()->env); }
HANDLER op_load_function(Cursor& at, Dst function, Child, ValueSite site) {
  return at.set(function, child_at(at, site));
}
HANDLER op_load_block(Cursor& at, Dst block) {
  return at.set(block, at.frame()->env ? method_block_of(at.frame()) : at.frame()->passed_block);
}
HANDLER op_load_passed_block(Cursor& at, Dst block) { return at.set(block, at.frame()->passed_block); }
HANDLER op_make_block(Cursor& at, Dst block, BlockStorage storage, Child, ValueSite site) {
  Function* function = child_at(at, site);
  auto* descriptor = reinterpret_cast<Block*>(&at[storage]);
  *descriptor = {{{.type = CellType::block}}, function, at.frame()->env, at.registers[0], at.frame()->context, nullptr};
  return at.set(block, descriptor);
}
HANDLER op_to_block(Cursor& at, Dst block, Src value, ValueSite) {
  return at.finish(block, to_block_at(at.published()->function, at.pc, at[value], at.frame()->context));
}
HANDLER op_to_proc(Cursor& at, Dst proc, Src block) { return at.set(proc, proc_or_nil(at[block].as<Block>())); }

// Calls

[[gnu::always_inline]] inline Value* slots_for(const Cursor& at, Arguments arguments, Value receiver) {
  Value* slots = at[arguments] - 1;
  slots[0] = receiver;
  return slots;
}
HANDLER op_call(Cursor& at, Dst result, Src receiver, Arguments arguments, Name, CallFlags, CallSite site) {
  Value self = at[receiver];
  CallRecord* record = cached_record(at[site], self);
  if (!record) [[unlikely]]
    return at.finish(result, call_slowly(at.published(), slots_for(at, arguments, self), nullptr));
  if (record->shortcut == Shortcut::none) {
    at.published();
    return at.finish(result,
                     (*record->entry)(slots_for(at, arguments, self), {arguments.count}, record->method, nullptr));
  }
  if (record->shortcut == Shortcut::read_slot) [[likely]]
    return at.set(result, reinterpret_cast<Value*>(self.as_cell())[record->word_offset]);
  if (record->shortcut == Shortcut::write_slot && !self.as_cell()->needs_barrier()) {
    return at.set(result, reinterpret_cast<Value*>(self.as_cell())[record->word_offset] = *at[arguments]);
  }
  if (record->shortcut == Shortcut::is_nil) return at.set(result, Value::boolean(self.is_nil()));
  return at.finish(result, take_shortcut(at.published(), slots_for(at, arguments, self), {arguments.count}, record));
}
HANDLER op_call_with_block(Cursor& at, Dst result, Src receiver, Arguments arguments, Src block, Name, CallFlags flags,
                           CallSite site) {
  CallRecord* record = cached_record(at[site], at[receiver]);
  auto* passed = at[block].as<Block>();
  Value* slots = slots_for(at, arguments, at[receiver]);
  Frame* frame = at.published();
  if (!record) [[unlikely]]
    return at.finish(result, call_slowly(frame, slots, passed));
  if (flags.has(CallFlags::catches_break)) {
    return at.finish(result, call_catching_break(frame, slots, {arguments.count}, record, passed));
  }
  return at.finish(result, (*record->entry)(slots, {arguments.count}, record->method, passed));
}
HANDLER op_call_general(Cursor& at, Dst result, Src receiver, Arguments arguments, Src block, Name name,
                        CallFlags flags, CallSite site, LiteralIndex, ValueSite seen) {
  if (flags.has(CallFlags::splat | CallFlags::keyword_hash))
    note_spread(at.sites[seen.index], flags, {at[arguments], arguments.count});
  Block* passed = flags.has(CallFlags::has_block) ? at[block].as<Block>() : nullptr;
  Value* slots = slots_for(at, arguments, at[receiver]);
  Frame* frame = at.published();
  if (flags.has(CallFlags::catches_break)) return at.finish(result, call_slowly(frame, slots, passed));
  CallPoint point{frame->function, at.pc, site, name.index, flags, arguments.count};
  return at.finish(result, call_at(point, slots, passed, frame->context, at.registers[0]));
}
HANDLER op_yield(Cursor& at, Dst result, Src block, Arguments arguments) {
  auto* callee = at[block].as<Block>();
  at.published();
  return at.finish(result, callee ? call_block(callee, {at[arguments] - 1, {arguments.count}}) : raise_no_block());
}
[[gnu::always_inline]] inline Value run_primitive(const Cursor& at, Arguments arguments, Block* block, Name name,
                                                  ValueSite site) {
  Frame* frame = at.published();
  Method* method = at[site].is_false() ? bind_primitive(frame->function, name, site) : at[site].as<Method>();
  if (!method) return Unwind{};
  if (method->kind == MethodKind::builtin && arguments.count > 0) {
    return method->entry(at[arguments], {arguments.count - 1U}, method, block);
  }
  return (*method->entry_word())(slots_for(at, arguments, Value::nil()), {arguments.count}, method, block);
}
HANDLER op_primitive(Cursor& at, Dst result, Arguments arguments, Name name, ValueSite site) {
  return at.finish(result, run_primitive(at, arguments, nullptr, name, site));
}
HANDLER op_primitive_with_block(Cursor& at, Dst result, Arguments arguments, Src block, Name name, ValueSite site) {
  Value returned = run_primitive(at, arguments, at[block].as<Block>(), name, site);
  return at.finish(result, returned);
}

// Operators

[[gnu::always_inline]] inline Array* plain_array(Value value, uint32_t shape_mask) {
  bool matches = value.is_cell() && (value.as_cell()->shape_id & shape_mask) == shapes::array;
  return matches ? value.as<Array>() : nullptr;
}
[[gnu::always_inline]] inline bool is_within(const Array* array, Value index) {
  return array && index.is_fixnum() && static_cast<size_t>(index.as_fixnum()) < array->length;
}

template <Operator Op, class Right>
HANDLER op_binary(Cursor& at, Dst result, Src lhs, Right rhs, Profile seen, CallSite site) {
  Value left = at[lhs];
  Value right = at[rhs];
  Value value;
  if constexpr (Op == Operator::index) {
    if (Array* array = plain_array(left, ~1U); is_within(array, right)) [[likely]] {
      note(at[seen], profile_of_read(array));
      return at.set(result, array->data[right.as_fixnum()]);
    }
  }
  if (left.is_fixnum() && right.is_fixnum() && apply_to_fixnums(Op, left, right, value)) [[likely]] {
    note(at[seen], profile::fixnums);
    return at.set(result, value);
  }
  if (takes_floats(Op) && left.is_flonum() && right.is_flonum()) {
    note(at[seen], profile::floats);
    return at.set(result, apply_to_floats(Op, left.as_flonum(), right.as_flonum()));
  }
  if constexpr (Op == Operator::shift_left) {
    if (Array* array = plain_array(left, ~0U); array && array->length < array->capacity) {
      note(at[seen], profile::array);
      array->push(right);
      return at.set(result, left);
    }
  }
  if (is_equality(Op) && is_equal_by_identity(left, right)) {
    note(at[seen], profile::immediates);
    return at.set(result, Value::boolean(compare(Op, left.bits(), right.bits())));
  }
  return at.finish(result, operate_slowly<Op>(at.published(), at[seen], at[site], left, right));
}
template <Operator Op, class Right>
HANDLER op_compare_branch(Cursor& at, Src lhs, Right rhs, Small sense, Target target, Profile seen, CallSite site) {
  Value left = at[lhs];
  Value right = at[rhs];
  bool wanted = sense.value != 0;
  if (left.is_fixnum() && right.is_fixnum()) [[likely]] {
    bool holds = compare(Op, static_cast<int64_t>(left.bits()), static_cast<int64_t>(right.bits()));
    return at.branch(holds == wanted, target, seen, profile::fixnums);
  }
  if (left.is_flonum() && right.is_flonum()) {
    return at.branch(compare(Op, left.as_flonum(), right.as_flonum()) == wanted, target, seen, profile::floats);
  }
  if (is_equality(Op) && is_equal_by_identity(left, right)) {
    return at.branch(compare(Op, left.bits(), right.bits()) == wanted, target, seen, profile::immediates);
  }
  Value result = operate_slowly<Op>(at.published(), at[seen], at[site], left, right);
  return result.is_unwind() ? Step::unwinding : at.branch(result.is_truthy() == wanted, target, seen);
}
template <Operator Op>
HANDLER op_index_set(Cursor& at, Src receiver, Src key, Src value, Profile seen, CallSite site) {
  Array* array = plain_array(at[receiver], ~0U);
  if (!is_within(array, at[key])) {
    return check(operate_slowly<Op>(at.published(), at[seen], at[site], at[receiver], at[key], at[value]));
  }
  note(at[seen], profile::array);
  array->store(at[key].as_fixnum(), at[value]);
  return Step::next;
}
template <Operator Op>
HANDLER op_logical_not(Cursor& at, Dst result, Src value, Profile seen, CallSite site) {
  if (!at[value].is_cell()) {
    note(at[seen], profile::immediates);
    return at.set(result, Value::boolean(!at[value].is_truthy()));
  }
  CallRecord* record = cached_record(at[site], at[value]);
  if (record && record->shortcut == Shortcut::logical_not) return at.set(result, Value::boolean(false));
  return at.finish(result, operate_slowly<Op>(at.published(), at[seen], at[site], at[value], {}));
}

// Control

HANDLER op_jump(Cursor& at, Target target) { return at.jump(target); }
HANDLER op_loop(Cursor& at, Target header) {
  bool is_due = reinterpret_cast<uintptr_t>(at.registers) < __atomic_load_n(&current.stack_limit, __ATOMIC_RELAXED);
  if (--at.frame()->function->budget < 0 || is_due) [[unlikely]]
    return Step::looping;
  return at.jump(header);
}
HANDLER op_branch_truthy(Cursor& at, Src value, Small sense, Target target, Profile seen) {
  return at.branch(at[value].is_truthy() == (sense.value != 0), target, seen);
}
HANDLER op_branch_immediate(Cursor& at, Src value, Imm bits, Small sense, Target target, Profile seen) {
  return at.branch((at[value] == Value::from_bits(bits.value)) == (sense.value != 0), target, seen);
}
HANDLER op_switch_literal(Cursor& at, Src value, Imm count, LiteralIndex, ValueSite, Profile seen) {
  Value found = switch_index_at(at.published()->function, at.pc, at[value]);
  if (found.is_unwind()) return Step::unwinding;
  int64_t index = found.as_fixnum();
  uint8_t kind = at[value].is_cell() || at[value].is_flonum() ? profile::mixed : profile::immediates;
  note(at[seen], kind | (index > count.value ? profile::not_taken : profile::taken));
  constexpr int64_t first = info_of(Opcode::switch_literal).length;
  return at.jump({static_cast<int32_t>(first + index * info_of(Opcode::case_target).length)});
}
HANDLER op_case_target(Cursor& at, Target target, Profile seen) { return at.branch(true, target, seen); }
HANDLER op_leave(Cursor&, Src) { return Step::leaving; }
HANDLER op_break_block(Cursor& at, Src result) {
  Frame* frame = at.published();
  return check(start_break(frame->function, frame->env, (frame->flags & Frame::lambda_flag) != 0, at[result]));
}
HANDLER op_return_from_block(Cursor& at, Src result) {
  Frame* frame = at.published();
  return check(start_return(frame->function, frame->env, (frame->flags & Frame::lambda_flag) != 0, at[result]));
}
HANDLER op_rethrow(Cursor& at, Src reason) {
  at.published();
  return check(start_rethrow(at[reason]));
}
HANDLER op_restore_error(Cursor& at, Src saved) {
  current.error = at[saved];
  return Step::next;
}

}  // namespace shinku::handlers

#undef HANDLER

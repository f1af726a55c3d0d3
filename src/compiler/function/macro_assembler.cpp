#include "compiler/function/macro_assembler.h"

#include <algorithm>

#include "compiler/compilation.h"

namespace shinku::compiler {

void MacroAssembler::deliver(Destination to, Reg from) {
  if (to.kind == Destination::in_register && to.index != from) emit(Opcode::move, to.index, from);
  if (to.kind != Destination::returned) return;
  // A function that runs off its end returns from its last line.
  int32_t current_line = line();
  if (!unit_.is_core()) set_line(image_.end.line);
  emit(Opcode::leave, from);
  set_line(current_line);
}

void MacroAssembler::deliver_constant(Destination to, Opcode load, uint32_t operand) {
  if (to.is_discarded()) return;
  TemporaryScope temporaries(registers);
  Reg result = registers.register_for(to);
  emit(load, result, operand);
  deliver(to, result);
}

Reg MacroAssembler::push_loaded(Opcode load, uint32_t operand) {
  emit(load, registers.top(), operand);
  return registers.temporary();
}

Reg MacroAssembler::push_context() {
  emit(Opcode::load_context, registers.top());
  return registers.temporary();
}

void MacroAssembler::emit_primitive(Destination to, Reg scratch, std::string_view name) {
  Reg result = to.kind == Destination::in_register ? to.index : scratch;
  emit(Opcode::primitive, result, scratch + 1, registers.top() - scratch - 1, unit_.literals.name(name));
  registers.set_top(scratch + 1);
  deliver(to, result);
}

Reg MacroAssembler::primitive_of(std::string_view name, std::initializer_list<Reg> arguments) {
  Reg scratch = registers.temporary();
  for (Reg argument : arguments) push_copy(argument);
  emit_primitive(scratch, scratch, name);
  return scratch;
}

// CRuby's C makes real calls of these, so a program that patches a core class's changes what the rest of it does.
static bool is_dispatched_by_cruby(std::string_view name, bool is_on_self) {
  constexpr std::string_view names[] = {
      "<=>",  "===",     "_fork", "backtrace", "close", "coerce",  "detailed_message", "eql?", "exception", "gem",
      "hash", "inspect", "irb",   "message",   "pp",    "require", "respond_to?",      "succ", "warn",      "write"};
  return (is_on_self && name == "each") || std::ranges::find(names, name) != std::end(names);
}

void MacroAssembler::emit_call(CallSetup call, std::string_view name, Destination to) {
  if (unit_.calls_originals && (call.flags & (CallFlags::yield_call | CallFlags::super_call)) == 0 &&
      !is_dispatched_by_cruby(name, (call.flags & CallFlags::allows_private) != 0))
    call.flags |= CallFlags::original;
  constexpr uint16_t simple_flags = CallFlags::allows_private | CallFlags::variable_call | CallFlags::has_block |
                                    CallFlags::catches_break | CallFlags::original;
  Reg result = to.kind == Destination::in_register ? to.index : call.scratch;
  Reg first = call.scratch + 1;
  if (call.flags == CallFlags::yield_call) {
    emit(Opcode::yield, result, call.receiver, first, call.count);
  } else if ((call.flags & ~simple_flags) != 0) {
    emit(Opcode::call_general, result, call.receiver, first, call.count, call.block, unit_.literals.name(name),
         call.flags, call.keywords);
  } else if ((call.flags & CallFlags::has_block) != 0) {
    emit(Opcode::call_with_block, result, call.receiver, first, call.count, call.block, unit_.literals.name(name),
         call.flags);
  } else {
    emit(Opcode::call, result, call.receiver, first, call.count, unit_.literals.name(name), call.flags);
  }
  registers.set_top(first);
  deliver(to, result);
}

Reg MacroAssembler::call_on(Reg receiver, std::string_view name, std::initializer_list<Reg> arguments) {
  CallSetup call{
      .scratch = registers.temporary(), .receiver = receiver, .count = static_cast<uint32_t>(arguments.size())};
  for (Reg argument : arguments) push_copy(argument);
  emit_call(call, name, call.scratch);
  return call.scratch;
}

void MacroAssembler::emit_primitive_call(const CallSetup& call, std::string_view name, Destination to) {
  if ((call.flags & CallFlags::has_block) == 0) return emit_primitive(to, call.scratch, name);
  Reg result = to.kind == Destination::in_register ? to.index : call.scratch;
  emit(Opcode::primitive_with_block, result, call.scratch + 1, call.count, call.block, unit_.literals.name(name));
  deliver(to, result);
}

}  // namespace shinku::compiler

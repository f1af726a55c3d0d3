#include "interpreter/claims.h"

#include "runtime/calls/sites.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/variables.h"
#include "runtime/objects/object.h"
#include "runtime/parallel/ownership.h"
#include "runtime/parallel/updates.h"
#include "runtime/values/array.h"

namespace shinku {

namespace {

void claim_to_write(Value object) {
  if (object.is_cell() && !object.as_cell()->is_frozen()) claim_first(object.as_cell(), Access::write);
}

Intent intent_of(const Frame* frame) { return intent_at(frame->function, frame->pc - frame->function->code); }

// For an update. `key` gives what claim_for_instruction takes.
template <class Key>
void claim_as_intended(Frame* frame, Value object, Key key) {
  if (!object.is_cell() || may_access(object.as_cell(), Access::update)) return;
  Intent intent = intent_of(frame);
  if (intent == Intent::write) claim_to_write(object);
  if (intent < Intent::update) return;
  claim_for_instruction(object.as_cell(), Access::update, frame->function,
                        intent == Intent::update_on_miss ? key() : Value::undefined());
}

// For a variable, whose holder's frozen bit may mean something else.
template <class Misses>
void claim_to_read(Frame* frame, Cell* holder, Misses misses) {
  if (may_access(holder, Access::update)) return;
  Intent intent = intent_of(frame);
  bool writes = intent == Intent::write && (!is_ruby_type(holder->type) || !holder->is_frozen());
  if (intent != Intent::update) claim_first(holder, writes ? Access::write : Access::read);
  if (intent == Intent::update || (intent == Intent::update_on_miss && misses()))
    claim_for_instruction(holder, Access::update, frame->function);
}

Env* env_at(const Frame* frame, Small depth) {
  Env* env = frame->env;
  for (uint16_t left = depth.value; left != 0; left--) env = env->parent;
  return env;
}

// Null unless it is a plain variable. Hooks look after their own state.
Global* plain_global(Function* function, Name name, ValueSite site) {
  Global* global = function->sites[site.index].is_false() ? global_named(function->unit->symbol(name.index))
                                                          : function->sites[site.index].as<Global>();
  if (global->alias) global = global->alias;
  return global->getter || global->setter ? nullptr : global;
}

void claim_receiver(Frame* frame, Value receiver, Arguments arguments, Name name, CallSite site) {
  if (!receiver.is_cell() || may_access(receiver.as_cell(), Access::update)) return;
  claim_as_intended(frame, receiver, [&] {
    return arguments.count > 0 ? frame->registers()[arguments.first] : Value(frame->function->unit->symbol(name.index));
  });
  // The handler reads and writes attributes by itself, through any of the site's records.
  if (!cache_at<CallCache>(frame->function->sites, site).latest) return;
  const CallRecord* record = record_for_shape(shape_id_of(receiver), frame->function->unit->symbol(name.index));
  if (!record->method) return;
  if (record->method->kind == MethodKind::attr_reader) claim_first(receiver.as_cell(), Access::read);
  if (record->method->kind == MethodKind::attr_writer) claim_to_write(receiver);
}

void claim_for_primitive(Frame* frame, Arguments arguments) {
  if (arguments.count != 2 || frame->function->is_core() || intent_of(frame) == Intent::none) return;
  const Value* operands = frame->registers() + arguments.first;
  // A class variable has a Context there, and its primitive sees to the rest.
  if (operands[0].is_cell() && is_ruby_type(operands[0].as_cell()->type))
    claim_as_intended(frame, operands[0], [&] { return operands[1]; });
}

template <class... Operands, class Visit>
void decode(const Frame* frame, Visit visit) {
  Decoder<void(Operands...)>::apply(frame->pc, visit);
}

}  // namespace

bool needs_claim(Opcode opcode) {
  constexpr Opcode all[] = {Opcode::get_env,    Opcode::set_env,       Opcode::get_ivar,  Opcode::set_ivar,
                            Opcode::get_global, Opcode::set_global,    Opcode::call,      Opcode::call_with_block,
                            Opcode::primitive,  Opcode::index,         Opcode::index_int, Opcode::index_set,
                            Opcode::shift_left, Opcode::shift_left_int};
  return std::ranges::count(all, opcode) != 0;
}

void claim_operands(Frame* frame) {
  Function* function = frame->function;
  Value* registers = frame->registers();
  Value self = registers[0];
  auto claim_indexed = [&](Value receiver, Value key) {
    claim_as_intended(frame, receiver, [key] { return key; });
    if (receiver.is<Array>()) claim_first(receiver.as_cell(), Access::read);
  };
  auto claim_changed = [&](Value receiver) {
    if (receiver.is<Array>()) claim_to_write(receiver);
  };
  switch (opcode_at(frame->pc)) {
    case Opcode::get_env:
      return decode<Dst, Small, Small>(frame, [&](Dst, Small depth, Small slot) {
        Env* env = env_at(frame, depth);
        claim_to_read(frame, env, [&] { return !env->slots()[slot.value].is_truthy(); });
      });
    case Opcode::set_env:
      return decode<Small>(frame, [&](Small depth) { claim_first(env_at(frame, depth), Access::write); });
    case Opcode::get_ivar:
      return decode<Dst, Name>(frame, [&](Dst, Name name) {
        auto misses = [&] { return !get_ivar_or_nil(self, function->ivar_name(name.index)).is_truthy(); };
        if (self.is_cell()) claim_to_read(frame, self.as_cell(), misses);
      });
    case Opcode::set_ivar: return claim_to_write(self);
    case Opcode::get_global:
      return decode<Dst, Name, ValueSite>(frame, [&](Dst, Name name, ValueSite site) {
        if (Global* global = plain_global(function, name, site))
          claim_to_read(frame, global, [&] { return global->value->is_undefined() || !global->value->is_truthy(); });
      });
    case Opcode::set_global:
      return decode<Name, Src, ValueSite>(frame, [&](Name name, Src, ValueSite site) {
        if (Global* global = plain_global(function, name, site)) claim_first(global, Access::write);
      });
    case Opcode::call:
      return decode<Dst, Src, Arguments, Name, CallFlags, CallSite>(
          frame, [&](Dst, Src receiver, Arguments arguments, Name name, CallFlags, CallSite site) {
            claim_receiver(frame, registers[receiver.index], arguments, name, site);
          });
    case Opcode::call_with_block:
      return decode<Dst, Src, Arguments>(frame, [&](Dst, Src receiver, Arguments arguments) {
        if (arguments.count > 0)
          claim_as_intended(frame, registers[receiver.index], [&] { return registers[arguments.first]; });
      });
    case Opcode::primitive:
      return decode<Dst, Arguments>(frame, [&](Dst, Arguments arguments) { claim_for_primitive(frame, arguments); });
    case Opcode::index:
      return decode<Dst, Src, Src>(
          frame, [&](Dst, Src receiver, Src key) { claim_indexed(registers[receiver.index], registers[key.index]); });
    case Opcode::index_int:
      return decode<Dst, Src, Imm>(frame, [&](Dst, Src receiver, Imm key) {
        claim_indexed(registers[receiver.index], Value::fixnum(key.value));
      });
    case Opcode::index_set: return decode<Src>(frame, [&](Src receiver) { claim_changed(registers[receiver.index]); });
    case Opcode::shift_left:
    case Opcode::shift_left_int:
      return decode<Dst, Src>(frame, [&](Dst, Src receiver) { claim_changed(registers[receiver.index]); });
    default: return;
  }
}

}  // namespace shinku

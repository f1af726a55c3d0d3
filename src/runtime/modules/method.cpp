// Making methods, and changing method tables.
#include "runtime/modules/method.h"

#include <algorithm>
#include <cstring>

#include "runtime/boot.h"
#include "runtime/calls/block.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/module_links.h"
#include "runtime/modules/original_methods.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/hash.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

Value read_attribute(Value* slots, CallInfo info, Cell* callee, Block*) {
  if (info.bits != 0) return raise_arity(CallArguments{slots, info}.with_keyword_hash().count(), 0, 0);
  return get_ivar_checked(slots[0], static_cast<Method*>(callee)->payload->as_symbol());
}

Value write_attribute(Value* slots, CallInfo info, Cell* callee, Block*) {
  if (info.has_keywords()) info = CallArguments{slots, info}.with_keyword_hash().info;
  if (info.count() != 1) return raise_arity(info.count(), 1, 1);
  TRY(check_mutable(slots[0]));
  Symbol name = static_cast<Method*>(callee)->payload->as_symbol();
  if (ractors_exist) TRY(check_ivar_write(slots[0], name));
  set_ivar(slots[0].as_cell(), name, slots[1]);
  return slots[1];
}

Value call_block_method(Value* slots, CallInfo info, Cell* callee, Block* passed) {
  auto* method = static_cast<Method*>(callee);
  auto* body = method->payload->as<Block>();
  if (ractors_exist) TRY(check_block_method_call(body));
  if (!body->function()) return call_block(body, {slots, info}, passed);
  Block bound = rebound_block(body, slots[0], method);
  return call_block(&bound, {slots, info}, passed);
}

Method* new_method(Symbol name, MethodKind kind, Value payload, Cref* cref) {
  auto* method = heap::allocate<Method>(CellType::method);
  method->method.set(method, method);
  method->cref.set(method, cref);
  method->payload.set(method, payload);
  method->name = method->original_name = name;
  method->kind = kind;
  method->set_flag(Method::core_flag, is_booting);
  return method;
}

}  // namespace

Cref* new_cref(Cref* parent, Module* module) {
  auto* cref = heap::allocate<Cref>(CellType::cref);
  cref->parent.set(cref, parent);
  cref->module.set(cref, module);
  if (parent) cref->refinements.set(cref, parent->refinements);
  return cref;
}

Context* new_context(Method* method, Cref* cref) {
  auto* context = heap::allocate<Context>(CellType::context);
  context->method.set(context, method);
  context->cref.set(context, cref);
  return context;
}

const Entry* Method::entry_word() const { return kind == MethodKind::ruby ? &payload->as<Function>()->entry : &entry; }

Function* Method::function() const {
  if (kind == MethodKind::ruby) return payload->as<Function>();
  return kind == MethodKind::block ? payload->as<Block>()->function() : nullptr;
}

Method* new_ruby_method(Symbol name, Function* function, Cref* cref) {
  Method* method = new_method(name, MethodKind::ruby, function, cref);
  method->set_flag(Method::core_flag, function->is_core());
  return method;
}

Method* new_attribute_method(Symbol name, MethodKind kind, Symbol variable) {
  Method* method = new_method(name, kind, variable, nullptr);
  method->entry = kind == MethodKind::attr_reader ? read_attribute : write_attribute;
  method->arity = kind == MethodKind::attr_reader ? 0 : 1;
  return method;
}

Method* new_block_method(Symbol name, Block* block) {
  Block* body = new_proc(classes.proc, block, true)->block;
  note_block_method(block, body);
  Method* method = new_method(name, MethodKind::block, body, body->context ? body->context->cref.get() : nullptr);
  method->entry = call_block_method;
  return method;
}

Method* new_marker_method(Symbol name, MethodKind kind) { return new_method(name, kind, Value::nil(), nullptr); }

Method* copy_method(const Method* method) {
  auto* copy = heap::allocate<Method>(CellType::method);
  std::memcpy(static_cast<void*>(static_cast<Cell*>(copy) + 1), static_cast<const Cell*>(method) + 1,
              sizeof(Method) - sizeof(Cell));
  copy->flags = method->flags;
  copy->method.set(copy, copy);
  return copy;
}

void install_method(Module* module, Method* method) {
  run_alone_to_change(module);
  RuntimeLock lock;
  keep_original_method(module, method->name);
  method->owner.set(method, module);
  if (!method->defined_in) method->defined_in.set(method, module);
  if (!module->methods) module->methods.publish(module, new_runtime_table());
  module->methods->store_identical(method->name, method);
  invalidate_method(module, method->name);
}

void uninstall_method(Module* module, Symbol name) {
  run_alone_to_change(module);
  RuntimeLock lock;
  keep_original_method(module, name);
  if (module->methods) module->methods->remove_identical(name);
  invalidate_method(module, name);
}

void note_refined_method(Module* module, Symbol name) {
  RuntimeLock lock;
  std::vector<Symbol>& names = module->links->refined_names;
  if (std::ranges::count(names, name) != 0) return;
  names.push_back(name);
  add_fact(name, NameFact::refined);
  invalidate_method(module, name);
}

}  // namespace shinku

#include "runtime/calls/block.h"

#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/module.h"
#include "runtime/objects/coerce.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

Proc* wrap_in_proc(uint32_t shape_id, const Block* block, bool lambda) {
  auto* proc = allocate_shaped<Proc>(CellType::proc, shape_id);
  auto* copy = heap::allocate<Block>(CellType::block);
  *copy = rebound_block(block, block->self, block->context);
  copy->flags = Block::heap_flag | (lambda ? Block::lambda_flag : 0);
  copy->proc = proc;
  proc->block.set(proc, copy);
  return proc;
}

// The block's self is the Symbol, and its context has the refinements.
Value call_symbol(Value* slots, CallInfo info, Cell* callee, Block* passed) {
  auto* block = static_cast<Block*>(callee);
  CallArguments arguments{slots, info};
  if (info.has_keywords() && arguments.positional_count() == 0)
    arguments.info.bits = arguments.with_keyword_hash().count();
  if (arguments.count() == 0) return raise(classes.argument_error, "no receiver given");
  CallRecord* record = record_for_shape(shape_id_of(slots[1]), block->self.as_symbol());
  if (record->is_public && !traces_builtins()) {
    TRY(check_stack());
    return call_record(record, arguments.without_first(), passed);
  }
  Caller caller{.flags = 0, .cref = block->context ? block->context->cref.get() : nullptr};
  return send(slots[1], block->self.as_symbol(), arguments.without_first(), passed, caller);
}
constinit Executable symbol_code{{.type = CellType::bytes}, call_symbol};

Proc* new_symbol_proc(Symbol name, Context* context) {
  Block block{{}, &symbol_code, nullptr, name, context, nullptr};
  return wrap_in_proc(shapes::proc, &block, true);
}

}  // namespace

void promote_env(Env* env) {
  while (env) {
    env = env->outermost();
    Block* block = env->block;
    if (!block || block->has(Block::heap_flag)) return;
    if (!block->proc) block->proc = wrap_in_proc(shapes::proc, block, block->is_lambda());
    env->block.set(env, block->proc->block);
    env = block->env;
  }
}

Proc* proc_of(Block* block) {
  if (!block->proc) {
    promote_env(block->env);
    block->proc = wrap_in_proc(shapes::proc, block, block->is_lambda());
  }
  return block->proc;
}

Proc* new_proc(Module* klass, const Block* block, bool lambda) {
  promote_env(block->env);
  return wrap_in_proc(bare_shape_id(klass), block, lambda);
}

Proc* new_native_proc(Executable* code, Value payload, bool lambda) {
  Block block{{}, code, nullptr, payload, nullptr, nullptr};
  return wrap_in_proc(shapes::proc, &block, lambda);
}

Proc* symbol_proc(Symbol name, Cref* cref) {
  if (cref && cref->refinements) return new_symbol_proc(name, new_context(nullptr, cref));
  static Hash* procs;
  if (auto* known = made_once(procs, new_runtime_table)->find_identical(name).try_as<Proc>()) return known;
  Proc* proc = new_symbol_proc(name, nullptr);
  procs->store_identical(name, proc);
  return proc;
}

Symbol symbol_of_block(const Block* block) { return block->code == &symbol_code ? block->self.as_symbol() : Symbol(); }

Result<Block*> to_block(Value value, Cref* cref) {
  if (value.is_nil()) return nullptr;
  if (auto* proc = value.try_as<Proc>()) return proc->block.get();
  Method* method = find_refined_method(dispatch_class_of(value), "to_proc"_sym, cref);
  if (value.is_symbol() && method && method->is_core()) return symbol_proc(value.as_symbol(), cref)->block.get();
  Value self = value;
  Value converted = TRY(method ? invoke(method, value, {&self, {0}}) : call_if_possible(value, "to_proc"_sym));
  if (auto* proc = converted.try_as<Proc>()) return proc->block.get();
  if (converted.is_undefined() || converted.is_nil()) {
    return raise(classes.type_error, "no implicit conversion of ", class_of(value), " into Proc");
  }
  return raise(classes.type_error, "can't convert ", class_of(value), " to Proc (", class_of(value), "#to_proc gives ",
               class_of(converted), ")");
}

Value call_block_under(Block* block, Value self, Cref* scope, CallArguments arguments) {
  if (!block->function()) return call_block(block, arguments);
  Cref* outer = block->context->cref;
  scope->parent.set(scope, outer);
  if (!scope->refinements && outer) scope->refinements.set(scope, outer->refinements);
  Block bound = rebound_block(block, self, new_context(block->context->method, scope));
  return call_block(&bound, arguments);
}

Value call_proc(Value* slots, CallInfo info, Cell*, Block* block) {
  TRY(check_stack());  // Native procs can call each other with no Ruby frame between.
  auto* proc = slots[0].try_as<Proc>();
  if (!proc || !proc->block) return raise_wrong_type(slots[0], "Proc");
  return call_block(proc->block, {slots, info}, block);
}

}  // namespace shinku

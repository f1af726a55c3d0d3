#include "jit/general_call.h"

#include "runtime/modules/module.h"
#include "runtime/values/array.h"

namespace shinku::jit {

Value call_as_written(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self) {
  return (info_at(call->point.pc).op ? operate_at : call_at)(call->point, slots, block, context, self);
}

Value call_catching_break(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self, Env* env) {
  open_break_target(env, block);
  return close_break_target(env, call_at(call->point, slots, block, context, self));
}

Value call_spread(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self) {
  return dispatch_at(call->point, {slots, call->info}, block, context, self);
}

static void fill_sets(const GeneralCall* call, const CallRecord* record) {
  for (const auto& set : call->sets) {
    if (set && set->meaning().method == record->method) set->offer(record);
  }
}

[[gnu::noinline]] static Value look_up_and_call(Value* slots, const GeneralCall* call, Block* block, Context* context,
                                                Value self) {
  CallRecord* record = record_for_shape(shape_id_of(slots[0]), call->name, call->caller);
  bool is_direct = record->is_callable(call->point.flags.has(CallFlags::allows_private));
  if (!is_direct) return call_spread(slots, call, block, context, self);
  if (slots[0].is_cell()) fill_sets(call, record);
  return call_record(record, {slots, call->info}, block);
}

// Its usual case needs no frame.
Value call_any_shape(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self) {
  CallRecord* record = recent_record_for_shape(shape_id_of(slots[0]), call->name, call->caller);
  if (!record || !record->is_public || call->sets[0]) return look_up_and_call(slots, call, block, context, self);
  return call_record(record, {slots, call->info}, block);
}

Value super_any_shape(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self) {
  // A method written with `def` runs only on the instances of its class, unlike a block that it has made.
  Method* running = context->method;
  if (context != running || running->kind != MethodKind::ruby || running->defined_in->is_refinement())
    return call_spread(slots, call, block, context, self);
  CallRecord* record = record_for_shape(shape_id_of(slots[0]), running->original_name, running);
  if (!record->method || record->is_refined) return call_spread(slots, call, block, context, self);
  if (slots[0].is_cell()) fill_sets(call, record);
  return call_record(record, {slots, call->info}, block);
}

Value operate_on_any_shape(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self) {
  bool has_fast_path = !slots[0].is_cell() || slots[0].is<Array>() || slots[0].is_float();
  return (has_fast_path ? call_as_written : call_any_shape)(slots, call, block, context, self);
}

}  // namespace shinku::jit

// Claiming objects, once threads have run in parallel. interpreter/claims.cpp does the same for the interpreter.
#include "jit/builder/builder.h"

#include <utility>
#include "runtime/parallel/safepoints.h"
#include "runtime/parallel/thread_statistics.h"

namespace shinku::jit {

void Builder::claim(Node* cell, Access access, Node* key) {
  if (!graph_.claims_objects || !block_) return;
  // An update belongs to the function that makes it. Otherwise the place is only for statistics.
  const Activation* place = frame_;
  while (access != Access::update && place->function->is_core() && place->caller) place = place->caller;
  Node* node = add(Op::claim, types::none, {cell, constant(place->function), key ? key : constant(Value::undefined())},
                   static_cast<int64_t>(access));
  node->size = place->function->is_core() && access != Access::update ? CodePlace::running : place->pc;
  node->state = state_before();
  node->reason = ExitReason::handover;
}

// Another thread may have changed the shape since it was last checked.
void Builder::claim_with_shape(Node* cell, Access access, uint32_t shape_id) {
  if (!graph_.claims_objects || shape_id <= shapes::bignum) return;
  claim(cell, access);
  require_shape(cell, shape_id);
}

void Builder::claim_receiver(const Call& call, Access access) {
  if (call.sibling_shape_ids.empty()) return claim_with_shape(call.receiver, access, call.shape_id);
  claim(call.receiver, access);
  if (graph_.claims_objects) require_any_shape(call.receiver, call.sibling_shape_ids);
}

Intent Builder::intent() const {
  return graph_.claims_objects ? intent_at(frame_->function, frame_->pc) : Intent::none;
}

void Builder::claim_if_cell(Node* value, Access access, Node* key) {
  if (!graph_.claims_objects || !may_be(value->type, types::cell)) return;
  if (is_subtype(value->type, types::cell) || value == frame_->env) return claim(value, access, key);
  Case of_cell = [&] {
    claim(value, access, key);
    return value;
  };
  select(has_type(value, types::cell), of_cell, [&] { return value; });
}

void Builder::claim_as_intended(Node* receiver, Node* key) {
  Intent intended = intent();
  if (intended == Intent::none) return;
  claim_if_cell(receiver, intended == Intent::write ? Access::write : Access::update,
                intended == Intent::update_on_miss ? key : nullptr);
}

Node* Builder::read_variable(Node* holder, const Case& read) {
  if (!graph_.claims_objects) return read();
  Intent intended = intent();
  if (intended == Intent::update) claim_if_cell(holder, Access::update);
  claim_if_cell(holder, intended == Intent::write ? Access::write : Access::read);
  Node* value = read();
  if (intended != Intent::update_on_miss || !block_) return value;
  Case on_miss = [&] {
    claim_if_cell(holder, Access::update);
    return value;
  };
  select(!has_type(value, types::truthy), on_miss, [&] { return value; });
  return value;
}

// As classify_back_edge would find, as far as the frames that are compiled here tell.
int64_t Builder::describe_poll() {
  const Activation* called = nullptr;
  const Activation* caller = frame_;
  while (caller && caller->function->is_core()) called = std::exchange(caller, caller->caller);
  CompiledPoll poll{Safepoint::back_edge, !caller, false};
  if (called && may_be(called->passed_block->type, types::false_value)) {
    bool may_yield = called->passed_block != no_block() && called->function->image->has(FunctionImage::uses_block);
    poll.point = may_yield ? Safepoint::unknown : Safepoint::late;
  }
  return std::bit_cast<uint32_t>(poll);
}

}  // namespace shinku::jit

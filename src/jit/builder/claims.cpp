#include "jit/builder/claims.h"

#include <utility>

#include "jit/builder/builder.h"
#include "runtime/parallel/safepoints.h"
#include "runtime/parallel/thread_statistics.h"

namespace shinku::jit {

void claim(Builder& b, Node* cell, Access access, Node* key) {
  if (!b.graph.claims_objects || !b.is_reachable()) return;
  // An update belongs to the function that makes it. Otherwise the place is only for statistics.
  const Activation* place = b.frame;
  while (access != Access::update && place->function->is_core() && place->caller) place = place->caller;
  Node* node =
      b.add(Op::claim, types::none, {cell, b.constant(place->function), key ? key : b.constant(Value::undefined())},
            static_cast<int64_t>(access));
  node->size = place->function->is_core() && access != Access::update ? CodePlace::running : place->pc;
  node->state = b.state_before();
  node->reason = ExitReason::handover;
}

// Another thread may have changed the shape since it was last checked.
void claim_with_shape(Builder& b, Node* cell, Access access, uint32_t shape_id) {
  if (!b.graph.claims_objects || shape_id <= shapes::bignum) return;
  claim(b, cell, access);
  b.require_shape(cell, shape_id);
}

void claim_receiver(Builder& b, const Call& call, Access access) {
  if (call.sibling_shape_ids.empty()) return claim_with_shape(b, call.receiver, access, call.shape_id);
  claim(b, call.receiver, access);
  if (b.graph.claims_objects) b.require_any_shape(call.receiver, call.sibling_shape_ids);
}

Intent intent(Builder& b) { return b.graph.claims_objects ? intent_at(b.frame->function, b.frame->pc) : Intent::none; }

void claim_if_cell(Builder& b, Node* value, Access access, Node* key) {
  if (!b.graph.claims_objects || !may_be(value->type, types::cell)) return;
  if (is_subtype(value->type, types::cell) || value == b.frame->env) return claim(b, value, access, key);
  Case of_cell = [&] {
    claim(b, value, access, key);
    return value;
  };
  b.select(has_type(value, types::cell), of_cell, [&] { return value; });
}

void claim_as_intended(Builder& b, Node* receiver, Node* key) {
  Intent intended = intent(b);
  if (intended == Intent::none) return;
  claim_if_cell(b, receiver, intended == Intent::write ? Access::write : Access::update,
                intended == Intent::update_on_miss ? key : nullptr);
}

Node* read_variable(Builder& b, Node* holder, const Case& read) {
  if (!b.graph.claims_objects) return read();
  Intent intended = intent(b);
  if (intended == Intent::update) claim_if_cell(b, holder, Access::update);
  claim_if_cell(b, holder, intended == Intent::write ? Access::write : Access::read);
  Node* value = read();
  if (intended != Intent::update_on_miss || !b.is_reachable()) return value;
  Case on_miss = [&] {
    claim_if_cell(b, holder, Access::update);
    return value;
  };
  b.select(!has_type(value, types::truthy), on_miss, [&] { return value; });
  return value;
}

// As classify_back_edge would find, as far as the frames that are compiled here tell.
int64_t describe_poll(Builder& b) {
  const Activation* called = nullptr;
  const Activation* caller = b.frame;
  while (caller && caller->function->is_core()) called = std::exchange(caller, caller->caller);
  CompiledPoll poll{Safepoint::back_edge, !caller, false};
  if (called && may_be(called->passed_block->type, types::false_value)) {
    bool may_yield = called->passed_block != b.no_block() && called->function->image->has(FunctionImage::uses_block);
    poll.point = may_yield ? Safepoint::unknown : Safepoint::late;
  }
  return std::bit_cast<uint32_t>(poll);
}

}  // namespace shinku::jit

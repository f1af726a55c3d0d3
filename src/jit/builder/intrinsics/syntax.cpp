// The intrinsics of the primitives that the compiler uses for splats and class variables.
#include "jit/builder/arguments.h"
#include "jit/builder/intrinsics/intrinsics.h"
#include "jit/builder/values.h"
#include "runtime/modules/class_variables.h"
#include "runtime/modules/recent_constants.h"
#include "runtime/threads/ractor.h"

namespace shinku::jit {

// The receiver is a temporary that nothing else has seen.
Node* intrinsics::splat_append(Builder& b, const BuiltinCall& call) {
  auto added = call.receiver->op == Op::new_array ? likely_elements(b, call.arguments[0]) : std::nullopt;
  if (!added) return nullptr;
  added->insert(added->begin(), call.receiver->inputs.begin(), call.receiver->inputs.end());
  return make_array(b, std::move(*added));
}

Node* intrinsics::splat_copy(Builder& b, const BuiltinCall& call) {
  auto elements = likely_elements(b, call.receiver);
  return elements ? make_array(b, std::move(*elements)) : nullptr;
}

Node* intrinsics::splat_keywords(Builder& b, const BuiltinCall& call) {
  Node* value = call.receiver;
  if (Node* copy = forward_keywords(b, value)) return copy;
  Case empty = [&] {
    b.require_shape(value, shapes::hash);
    claim(b, value, Access::read);
    b.require(is_equal(b.load(value, places::hash_size), b.fixnum(0)));
    return b.nil();
  };
  return b.choose({[&] { return b.require(has_type(value, types::nil)), b.nil(); }, empty},
                  [&] { return call_entry(b, call.method, call); });
}

// The table that has the variable for as long as the code lasts. Null if that is not known.
static Hash* table_of_class_variable(Builder& b, const BuiltinCall& call) {
  if (!call.receiver->is_constant()) return nullptr;
  auto* cref = value_of(b.fixed_field(call.receiver, places::context_cref)).as<Cref>();
  ConstantCache* known = settle_class_variable(cref, symbol_in(call.arguments[0]));
  if (!known) return nullptr;
  b.record(StepKind::class_variables, {cref, symbol_in(call.arguments[0])});
  b.depend_on(known->watchpoint);
  return known->value.as<Module>()->class_variables;
}

Node* intrinsics::has_class_variable(Builder& b, const BuiltinCall& call) {
  return table_of_class_variable(b, call) ? b.graph.boolean(true) : nullptr;
}

Node* intrinsics::get_class_variable(Builder& b, const BuiltinCall& call) {
  Hash* known = table_of_class_variable(b, call);
  if (!known) return nullptr;
  Node* table = b.constant(known);
  claim_as_intended(b, table, call.arguments[0]);
  claim(b, table, Access::read);
  auto* find = +[](Hash* variables, Value name) { return variables->find_identical(name); };
  return b.call_c(Op::call_reading, find, {table, call.arguments[0]});
}

Node* intrinsics::kernel_module(Builder& b, const BuiltinCall& /*call*/) { return b.constant(classes.kernel); }

Node* intrinsics::object_class(Builder& b, const BuiltinCall& /*call*/) { return b.constant(classes.object); }

}  // namespace shinku::jit

// The intrinsics of the primitives that the compiler uses for splats and class variables.
#include "jit/builder/intrinsics/intrinsic.h"
#include "runtime/modules/class_variables.h"
#include "runtime/modules/recent_constants.h"
#include "runtime/threads/ractor.h"

namespace shinku::jit {

namespace {

// The receiver is a temporary that nothing else has seen.
Node* append_splat(Builder& b, const BuiltinCall& call) {
  auto added = call.receiver->op == Op::new_array ? b.likely_elements(call.arguments[0]) : std::nullopt;
  if (!added) return nullptr;
  added->insert(added->begin(), call.receiver->inputs.begin(), call.receiver->inputs.end());
  return b.make_array(std::move(*added));
}

Node* copy_splat(Builder& b, const BuiltinCall& call) {
  auto elements = b.likely_elements(call.receiver);
  return elements ? b.make_array(std::move(*elements)) : nullptr;
}

Node* splat_keywords(Builder& b, const BuiltinCall& call) {
  Node* value = call.receiver;
  if (Node* copy = b.forward_keywords(value)) return copy;
  Case empty = [&] {
    b.require_shape(value, shapes::hash);
    b.claim(value, Access::read);
    b.require(is_equal(b.load(value, places::hash_size), b.fixnum(0)));
    return b.nil();
  };
  return b.choose({[&] { return b.require(has_type(value, types::nil)), b.nil(); }, empty},
                  [&] { return b.call_entry(call.method, call); });
}

Node* read_class_variable(Builder& b, const BuiltinCall& call) {
  if (!call.receiver->is_constant() || ractors_exist) return nullptr;
  Module* scope = value_of(call.receiver).as<Context>()->cref->module;
  bool is_plain =
      scope && !scope->is_singleton() && !value_of(call.receiver).as<Context>()->cref->has(Cref::from_block_eval);
  ConstantCache* known = is_plain ? recent_constant(scope, symbol_in(call.arguments[0])) : nullptr;
  if (!known || !value_of(call.receiver).as<Context>()->cref->parent) return nullptr;
  b.depend_on(known->watchpoint);
  Node* table = b.constant(known->value.as<Module>()->class_variables.get());
  b.claim_as_intended(table, call.arguments[0]);
  b.claim(table, Access::read);
  auto* find = +[](Hash* variables, Value name) { return variables->find_identical(name); };
  return b.call_c(Op::call_reading, find, {table, call.arguments[0]});
}

constexpr Intrinsic all[] = {
    {nullptr, "syntax_splat_append", 1, append_splat},
    {nullptr, "syntax_splat_copy", 0, copy_splat},
    {nullptr, "syntax_keywords", 0, splat_keywords},
    {nullptr, "syntax_get_class_variable", 1, read_class_variable},
    {nullptr, "syntax_kernel_module", 0, [](Builder& b, const BuiltinCall&) { return b.constant(classes.kernel); }},
    {nullptr, "syntax_object_class", 0, [](Builder& b, const BuiltinCall&) { return b.constant(classes.object); }},
};

}  // namespace

const std::span<const Intrinsic> syntax_intrinsics = all;

}  // namespace shinku::jit

// The intrinsics of the builtins that pass their arguments on, or ask about a block.
#include "jit/builder/intrinsics/intrinsics.h"
#include "jit/builder/values.h"
#include "jit/builder/variables.h"

namespace shinku::jit {

static Node* call_by_name(Builder& b, const Call& call, bool must_be_public) {
  if (call.shape_id == 0 || call.arguments.size() <= (call.keywords ? call.keywords->size() : 0)) return nullptr;
  Symbol name = symbol_in(call.arguments[0]);
  CallRecord* record = name ? lookup(b, call.shape_id, name) : nullptr;
  // Unlike `send`, `public_send` has a frame, which only an attribute's reader cannot see.
  if (!record || (must_be_public && (!record->is_public || record->method->kind != MethodKind::attr_reader)))
    return nullptr;
  Call sent = call;
  sent.arguments.erase(sent.arguments.begin());
  return invoke(b, record->method, sent);
}

Node* intrinsics::send(Builder& b, const BuiltinCall& call) { return call_by_name(b, call, false); }
Node* intrinsics::public_send(Builder& b, const BuiltinCall& call) { return call_by_name(b, call, true); }

Node* intrinsics::call_proc(Builder& b, const BuiltinCall& call) {
  Node* block = call.receiver->op == Op::block_to_proc ? call.receiver->inputs[0]
                                                       : b.fixed_field(call.receiver, places::proc_block);
  b.require(!has_type(block, types::false_value));
  return invoke_block(b, block, call);
}

Node* intrinsics::not_equal(Builder& b, const BuiltinCall& call) {
  CallRecord* equal = call.shape_id != 0 ? lookup(b, call.shape_id, "=="_sym) : nullptr;
  // `==` may be an alias of anything, even of this.
  bool is_plain = equal && equal->method->original_name == "=="_sym;
  Node* is_equal = is_plain ? inline_builtin(b, equal->method, call) : nullptr;
  return is_equal ? b.test(!has_type(is_equal, types::truthy)) : nullptr;
}

Node* intrinsics::block_given(Builder& b, const BuiltinCall& /*call*/) {
  return b.test(!has_type(method_block(b), types::false_value));
}

Node* intrinsics::of_context(Builder& b, const BuiltinCall& call) {
  if (b.frame->function->is_core()) return nullptr;
  BuiltinCall on_context = call;
  on_context.receiver = b.frame->context;
  return call_leaf(b, on_context);
}

// Null unless the block is known. It must not have become a lambda.
static Function* function_of_plain_block(Builder& b, const BuiltinCall& call) {
  Function* function = b.function_of_block(call.block);
  if (!function) return nullptr;
  b.require(lacks_bits(b, b.load(call.block, places::flags), Block::lambda_flag));
  return function;
}

// Whether a block takes a key and a value apart. One of the core's own may stand in for another.
Node* intrinsics::spreads_pair(Builder& b, const BuiltinCall& call) {
  Function* function = function_of_plain_block(b, call);
  if (!function || (function->is_core() && function->image->parameters.has(ParametersImage::has_rest))) return nullptr;
  return b.constant(Value::boolean(function->image->parameters.required > 1));
}

Node* intrinsics::lambda_given(Builder& b, const BuiltinCall& call) {
  return function_of_plain_block(b, call) ? b.constant(Value::boolean(false)) : nullptr;
}

}  // namespace shinku::jit

#include "jit/builder/builtins.h"

#include "jit/builder/intrinsics/intrinsics.h"

namespace shinku::jit {

namespace {

struct IntrinsicRow {
  Node* (*build)(Builder&, const BuiltinCall&);
  size_t fewest_arguments;
  size_t most_arguments;
  bool passes_on = false;
};
constexpr IntrinsicRow rows[] = {
    {call_leaf, 0, Leaf::most_parameters - 1},
#define INTRINSIC(name, fewest, most) {intrinsics::name, fewest, most},
#define PASSING_INTRINSIC(name) {intrinsics::name, 0, SIZE_MAX, true},
#include "runtime/calls/intrinsics.def"
};

bool is_mutable(ParameterKind kind) {
  return kind == ParameterKind::mutable_array || kind == ParameterKind::mutable_hash;
}

// Whether the receiver is then known not to be frozen.
bool prepare_to_change(Builder& b, BuiltinCall& call) {
  bool is_primitive = !call.method->defined_in;
  if (is_primitive) {
    call.shape_id = call.traits.receiver == ParameterKind::mutable_array ? shapes::array : shapes::hash;
    b.require_shape(call.receiver, call.shape_id);
  }
  if (call.shape_id == 0 || (call.shape_id & 1) != 0) return false;
  claim_receiver(b, call, Access::write);
  return true;
}

// None if a check of the type is not enough.
Type type_of_parameter(ParameterKind kind) {
  switch (kind) {
    case ParameterKind::value: return types::any;
    case ParameterKind::fixnum: return types::fixnum;
    case ParameterKind::string:
    case ParameterKind::text: return types::string;
    case ParameterKind::array: return types::array;
    case ParameterKind::key_site: return types::raw_word;
    default: return types::none;
  }
}

bool is_only_read(ParameterKind kind) { return kind >= ParameterKind::string && kind <= ParameterKind::hash; }

}  // namespace

Node* call_leaf(Builder& b, const BuiltinCall& call) {
  const Leaf& leaf = call.traits.leaf;
  if (call.arguments.size() + 1 != leaf.parameter_count) return nullptr;
  b.explained(leaf.function, StepKind::leaf, {call.method});
  if (leaf.effect == Leaf::Effect::computes)
    return b.box(b.call_c(Op::call_pure, leaf.function, {to_double(b, call.arguments[0])}, types::raw_double));
  std::vector<Node*> inputs{call.receiver};
  inputs.insert(inputs.end(), call.arguments.begin(), call.arguments.end());
  for (size_t index = 0; index < inputs.size(); index++) {
    ParameterKind kind = leaf.parameters[index];
    if (kind == ParameterKind::text) inputs[index] = b.text_of(inputs[index]);
    if (index > 0 && !may_be(inputs[index]->type, type_of_parameter(kind))) return nullptr;
  }
  for (size_t index = 0; index < inputs.size(); index++) {
    ParameterKind kind = leaf.parameters[index];
    if (index > 0) b.require_type(inputs[index], type_of_parameter(kind));
    if (is_only_read(kind)) claim(b, inputs[index], Access::read);
  }
  Op op = leaf.effect == Leaf::Effect::reads ? Op::call_reading : Op::call_writing;
  if (!leaf.may_decline) return b.call_c(op, leaf.function, inputs, call.traits.result);
  return b.require_type(b.call_c(op, leaf.function, inputs, call.traits.result | types::undefined), types::defined);
}

Node* inline_builtin(Builder& b, Method* method, const Call& given) {
  BuiltinCall call{given, method, traits_of(method)};
  Intrinsic intrinsic = call.traits.intrinsic;
  if (intrinsic == Intrinsic::none && !call.traits.leaf.function) return nullptr;
  // An exit would run the instruction again, and that is a `new` whose object exists already.
  if (call.replacement && intrinsic != Intrinsic::do_nothing && intrinsic != Intrinsic::fill_record) return nullptr;
  const IntrinsicRow& row = rows[static_cast<size_t>(intrinsic)];
  if (row.passes_on) return row.build(b, call);
  if (call.keywords || (call.block != b.no_block() && !(call.traits.takes_block && intrinsic != Intrinsic::none)))
    return nullptr;
  if (call.arguments.size() < row.fewest_arguments || call.arguments.size() > row.most_arguments) return nullptr;
  bool changes = is_mutable(call.traits.receiver) || is_mutable(call.traits.leaf.parameters[0]);
  if (changes && !prepare_to_change(b, call)) return nullptr;
  return row.build(b, call);
}

}  // namespace shinku::jit

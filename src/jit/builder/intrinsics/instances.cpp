// The intrinsics that make objects.
#include "jit/builder/calls.h"
#include "jit/builder/intrinsics/intrinsics.h"
#include "jit/builder/values.h"
#include "jit/builder/variables.h"
#include "runtime/modules/module.h"

namespace shinku::jit {

// Null unless the receiver is known.
static Module* class_called(Builder& b, const Call& call) {
  Module* metaclass = call.shape_id != 0 ? shape_at(call.shape_id).klass : nullptr;
  Module* klass = metaclass && metaclass->is_singleton() ? metaclass->attached->try_as<Module>() : nullptr;
  if (klass) b.record(StepKind::attached, {metaclass});
  return klass;
}

static bool has_plain_instances(const Module* klass) {
  return klass && klass->allocator == allocate_object && klass->instance_shape_id != 0;
}

static Node* allocate_instance(Builder& b, uint32_t shape_id) {
  const Shape& shape = shape_at(shape_id);
  return allocate(b, header_bits(shape.klass->instance_type, shape_id),
                  sizeof(Object) + shape.layout->inline_capacity * sizeof(Value));
}

// An empty one, with room in its own cell if the arguments of `new` ask for a few elements.
static Node* make_array_for(Builder& b, const std::vector<Node*>& arguments) {
  if (arguments.empty() || !may_be(arguments[0]->type, types::fixnum)) return make_array(b, {});
  auto* make = +[](Value size) {
    bool fits = size.is_fixnum() && static_cast<size_t>(size.as_fixnum()) <= Array::max_inline_capacity;
    return new_array(fits ? size.as_fixnum() : 1);
  };
  Node* array = b.call_c(Op::call_reading, make, {arguments[0]}, types::array);
  b.hints.expect_shape(array, shapes::array);
  return array;
}

// What the core's `initialize` makes of a size and a value. Null for any other call.
static Node* make_filled_array(Builder& b, const Call& call) {
  const std::vector<Node*>& arguments = call.arguments;
  if (arguments.empty() || arguments.size() > 2 || call.keywords || call.block != b.no_block() || b.failures() > 0)
    return nullptr;
  b.require(is_below(b.require_type(arguments[0], types::fixnum), b.fixnum(heap::least_checked_words)));
  auto* make = +[](Value size, Value value) { return new_filled_array(size.as_fixnum(), value); };
  Node* array =
      b.call_c(Op::call_reading, make, {arguments[0], arguments.size() > 1 ? arguments[1] : b.nil()}, types::array);
  b.hints.expect_shape(array, shapes::array);
  return array;
}

Node* intrinsics::instantiate(Builder& b, const BuiltinCall& call) {
  Module* klass = class_called(b, call);
  bool is_plain = has_plain_instances(klass);
  if (!is_plain && klass != classes.array) return nullptr;
  uint32_t shape_id = is_plain ? klass->instance_shape_id : shapes::array;
  CallRecord* initialize = lookup(b, shape_id, "initialize"_sym);
  // What is left of `new` could not start again once the object exists.
  bool is_direct =
      initialize && (initialize->method->kind == MethodKind::ruby || initialize->method->kind == MethodKind::builtin);
  if (!is_direct) return nullptr;
  bool is_arrays_own =
      !is_plain && initialize->method->is_core() && initialize->method->original_name == initialize->name;
  if (Node* filled = is_arrays_own && initialize->method->defined_in == klass ? make_filled_array(b, call) : nullptr)
    return filled;
  Call initialization = call;
  initialization.shape_id = shape_id;
  initialization.receiver = initialization.replacement =
      is_plain ? allocate_instance(b, shape_id) : make_array_for(b, call.arguments);
  invoke(b, initialize->method, initialization);
  return initialization.receiver;
}

// How a new object of this shape gets the call's variables, one after another. Empty unless all find a slot.
static std::vector<std::pair<Symbol, IvarAccess>> plan_record(Builder& b, const BuiltinCall& call, uint32_t shape_id) {
  b.record(StepKind::record_variables, {call.method, shape_at(shape_id).klass, call.keywords}, call.arguments.size());
  Array* names = call.traits.variables_for(shape_at(shape_id).klass, call.arguments.size(), call.keywords);
  std::vector<std::pair<Symbol, IvarAccess>> steps;
  for (Value name : names ? names->elements() : Values()) {
    IvarAccess access = IvarAccess::for_writing(shape_id, name.as_symbol());
    if (!access || !access.is_inline() || !b.can_name(access.next_shape_id())) return {};
    steps.emplace_back(name.as_symbol(), access);
    shape_id = access.next_shape_id();
  }
  return steps;
}

Node* intrinsics::fill_record(Builder& b, const BuiltinCall& call) {
  if (call.replacement != call.receiver) return nullptr;
  auto steps = plan_record(b, call, call.shape_id);
  for (size_t index = 0; index < steps.size(); index++) {
    auto [name, access] = steps[index];
    write_ivar(b, call.receiver, access, name, index < call.arguments.size() ? call.arguments[index] : b.nil());
  }
  return steps.empty() ? nullptr : b.nil();
}

Node* intrinsics::new_frozen_record(Builder& b, const BuiltinCall& call) {
  Module* klass = class_called(b, call);
  if (!has_plain_instances(klass)) return nullptr;
  CallRecord* initialize = lookup(b, klass->instance_shape_id, "initialize"_sym);
  if (!initialize || !initialize->method->is_core()) return nullptr;
  auto steps = plan_record(b, call, klass->instance_shape_id);
  if (steps.empty()) return nullptr;
  uint32_t shape_id = steps.back().second.next_shape_id() | 1;
  Node* record = allocate_instance(b, shape_id);
  for (size_t index = 0; index < steps.size(); index++) {
    Symbol name = steps[index].first;
    write_ivar(b, record, IvarAccess::for_reading(shape_id, name), name, call.arguments[index]);
  }
  return record;
}

}  // namespace shinku::jit

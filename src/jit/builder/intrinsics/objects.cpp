// The intrinsics that serve every object.
#include "jit/builder/intrinsics/intrinsic.h"
#include "runtime/calls/foreign_frame.h"
#include "runtime/threads/ractor.h"

namespace shinku::jit {

namespace {

Node* is_identical(Builder& b, const BuiltinCall& call) { return b.test(is_equal(call.receiver, call.arguments[0])); }

Node* is_same_fixnum(Builder& b, const BuiltinCall& call) {
  b.require(has_type(call.receiver, types::fixnum));
  b.require(has_type(call.arguments[0], types::fixnum));
  return is_identical(b, call);
}

template <Type Wanted>
Node* is_of_type(Builder& b, const BuiltinCall& call) {
  return b.test(has_type(call.receiver, Wanted));
}

// Zero if it is not known well enough to check.
uint32_t settle_shape(Builder& b, Node* value, uint32_t certain = 0) {
  if (certain != 0) return certain;
  uint32_t shape_id = b.failures() == 0 ? b.likely_shape(value) : b.certain_shape(value);
  if (shape_id != 0) b.require_shape(value, shape_id);
  return shape_id;
}

Node* class_of_receiver(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = settle_shape(b, call.receiver, call.shape_id);
  if (shape_id == 0) return b.call_c(Op::call_reading, class_of, {call.receiver}, types::object);
  Module* klass = shape_at(shape_id).klass;
  while (klass->is_singleton()) klass = klass->superclass;
  return b.constant(klass);
}

// A class's superclasses never change, unlike the modules among its ancestors.
Node* test_ancestry(Builder& b, Node* value, Node* ancestor, uint32_t certain_shape) {
  auto* known = ancestor->is_constant() ? value_of(ancestor).try_as<Module>() : nullptr;
  if (known == classes.float_class) return b.test(has_type(value, types::floating));
  if (known == classes.symbol) return b.test(has_type(value, types::symbol));
  if (known == classes.string) return b.test(has_type(value, types::string));
  if (known == classes.array) return b.test(has_type(value, types::array));
  uint32_t shape_id = known && known->is_class() ? settle_shape(b, value, certain_shape) : 0;
  if (shape_id != 0) return b.constant(Value::boolean(has_ancestor(shape_at(shape_id).klass, known)));
  auto* search = +[](Value object, Value module) {
    return module.is<Module>() ? Value::boolean(is_kind_of(object, module.as<Module>())) : Value::nil();
  };
  Case generally = [&] {
    Node* answer =
        b.call_c(Op::call_reading, search, {value, ancestor}, types::boolean | (known ? types::none : types::nil));
    return b.require(!has_type(answer, types::nil)), answer;
  };
  if (known != classes.integer && known != classes.numeric) return generally();
  return b.select(
      has_type(value, types::fixnum), [&] { return b.constant(Value::boolean(true)); }, generally);
}

Node* is_kind(Builder& b, const BuiltinCall& call) {
  return test_ancestry(b, call.receiver, call.arguments[0], call.shape_id);
}
Node* has_instance(Builder& b, const BuiltinCall& call) {
  return test_ancestry(b, call.arguments[0], call.receiver, 0);
}
Node* is_integer(Builder& b, const BuiltinCall& call) {
  return test_ancestry(b, call.receiver, b.constant(classes.integer), 0);
}

Node* is_instance(Builder& b, const BuiltinCall& call) {
  Node* klass = call.arguments[0];
  if (!klass->is_constant() || !value_of(klass).is<Module>()) return nullptr;
  return b.test(is_equal(class_of_receiver(b, call), klass));
}

// Also checks the shape, which a call on a constant may have taken for granted.
uint32_t exact_shape(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = settle_shape(b, call.receiver, call.shape_id);
  if (shape_id != 0) b.require_shape(call.receiver, shape_id);
  return shape_id;
}

Node* is_frozen(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = exact_shape(b, call);
  return shape_id != 0 ? b.constant(Value::boolean((shape_id & 1) != 0))
                       : call_leaf<Op::call_reading, types::boolean>(b, call);
}

Node* check_mutable(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = may_be(call.receiver->type, types::object | types::array) ? exact_shape(b, call) : 0;
  bool may_be_chilled = shape_id != 0 && has_ancestor(shape_at(shape_id).klass, classes.string);
  if (shape_id == 0 || (shape_id & 1) != 0 || may_be_chilled) return nullptr;
  b.claim_with_shape(call.receiver, Access::write, shape_id);
  return call.receiver;
}

// Of the method that the first argument names.
CallRecord* named_record(Builder& b, const BuiltinCall& call, uint32_t& shape_id) {
  Symbol name = symbol_in(call.arguments[0]);
  shape_id = name ? settle_shape(b, call.receiver, call.shape_id) : 0;
  return shape_id != 0 ? b.lookup_any(shape_id, name) : nullptr;
}

Node* has_core_method(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = 0;
  CallRecord* record = named_record(b, call, shape_id);
  return record ? b.constant(Value::boolean(record->method && record->method->is_core())) : nullptr;
}

Node* responds_to(Builder& b, const BuiltinCall& call) {
  if (call.arguments.size() > 1 && !call.arguments[1]->is_constant()) return nullptr;
  uint32_t shape_id = 0;
  CallRecord* record = named_record(b, call, shape_id);
  if (!record || (record->method && record->method->has(unimplemented_method_flag))) return nullptr;
  bool includes_private = call.arguments.size() > 1 && value_of(call.arguments[1]).is_truthy();
  if (record->is_public || (record->method && includes_private)) return b.constant(Value::boolean(true));
  CallRecord* dynamic = b.lookup(shape_id, "respond_to_missing?"_sym);
  bool is_plain = dynamic && dynamic->method->is_core() && dynamic->method->defined_in == classes.kernel;
  return is_plain ? b.constant(Value::boolean(false)) : nullptr;
}

// To the variable that the first argument names. Empty unless it is in a slot, or surely absent.
IvarAccess named_access(Builder& b, const BuiltinCall& call, Access needed = Access::read) {
  Symbol name = symbol_in(call.arguments[0]);
  uint32_t shape_id = name && !ractors_exist ? exact_shape(b, call) : 0;
  if (shape_id != 0) b.claim_with_shape(call.receiver, needed, shape_id);
  IvarAccess access = shape_id != 0 ? IvarAccess::for_reading(shape_id, name) : IvarAccess();
  // A program's name needs checking, unless some variable has it.
  bool is_unchecked = call.method->defined_in && access && (access.is_absent() || !text_of(name).starts_with('@'));
  return is_unchecked ? IvarAccess() : access;
}

Node* read_variable(Builder& b, const BuiltinCall& call) {
  IvarAccess access = named_access(b, call);
  return access ? b.read_ivar(call.receiver, access, symbol_in(call.arguments[0])) : nullptr;
}

Node* write_variable(Builder& b, const BuiltinCall& call) {
  IvarAccess access = named_access(b, call, Access::write);
  if (!access || access.is_absent() || (access.shape_id() & 1) != 0) return nullptr;
  b.write_ivar(call.receiver, access, symbol_in(call.arguments[0]), call.arguments[1]);
  return call.arguments[1];
}

Node* has_variable(Builder& b, const BuiltinCall& call) {
  if (IvarAccess access = named_access(b, call)) return b.constant(Value::boolean(!access.is_absent()));
  b.claim_if_cell(call.receiver, Access::read);
  return call.method->defined_in ? nullptr : call_leaf<Op::call_reading, types::boolean>(b, call);
}

constexpr Intrinsic all[] = {
    {&BuiltinClasses::basic_object, "== equal?", 1, is_identical},
    {&BuiltinClasses::basic_object, "!", 0, is_of_type<types::nil | types::false_value>},
    {&BuiltinClasses::basic_object, "initialize", 0, [](Builder& b, const BuiltinCall&) { return b.nil(); }},
    {&BuiltinClasses::kernel, "nil?", 0, is_of_type<types::nil>},
    {&BuiltinClasses::nil_class, "nil?", 0, is_of_type<types::nil>},
    {&BuiltinClasses::kernel, "eql?", 1, is_identical},
    {&BuiltinClasses::kernel, "class", 0, class_of_receiver},
    {&BuiltinClasses::kernel, "is_a? kind_of?", 1, is_kind},
    {&BuiltinClasses::kernel, "block_given?", 0,
     [](Builder& b, const BuiltinCall&) { return b.test(!has_type(b.method_block(), types::false_value)); }},
    {&BuiltinClasses::module, "===", 1, has_instance},
    {&BuiltinClasses::symbol, "== ===", 1, is_identical},
    {&BuiltinClasses::integer, "===", 1, is_same_fixnum},
    {&BuiltinClasses::symbol, "to_sym", 0, receiver_itself},
    {&BuiltinClasses::kernel, "instance_of?", 1, is_instance},
    {&BuiltinClasses::kernel, "frozen?", 0, is_frozen},
    {&BuiltinClasses::kernel, "respond_to?", 1, responds_to},
    {&BuiltinClasses::kernel, "respond_to?", 2, responds_to},
    {&BuiltinClasses::kernel, "instance_variable_get", 1, read_variable},
    {&BuiltinClasses::kernel, "instance_variable_set", 2, write_variable},
    {&BuiltinClasses::kernel, "instance_variable_defined?", 1, has_variable},

    {nullptr, "fixnum?", 0, is_of_type<types::fixnum>},
    {nullptr, "float?", 0, is_of_type<types::floating>},
    {nullptr, "integer?", 0, is_integer},
    {nullptr, "same?", 1, is_identical},
    {nullptr, "kind_of?", 1, is_kind},
    {nullptr, "class_of", 0, class_of_receiver},
    {nullptr, "frozen?", 0, is_frozen},
    {nullptr, "check_mutable", 0, check_mutable},
    {nullptr, "core_method?", 1, has_core_method},
    {nullptr, "get_ivar", 1, read_variable},
    {nullptr, "set_ivar", 2, write_variable},
    {nullptr, "syntax_ivar_defined?", 1, has_variable},
};

}  // namespace

const std::span<const Intrinsic> object_intrinsics = all;

}  // namespace shinku::jit

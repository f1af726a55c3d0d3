// The intrinsics that serve every object.
#include "jit/builder/intrinsics/intrinsics.h"
#include "jit/builder/variables.h"
#include "runtime/calls/foreign_frame.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/hash.h"

namespace shinku::jit {

Node* intrinsics::identical(Builder& b, const BuiltinCall& call) {
  return b.test(is_equal(call.receiver, call.arguments[0]));
}

// Zero if it is not known well enough to check.
static uint32_t settle_shape(Builder& b, Node* value, uint32_t certain = 0) {
  if (certain != 0) return certain;
  uint32_t shape_id = b.failures() == 0 ? b.hints.likely_shape(value) : certain_shape(value);
  if (shape_id == 0 || !b.can_name(shape_id)) return 0;
  b.require_shape(value, shape_id);
  return shape_id;
}

Node* intrinsics::class_of(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = settle_shape(b, call.receiver, call.shape_id);
  if (shape_id == 0) return b.call_c(Op::call_reading, shinku::class_of, {call.receiver}, types::object);
  Module* klass = shape_at(shape_id).klass;
  if (klass->is_singleton()) b.record(StepKind::real_class, {klass});
  while (klass->is_singleton()) klass = klass->superclass;
  return b.constant(klass);
}

// A class's superclasses never change, unlike the modules among its ancestors.
static bool inherits(Builder& b, uint32_t shape_id, Module* superclass) {
  b.record(StepKind::inherits, {shape_at(shape_id).klass, superclass});
  return has_ancestor(shape_at(shape_id).klass, superclass);
}

static Node* test_ancestry(Builder& b, Node* value, Node* ancestor, uint32_t certain_shape) {
  auto* known = ancestor->is_constant() ? value_of(ancestor).try_as<Module>() : nullptr;
  if (known == classes.float_class) return b.test(has_type(value, types::floating));
  if (known == classes.symbol) return b.test(has_type(value, types::symbol));
  if (known == classes.string) return b.test(has_type(value, types::string));
  if (known == classes.array) return b.test(has_type(value, types::array));
  uint32_t shape_id = known && known->is_class() ? settle_shape(b, value, certain_shape) : 0;
  if (shape_id != 0) return b.constant(Value::boolean(inherits(b, shape_id, known)));
  if (known == classes.hash) {
    auto* is_hash = +[](Value object) { return Value::boolean(object.is<Hash>()); };
    return b.call_c(Op::call_reading, is_hash, {value}, types::boolean);
  }
  auto* search = +[](Value object, Value module) {
    return module.is<Module>() ? Value::boolean(is_kind_of(object, module.as<Module>())) : Value::nil();
  };
  auto* climb =
      +[](Value object, Module* klass) { return Value::boolean(descends_from(dispatch_class_of(object), klass)); };
  Case generally = [&] {
    if (known && known->is_class()) return b.call_c(Op::call_reading, climb, {value, ancestor}, types::boolean);
    Node* answer =
        b.call_c(Op::call_reading, search, {value, ancestor}, types::boolean | (known ? types::none : types::nil));
    b.require(!has_type(answer, types::nil));
    return answer;
  };
  if (known != classes.integer && known != classes.numeric) return generally();
  return b.select(
      has_type(value, types::fixnum), [&] { return b.constant(Value::boolean(true)); }, generally);
}

Node* intrinsics::is_kind_of(Builder& b, const BuiltinCall& call) {
  return test_ancestry(b, call.receiver, call.arguments[0], call.shape_id);
}
Node* intrinsics::has_instance(Builder& b, const BuiltinCall& call) {
  return test_ancestry(b, call.arguments[0], call.receiver, 0);
}
Node* intrinsics::is_integer(Builder& b, const BuiltinCall& call) {
  return test_ancestry(b, call.receiver, b.constant(classes.integer), 0);
}

Node* intrinsics::is_instance_of(Builder& b, const BuiltinCall& call) {
  Node* klass = call.arguments[0];
  if (!klass->is_constant() || !value_of(klass).is<Module>()) return nullptr;
  return b.test(is_equal(class_of(b, call), klass));
}

// Also checks the shape, which a call on a constant may have taken for granted.
static uint32_t exact_shape(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = settle_shape(b, call.receiver, call.shape_id);
  if (shape_id != 0) b.require_shape(call.receiver, shape_id);
  return shape_id;
}

Node* intrinsics::is_frozen(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = exact_shape(b, call);
  return shape_id != 0 ? b.constant(Value::boolean((shape_id & 1) != 0)) : call_leaf(b, call);
}

Node* intrinsics::freeze(Builder& b, const BuiltinCall& call) {
  return (exact_shape(b, call) & 1) != 0 ? call.receiver : nullptr;
}

Node* intrinsics::duplicate(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = call.shape_id & ~1U;
  if (shape_id != shapes::string && shape_id != shapes::array && shape_id != shapes::hash) return nullptr;
  for (Symbol name : {"initialize_dup"_sym, "initialize_copy"_sym}) {
    CallRecord* hook = lookup(b, shape_id, name);
    Module* home = name == "initialize_dup"_sym ? classes.kernel : shape_at(shape_id).klass;
    if (!hook || !hook->method->is_core() || hook->method->defined_in != home ||
        hook->method->name != hook->method->original_name)
      return nullptr;
  }
  claim_receiver(b, call, Access::read);
  Node* copy = call_leaf(b, call);
  b.hints.expect_shape(copy, shape_id);
  return copy;
}

Node* intrinsics::check_mutable(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = may_be(call.receiver->type, types::object | types::array) ? exact_shape(b, call) : 0;
  bool may_be_chilled = shape_id != 0 && inherits(b, shape_id, classes.string);
  if (shape_id == 0 || (shape_id & 1) != 0 || may_be_chilled) return nullptr;
  claim_with_shape(b, call.receiver, Access::write, shape_id);
  return call.receiver;
}

// Of the method that the first argument names.
static CallRecord* named_record(Builder& b, const BuiltinCall& call, uint32_t& shape_id) {
  Symbol name = symbol_in(call.arguments[0]);
  shape_id = name ? settle_shape(b, call.receiver, call.shape_id) : 0;
  return shape_id != 0 ? lookup_any(b, shape_id, name) : nullptr;
}

Node* intrinsics::has_core_method(Builder& b, const BuiltinCall& call) {
  uint32_t shape_id = 0;
  CallRecord* record = named_record(b, call, shape_id);
  return record ? b.constant(Value::boolean(record->method && record->method->is_core())) : nullptr;
}

static bool is_kernels_own(Builder& b, uint32_t shape_id, Symbol name) {
  CallRecord* record = lookup(b, shape_id, name);
  return record && record->method->is_core() && record->method->defined_in == classes.kernel &&
         record->method->original_name == name;
}

// What Kernel#respond_to? would say of the record's method, if that is known.
static std::optional<bool> known_response(Builder& b, uint32_t shape_id, const CallRecord* record,
                                          bool includes_private) {
  if (!record || (record->method && record->method->has(unimplemented_method_flag))) return {};
  if (record->is_public || (record->method && includes_private)) return true;
  return is_kernels_own(b, shape_id, "respond_to_missing?"_sym) ? std::optional(false) : std::nullopt;
}

bool surely_lacks(Builder& b, const Node* value, Symbol name) {
  uint32_t shape_id = certain_shape(value);
  return shape_id != 0 && is_kernels_own(b, shape_id, "respond_to?"_sym) &&
         known_response(b, shape_id, lookup_any(b, shape_id, name), false) == false;
}

Node* intrinsics::responds_to(Builder& b, const BuiltinCall& call) {
  if (call.arguments.size() > 1 && !call.arguments[1]->is_constant()) return nullptr;
  uint32_t shape_id = 0;
  CallRecord* record = named_record(b, call, shape_id);
  bool includes_private = call.arguments.size() > 1 && value_of(call.arguments[1]).is_truthy();
  std::optional<bool> response = known_response(b, shape_id, record, includes_private);
  return response ? b.graph.boolean(*response) : nullptr;
}

// To the variable that the first argument names. Empty unless it is in a slot, or surely absent.
static IvarAccess named_access(Builder& b, const BuiltinCall& call, Access needed = Access::read) {
  Symbol name = symbol_in(call.arguments[0]);
  uint32_t shape_id = name && !ractors_exist ? exact_shape(b, call) : 0;
  if (shape_id != 0) claim_with_shape(b, call.receiver, needed, shape_id);
  IvarAccess access = shape_id != 0 ? IvarAccess::for_reading(shape_id, name) : IvarAccess();
  // A program's name needs checking, unless some variable has it.
  bool is_unchecked = call.method->defined_in && access && (access.is_absent() || !text_of(name).starts_with('@'));
  return is_unchecked ? IvarAccess() : access;
}

Node* intrinsics::get_ivar(Builder& b, const BuiltinCall& call) {
  IvarAccess access = named_access(b, call);
  return access ? read_ivar(b, call.receiver, access, symbol_in(call.arguments[0])) : nullptr;
}

Node* intrinsics::set_ivar(Builder& b, const BuiltinCall& call) {
  IvarAccess access = named_access(b, call, Access::write);
  if (!access || access.is_absent() || (access.shape_id() & 1) != 0) return nullptr;
  write_ivar(b, call.receiver, access, symbol_in(call.arguments[0]), call.arguments[1]);
  return call.arguments[1];
}

Node* intrinsics::has_ivar(Builder& b, const BuiltinCall& call) {
  if (IvarAccess access = named_access(b, call)) return b.constant(Value::boolean(!access.is_absent()));
  claim_if_cell(b, call.receiver, Access::read);
  return call_leaf(b, call);
}

Node* intrinsics::itself(Builder& /*b*/, const BuiltinCall& call) { return call.receiver; }

Node* intrinsics::do_nothing(Builder& b, const BuiltinCall& /*call*/) { return b.nil(); }

Node* intrinsics::logical_not(Builder& b, const BuiltinCall& call) {
  return b.test(!has_type(call.receiver, types::truthy));
}

Node* intrinsics::is_nil(Builder& b, const BuiltinCall& call) { return b.test(has_type(call.receiver, types::nil)); }

Node* intrinsics::is_fixnum(Builder& b, const BuiltinCall& call) {
  return b.test(has_type(call.receiver, types::fixnum));
}

Node* intrinsics::is_float(Builder& b, const BuiltinCall& call) {
  return b.test(has_type(call.receiver, types::floating));
}

Node* intrinsics::convert(Builder& b, const BuiltinCall& call) {
  return b.usually([&] { return b.require_type(call.receiver, call.traits.result); },
                   [&] { return call_entry(b, call.method, call); });
}

}  // namespace shinku::jit

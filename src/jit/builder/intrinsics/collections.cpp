// The intrinsics of Array and Hash, and those that String shares with them.
#include "jit/builder/intrinsics/intrinsics.h"
#include "jit/builder/strings.h"
#include "runtime/values/hash_key.h"

namespace shinku::jit {

Node* intrinsics::size(Builder& b, const BuiltinCall& call) {
  claim(b, call.receiver, Access::read);
  ParameterKind kind = call.traits.receiver;
  return b.load(call.receiver, kind == ParameterKind::array  ? places::array_length
                               : kind == ParameterKind::hash ? places::hash_size
                                                             : places::string_length);
}

template <bool IsLast, bool Removes = false>
static Node* end_of_array(Builder& b, const BuiltinCall& call) {
  Node* array = call.receiver;
  claim(b, array, Access::read);
  Node* length = b.load(array, places::array_length);
  Case present = [&] {
    Node* index = IsLast ? b.add_checked(Op::subtract, types::fixnum, {length, b.fixnum(1)}) : b.fixnum(0);
    Node* element = element_at(b, array, index);
    if (Removes) {
      store_element(b, array, index, b.nil());
      b.store(array, places::array_length, index);
    }
    return element;
  };
  Condition is_empty = is_equal(length, b.fixnum(0));
  if (b.failures() == 0) {
    b.require(!is_empty);
    return present();
  }
  return b.select(
      is_empty, [&] { return b.nil(); }, present);
}

Node* intrinsics::is_empty(Builder& b, const BuiltinCall& call) { return b.test(is_equal(size(b, call), b.fixnum(0))); }

Node* intrinsics::collection_equal(Builder& b, const BuiltinCall& call) {
  Symbol conversion = call.traits.receiver == ParameterKind::array ? "to_ary"_sym : "to_hash"_sym;
  return surely_lacks(b, call.arguments[0], conversion) ? b.graph.boolean(false) : nullptr;
}

Node* intrinsics::array_at(Builder& b, const BuiltinCall& call) {
  return operate_on_array(b, Operator::index, call, b.failures() > 0);
}

Node* intrinsics::array_push(Builder& b, const BuiltinCall& call) {
  return operate_on_array(b, Operator::shift_left, call, false);
}

Node* intrinsics::array_store(Builder& b, const BuiltinCall& call) {
  if (call.arguments.size() == 3) return call_leaf(b, call);
  // The core library fills Arrays by storing at their end.
  return operate_on_array(b, Operator::index_set, call, !call.method->defined_in || b.failures() > 0);
}

Node* intrinsics::array_first(Builder& b, const BuiltinCall& call) { return end_of_array<false>(b, call); }

Node* intrinsics::array_last(Builder& b, const BuiltinCall& call) { return end_of_array<true>(b, call); }

Node* intrinsics::array_pop(Builder& b, const BuiltinCall& call) { return end_of_array<true, true>(b, call); }

// The original of a literal is no key of any Hash, not even of one that compares by identity.
Node* intrinsics::hash_lookup(Builder& b, const BuiltinCall& call) {
  BuiltinCall with_site = call;
  Node* key = with_site.arguments[0] = b.text_of(call.arguments[0]);
  bool is_text = constant_text(key) && is_plain_string(value_of(key));
  KeySite* site = nullptr;
  if (is_text || (key->is_constant() && key->type == types::symbol))
    site = b.explained(b.code->add_key_site(value_of(key)), StepKind::key_site, {is_text ? value_of(key) : Value()});
  with_site.arguments.push_back(b.address(site));
  return call_leaf(b, with_site);
}

Node* intrinsics::hash_find(Builder& b, const BuiltinCall& call) {
  Node* found = hash_lookup(b, call);
  b.require(!is_equal(found, b.graph.constant(Value::unwind_bits)));
  return found;
}

Node* intrinsics::hash_read(Builder& b, const BuiltinCall& call) {
  CallRecord* fallback = call.shape_id != 0 ? lookup(b, call.shape_id, "default"_sym) : nullptr;
  return fallback && fallback->method->is_core() ? hash_lookup(b, call) : nullptr;
}

}  // namespace shinku::jit

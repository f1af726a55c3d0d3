// The intrinsics of Array, String and Hash.
#include "jit/builder/intrinsics/intrinsics.h"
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

Node* intrinsics::string_byte(Builder& b, const BuiltinCall& call) {
  claim(b, call.receiver, Access::read);
  b.require(is_below(b.require_type(call.arguments[0], types::fixnum), b.load(call.receiver, places::string_length)));
  return b.add(Op::load_byte, types::fixnum, {b.load(call.receiver, places::string_data), call.arguments[0]});
}

// Whether a Hash finds it without running Ruby. That is only worth a check in a loop.
static bool is_plain_key(Builder& b, Node* hash, Node* key) {
  claim(b, hash, Access::read);
  if (!may_be(key->type, types::cell)) return true;
  if (key->is_constant()) return is_plain_string(value_of(key));
  if (!b.is_in_loop() || b.failures() > 0) return false;
  Case text = [&] {
    b.require({Test::has_layout, {key}, shapes::string});
    claim(b, key, Access::read);
    return key;
  };
  b.select(has_type(key, types::cell), text, [&] { return key; });
  return true;
}

Node* intrinsics::is_empty(Builder& b, const BuiltinCall& call) { return b.test(is_equal(size(b, call), b.fixnum(0))); }

Node* intrinsics::array_at(Builder& b, const BuiltinCall& call) {
  return operate_on_array(b, Operator::index, call, b.failures() > 0);
}

Node* intrinsics::array_push(Builder& b, const BuiltinCall& call) {
  return operate_on_array(b, Operator::shift_left, call, false);
}

Node* intrinsics::array_store(Builder& b, const BuiltinCall& call) {
  // The core library fills Arrays by storing at their end.
  return operate_on_array(b, Operator::index_set, call, !call.method->defined_in || b.failures() > 0);
}

Node* intrinsics::array_first(Builder& b, const BuiltinCall& call) { return end_of_array<false>(b, call); }

Node* intrinsics::array_last(Builder& b, const BuiltinCall& call) { return end_of_array<true>(b, call); }

Node* intrinsics::array_pop(Builder& b, const BuiltinCall& call) { return end_of_array<true, true>(b, call); }

Node* intrinsics::plain_string(Builder& /*b*/, const BuiltinCall& call) {
  return (call.shape_id & ~1U) == shapes::string ? call.receiver : nullptr;
}

Node* intrinsics::hash_lookup(Builder& b, const BuiltinCall& call) {
  return is_plain_key(b, call.receiver, call.arguments[0]) ? call_leaf(b, call) : nullptr;
}

Node* intrinsics::hash_read(Builder& b, const BuiltinCall& call) {
  CallRecord* fallback = call.shape_id != 0 ? lookup(b, call.shape_id, "default"_sym) : nullptr;
  return fallback && fallback->method->is_core() ? hash_lookup(b, call) : nullptr;
}

Node* intrinsics::hash_write(Builder& b, const BuiltinCall& call) {
  return b.is_in_loop() ? hash_lookup(b, call) : nullptr;
}

}  // namespace shinku::jit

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

Node* intrinsics::string_store_byte(Builder& b, const BuiltinCall& call) {
  Node* index = b.require_type(call.arguments[0], types::fixnum);
  Node* byte = b.require_type(call.arguments[1], types::fixnum);
  if (b.failures() > 1) return nullptr;
  claim(b, call.receiver, Access::write);
  b.require(is_below(index, b.load(call.receiver, places::string_length)));
  b.add_checked(Op::store_byte, types::none, {call.receiver, index, byte});
  return byte;
}

static Node* ascii_range(Builder& b) { return b.fixnum(static_cast<int>(CodeRange::ascii) << String::range_shift); }

Node* intrinsics::string_length(Builder& b, const BuiltinCall& call) {
  Node* byte_count = size(b, call);
  Node* range = masked(b, b.load(call.receiver, places::string_flags), String::range_flags);
  return b.select(
      is_equal(range, ascii_range(b)), [&] { return byte_count; }, [&] { return call_leaf(b, call); });
}

static String* constant_text(const Node* node) {
  return node->is_constant() && node->type == types::string && value_of(node).is_frozen() ? value_of(node).as<String>()
                                                                                          : nullptr;
}

// Most Strings that differ do so in their sizes, or else in their first bytes.
Node* intrinsics::string_equal(Builder& b, const BuiltinCall& call) {
  Node* left = b.text_of(call.receiver);
  Node* right = b.text_of(call.arguments[0]);
  if (constant_text(left)) std::swap(left, right);
  String* known = constant_text(right);
  if (!known || (b.recorder && !b.recorder->is_literal(known))) return call_leaf(b, call);
  b.record(StepKind::text_start, {known});
  claim(b, b.require_type(left, types::string), Access::read);
  Join done;
  Node* differs = b.graph.boolean(false);
  b.branch_to(done, !is_equal(b.load(left, places::string_length), b.fixnum(std::ssize(known->bytes()))), {differs});
  if (known->size() > 0) {
    Node* first = b.add(Op::load_byte, types::fixnum, {b.load(left, places::string_data), b.fixnum(0)});
    b.branch_to(done, !is_equal(first, b.fixnum(uint8_t(known->bytes()[0]))), {differs});
  }
  if (known->size() == 1 && known->is_ascii()) {
    Node* range = masked(b, b.load(left, places::string_flags), String::range_flags);
    b.branch_to(done, is_equal(range, ascii_range(b)), {b.graph.boolean(true)});
  }
  b.leave_to(done, {known->size() == 0 ? b.graph.boolean(true) : call_leaf(b, call)});
  return b.enter_with_result(done);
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

Node* intrinsics::plain_string(Builder& b, const BuiltinCall& call) {
  if (call.shape_id != 0) return (call.shape_id & ~1U) == shapes::string ? call.receiver : nullptr;
  return b.select(
      {Test::has_layout, {call.receiver}, shapes::string}, [&] { return call.receiver; },
      [&] { return call_entry(b, call.method, call); });
}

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

// The intrinsics of String.
#include "jit/builder/strings.h"

#include "jit/builder/intrinsics/intrinsics.h"

namespace shinku::jit {

Node* intrinsics::string_byte(Builder& b, const BuiltinCall& call) {
  claim(b, call.receiver, Access::read);
  b.require(is_below(b.require_type(call.arguments[0], types::fixnum), b.load(call.receiver, places::string_length)));
  return byte_at(b, call.receiver, call.arguments[0]);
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

Node* intrinsics::string_length(Builder& b, const BuiltinCall& call) {
  Node* byte_count = size(b, call);
  return b.select(
      is_known_ascii(b, call.receiver), [&] { return byte_count; }, [&] { return call_leaf(b, call); });
}

// Most Strings that differ do so in their sizes, or else in their first bytes.
Node* intrinsics::string_equal(Builder& b, const BuiltinCall& call) {
  if (surely_lacks(b, call.arguments[0], "to_str"_sym)) return b.graph.boolean(false);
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
  if (known->size() > 0)
    b.branch_to(done, !is_equal(byte_at(b, left, b.fixnum(0)), b.fixnum(uint8_t(known->bytes()[0]))), {differs});
  if (known->size() == 1 && known->is_ascii()) b.branch_to(done, is_known_ascii(b, left), {b.graph.boolean(true)});
  b.leave_to(done, {known->size() == 0 ? b.graph.boolean(true) : call_leaf(b, call)});
  return b.enter_with_result(done);
}

// Its characters are its bytes, and have the flags that Op::new_char gives them.
static void require_ascii_in_utf8(Builder& b, Node* string) {
  auto has_flags = [&](Node* flags) {
    return is_equal(masked(b, flags, String::encoding_flags | String::range_flags), b.fixnum(String::ascii_utf8_flags));
  };
  auto* scan = +[](String* text) { return text->code_range(), Value::fixnum(text->flags); };
  Case as_it_is = [&] { return b.require(has_flags(b.load(string, places::string_flags))), string; };
  Case once_scanned = [&] {
    return b.require(has_flags(b.call_c(Op::call_reading, scan, {string}, types::fixnum))), string;
  };
  b.choose(b.failures() == 0 ? std::vector{as_it_is, once_scanned} : std::vector{as_it_is});
}

// Only hot code bets on ASCII. It then need not make a character that it only compares.
Node* intrinsics::string_char(Builder& b, const BuiltinCall& call) {
  Node* index = call.arguments[0];
  if (!b.graph.is_second_tier || !may_be(index->type, types::fixnum)) return call_leaf(b, call);
  Case ascii = [&] {
    b.require_type(index, types::fixnum);
    claim(b, call.receiver, Access::read);
    b.require(is_below(index, b.load(call.receiver, places::string_length)));
    require_ascii_in_utf8(b, call.receiver);
    b.constant(classes.string);
    Node* character = b.add(Op::new_char, types::string, {byte_at(b, call.receiver, index)});
    b.hints.expect_shape(character, shapes::string);
    return character;
  };
  return b.choose({ascii}, b.failures() > 0 ? Case([&] { return call_leaf(b, call); }) : Case());
}

Node* intrinsics::string_ord(Builder& b, const BuiltinCall& call) {
  Case ascii = [&] {
    b.require(is_less(b.fixnum(0), size(b, call)));
    b.require(is_known_ascii(b, call.receiver));
    return byte_at(b, call.receiver, b.fixnum(0));
  };
  return b.choose({ascii}, [&] { return call_leaf(b, call); });
}

Node* intrinsics::plain_string(Builder& b, const BuiltinCall& call) {
  if (call.shape_id != 0) return (call.shape_id & ~1U) == shapes::string ? call.receiver : nullptr;
  return b.select(
      {Test::has_layout, {call.receiver}, shapes::string}, [&] { return call.receiver; },
      [&] { return call_entry(b, call.method, call); });
}

}  // namespace shinku::jit

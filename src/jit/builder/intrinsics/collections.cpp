// The intrinsics of Array, String and Hash.
#include "jit/builder/intrinsics/intrinsic.h"
#include "runtime/values/hash_key.h"

namespace shinku::jit {

namespace {

template <const Place& Size>
Node* size_of(Builder& b, const BuiltinCall& call) {
  b.claim(call.receiver, Access::read);
  return b.load(call.receiver, Size);
}

template <const Place& Size>
Node* is_empty(Builder& b, const BuiltinCall& call) {
  return b.test(is_equal(size_of<Size>(b, call), b.fixnum(0)));
}

template <Operator Op>
Node* array_operator(Builder& b, const BuiltinCall& call) {
  return b.operate_on_array(Op, call, b.failures() > 0);
}

template <bool IsLast, bool Removes = false>
Node* end_of_array(Builder& b, const BuiltinCall& call) {
  Node* array = call.receiver;
  b.claim(array, Access::read);
  Node* length = b.load(array, places::array_length);
  Case present = [&] {
    Node* index = IsLast ? b.add_checked(Op::subtract, types::fixnum, {length, b.fixnum(1)}) : b.fixnum(0);
    Node* element = b.element_at(array, index);
    if (Removes) {
      b.store_element(array, index, b.nil());
      b.store(array, places::array_length, index);
    }
    return element;
  };
  Condition is_empty = is_equal(length, b.fixnum(0));
  if (b.failures() == 0) return b.require(!is_empty), present();
  return b.select(
      is_empty, [&] { return b.nil(); }, present);
}

Node* shift_array(Builder& b, const BuiltinCall& call) {
  return b.call_c(Op::call_writing, +[](Array* array) { return array->shift(); }, {call.receiver});
}

Node* store_in_array(Builder& b, const BuiltinCall& call) {
  b.require_shape(call.receiver, shapes::array);
  return b.operate_on_array(Operator::index_set, call, true);
}

Node* push_to_array(Builder& b, const BuiltinCall& call) {
  b.require_shape(call.receiver, shapes::array);
  return b.operate_on_array(Operator::shift_left, call, false);
}

Node* array_with_capacity(Builder& b, const BuiltinCall& call) {
  constexpr int64_t modest_capacity = 1 << 20;
  b.require(is_below(checked_fixnum(b, call.receiver), b.fixnum(modest_capacity)));
  auto* make = +[](Value capacity) { return new_array(static_cast<size_t>(capacity.as_fixnum())); };
  return b.call_c(Op::call_reading, make, {call.receiver}, types::array);
}

Node* get_byte(Builder& b, const BuiltinCall& call) {
  b.claim(call.receiver, Access::read);
  b.require(is_below(checked_fixnum(b, call.arguments[0]), b.load(call.receiver, places::string_length)));
  return b.add(Op::load_byte, types::fixnum, {b.load(call.receiver, places::string_data), call.arguments[0]});
}

Node* compare_strings(Builder& b, const BuiltinCall& call) {
  b.require(has_type(call.arguments[0], types::string));
  b.claim(call.receiver, Access::read);
  b.claim(call.arguments[0], Access::read);
  auto* compare = +[](String* left, String* right) { return Value::boolean(strings_equal(left, right)); };
  return b.call_c(Op::call_reading, compare, {call.receiver, call.arguments[0]}, types::boolean);
}

// Whether a Hash finds it without running Ruby. That is only worth a check in a loop.
bool is_plain_key(Builder& b, Node* hash, Node* key) {
  b.claim(hash, Access::read);
  if (!may_be(key->type, types::cell)) return true;
  if (key->is_constant()) return is_plain_string(value_of(key));
  if (!b.is_in_loop() || b.failures() > 0) return false;
  Case text = [&] {
    b.require({Test::has_layout, {key}, shapes::string});
    b.claim(key, Access::read);
    return key;
  };
  b.select(has_type(key, types::cell), text, [&] { return key; });
  return true;
}

Node* find_in_hash(Builder& b, const BuiltinCall& call) {
  if (!is_plain_key(b, call.receiver, call.arguments[0])) return nullptr;
  auto* find = +[](Hash* hash, Value key) { return hash->find(key); };
  return b.call_c(Op::call_reading, find, {call.receiver, call.arguments[0]});
}

Node* has_key(Builder& b, const BuiltinCall& call) {
  Node* found = find_in_hash(b, call);
  return found ? b.test(!has_type(found, types::undefined)) : nullptr;
}

// The function gives undefined, having done nothing, for what it leaves to the builtin.
template <class Function>
Node* try_quickly(Builder& b, const BuiltinCall& call, Op effect, Function* function) {
  std::vector<Node*> inputs{call.receiver};
  inputs.insert(inputs.end(), call.arguments.begin(), call.arguments.end());
  Case quickly = [&] {
    Node* result = b.call_c(effect, function, inputs);
    return b.require(!has_type(result, types::undefined)), result;
  };
  return b.usually(quickly, [&] { return b.call_entry(call.method, call); });
}

Node* read_hash(Builder& b, const BuiltinCall& call) {
  CallRecord* fallback = call.shape_id != 0 ? b.lookup(call.shape_id, "default"_sym) : nullptr;
  if (!fallback || !fallback->method->is_core() || !is_plain_key(b, call.receiver, call.arguments[0])) return nullptr;
  auto* read = +[](Hash* hash, Value key) {
    Value value = hash->find(key);
    return value.is_undefined() && !hash->has(Hash::default_proc_flag) ? hash->fallback.get() : value;
  };
  return try_quickly(b, call, Op::call_reading, read);
}

Node* write_hash(Builder& b, const BuiltinCall& call) {
  if (!b.is_in_loop() || !is_plain_key(b, call.receiver, call.arguments[0])) return nullptr;
  auto* write = +[](Hash* hash, Value key, Value value) {
    if (hash->iterations != 0 || hash->is_large_and_full()) return Value::undefined();
    static_cast<void>(hash->store(key, value));
    return value;
  };
  return try_quickly(b, call, Op::call_writing, write);
}

template <Op Effect, Type Result = types::any>
Node* call_on_hash(Builder& b, const BuiltinCall& call) {
  b.claim(call.receiver, Access::read);
  return call_leaf<Effect, Result>(b, call);
}

// Null unless the block is known. It must not have become a lambda.
Function* function_of_plain_block(Builder& b, const BuiltinCall& call) {
  Function* function = b.function_of_block(call.block);
  if (!function) return nullptr;
  b.require(
      is_equal(b.add(Op::bit_and, types::fixnum, {b.load(call.block, places::flags), b.fixnum(Block::lambda_flag)}),
               b.fixnum(0)));
  return function;
}

// Whether a block takes a key and a value apart. One of the core's own may stand in for another.
Node* spreads_pair(Builder& b, const BuiltinCall& call) {
  Function* function = function_of_plain_block(b, call);
  if (!function || (function->is_core() && function->image->parameters.has(ParametersImage::has_rest))) return nullptr;
  return b.constant(Value::boolean(function->image->parameters.required > 1));
}

Node* wants_spreading(Builder& b, const BuiltinCall& call) {
  Function* function = function_of_plain_block(b, call);
  if (!function || function->image->parameters.positional_registers() > function->image->parameters.required)
    return nullptr;
  return b.constant(Value::boolean(false));
}

Node* is_lambda_given(Builder& b, const BuiltinCall& call) {
  return function_of_plain_block(b, call) ? b.constant(Value::boolean(false)) : nullptr;
}

template <uint32_t Plain>
Node* itself_if_plain(Builder& /*b*/, const BuiltinCall& call) {
  return (call.shape_id & ~1U) == Plain ? call.receiver : nullptr;
}

template <Type Wanted>
Node* itself_if(Builder& b, const BuiltinCall& call) {
  return b.usually([&] { return b.require(has_type(call.receiver, Wanted)), call.receiver; },
                   [&] { return b.call_entry(call.method, call); });
}

constexpr Intrinsic all[] = {
    {&BuiltinClasses::array, "size length", 0, size_of<places::array_length>},
    {&BuiltinClasses::array, "empty?", 0, is_empty<places::array_length>},
    {&BuiltinClasses::array, "[] at", 1, array_operator<Operator::index>},
    {&BuiltinClasses::array, "[]=", 2, array_operator<Operator::index_set>, true},
    {&BuiltinClasses::array, "<< push append", 1, array_operator<Operator::shift_left>, true},
    {&BuiltinClasses::array, "first", 0, end_of_array<false>},
    {&BuiltinClasses::array, "last", 0, end_of_array<true>},
    {&BuiltinClasses::array, "pop", 0, end_of_array<true, true>, true},
    {&BuiltinClasses::array, "shift", 0, shift_array, true},
    {&BuiltinClasses::string, "bytesize", 0, size_of<places::string_length>},
    {&BuiltinClasses::string, "empty?", 0, is_empty<places::string_length>},
    {&BuiltinClasses::string, "getbyte", 1, get_byte},
    {&BuiltinClasses::string, "== === eql?", 1, compare_strings},
    {&BuiltinClasses::hash, "size length", 0, size_of<places::hash_size>},
    {&BuiltinClasses::hash, "empty?", 0, is_empty<places::hash_size>},
    {&BuiltinClasses::string, "to_s to_str", 0, itself_if_plain<shapes::string>},
    {&BuiltinClasses::hash, "[]", 1, read_hash},
    {&BuiltinClasses::hash, "[]= store", 2, write_hash, true},
    {&BuiltinClasses::hash, "key? has_key? include? member?", 1, has_key},

    {nullptr, "to_str", 0, itself_if<types::string>},
    {nullptr, "to_ary syntax_splat", 0, itself_if<types::array>},
    {nullptr, "array_store", 2, store_in_array},
    {nullptr, "array_push", 1, push_to_array},
    {nullptr, "array_with_capacity", 0, array_with_capacity},
    {nullptr, "hash_size", 0, size_of<places::hash_size>},
    {nullptr, "hash_find", 1, find_in_hash},
    {nullptr, "hash_next", 1, call_on_hash<Op::call_reading, types::fixnum | types::nil>},
    {nullptr, "hash_key_at hash_value_at", 1, call_on_hash<Op::call_reading, types::any & ~types::undefined>},
    {nullptr, "hash_begin_iteration hash_end_iteration", 0, call_on_hash<Op::call_writing>},
    {nullptr, "spreads_pair?", 0, spreads_pair, false, true},
    {nullptr, "wants_spreading?", 0, wants_spreading, false, true},
    {nullptr, "lambda_given?", 0, is_lambda_given, false, true},
};

}  // namespace

const std::span<const Intrinsic> collection_intrinsics = all;

}  // namespace shinku::jit

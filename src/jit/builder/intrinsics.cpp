// Methods and primitives that are written in C++, as nodes. Each handles the common operands and requires those: the
// builtin itself is called for the rest. They take the receiver's type for granted, since lookup has found them for it.
#include <algorithm>
#include <cmath>

#include "jit/builder/builder.h"
#include "runtime/module.h"
#include "runtime/symbol.h"

namespace shinku::jit {

namespace {

using Build = Node* (*)(Builder&, const Call&);
struct Intrinsic {
  Module* BuiltinClasses::*owner;  // Null for a primitive, whose first argument is the receiver.
  std::string_view names;          // Separated by spaces.
  size_t argument_count;
  Build build;
  bool changes_receiver = false;
};

Node* checked_fixnum(Builder& b, Node* value) { return b.require(has_type(value, types::fixnum)), value; }

// Numbers

template <Operator Op>
Node* fixnum_operator(Builder& b, const Call& call) {
  return b.operate_on_fixnums(Op, call.receiver, call.arguments[0], b.failures() > 0);
}

Node* negate_fixnum(Builder& b, const Call& call) {
  return b.operate_on_fixnums(Operator::subtract, b.fixnum(0), call.receiver, b.failures() > 0);
}

Node* fixnum_abs(Builder& b, const Call& call) {
  Node* number = checked_fixnum(b, call.receiver);
  return b.select(
      is_less(number, b.fixnum(0)), [&] { return negate_fixnum(b, call); }, [&] { return number; });
}

Node* compare_fixnums(Builder& b, const Call& call) {
  Node* left = checked_fixnum(b, call.receiver);
  Node* right = checked_fixnum(b, call.arguments[0]);
  Case not_less = [&] {
    return b.select(
        is_equal(left, right), [&] { return b.fixnum(0); }, [&] { return b.fixnum(1); });
  };
  return b.select(
      is_less(left, right), [&] { return b.fixnum(-1); }, not_less);
}

Node* fixnum_power(Builder& b, const Call& call) {
  b.require(is_equal(call.arguments[0], b.fixnum(2)));
  return b.operate_on_fixnums(Operator::multiply, call.receiver, call.receiver, b.failures() > 0);
}

template <Op Function>
Node* float_function(Builder& b, const Call& call) {
  return b.box(b.add(Function, types::raw_double, {b.unbox(call.receiver)}));
}

template <Rounding Towards>
Node* round_float(Builder& b, const Call& call) {
  Node* number = b.unbox(call.receiver);
  constexpr double limit = 0x1p61;
  if (b.failures() > 0)
    b.require({Test::float_less, {b.add(Op::float_abs, types::raw_double, {number}), b.raw_double(limit)}});
  return b.add_checked(Op::float_to_fixnum, types::fixnum, {number}, static_cast<int64_t>(Towards));
}

Node* float_power(Builder& b, const Call& call) {
  Node* base = b.unbox(call.receiver);
  if (call.arguments[0] == b.fixnum(2)) return b.operate_on_doubles(Operator::multiply, base, base);
  Node* exponent = b.to_double(call.arguments[0]);
  b.require(!Condition{Test::float_less, {base, b.raw_double(0)}});
  return b.box(b.call_c<double(double, double)>(Op::call_pure, std::pow, {base, exponent}, types::raw_double));
}

Node* square_root(Builder& b, const Call& call) {
  Node* number = b.to_double(call.arguments[0]);
  b.require(!Condition{Test::float_less, {number, b.raw_double(0)}});
  return b.box(b.add(Op::float_sqrt, types::raw_double, {number}));
}

template <double (*Function)(double)>
Node* math_function(Builder& b, const Call& call) {
  return b.box(b.call_c(Op::call_pure, Function, {b.to_double(call.arguments[0])}, types::raw_double));
}

// Arrays, Strings and Hashes

template <const Place& Size>
Node* size_of(Builder& b, const Call& call) {
  return b.load(call.receiver, Size);
}

template <const Place& Size>
Node* is_empty(Builder& b, const Call& call) {
  return b.test(is_equal(b.load(call.receiver, Size), b.fixnum(0)));
}

template <Operator Op>
Node* array_operator(Builder& b, const Call& call) {
  return b.operate_on_array(Op, call, b.failures() > 0);
}

template <bool IsLast, bool Removes = false>
Node* end_of_array(Builder& b, const Call& call) {
  Node* array = call.receiver;
  b.require_unshared(array);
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

Node* shift_array(Builder& b, const Call& call) {
  return b.call_c(Op::call_writing, +[](Array* array) { return array->shift(); }, {call.receiver});
}

Node* store_in_array(Builder& b, const Call& call) {
  b.require_shape(call.receiver, shapes::array);
  return b.operate_on_array(Operator::index_set, call, true);
}

Node* push_to_array(Builder& b, const Call& call) {
  b.require_shape(call.receiver, shapes::array);
  return b.operate_on_array(Operator::shift_left, call, false);
}

Node* array_with_capacity(Builder& b, const Call& call) {
  constexpr int64_t modest_capacity = 1 << 20;
  b.require(is_below(checked_fixnum(b, call.receiver), b.fixnum(modest_capacity)));
  auto* make = +[](Value capacity) { return new_array(static_cast<size_t>(capacity.as_fixnum())); };
  return b.call_c(Op::call_reading, make, {call.receiver}, types::array);
}

Node* get_byte(Builder& b, const Call& call) {
  b.require_unshared(call.receiver);
  b.require(is_below(checked_fixnum(b, call.arguments[0]), b.load(call.receiver, places::string_length)));
  return b.add(Op::load_byte, types::fixnum, {b.load(call.receiver, places::string_data), call.arguments[0]});
}

Node* compare_strings(Builder& b, const Call& call) {
  b.require(has_type(call.arguments[0], types::string));
  auto* compare = +[](String* left, String* right) { return Value::boolean(strings_equal(left, right)); };
  return b.call_c(Op::call_reading, compare, {call.receiver, call.arguments[0]}, types::boolean);
}

// Objects

Node* receiver_itself(Builder&, const Call& call) { return call.receiver; }
Node* is_identical(Builder& b, const Call& call) { return b.test(is_equal(call.receiver, call.arguments[0])); }

template <Type Wanted>
Node* is_of_type(Builder& b, const Call& call) {
  return b.test(has_type(call.receiver, Wanted));
}

// Zero if it is not known well enough to check.
uint32_t settle_shape(Builder& b, Node* value, uint32_t certain = 0) {
  if (certain != 0) return certain;
  uint32_t shape_id = b.failures() == 0 ? b.likely_shape(value) : b.certain_shape(value);
  if (shape_id != 0) b.require_shape(value, shape_id);
  return shape_id;
}

Node* class_of_receiver(Builder& b, const Call& call) {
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

Node* is_kind(Builder& b, const Call& call) {
  return test_ancestry(b, call.receiver, call.arguments[0], call.shape_id);
}
Node* has_instance(Builder& b, const Call& call) { return test_ancestry(b, call.arguments[0], call.receiver, 0); }
Node* is_integer(Builder& b, const Call& call) {
  return test_ancestry(b, call.receiver, b.constant(classes.integer), 0);
}

constexpr Intrinsic intrinsics[] = {
    {&BuiltinClasses::integer, "%", 1, fixnum_operator<Operator::modulo>},
    {&BuiltinClasses::integer, "div", 1, fixnum_operator<Operator::divide>},
    {&BuiltinClasses::integer, "-@", 0, negate_fixnum},
    {&BuiltinClasses::integer, "abs", 0, fixnum_abs},
    {&BuiltinClasses::integer, "<=>", 1, compare_fixnums},
    {&BuiltinClasses::integer, "**", 1, fixnum_power},
    {&BuiltinClasses::integer, "to_i floor ceil round truncate", 0, receiver_itself},
    {&BuiltinClasses::integer, "~", 0,
     [](Builder& b, const Call& call) {
       return b.operate_on_fixnums(Operator::bit_xor, call.receiver, b.fixnum(-1), false);
     }},
    {&BuiltinClasses::integer, "to_f", 0,
     [](Builder& b, const Call& call) { return b.box(b.to_double(call.receiver)); }},
    {&BuiltinClasses::float_class, "-@", 0, float_function<Op::float_negate>},
    {&BuiltinClasses::float_class, "abs", 0, float_function<Op::float_abs>},
    {&BuiltinClasses::float_class, "to_f", 0, receiver_itself},
    {&BuiltinClasses::float_class, "to_i truncate", 0, round_float<Rounding::towards_zero>},
    {&BuiltinClasses::float_class, "floor", 0, round_float<Rounding::down>},
    {&BuiltinClasses::float_class, "ceil", 0, round_float<Rounding::up>},
    {&BuiltinClasses::float_class, "**", 1, float_power},
    {&BuiltinClasses::float_class, "nan?", 0,
     [](Builder& b, const Call& call) {
       Node* number = b.unbox(call.receiver);
       return b.operate_on_doubles(Operator::not_equal, number, number);
     }},
    {&BuiltinClasses::math, "sqrt", 1, square_root},
    {&BuiltinClasses::math, "sin", 1, math_function<std::sin>},
    {&BuiltinClasses::math, "cos", 1, math_function<std::cos>},
    {&BuiltinClasses::math, "exp", 1, math_function<std::exp>},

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

    {&BuiltinClasses::basic_object, "== equal?", 1, is_identical},
    {&BuiltinClasses::basic_object, "!", 0, is_of_type<types::nil | types::false_value>},
    {&BuiltinClasses::basic_object, "initialize", 0, [](Builder& b, const Call&) { return b.nil(); }},
    {&BuiltinClasses::kernel, "nil?", 0, is_of_type<types::nil>},
    {&BuiltinClasses::nil_class, "nil?", 0, is_of_type<types::nil>},
    {&BuiltinClasses::kernel, "eql?", 1, is_identical},
    {&BuiltinClasses::kernel, "class", 0, class_of_receiver},
    {&BuiltinClasses::kernel, "is_a? kind_of?", 1, is_kind},
    {&BuiltinClasses::kernel, "block_given?", 0,
     [](Builder& b, const Call&) { return b.test(!has_type(b.method_block(), types::false_value)); }},
    {&BuiltinClasses::module, "===", 1, has_instance},
    {&BuiltinClasses::symbol, "== ===", 1, is_identical},

    {nullptr, "fixnum?", 0, is_of_type<types::fixnum>},
    {nullptr, "float?", 0, is_of_type<types::floating>},
    {nullptr, "integer?", 0, is_integer},
    {nullptr, "same?", 1, is_identical},
    {nullptr, "kind_of?", 1, is_kind},
    {nullptr, "class_of", 0, class_of_receiver},
    {nullptr, "to_int to_long", 0, [](Builder& b, const Call& call) { return checked_fixnum(b, call.receiver); }},
    {nullptr, "array_store", 2, store_in_array},
    {nullptr, "array_push", 1, push_to_array},
    {nullptr, "array_with_capacity", 0, array_with_capacity},
};

bool is_among(std::string_view name, std::string_view names) {
  for (size_t start = 0; start <= names.size();) {
    size_t end = std::min(names.find(' ', start), names.size());
    if (names.substr(start, end - start) == name) return true;
    start = end + 1;
  }
  return false;
}

Case find_intrinsic(Builder& builder, const Module* owner, Symbol name, const Call& call) {
  if (call.keywords || call.block != builder.no_block()) return {};
  for (const Intrinsic& each : intrinsics) {
    if ((each.owner ? classes.*each.owner : nullptr) != owner || each.argument_count != call.arguments.size()) continue;
    if (!is_among(text_of(name), each.names)) continue;
    if (each.changes_receiver && (call.shape_id == 0 || (call.shape_id & 1) != 0)) return {};
    return [&builder, &call, build = each.build] { return build(builder, call); };
  }
  return {};
}

// The methods that pass their arguments on

Case intrinsic_for_new(Builder& b, const Call& call) {
  Module* metaclass = shape_at(call.shape_id).klass;
  auto* klass = metaclass->is_singleton() ? metaclass->attached->try_as<Module>() : nullptr;
  bool is_plain = klass && klass->allocator == allocate_object && klass->instance_shape_id != 0;
  if (!is_plain && klass != classes.array) return {};
  uint32_t shape_id = is_plain ? klass->instance_shape_id : shapes::array;
  CallRecord* initialize = b.lookup(shape_id, "initialize"_sym);
  // What is left of `new` could not start again once the object exists.
  bool is_direct =
      initialize && (initialize->method->kind == MethodKind::ruby || initialize->method->kind == MethodKind::builtin);
  if (!is_direct) return {};
  return [=, &b, &call] {
    Call initialization = call;
    initialization.shape_id = shape_id;
    initialization.receiver = initialization.replacement =
        is_plain
            ? b.allocate({shape_id, CellType::object, 0, 0, 0}, sizeof(Object) + klass->instance_slots * sizeof(Value))
            : b.make_array({});
    b.invoke(initialize->method, initialization);
    return initialization.receiver;
  };
}

Case call_by_name(Builder& b, uint32_t shape_id, Symbol name, Call call) {
  CallRecord* record = shape_id != 0 ? b.lookup(shape_id, name) : nullptr;
  if (!record || inspects_caller(record->method)) return {};
  return [&b, record, call = std::move(call)] { return b.invoke(record->method, call); };
}

Case intrinsic_for_send(Builder& b, const Call& call) {
  if (call.arguments.size() <= (call.keywords ? call.keywords->size() : 0)) return {};
  if (!call.arguments[0]->is_constant() || call.arguments[0]->type != types::symbol) return {};
  Call sent = call;
  sent.arguments.erase(sent.arguments.begin());
  return call_by_name(b, call.shape_id, value_of(call.arguments[0]).as_symbol(), sent);
}

Case intrinsic_for_not_equal(Builder& b, const Call& call) {
  CallRecord* equal = call.shape_id != 0 && !call.keywords ? b.lookup(call.shape_id, "=="_sym) : nullptr;
  if (!equal || equal->method->kind != MethodKind::builtin) return {};
  Case compare = find_intrinsic(b, equal->method->defined_in, equal->method->original_name, call);
  return compare ? [&b, compare] { return b.test(!has_type(compare(), types::truthy)); } : Case();
}

Case intrinsic_for_proc_call(Builder& b, const Call& call) {
  return [&b, &call] {
    Node* block = call.receiver->op == Op::block_to_proc ? call.receiver->inputs[0]
                                                         : b.fixed_field(call.receiver, places::proc_block);
    b.require(!has_type(block, types::false_value));
    return b.invoke_block(block, call);
  };
}

}  // namespace

Case intrinsic_for(Builder& builder, Method* method, const Call& call) {
  Module* owner = method->defined_in;
  Symbol name = method->original_name;
  if (!method->is_core() || !owner) return {};
  // A module function has a copy in the singleton class.
  if (owner->is_singleton() && owner->attached.get() == classes.math) owner = classes.math;
  if (call.replacement) return name == "initialize"_sym ? find_intrinsic(builder, owner, name, call) : Case();
  if (method->entry == call_proc) return intrinsic_for_proc_call(builder, call);
  if (owner == classes.class_class && name == "new"_sym)
    return call.shape_id != 0 ? intrinsic_for_new(builder, call) : Case();
  if ((owner == classes.kernel && name == "send"_sym) || (owner == classes.basic_object && name == "__send__"_sym))
    return intrinsic_for_send(builder, call);
  if (owner == classes.basic_object && name == "!="_sym) return intrinsic_for_not_equal(builder, call);
  return find_intrinsic(builder, owner, name, call);
}

Case intrinsic_for_primitive(Builder& builder, Symbol name, const Call& call) {
  return find_intrinsic(builder, nullptr, name, call);
}

}  // namespace shinku::jit

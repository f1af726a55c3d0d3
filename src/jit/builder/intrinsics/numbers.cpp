// The intrinsics of Integer, Float and Math.
#include <cmath>
#include "jit/builder/intrinsics/intrinsic.h"

namespace shinku::jit {

namespace {

template <Operator Op>
Node* fixnum_operator(Builder& b, const BuiltinCall& call) {
  return b.operate_on_fixnums(Op, call.receiver, call.arguments[0], b.failures() > 0);
}

Node* negate_fixnum(Builder& b, const BuiltinCall& call) {
  return b.operate_on_fixnums(Operator::subtract, b.fixnum(0), call.receiver, b.failures() > 0);
}

Node* fixnum_abs(Builder& b, const BuiltinCall& call) {
  Node* number = checked_fixnum(b, call.receiver);
  return b.select(
      is_less(number, b.fixnum(0)), [&] { return negate_fixnum(b, call); }, [&] { return number; });
}

Node* compare_fixnums(Builder& b, const BuiltinCall& call) {
  Node* left = checked_fixnum(b, call.receiver);
  Node* right = checked_fixnum(b, call.arguments[0]);
  Case not_less = [&] {
    return b.select(
        is_equal(left, right), [&] { return b.fixnum(0); }, [&] { return b.fixnum(1); });
  };
  return b.select(
      is_less(left, right), [&] { return b.fixnum(-1); }, not_less);
}

Node* fixnum_power(Builder& b, const BuiltinCall& call) {
  b.require(is_equal(call.arguments[0], b.fixnum(2)));
  return b.operate_on_fixnums(Operator::multiply, call.receiver, call.receiver, b.failures() > 0);
}

template <Op Function>
Node* float_function(Builder& b, const BuiltinCall& call) {
  return b.box(b.add(Function, types::raw_double, {b.unbox(call.receiver)}));
}

template <Rounding Towards>
Node* round_float(Builder& b, const BuiltinCall& call) {
  Node* number = b.unbox(call.receiver);
  constexpr double limit = 0x1p61;
  if (b.failures() > 0)
    b.require({Test::float_less, {b.add(Op::float_abs, types::raw_double, {number}), b.raw_double(limit)}});
  return b.add_checked(Op::float_to_fixnum, types::fixnum, {number}, static_cast<int64_t>(Towards));
}

Node* float_power(Builder& b, const BuiltinCall& call) {
  Node* base = b.unbox(call.receiver);
  if (call.arguments[0] == b.fixnum(2)) return b.operate_on_doubles(Operator::multiply, base, base);
  Node* exponent = b.to_double(call.arguments[0]);
  b.require(!Condition{Test::float_less, {base, b.raw_double(0)}});
  return b.box(b.call_c<double(double, double)>(Op::call_pure, std::pow, {base, exponent}, types::raw_double));
}

Node* square_root(Builder& b, const BuiltinCall& call) {
  Node* number = b.to_double(call.arguments[0]);
  b.require(!Condition{Test::float_less, {number, b.raw_double(0)}});
  return b.box(b.add(Op::float_sqrt, types::raw_double, {number}));
}

template <double (*Function)(double)>
Node* math_function(Builder& b, const BuiltinCall& call) {
  return b.box(b.call_c(Op::call_pure, Function, {b.to_double(call.arguments[0])}, types::raw_double));
}

constexpr Intrinsic all[] = {
    {&BuiltinClasses::integer, "%", 1, fixnum_operator<Operator::modulo>},
    {&BuiltinClasses::integer, "div", 1, fixnum_operator<Operator::divide>},
    {&BuiltinClasses::integer, "-@", 0, negate_fixnum},
    {&BuiltinClasses::integer, "abs", 0, fixnum_abs},
    {&BuiltinClasses::integer, "<=>", 1, compare_fixnums},
    {&BuiltinClasses::integer, "**", 1, fixnum_power},
    {&BuiltinClasses::integer, "to_i floor ceil round truncate", 0, receiver_itself},
    {&BuiltinClasses::integer, "~", 0,
     [](Builder& b, const BuiltinCall& call) {
       return b.operate_on_fixnums(Operator::bit_xor, call.receiver, b.fixnum(-1), false);
     }},
    {&BuiltinClasses::integer, "to_f", 0,
     [](Builder& b, const BuiltinCall& call) { return b.box(b.to_double(call.receiver)); }},
    {&BuiltinClasses::float_class, "-@", 0, float_function<Op::float_negate>},
    {&BuiltinClasses::float_class, "abs", 0, float_function<Op::float_abs>},
    {&BuiltinClasses::float_class, "to_f", 0, receiver_itself},
    {&BuiltinClasses::float_class, "to_i truncate", 0, round_float<Rounding::towards_zero>},
    {&BuiltinClasses::float_class, "floor", 0, round_float<Rounding::down>},
    {&BuiltinClasses::float_class, "ceil", 0, round_float<Rounding::up>},
    {&BuiltinClasses::float_class, "**", 1, float_power},
    {&BuiltinClasses::float_class, "nan?", 0,
     [](Builder& b, const BuiltinCall& call) {
       Node* number = b.unbox(call.receiver);
       return b.operate_on_doubles(Operator::not_equal, number, number);
     }},
    {&BuiltinClasses::math, "sqrt", 1, square_root},
    {&BuiltinClasses::math, "sin", 1, math_function<std::sin>},
    {&BuiltinClasses::math, "cos", 1, math_function<std::cos>},
    {&BuiltinClasses::math, "exp", 1, math_function<std::exp>},
    {nullptr, "to_int to_long", 0,
     [](Builder& b, const BuiltinCall& call) { return checked_fixnum(b, call.receiver); }},
};

}  // namespace

const std::span<const Intrinsic> number_intrinsics = all;

}  // namespace shinku::jit

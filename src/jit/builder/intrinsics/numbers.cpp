// The intrinsics of Integer, Float and Math.
#include <cmath>
#include "jit/builder/intrinsics/intrinsics.h"

namespace shinku::jit {

template <Operator Op>
static Node* fixnum_operator(Builder& b, const BuiltinCall& call) {
  return operate_on_fixnums(b, Op, call.receiver, call.arguments[0], b.failures() > 0);
}

Node* intrinsics::fixnum_negate(Builder& b, const BuiltinCall& call) {
  return operate_on_fixnums(b, Operator::subtract, b.fixnum(0), call.receiver, b.failures() > 0);
}

Node* intrinsics::fixnum_abs(Builder& b, const BuiltinCall& call) {
  Node* number = b.require_type(call.receiver, types::fixnum);
  return b.select(
      is_less(number, b.fixnum(0)), [&] { return fixnum_negate(b, call); }, [&] { return number; });
}

Node* intrinsics::fixnum_compare(Builder& b, const BuiltinCall& call) {
  Node* left = b.require_type(call.receiver, types::fixnum);
  Node* right = b.require_type(call.arguments[0], types::fixnum);
  Case not_less = [&] {
    return b.select(
        is_equal(left, right), [&] { return b.fixnum(0); }, [&] { return b.fixnum(1); });
  };
  return b.select(
      is_less(left, right), [&] { return b.fixnum(-1); }, not_less);
}

Node* intrinsics::fixnum_power(Builder& b, const BuiltinCall& call) {
  b.require(is_equal(call.arguments[0], b.fixnum(2)));
  return operate_on_fixnums(b, Operator::multiply, call.receiver, call.receiver, b.failures() > 0);
}

template <Op Function>
static Node* float_function(Builder& b, const BuiltinCall& call) {
  return b.box(b.add(Function, types::raw_double, {unbox(b, call.receiver)}));
}

template <Rounding Towards>
static Node* round_float(Builder& b, const BuiltinCall& call) {
  Node* number = unbox(b, call.receiver);
  constexpr double limit = 0x1p61;
  if (b.failures() > 0)
    b.require({Test::float_less, {b.add(Op::float_abs, types::raw_double, {number}), b.raw_double(limit)}});
  return b.add_checked(Op::float_to_fixnum, types::fixnum, {number}, static_cast<int64_t>(Towards));
}

Node* intrinsics::float_power(Builder& b, const BuiltinCall& call) {
  Node* base = unbox(b, call.receiver);
  if (call.arguments[0] == b.fixnum(2)) return operate_on_doubles(b, Operator::multiply, base, base);
  Node* exponent = to_double(b, call.arguments[0]);
  b.require(!Condition{Test::float_less, {base, b.raw_double(0)}});
  auto* power = +[](double x, double y) { return std::pow(x, y); };
  return b.box(b.call_c(Op::call_pure, power, {base, exponent}, types::raw_double));
}

Node* intrinsics::square_root(Builder& b, const BuiltinCall& call) {
  Node* number = to_double(b, call.arguments[0]);
  if (b.failures() == 0) {
    b.require({Test::float_less, {b.raw_double(0), number}});
  } else {
    b.require(!Condition{Test::float_less, {number, b.raw_double(0)}});
    number =
        b.add(Op::float_add, types::raw_double, {number, b.raw_double(0)});  // The root of -0.0 is positive in Ruby.
  }
  return b.box(b.add(Op::float_sqrt, types::raw_double, {number}));
}

Node* intrinsics::fixnum_modulo(Builder& b, const BuiltinCall& call) {
  return fixnum_operator<Operator::modulo>(b, call);
}

Node* intrinsics::fixnum_divide(Builder& b, const BuiltinCall& call) {
  return fixnum_operator<Operator::divide>(b, call);
}

Node* intrinsics::fixnum_complement(Builder& b, const BuiltinCall& call) {
  return operate_on_fixnums(b, Operator::bit_xor, call.receiver, b.fixnum(-1), false);
}

Node* intrinsics::fixnum_to_float(Builder& b, const BuiltinCall& call) { return b.box(to_double(b, call.receiver)); }

Node* intrinsics::fixnum_equal(Builder& b, const BuiltinCall& call) {
  b.require_type(call.receiver, types::fixnum);
  b.require_type(call.arguments[0], types::fixnum);
  return identical(b, call);
}

Node* intrinsics::to_fixnum(Builder& b, const BuiltinCall& call) {
  return b.require_type(call.receiver, types::fixnum);
}

Node* intrinsics::float_negate(Builder& b, const BuiltinCall& call) {
  return float_function<Op::float_negate>(b, call);
}

Node* intrinsics::float_abs(Builder& b, const BuiltinCall& call) { return float_function<Op::float_abs>(b, call); }

Node* intrinsics::float_truncate(Builder& b, const BuiltinCall& call) {
  return round_float<Rounding::towards_zero>(b, call);
}

Node* intrinsics::float_floor(Builder& b, const BuiltinCall& call) { return round_float<Rounding::down>(b, call); }

Node* intrinsics::float_ceil(Builder& b, const BuiltinCall& call) { return round_float<Rounding::up>(b, call); }

Node* intrinsics::float_is_nan(Builder& b, const BuiltinCall& call) {
  Node* number = unbox(b, call.receiver);
  return operate_on_doubles(b, Operator::not_equal, number, number);
}

}  // namespace shinku::jit

// Comparing Integers and Floats. A mixed comparison is exact: neither side is rounded first.
#include <cmath>
#include <compare>

#include "core/numeric/coercion.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/objects/recursion.h"
#include "runtime/values/bignum.h"

namespace shinku {

static std::partial_ordering order_of(Value left, Value right) {
  if (left.is_float()) return right.is_float() ? left.as_float() <=> right.as_float() : 0 <=> order_of(right, left);
  if (right.is_integer()) return compare_integers(left, right) <=> 0;
  if (left.is_fixnum() && std::abs(left.as_fixnum()) < int64_t{1} << 53) {
    return static_cast<double>(left.as_fixnum()) <=> right.as_float();
  }
  if (std::isnan(right.as_float())) return std::partial_ordering::unordered;
  return mpz_cmp_d(IntegerView(left), right.as_float()) <=> 0;
}

static Value relate(Value self, Symbol name, Value other, bool (*holds)(std::partial_ordering)) {
  return is_plain_number(other) ? Value::boolean(holds(order_of(self, other))) : coerce_relation(self, name, other);
}

static Value less(Value self, Value other) { return relate(self, "<"_sym, other, std::is_lt); }
static Value less_equal(Value self, Value other) { return relate(self, "<="_sym, other, std::is_lteq); }
static Value greater(Value self, Value other) { return relate(self, ">"_sym, other, std::is_gt); }
static Value greater_equal(Value self, Value other) { return relate(self, ">="_sym, other, std::is_gteq); }

static Value equal(Value self, Value other) {
  if (is_plain_number(other)) return Value::boolean(std::is_eq(order_of(self, other)));
  TRY(check_stack());
  RecursionGuard guard("=="_sym, self, other);
  if (guard.is_recursive() && (self.is_fixnum() || self.is_float()))
    return raise_endless_operation(other, "=="_sym, self);
  return Value::boolean(TRY(call(other, "=="_sym, self)).is_truthy());
}

static Value compare(Value self, Value other) {
  if (is_plain_number(other)) {
    auto order = order_of(self, other);
    return order == std::partial_ordering::unordered ? Value::nil() : Value::fixnum((order > 0) - (order < 0));
  }
  if (self.is_float() && std::isinf(self.as_float())) {
    Value infinite = TRY(call_if_possible(other, "infinite?"_sym));
    int sign = self.as_float() > 0 ? 1 : -1;
    if (!infinite.is_truthy()) return Value::fixnum(sign);
    if (!infinite.is_undefined()) {
      bool other_is_negative = TRY(sign_of_comparison(infinite, self, other)) < 0;
      return Value::fixnum(other_is_negative == (sign < 0) ? 0 : sign);
    }
  }
  return coerce_comparison(self, other);
}

BUILTINS {
  for (Module* klass : {classes.integer, classes.float_class}) {
    define_method(klass, "<", less);
    define_method(klass, "<=", less_equal);
    define_method(klass, ">", greater);
    define_method(klass, ">=", greater_equal);
    define_method(klass, "==", equal);
    bool is_integer = klass == classes.integer;
    define_method(klass, "===", equal, {is_integer ? Intrinsic::fixnum_equal : Intrinsic::none});
    define_method(klass, "<=>", compare, {is_integer ? Intrinsic::fixnum_compare : Intrinsic::none});
  }
}

}  // namespace shinku

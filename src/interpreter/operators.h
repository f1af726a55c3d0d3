// The operators on fixnums and floats, for the handlers to inline. Each says whether it has a result.
#pragma once

#include "bytecode/instructions.h"
#include "runtime/calls/sites.h"
#include "runtime/values/integer.h"

namespace shinku {

constexpr bool is_equality(Operator op) {
  return op == Operator::equal || op == Operator::not_equal || op == Operator::case_equal;
}
constexpr bool is_comparison(Operator op) { return op >= Operator::less && op <= Operator::case_equal; }
constexpr bool takes_floats(Operator op) { return op <= Operator::divide || is_comparison(op); }

template <class Number>
[[gnu::always_inline]] constexpr bool compare(Operator op, Number left, Number right) {
  if (op == Operator::less) return left < right;
  if (op == Operator::less_equal) return left <= right;
  if (op == Operator::greater) return left > right;
  if (op == Operator::greater_equal) return left >= right;
  return (left == right) != (op == Operator::not_equal);
}

[[gnu::always_inline]] inline bool apply_to_fixnums(Operator op, Value lhs, Value rhs, Value& result) {
  auto left = static_cast<int64_t>(lhs.bits());
  auto right = static_cast<int64_t>(rhs.bits());
  int64_t bits = 0;
  auto count = static_cast<uint64_t>(rhs.as_fixnum());
  switch (op) {
    case Operator::add:
      if (__builtin_add_overflow(left, right - 1, &bits)) return false;
      break;
    case Operator::subtract:
      if (__builtin_sub_overflow(left, right - 1, &bits)) return false;
      break;
    case Operator::multiply:
      if (__builtin_mul_overflow(left - 1, rhs.as_fixnum(), &bits)) return false;
      bits++;
      break;
    case Operator::divide:
    case Operator::modulo:
      if (rhs.as_fixnum() == 0 || (rhs.as_fixnum() == -1 && lhs.as_fixnum() == fixnum_min)) return false;
      bits = (op == Operator::divide ? floor_divide : floor_modulo)(lhs.as_fixnum(), rhs.as_fixnum()) * 2 + 1;
      break;
    case Operator::bit_and: bits = left & right; break;
    case Operator::bit_or: bits = left | right; break;
    case Operator::bit_xor: bits = (left ^ right) | 1; break;
    case Operator::shift_left:
      if (count > 62 || ((left - 1) << count) >> count != left - 1) return false;
      bits = ((left - 1) << count) + 1;
      break;
    case Operator::shift_right:
      if (count > 62) return false;
      bits = left >> count | 1;
      break;
    case Operator::index:
      if (count > 62) return false;
      bits = (left >> count & 2) | 1;
      break;
    default: result = Value::boolean(compare(op, left, right)); return true;
  }
  result = Value::from_bits(bits);
  return true;
}

[[gnu::always_inline]] inline Value apply_to_floats(Operator op, double left, double right) {
  if (op == Operator::add) return new_float(left + right);
  if (op == Operator::subtract) return new_float(left - right);
  if (op == Operator::multiply) return new_float(left * right);
  return op == Operator::divide ? new_float(left / right) : Value::boolean(compare(op, left, right));
}

// Whether == needs only the bits of these two.
[[gnu::always_inline]] inline bool is_equal_by_identity(Value lhs, Value rhs) {
  auto is_special = [](Value value) { return (value.bits() & 7) == 4 || value.is_false(); };
  return is_special(lhs) || (lhs.is_fixnum() && is_special(rhs));
}

[[gnu::always_inline]] inline uint8_t profile_of_read(const Cell* array) {
  return profile::array | (array->shape_id & 1) * profile::frozen_array;
}

// Written only when it changes, so that threads do not fight over the cache line.
[[gnu::always_inline]] inline void note(uint8_t& seen, uint8_t bits) {
  if ((seen & bits) != bits) [[unlikely]]
    seen |= bits;
}

}  // namespace shinku

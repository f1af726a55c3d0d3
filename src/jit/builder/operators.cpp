#include "jit/builder/operators.h"

#include "interpreter/operators.h"
#include "jit/builder/branches.h"
#include "jit/builder/builder.h"
#include "jit/builder/calls.h"
#include "jit/builder/claims.h"
#include "runtime/modules/watchpoint.h"

namespace shinku::jit {

namespace {

constexpr int64_t largest_exact_integer = int64_t{1} << 53;
constexpr int64_t shift_limit = 63;

Value element_or_nil(Array* array, Value index) {
  return array->at(index.as_fixnum() < 0 ? array->size() + index.as_fixnum() : index.as_fixnum());
}

// Its fast path on fixnums refuses some operands that the profile does not tell apart.
bool is_partial(Operator op) { return op == Operator::divide || op == Operator::modulo || op >= Operator::shift_left; }
bool widens(Operator op) { return op <= Operator::multiply || op == Operator::shift_left; }

}  // namespace

bool uses_fast_paths(Builder& b, Operator op) {
  if (!has_fast_paths(b.frame->function, op)) return false;
  if (!b.frame->function->is_core()) b.depend_on(operator_watchpoint(op));
  return true;
}

Node* unbox(Builder& b, Node* value) {
  if (value->is_constant() && value_of(value).is_float()) return b.raw_double(value_of(value).as_float());
  b.require(has_type(value, types::floating));
  return b.add(Op::unbox_float, types::raw_double, {value});
}

static Node* convert_exactly(Builder& b, Node* integer) {
  b.require(has_type(integer, types::fixnum));
  b.require(is_less(integer, b.fixnum(largest_exact_integer + 1)));
  b.require(is_less(b.fixnum(-largest_exact_integer - 1), integer));
  return b.add(Op::fixnum_to_float, types::raw_double, {integer});
}

Node* to_double(Builder& b, Node* value) {
  Case from_fixnum = [&] {
    b.require(has_type(value, types::fixnum));
    return b.add(Op::fixnum_to_float, types::raw_double, {value});
  };
  return b.choose({from_fixnum, [&] { return unbox(b, value); }});
}

Node* operate_on_fixnums(Builder& b, Operator op, Node* left, Node* right, bool may_overflow) {
  b.require(has_type(left, types::fixnum));
  b.require(has_type(right, types::fixnum));
  if (op == Operator::divide || op == Operator::modulo) b.require(is_less(b.fixnum(0), right));
  // With a limit that fits its number, as in `1 << bit`, a shift needs no other check.
  bool shifts_constant = op == Operator::shift_left && left->is_constant() && !may_overflow && b.failures() == 0;
  int64_t limit = shift_limit - (shifts_constant ? std::bit_width<uint64_t>(std::abs(left->fixnum())) : 0);
  if (op >= Operator::shift_left && op <= Operator::index) b.require(is_below(right, b.fixnum(limit)));
  auto plain = [&](Op kind) { return b.add(kind, types::fixnum, {left, right}); };
  auto checked = [&](Op kind) {
    return may_overflow ? b.add(kind, types::fixnum | types::object, {left, right})
                        : b.add_checked(kind, types::fixnum, {left, right});
  };
  switch (op) {
    case Operator::add: return checked(Op::add);
    case Operator::subtract: return checked(Op::subtract);
    case Operator::multiply: return checked(Op::multiply);
    case Operator::shift_left: return checked(Op::shift_left);
    case Operator::divide: return plain(Op::divide);
    case Operator::modulo: return plain(Op::modulo);
    case Operator::bit_and: return plain(Op::bit_and);
    case Operator::bit_or: return plain(Op::bit_or);
    case Operator::bit_xor: return plain(Op::bit_xor);
    case Operator::shift_right: return plain(Op::shift_right);
    case Operator::index: return b.add(Op::bit_and, types::fixnum, {plain(Op::shift_right), b.fixnum(1)});
    case Operator::less: return b.test(is_less(left, right));
    case Operator::less_equal: return b.test(!is_less(right, left));
    case Operator::greater: return b.test(is_less(right, left));
    case Operator::greater_equal: return b.test(!is_less(left, right));
    default: return b.test(op == Operator::not_equal ? !is_equal(left, right) : is_equal(left, right));
  }
}

Node* operate_on_doubles(Builder& b, Operator op, Node* left, Node* right) {
  switch (op) {
    case Operator::add: return b.box(b.add(Op::float_add, types::raw_double, {left, right}));
    case Operator::subtract: return b.box(b.add(Op::float_subtract, types::raw_double, {left, right}));
    case Operator::multiply: return b.box(b.add(Op::float_multiply, types::raw_double, {left, right}));
    case Operator::divide: return b.box(b.add(Op::float_divide, types::raw_double, {left, right}));
    case Operator::less: return b.test({Test::float_less, {left, right}});
    case Operator::less_equal: return b.test({Test::float_less_equal, {left, right}});
    case Operator::greater: return b.test({Test::float_less, {right, left}});
    case Operator::greater_equal: return b.test({Test::float_less_equal, {right, left}});
    default: return b.test({Test::float_equal, {left, right}, 0, op == Operator::not_equal});
  }
}

static void add_number_cases(Builder& b, std::vector<Case>& cases, Operator op, Node* left, Node* right, uint8_t seen) {
  if ((seen & profile::fixnums) != 0) {
    bool may_overflow = (seen & profile::overflow) != 0 || b.failures() > 1;
    cases.emplace_back([=, &b] { return operate_on_fixnums(b, op, left, right, may_overflow); });
  }
  if ((seen & profile::floats) != 0) {
    cases.emplace_back([=, &b] {
      Node* first = unbox(b, left);
      return operate_on_doubles(b, op, first, unbox(b, right));
    });
  }
  if ((seen & profile::mixed) == 0) return;
  for (bool is_left_float : {true, false}) {
    cases.emplace_back([=, &b] {
      Node* converted = convert_exactly(b, is_left_float ? right : left);
      Node* other = unbox(b, is_left_float ? left : right);
      return is_left_float ? operate_on_doubles(b, op, other, converted) : operate_on_doubles(b, op, converted, other);
    });
  }
}

Node* element_at(Builder& b, Node* array, Node* index) {
  return b.add(Op::load_element, types::any & ~types::undefined, {array, b.load(array, places::array_data), index});
}

Node* element_within(Builder& b, Node* array, Node* index) {
  claim(b, array, Access::read);
  b.require(is_below(index, b.load(array, places::array_length)));
  Node* element = element_at(b, array, index);
  if (b.frame->function->is_core()) element->type = types::any;
  return element;
}

void store_element(Builder& b, Node* array, Node* index, Node* value) {
  if (Watchpoint* watchpoint = no_borrowing_watchpoint(); watchpoint->is_valid()) {
    b.depend_on(watchpoint);
  } else {
    b.require(is_equal(b.load(array, places::flags), b.fixnum(0)));
  }
  b.add(Op::store_element, types::none, {array, b.load(array, places::array_data), index, value});
}

Node* operate_on_array(Builder& b, Operator op, const Call& call, bool may_be_outside) {
  Node* array = call.receiver;
  Node* first = call.arguments[0];
  if (op == Operator::index) {
    claim(b, array, Access::read);
  } else {
    claim_with_shape(b, array, Access::write, call.shape_id != 0 ? call.shape_id : shapes::array);
  }
  if (op == Operator::shift_left) {
    b.add(Op::array_push, types::none, {array, first});
    return array;
  }
  b.require(has_type(first, types::fixnum));
  if (op == Operator::index) {
    Case outside = [&] { return b.call_c(Op::call_reading, element_or_nil, {array, first}); };
    return b.choose({[&] { return element_within(b, array, first); }},
                    may_be_outside || b.failures() > 0 ? outside : Case());
  }
  Node* value = call.arguments[1];
  std::vector<Case> cases{[&] {
    b.require(is_below(first, b.load(array, places::array_length)));
    store_element(b, array, first, value);
    return value;
  }};
  if (may_be_outside) {
    cases.emplace_back([&] {
      b.require(is_equal(first, b.load(array, places::array_length)));
      b.add(Op::array_push, types::none, {array, value});
      return value;
    });
  }
  return b.choose(cases);
}

static void add_identity_cases(Builder& b, std::vector<Case>& cases, Operator op, const Call& call) {
  Node* left = call.receiver;
  if (op == Operator::logical_not) {
    cases.emplace_back([=, &b] {
      b.require(!has_type(left, types::cell));
      return b.test(!has_type(left, types::truthy));
    });
    return;
  }
  Node* right = call.arguments[0];
  cases.emplace_back([=, &b] {
    if (is_subtype(right->type, types::special)) {
      b.require(!has_type(left, types::cell | types::flonum));
    } else {
      Case with_fixnum = [&] {
        b.require(has_type(left, types::fixnum));
        b.require(has_type(right, types::special));
        return left;
      };
      b.choose({[&] { return b.require_type(left, types::special); }, with_fixnum});
    }
    return b.test(op == Operator::not_equal ? !is_equal(left, right) : is_equal(left, right));
  });
}

Node* operate(Builder& b, Operator op, const Call& call, Profile operand) {
  CallPoint point = call_point_at(b.frame->function, b.instruction());
  uint8_t seen = uses_fast_paths(b, op) ? b[operand] : 0;
  bool overflows = (seen & profile::overflow) != 0;
  if (op == Operator::index) claim_as_intended(b, call.receiver, call.arguments[0]);
  std::vector<Case> cases;
  if ((seen & profile::array) != 0) {
    cases.emplace_back([&] {
      b.require(has_type(call.receiver, types::cell));
      bool may_be_frozen = op == Operator::index && (seen & profile::frozen_array) != 0;
      b.require({may_be_frozen ? Test::has_layout : Test::has_shape, {call.receiver}, shapes::array});
      return operate_on_array(b, op, call, overflows);
    });
  }
  if (call.arguments.size() == 1) add_number_cases(b, cases, op, call.receiver, call.arguments[0], seen);
  if (op != Operator::index && (seen & profile::immediates) != 0) add_identity_cases(b, cases, op, call);
  Remainder rest = add_method_cases(b, cases, point, call);
  bool is_covered = !rest.is_needed;
  if (cases.empty() && is_covered && b.skip_as_unreached()) return b.nil();
  bool is_refused = overflows && !widens(op) && !(op == Operator::index && (seen & profile::fixnums) == 0) &&
                    op != Operator::index_set;
  bool needs_fallback =
      cases.empty() || !is_covered || is_refused || b.failures() > (is_partial(op) && !is_comparison(op) ? 0 : 1);
  return b.choose(cases, needs_fallback ? Case([&] { return call_generally(b, point, call, rest.sets); }) : Case());
}

void compare_and_branch(Builder& b, Operator op, const Call& call, Small sense, Target target, Profile seen) {
  size_t effects_before = b.effect_count;
  Condition holds = has_type(operate(b, op, call, seen), types::truthy);
  if (b.is_reachable()) branch(b, sense.value != 0 ? holds : !holds, target, seen, b.effect_count == effects_before);
}

}  // namespace shinku::jit

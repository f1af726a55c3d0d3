// The operators' fast paths, as interpreter/operators.cpp has them.
#include "interpreter/operators.h"

#include "jit/builder/builder.h"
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

bool Builder::uses_fast_paths(Operator op) {
  if (!has_fast_paths(frame_->function, op)) return false;
  if (!frame_->function->is_core()) depend_on(operator_watchpoint(op));
  return true;
}

Node* Builder::unbox(Node* value) {
  if (value->is_constant() && value_of(value).is_float()) return raw_double(value_of(value).as_float());
  require(has_type(value, types::floating));
  return add(Op::unbox_float, types::raw_double, {value});
}

Node* Builder::convert_exactly(Node* integer) {
  require(has_type(integer, types::fixnum));
  require(is_less(integer, fixnum(largest_exact_integer + 1)));
  require(is_less(fixnum(-largest_exact_integer - 1), integer));
  return add(Op::fixnum_to_float, types::raw_double, {integer});
}

Node* Builder::to_double(Node* value) {
  Case from_fixnum = [&] {
    return require(has_type(value, types::fixnum)), add(Op::fixnum_to_float, types::raw_double, {value});
  };
  return choose({from_fixnum, [&] { return unbox(value); }});
}

Node* Builder::operate_on_fixnums(Operator op, Node* left, Node* right, bool may_overflow) {
  require(has_type(left, types::fixnum));
  require(has_type(right, types::fixnum));
  if (op == Operator::divide || op == Operator::modulo) require(is_less(fixnum(0), right));
  if (op >= Operator::shift_left && op <= Operator::index) require(is_below(right, fixnum(shift_limit)));
  auto plain = [&](Op kind) { return add(kind, types::fixnum, {left, right}); };
  auto checked = [&](Op kind) {
    return may_overflow ? add(kind, types::fixnum | types::object, {left, right})
                        : add_checked(kind, types::fixnum, {left, right});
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
    case Operator::index: return add(Op::bit_and, types::fixnum, {plain(Op::shift_right), fixnum(1)});
    case Operator::less: return test(is_less(left, right));
    case Operator::less_equal: return test(!is_less(right, left));
    case Operator::greater: return test(is_less(right, left));
    case Operator::greater_equal: return test(!is_less(left, right));
    default: return test(op == Operator::not_equal ? !is_equal(left, right) : is_equal(left, right));
  }
}

Node* Builder::operate_on_doubles(Operator op, Node* left, Node* right) {
  switch (op) {
    case Operator::add: return box(add(Op::float_add, types::raw_double, {left, right}));
    case Operator::subtract: return box(add(Op::float_subtract, types::raw_double, {left, right}));
    case Operator::multiply: return box(add(Op::float_multiply, types::raw_double, {left, right}));
    case Operator::divide: return box(add(Op::float_divide, types::raw_double, {left, right}));
    case Operator::less: return test({Test::float_less, {left, right}});
    case Operator::less_equal: return test({Test::float_less_equal, {left, right}});
    case Operator::greater: return test({Test::float_less, {right, left}});
    case Operator::greater_equal: return test({Test::float_less_equal, {right, left}});
    default: return test({Test::float_equal, {left, right}, 0, op == Operator::not_equal});
  }
}

void Builder::add_number_cases(std::vector<Case>& cases, Operator op, Node* left, Node* right, uint8_t seen) {
  if ((seen & profile::fixnums) != 0) {
    bool may_overflow = (seen & profile::overflow) != 0 || failures() > 1;
    cases.emplace_back([=, this] { return operate_on_fixnums(op, left, right, may_overflow); });
  }
  if ((seen & profile::floats) != 0) {
    cases.emplace_back([=, this] {
      Node* first = unbox(left);
      return operate_on_doubles(op, first, unbox(right));
    });
  }
  if ((seen & profile::mixed) == 0) return;
  for (bool is_left_float : {true, false}) {
    cases.emplace_back([=, this] {
      Node* converted = convert_exactly(is_left_float ? right : left);
      Node* other = unbox(is_left_float ? left : right);
      return is_left_float ? operate_on_doubles(op, other, converted) : operate_on_doubles(op, converted, other);
    });
  }
}

Node* Builder::element_at(Node* array, Node* index) {
  return add(Op::load_element, types::any & ~types::undefined, {array, load(array, places::array_data), index});
}

Node* Builder::element_within(Node* array, Node* index) {
  claim(array, Access::read);
  require(is_below(index, load(array, places::array_length)));
  Node* element = element_at(array, index);
  if (frame_->function->is_core()) element->type = types::any;
  return element;
}

void Builder::store_element(Node* array, Node* index, Node* value) {
  if (Watchpoint* watchpoint = no_borrowing_watchpoint(); watchpoint->is_valid()) {
    depend_on(watchpoint);
  } else {
    require(is_equal(load(array, places::flags), fixnum(0)));
  }
  add(Op::store_element, types::none, {array, load(array, places::array_data), index, value});
}

Node* Builder::operate_on_array(Operator op, const Call& call, bool may_be_outside) {
  Node* array = call.receiver;
  Node* first = call.arguments[0];
  op == Operator::index ? claim(array, Access::read)
                        : claim_with_shape(array, Access::write, call.shape_id != 0 ? call.shape_id : shapes::array);
  if (op == Operator::shift_left) return add(Op::array_push, types::none, {array, first}), array;
  require(has_type(first, types::fixnum));
  if (op == Operator::index) {
    Case outside = [&] { return call_c(Op::call_reading, element_or_nil, {array, first}); };
    return choose({[&] { return element_within(array, first); }}, may_be_outside || failures() > 0 ? outside : Case());
  }
  Node* value = call.arguments[1];
  std::vector<Case> cases{[&] {
    require(is_below(first, load(array, places::array_length)));
    return store_element(array, first, value), value;
  }};
  if (may_be_outside) {
    cases.emplace_back([&] {
      require(is_equal(first, load(array, places::array_length)));
      return add(Op::array_push, types::none, {array, value}), value;
    });
  }
  return choose(cases);
}

void Builder::add_identity_cases(std::vector<Case>& cases, Operator op, const Call& call) {
  Node* left = call.receiver;
  if (op == Operator::logical_not) {
    cases.emplace_back(
        [=, this] { return require(!has_type(left, types::cell)), test(!has_type(left, types::truthy)); });
    return;
  }
  Node* right = call.arguments[0];
  cases.emplace_back([=, this] {
    if (is_subtype(right->type, types::special)) {
      require(!has_type(left, types::cell | types::flonum));
    } else {
      Case with_fixnum = [&] {
        return require(has_type(left, types::fixnum)), require(has_type(right, types::special)), left;
      };
      choose({[&] { return require(has_type(left, types::special)), left; }, with_fixnum});
    }
    return test(op == Operator::not_equal ? !is_equal(left, right) : is_equal(left, right));
  });
}

Node* Builder::operate(Operator op, const Call& call, Profile operand) {
  CallPoint point = call_point_at(frame_->function, instruction());
  uint8_t seen = uses_fast_paths(op) ? (*this)[operand] : 0;
  bool overflows = (seen & profile::overflow) != 0;
  if (op == Operator::index) claim_as_intended(call.receiver, call.arguments[0]);
  std::vector<Case> cases;
  if ((seen & profile::array) != 0) {
    cases.emplace_back([&] {
      require(has_type(call.receiver, types::cell));
      require({op == Operator::index ? Test::has_layout : Test::has_shape, {call.receiver}, shapes::array});
      return operate_on_array(op, call, overflows);
    });
  }
  if (call.arguments.size() == 1) add_number_cases(cases, op, call.receiver, call.arguments[0], seen);
  if ((seen & profile::immediates) != 0) add_identity_cases(cases, op, call);
  bool is_covered = add_method_cases(cases, point, call);
  if (cases.empty() && is_covered && skip_as_unreached()) return nil();
  bool is_refused = overflows && !widens(op) && !(op == Operator::index && (seen & profile::fixnums) == 0) &&
                    op != Operator::index_set;
  bool needs_fallback =
      cases.empty() || !is_covered || is_refused || failures() > (is_partial(op) && !is_comparison(op) ? 0 : 1);
  return choose(cases, needs_fallback ? Case([&] { return call_generally(point, call); }) : Case());
}

void Builder::compare_and_branch(Operator op, const Call& call, Small sense, Target target, Profile seen) {
  size_t effects_before = effect_count_;
  Condition holds = has_type(operate(op, call, seen), types::truthy);
  if (block_) branch(sense.value != 0 ? holds : !holds, target, seen, effect_count_ == effects_before);
}

}  // namespace shinku::jit

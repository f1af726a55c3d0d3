// The operators' fast paths, as interpreter/operators.cpp has them.
#pragma once

#include "jit/builder/builder.h"

namespace shinku::jit {

bool uses_fast_paths(Builder& b, Operator op);
Node* operate_on_fixnums(Builder& b, Operator op, Node* left, Node* right, bool may_overflow);
Node* operate_on_doubles(Builder& b, Operator op, Node* left, Node* right);
Node* unbox(Builder& b, Node* value);
// Of a Float or a fixnum.
Node* to_double(Builder& b, Node* value);
Node* operate_on_array(Builder& b, Operator op, const Call& call, bool may_be_outside);
Node* element_at(Builder& b, Node* array, Node* index);
Node* element_within(Builder& b, Node* array, Node* index);
void store_element(Builder& b, Node* array, Node* index, Node* value);

// Every case that the profile has seen, and a call for the rest.
Node* operate(Builder& b, Operator op, const Call& call, Profile seen);
void compare_and_branch(Builder& b, Operator op, const Call& call, Small sense, Target target, Profile seen);

template <Operator Op, class Right>
void build_binary(Builder& b, Dst result, Src lhs, Right rhs, Profile seen, CallSite) {
  b.set(result, operate(b, Op, {b[lhs], {b[rhs]}, b.no_block()}, seen));
}
template <Operator Op, class Right>
void build_compare_branch(Builder& b, Src lhs, Right rhs, Small sense, Target target, Profile seen, CallSite) {
  compare_and_branch(b, Op, {b[lhs], {b[rhs]}, b.no_block()}, sense, target, seen);
}
template <Operator Op>
void build_index_set(Builder& b, Src receiver, Src key, Src value, Profile seen, CallSite) {
  operate(b, Op, {b[receiver], {b[key], b[value]}, b.no_block()}, seen);
}
template <Operator Op>
void build_logical_not(Builder& b, Dst result, Src value, Profile seen, CallSite) {
  b.set(result, operate(b, Op, {b[value], {}, b.no_block()}, seen));
}

}  // namespace shinku::jit

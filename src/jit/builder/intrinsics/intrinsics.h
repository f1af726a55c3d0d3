// A function for each row of runtime/calls/intrinsics.def. It handles the common operands and requires those, so the
// builtin itself is called for the rest. It gives null, having changed nothing, if it knows too little.
#pragma once

#include "jit/builder/builtins.h"
#include "jit/builder/calls.h"
#include "jit/builder/claims.h"
#include "jit/builder/operators.h"
#include "runtime/modules/module.h"
#include "runtime/values/symbol.h"

namespace shinku::jit {

namespace intrinsics {
#define INTRINSIC(name, ...) Node* name(Builder& b, const BuiltinCall& call);
#include "runtime/calls/intrinsics.def"
}  // namespace intrinsics

// Whether the value is an immediate that does not respond to this method.
bool surely_lacks(Builder& b, const Node* value, Symbol name);

// None unless the node is a constant Symbol.
inline Symbol symbol_in(const Node* node) {
  return node->is_constant() && node->type == types::symbol ? value_of(node).as_symbol() : Symbol();
}

}  // namespace shinku::jit

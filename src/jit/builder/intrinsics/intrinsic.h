// Methods and primitives that are written in C++, as nodes. Each handles the common operands and requires those: the
// builtin itself is called for the rest. They take the receiver's type for granted, since lookup has found them for it.
#pragma once

#include "jit/builder/builder.h"
#include "runtime/modules/module.h"
#include "runtime/values/symbol.h"

namespace shinku::jit {

struct BuiltinCall : Call {
  Method* method;
};

// It gives null, having changed nothing, if it knows too little.
using Build = Node* (*)(Builder&, const BuiltinCall&);

struct Intrinsic {
  Module* BuiltinClasses::*owner;  // Null for a primitive, whose first argument is the receiver.
  std::string_view names;          // Separated by spaces.
  size_t argument_count;
  Build build;
  bool changes_receiver = false;
  bool takes_block = false;
};
extern const std::span<const Intrinsic> number_intrinsics, collection_intrinsics, object_intrinsics, syntax_intrinsics;

inline Node* checked_fixnum(Builder& b, Node* value) { return b.require(has_type(value, types::fixnum)), value; }

inline Node* receiver_itself(Builder& /*b*/, const BuiltinCall& call) { return call.receiver; }

// Calls the builtin's function with no frame. It must take plain words, and neither raise nor run Ruby.
template <Op Effect, Type Result = types::any>
Node* call_leaf(Builder& b, const BuiltinCall& call) {
  std::vector<Node*> inputs{call.receiver};
  inputs.insert(inputs.end(), call.arguments.begin(), call.arguments.end());
  return b.call_c(Effect, call.method->native, std::move(inputs), Result);
}

// None unless the node is a constant Symbol.
inline Symbol symbol_in(const Node* node) {
  return node->is_constant() && node->type == types::symbol ? value_of(node).as_symbol() : Symbol();
}

}  // namespace shinku::jit

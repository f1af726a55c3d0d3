// Doing what a builtin does without its frame, from the traits that it declares (runtime/calls/builtin_traits.h).
#pragma once

#include "jit/builder/activation.h"
#include "runtime/calls/builtin_traits.h"

namespace shinku::jit {

// For a primitive, the first argument is the receiver.
struct BuiltinCall : Call {
  Method* method;
  const BuiltinTraits& traits;
};

// By its intrinsic, or else its leaf. Null, having changed nothing, if the builtin must be called after all.
Node* inline_builtin(Builder& b, Method* method, const Call& call);
// Null if it has none that fits. The receiver's type is taken for granted, since lookup has found the builtin for it.
Node* call_leaf(Builder& b, const BuiltinCall& call);

}  // namespace shinku::jit

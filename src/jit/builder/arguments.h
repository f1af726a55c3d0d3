// Spreading splats, and matching arguments to parameters.
#pragma once

#include "jit/builder/activation.h"

namespace shinku::jit {

// The elements of an Array that was made here, or nothing.
std::optional<std::vector<Node*>> likely_elements(Builder& b, Node* array);
// A copy of the keywords of `...`, or null if they are not known.
Node* forward_keywords(Builder& b, Node* keywords);
// For a call with a splat or a Hash of keywords.
Node* dispatch_spread(Builder& b, const CallPoint& point, const Call& call);

// The callee's first registers, or nothing if binding is best left until the call runs.
std::optional<std::vector<Node*>> bind(Builder& b, Function* callee, const Call& call, bool is_proc);
// What a real call passes. A function gets its parameter registers, if it can, which lets it skip binding them.
std::vector<Node*> slots_for(Builder& b, const Call& call, Function* callee, uint32_t& info);

}  // namespace shinku::jit

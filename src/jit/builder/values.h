// Making values, and taking them apart.
#pragma once

#include "jit/builder/activation.h"

namespace shinku::jit {

Node* allocate(Builder& b, uint64_t header, size_t bytes, Type type = types::object);
Node* make_array(Builder& b, std::vector<Node*> elements);
// Keys and values alternate.
Node* make_hash(Builder& b, std::vector<Node*> pairs);

}  // namespace shinku::jit

// What follows from a node's own inputs.
#pragma once

#include <optional>

#include "jit/ir/graph.h"

namespace shinku::jit {

// A constant or an earlier node with the same value, or null.
Node* fold_value(Graph& graph, const Node* node);
// The outcome of a test with two inputs, before any negation.
std::optional<bool> fold_comparison(const Node* node);
// What a value of this shape may be.
Type type_of_shape(uint32_t shape_id);

}  // namespace shinku::jit

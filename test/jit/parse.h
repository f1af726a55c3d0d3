// Reads back what print_graph writes, apart from snapshots.
#pragma once

#include <string>

namespace shinku::jit {

class Graph;

// False if the text names a block or a value that it does not define.
bool parse_graph(const std::string& text, Graph& graph);

}  // namespace shinku::jit

// Register allocation, in one forward scan. A value that ever leaves its register is stored once, where it is defined,
// so the result is only what each register holds at each node: the back end derives every move from that.
#pragma once

#include <array>
#include <unordered_map>

#include "jit/ir/graph.h"

namespace shinku::jit {

using Register = int8_t;
constexpr Register no_register = -1;
constexpr size_t register_count = 32;

struct RegisterFile {
  std::array<const Node*, register_count> values{};

  const Node*& operator[](Register index) { return values[index]; }
  const Node* operator[](Register index) const { return values[index]; }
  [[nodiscard]] Register find(const Node* value) const;
};

// What the allocator must know of a processor.
struct RegisterSet {
  std::span<const Register> words;  // In order of preference.
  std::span<const Register> doubles;
  std::span<const Register> parameters;
  uint32_t kept_by_c;  // One bit for each that a C function preserves.

  // A call that runs Ruby keeps none, so that backtraces and exits find every value in the frame.
  [[nodiscard]] uint32_t kept_by(const Node* node) const {
    return node->effect() == Effect::calls ? 0 : node->is_native_call() ? kept_by_c : ~0U;
  }
};

// Every input of a node is in a register, apart from constants and the inputs of calls and new_array. The result may
// share a register with anything that dies at the node, so it must be written last.
struct Allocation {
  struct OfNode {
    uint32_t file = 0;  // What the registers hold as it starts.
    int32_t slot = -1;
    Register result = no_register;  // A phi without one is in its slot.
  };
  std::vector<OfNode> nodes;  // By id.
  std::deque<RegisterFile> files;
  std::vector<RegisterFile> block_starts;
  // For each poll and call that has to do with walking objects: the values that it or later nodes still need.
  std::unordered_map<const Node*, std::vector<const Node*>> needed_at;
  uint32_t slot_count = 0;
  uint32_t used_registers = 0;
};
Allocation allocate_registers(const Graph& graph, const RegisterSet& registers);

}  // namespace shinku::jit

// Where each value is still needed, by a node or by an exit.
#pragma once

#include <algorithm>

#include "jit/ir/graph.h"

namespace shinku::jit {

class BitSet {
 public:
  explicit BitSet(size_t size = 0) : words_((size + 63) / 64) {}

  [[nodiscard]] bool has(size_t index) const { return (words_[index / 64] >> index % 64 & 1) != 0; }
  void add(size_t index) { words_[index / 64] |= uint64_t{1} << index % 64; }
  void remove(size_t index) { words_[index / 64] &= ~(uint64_t{1} << index % 64); }
  void add_all(const BitSet& other) {
    for (size_t index = 0; index < words_.size(); index++) words_[index] |= other.words_[index];
  }
  template <class Visit>
  void for_each(Visit visit) const {
    for (size_t index = 0; index < words_.size(); index++) {
      for (uint64_t word = words_[index]; word != 0; word &= word - 1) visit(index * 64 + std::countr_zero(word));
    }
  }
  bool operator==(const BitSet&) const = default;

 private:
  std::vector<uint64_t> words_;
};

// Whether it needs a register or a slot.
inline bool takes_room(const Node* value) { return !value->is_constant() && !value->is_removed; }

template <class Visit>
void for_each_use(const Node* node, Visit visit) {
  auto visit_real = [&](Node* value) {
    if (takes_room(value)) visit(value);
  };
  for (Node* input : node->inputs) visit_real(input);
  node->for_each_exit_value(visit_real);
}

// Node ids, in order. A BitSet for each block would grow with the square of the graph's size.
struct LiveSet {
  std::vector<uint32_t> ids;

  [[nodiscard]] bool has(uint32_t id) const { return std::ranges::binary_search(ids, id); }
};

// By block index. A block's phis are not live into it, and their inputs are live out of its predecessors.
struct Liveness {
  std::vector<LiveSet> live_in;
  std::vector<LiveSet> live_out;
};
Liveness find_liveness(const Graph& graph);

}  // namespace shinku::jit

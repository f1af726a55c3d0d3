// Opens and closes loops. The second tier peels the first iteration off a small one: the passes then know the types of
// its variables and what never changes. A very small one is also unrolled, so that several iterations share a poll.
#pragma once

#include "jit/builder/activation.h"

namespace shinku::jit {

class Loops {
 public:
  explicit Loops(Builder& builder) : b_(builder) {}

  // Those that start at the current instruction and end no later than this.
  void open(uint32_t last_back_edge);
  // At a back edge.
  void close(Target header);

  [[nodiscard]] bool is_peeling() const { return peeled_depth_ > 0; }
  // These do not count against inlining, so that all copies of a loop inline alike.
  [[nodiscard]] size_t peeled_node_count() const { return peeled_nodes_; }

 private:
  bool is_worth_peeling(BytecodeFacts::Loop loop);
  // Makes the walk go back to the header, and gives the count of nodes in the iteration that has ended.
  size_t repeat(Target header);

  Builder& b_;
  size_t peeled_depth_ = 0;
  size_t peeled_nodes_ = 0;
};

}  // namespace shinku::jit

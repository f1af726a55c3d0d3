// Decides which calls are inlined, and owns the activations of those that are.
#pragma once

#include <utility>

#include "jit/builder/activation.h"

namespace shinku::jit {

class Inliner {
 public:
  explicit Inliner(Builder& builder) : b_(builder) {}

  // It becomes the builder's frame.
  Activation& begin_activation(Activation activation);
  // Null if the call is not inlined.
  Node* try_inlining(Activation callee, const Call& call);
  // Whether the second tier would have inlined the call that was refused last. It answers once.
  bool take_missed_chance() { return std::exchange(missed_chance_, false); }
  const BytecodeFacts::Extent& extent_of(Function* function);

 private:
  const BytecodeFacts& facts_of(Function* function);
  bool is_worth_inlining(Function* callee, const Call& call, bool is_block);

  Builder& b_;
  bool missed_chance_ = false;
  std::deque<Activation> activations_;
  std::unordered_map<Function*, BytecodeFacts> facts_;
  std::unordered_map<Function*, BytecodeFacts::Extent> extents_;
};

}  // namespace shinku::jit

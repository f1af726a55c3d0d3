// Guesses about values, from how they were made or what was asked of them. Relying on one takes a check.
#pragma once

#include <map>
#include <optional>

#include "jit/ir/graph.h"

namespace shinku::jit {

// These have no cell to hold a shape, apart from some Floats.
bool is_told_by_type(uint32_t shape_id);
// The shape that the value surely has, or zero.
uint32_t certain_shape(const Node* value);

class Hints {
 public:
  // Zero if there is no guess.
  [[nodiscard]] uint32_t likely_shape(const Node* value) const;
  void expect_shape(const Node* value, uint32_t shape_id);
  // What one path learns of shapes does not hold on the others.
  [[nodiscard]] size_t shape_mark() const { return earlier_shapes_.size(); }
  void forget_shapes_since(size_t mark);

  [[nodiscard]] std::optional<size_t> likely_length(const Node* array) const;
  void expect_length(const Node* array, size_t length) { likely_lengths_[array] = length; }

  // What was last stored in a slot of an Env, or null.
  [[nodiscard]] Node* latest_variable(const Node* env, uint16_t slot) const;
  void note_variable(const Node* env, uint16_t slot, Node* value) { latest_variables_[{env, slot}] = value; }

  // The names and values, in turn, in the Hash of a `...`. Only calls can see that Hash, so these are certain.
  [[nodiscard]] std::vector<Node*> forwarded_keywords(const Node* hash) const;
  void note_forwarded_keywords(const Node* hash, std::vector<Node*> pairs) {
    forwarded_keywords_[hash] = std::move(pairs);
  }

 private:
  std::unordered_map<const Node*, uint32_t> likely_shapes_;
  std::vector<std::pair<const Node*, uint32_t>> earlier_shapes_;  // What each change to those replaced.
  std::unordered_map<const Node*, size_t> likely_lengths_;
  std::map<std::pair<const Node*, uint16_t>, Node*> latest_variables_;
  std::unordered_map<const Node*, std::vector<Node*>> forwarded_keywords_;
};

}  // namespace shinku::jit

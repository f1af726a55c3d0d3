#include "jit/builder/hints.h"

#include <utility>

#include "jit/builder/graph_writer.h"
#include "jit/passes/fold.h"
#include "runtime/modules/module.h"

namespace shinku::jit {

bool is_told_by_type(uint32_t shape_id) { return shape_id < shapes::bignum; }

uint32_t certain_shape(const Node* value) {
  for (uint32_t shape_id = shapes::fixnum; is_told_by_type(shape_id); shape_id += 2) {
    if (is_subtype(value->type, type_of_shape(shape_id))) return shape_id;
  }
  return 0;
}

uint32_t Hints::likely_shape(const Node* value) const {
  if (uint32_t certain = certain_shape(value)) return certain;
  if (value->is_constant()) return value_of(value).is_cell() ? shape_id_of(value_of(value)) : 0;
  auto found = likely_shapes_.find(value);
  return found == likely_shapes_.end() ? 0 : found->second;
}

void Hints::expect_shape(const Node* value, uint32_t shape_id) {
  earlier_shapes_.emplace_back(value, std::exchange(likely_shapes_[value], shape_id));
}

void Hints::forget_shapes_since(size_t mark) {
  for (; earlier_shapes_.size() > mark; earlier_shapes_.pop_back())
    likely_shapes_[earlier_shapes_.back().first] = earlier_shapes_.back().second;
}

std::optional<size_t> Hints::likely_length(const Node* array) const {
  auto found = likely_lengths_.find(array);
  return found == likely_lengths_.end() ? std::nullopt : std::optional(found->second);
}

Node* Hints::latest_variable(const Node* env, uint16_t slot) const {
  auto found = latest_variables_.find({env, slot});
  return found == latest_variables_.end() ? nullptr : found->second;
}

std::vector<Node*> Hints::forwarded_keywords(const Node* hash) const {
  auto found = forwarded_keywords_.find(hash);
  return found == forwarded_keywords_.end() ? std::vector<Node*>() : found->second;
}

}  // namespace shinku::jit

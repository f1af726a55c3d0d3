// Adding nodes to the current block.
#include <utility>
#include "interpreter/operations.h"
#include "jit/builder/builder.h"
#include "jit/passes/fold.h"
#include "runtime/modules/module.h"
#include "runtime/values/hash_key.h"

namespace shinku::jit {

namespace {

Type type_of_value(Value value) {
  if (!value.is_cell()) return type_of_bits(value.bits());
  return value.is<String>()  ? types::string
         : value.is<Array>() ? types::array
         : value.is_float()  ? types::boxed_float
                             : types::object;
}

Value array_from_slots(const Value* elements, size_t count) { return new_array(Values(elements, count)); }

}  // namespace

Node* Builder::add(Op op, Type type, std::vector<Node*> inputs, int64_t immediate) {
  Node* node = graph_.new_node(op, type, std::move(inputs), immediate);
  if (!block_) return node;
  if (Node* folded = node->effect() == Effect::pure ? fold_value(graph_, node) : nullptr) return folded;
  node->block = block_;
  block_->nodes.push_back(node);
  return node;
}

Node* Builder::add_checked(Op op, Type type, std::vector<Node*> inputs, int64_t immediate) {
  size_t fresh_id = graph_.node_count();
  Node* node = add(op, type, std::move(inputs), immediate);
  if (node->id == fresh_id) node->state = state_before();
  return node;
}

Node* Builder::constant(Value value) {
  size_t fresh_id = graph_.node_count();
  Node* node = graph_.constant(value.bits(), type_of_value(value));
  if (node->id == fresh_id) code_->keep(value);
  return node;
}

void Builder::depend_on(Watchpoint* watchpoint) {
  if (dependencies_.try_emplace(watchpoint).second) code_->depend_on(watchpoint);
}

Node* Builder::test(const Condition& condition) {
  if (std::optional<bool> outcome = decide(condition)) return graph_.boolean(*outcome);
  Node* node = add(Op::test, types::boolean, condition.inputs, condition.immediate);
  node->test = condition.test;
  node->is_negated = condition.is_negated;
  return node;
}

Node* Builder::load(Node* object, Place place) {
  return add(Op::load, places::type_at(place), {object}, std::bit_cast<int64_t>(place));
}

void Builder::store(Node* object, Place place, Node* value) {
  add(Op::store, types::none, {object, value}, std::bit_cast<int64_t>(place));
}

Node* Builder::fixed_field(Node* object, Place place, Type type) {
  if (auto known = fixed_fields_.find({object, place.offset}); known != fixed_fields_.end()) return known->second;
  if (object->is_constant() && value_of(object).is_cell()) {
    return constant(*reinterpret_cast<const Value*>(std::bit_cast<const char*>(object->immediate) + place.offset));
  }
  return add(Op::load_fixed, type, {object}, std::bit_cast<int64_t>(place));
}

void Builder::set_fixed_field(Node* object, Place place, Node* value) {
  fixed_fields_[{object, place.offset}] = value;
  store(object, place, value);
}

Node* Builder::allocate(uint64_t header, size_t bytes, Type type) {
  Node* object = add(Op::allocate, type, {}, static_cast<int64_t>(header));
  object->size = bytes;
  if (uint32_t shape_id = std::bit_cast<Cell>(header).shape_id) {
    constant(shape_at(shape_id).klass);
    expect_shape(object, shape_id);
  }
  return object;
}

Node* Builder::make_array(std::vector<Node*> elements) {
  size_t count = elements.size();
  if (count > Array::max_inline_capacity) elements.push_back(word(count));
  Node* array = count > Array::max_inline_capacity
                    ? call_c(Op::call_reading, array_from_slots, std::move(elements), types::array, count)
                    : add(Op::new_array, types::array, std::move(elements));
  expect_shape(array, shapes::array);
  likely_lengths_[array] = count;
  return array;
}

Node* Builder::make_hash(std::vector<Node*> pairs) {
  size_t count = pairs.size();
  bool may_run_ruby = false;
  for (size_t index = 0; index < count; index += 2) {
    const Node* key = pairs[index];
    may_run_ruby |= may_be(key->type, types::cell) && !(key->is_constant() && is_plain_string(value_of(key)));
  }
  pairs.push_back(word(count));
  Node* hash = count == 0
                   ? call_c(Op::call_reading, new_hash, pairs, types::object)
                   : call_c(may_run_ruby ? Op::call : Op::call_reading, new_hash_of, pairs, types::object, count);
  expect_shape(hash, shapes::hash);
  return hash;
}

Node* Builder::add_call(Op op, uintptr_t target, std::vector<Node*> inputs, Type type, size_t slot_count,
                        Node* replacement) {
  Node* node = add(op, type, std::move(inputs), static_cast<int64_t>(target));
  node->size = slot_count;
  if (node->effect() != Effect::calls) return node;
  node->is_counted = std::exchange(wants_inlining_, false);
  effect_count_++;
  node->state = state_during_call(replacement);
  follow_unwinding(node);
  return node;
}

}  // namespace shinku::jit

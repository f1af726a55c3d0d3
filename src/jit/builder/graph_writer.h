// Appends nodes to a graph, and joins its paths. It knows nothing of bytecode or of exits.
// While the code is unreachable, its nodes belong to no block.
#pragma once

#include <functional>

#include "jit/compiled_code.h"
#include "jit/ir/places.h"
#include "jit/native/recorder.h"

namespace shinku::jit {

// Edges that wait for the block that they lead to. Each brings the same number of values.
struct Join {
  std::vector<BasicBlock*> sources;
  std::vector<std::vector<Node*>> values;
};

struct Condition {
  Test test;
  std::vector<Node*> inputs;
  int64_t immediate = 0;
  bool is_negated = false;

  Condition operator!() const { return {test, inputs, immediate, !is_negated}; }
};
inline Condition has_type(Node* value, Type type) {
  if (value->op != Op::block_to_proc) return {Test::has_type, {value}, type};
  // Asking the block spares making its Proc.
  return has_type(value->inputs[0], (type & types::object) | (may_be(type, types::nil) ? types::false_value : 0));
}
inline Condition is_equal(Node* left, Node* right) { return {Test::equal, {left, right}}; }
inline Condition is_less(Node* left, Node* right) { return {Test::less, {left, right}}; }
inline Condition is_below(Node* left, Node* right) { return {Test::below, {left, right}}; }
inline Value value_of(const Node* constant) { return Value::from_bits(constant->immediate); }

Type type_of_value(Value value);
// The same, but alike for all Floats.
inline Type broad_type_of(Value value) { return value.is_float() ? types::floating : type_of_value(value); }

using native::StepKind;
using Operands = native::Recorder::Operands;
using ShapeId = native::Recorder::ShapeId;
using Case = std::function<Node*()>;

class GraphWriter {
 public:
  GraphWriter(Graph& graph, CompiledCode* code, native::Recorder* recorder)
      : graph(graph), code(code), recorder(recorder) {}

  Graph& graph;
  CompiledCode* const code;          // It gets the references and the dependencies.
  native::Recorder* const recorder;  // Null unless the code is portable.

  Node* add(Op op, Type type, std::vector<Node*> inputs = {}, int64_t immediate = 0);
  Node* constant(Value value);
  Node* fixnum(int64_t number) { return graph.fixnum(number); }
  Node* raw_double(double number) { return graph.raw_double(number); }
  Node* nil() { return constant(Value::nil()); }
  Node* no_block() { return graph.boolean(false); }
  Node* word(uint64_t bits) { return graph.constant(bits, types::raw_word); }
  Node* address(const void* pointer) { return graph.address(reinterpret_cast<uintptr_t>(pointer)); }
  Node* box(Node* number) { return add(Op::box_float, types::floating, {number}); }
  void depend_on(Watchpoint* watchpoint);

  // Portable code needs these for each cell that is taken from the heap, each fact that is read there, and each
  // address. See native/recorder.h.
  void record(StepKind kind, Operands operands, uint64_t number = 0) const {
    if (recorder) recorder->step(kind, operands, number);
  }
  template <class T>
  T* explained(T* pointer, StepKind kind, Operands operands, uint64_t number = 0) const {
    if (recorder) recorder->explain(reinterpret_cast<const void*>(pointer), kind, operands, number);
    return pointer;
  }
  [[nodiscard]] bool can_name(uint32_t shape_id) const { return !recorder || recorder->can_name(shape_id); }

  Node* load(Node* object, Place place);
  void store(Node* object, Place place, Node* value);
  // A field that never changes is read only if the writer has not seen it being set.
  Node* fixed_field(Node* object, Place place, Type type = types::any);
  void set_fixed_field(Node* object, Place place, Node* value);
  void assume_fixed_field(Node* object, Place place, Node* value) { fixed_fields_[{object, place.offset}] = value; }
  // For code that only reads a String's text: the frozen original, if it is a copy of a literal that is still
  // unchanged. The copy may then never be made.
  [[nodiscard]] Node* text_of(Node* string) const;
  // From here on, as in a loop, anything that exists may have been changed.
  void note_change() { latest_change_ = graph.node_count(); }
  // Null unless it is known.
  Function* function_of_block(const Node* block) const;

  Node* test(const Condition& condition);
  // Its outcome, if that is known already.
  [[nodiscard]] std::optional<bool> decide(const Condition& condition) const;
  // The value has this narrower type wherever it is used.
  void assume_type(const Node* value, Type type) { known_types_[value] = type; }

  [[nodiscard]] bool is_reachable() const { return block_ != nullptr; }
  [[nodiscard]] BasicBlock* block() const { return block_; }
  BasicBlock* start_block();
  // Adds a node that has no successor.
  Node* end_block(Op op, std::vector<Node*> inputs = {});
  void jump_back_to(BasicBlock* header);
  void branch_to(Join& join, const Condition& condition, std::vector<Node*> values = {});
  void leave_to(Join& join, std::vector<Node*> values = {});
  // Goes on behind the join, and gives a node for each of the values that its edges bring.
  std::vector<Node*> enter(Join& join);
  Node* enter_with_result(Join& join);
  Node* select(const Condition& condition, const Case& if_true, const Case& if_false);

 private:
  BasicBlock* block_ = nullptr;
  std::map<std::pair<const Node*, uint16_t>, Node*> fixed_fields_;
  std::unordered_map<const Node*, Type> known_types_;
  std::unordered_map<const Cell*, bool> dependencies_;
  uint32_t latest_change_ = 0;  // The id of a node.
};

inline Node* masked(GraphWriter& writer, Node* number, int64_t mask) {
  return writer.add(Op::bit_and, types::fixnum, {number, writer.fixnum(mask)});
}
inline Condition lacks_bits(GraphWriter& writer, Node* number, int64_t mask) {
  return is_equal(masked(writer, number, mask), writer.fixnum(0));
}

}  // namespace shinku::jit

// The text form of a graph. A node is `v1:Type = op attributes inputs [frames] {snapshots}`.
#include <charconv>

#include "jit/ir/graph.h"
#include "runtime/value.h"

namespace shinku::jit {

namespace {

constexpr const char* all_op_names[] = {
#define OP(name, effect) #name,
#include "jit/ir/ops.def"
};
constexpr const char* all_test_names[] = {"",
                                          "has_type",
                                          "equal",
                                          "less",
                                          "below",
                                          "float_less",
                                          "float_less_equal",
                                          "float_equal",
                                          "has_shape",
                                          "has_layout",
                                          "in_shape_set",
                                          "no_poll_due",
                                          "no_exit_forced",
                                          "before_loop"};
constexpr const char* all_place_names[] = {"fixed",      "ivar",        "variable",     "global",        "overflow",
                                           "array_data", "string_data", "array_length", "string_length", "string_flags",
                                           "hash_size",  "shape",       "break_target", "flags"};
// Unions come before their members.
constexpr std::pair<const char*, Type> all_type_names[] = {
    {"Any", types::any},           {"Truthy", types::truthy},
    {"Cell", types::cell},         {"Special", types::special},
    {"Float", types::floating},    {"Boolean", types::boolean},
    {"Fixnum", types::fixnum},     {"Flonum", types::flonum},
    {"Symbol", types::symbol},     {"BoxedFloat", types::boxed_float},
    {"Nil", types::nil},           {"True", types::true_value},
    {"False", types::false_value}, {"Undefined", types::undefined},
    {"String", types::string},     {"Array", types::array},
    {"Object", types::object},     {"Word", types::raw_word},
    {"Double", types::raw_double}};

template <class... Format>
std::string digits(auto number, Format... format) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), number, format...).ptr};
}

std::string print_constant(const Node* node) {
  if (node->is_double()) return digits(std::bit_cast<double>(node->immediate)) + "d";
  if (node->type == types::fixnum) return digits(node->fixnum());
  if (node->type == types::nil) return "nil";
  if (node->type == types::undefined) return "undefined";
  if (is_subtype(node->type, types::boolean)) return node->immediate != 0 ? "true" : "false";
  return "0x" + digits(static_cast<uint64_t>(node->immediate), 16);
}

std::string print_place(Place place) {
  std::string text = all_place_names[static_cast<size_t>(place.kind)] + ("+" + digits(place.offset));
  return place.name != 0 ? text + "#" + digits(place.name) : text;
}

// It numbers the values in the order in which they appear, so that the text does not depend on removed nodes.
class Printer {
 public:
  std::string text;

  void print_block(const BasicBlock* block) {
    text += "b" + digits(block->index);
    for (const BasicBlock* predecessor : block->predecessors) {
      text += (predecessor == block->predecessors[0] ? " from b" : " b") + digits(predecessor->index);
    }
    text += ":\n";
    for (const Node* phi : block->phis) print_node(phi);
    for (const Node* node : block->nodes) print_node(node);
  }

 private:
  std::string name_of(const Node* node) {
    if (node->is_constant()) return print_constant(node);
    return "v" + digits(numbers_.try_emplace(node, numbers_.size()).first->second);
  }

  void print_attributes(const Node* node) {
    if (node->test != Test::none) {
      text += (node->is_negated ? " not " : " ") + std::string(all_test_names[static_cast<size_t>(node->test)]);
    }
    if (node->test == Test::has_type) {
      text += " " + print_type(node->immediate);
    } else if (node->op == Op::load || node->op == Op::load_fixed || node->op == Op::store) {
      text += " " + print_place(node->place());
    } else if (node->immediate != 0) {
      text += " @" + digits(static_cast<uint64_t>(node->immediate), 16);
    }
    if (node->size != 0) text += " size=" + digits(node->size);
    if (node->is_pinned) text += " pinned";
    if (!node->needs_barrier) text += " no_barrier";
  }

  void print_exit(const Node* node) {
    for (const FrameState* frame = node->state; frame; frame = frame->caller) {
      text += " [" + digits(frame->pc) + ":";
      for (const Node* value : frame->values) text += " " + name_of(value);
      text += "]";
    }
    for (const Snapshot* snapshot : node->snapshots) {
      text += " {" + name_of(snapshot->object) + ":";
      for (const auto& [place, value] : snapshot->fields) text += " " + print_place(place) + "=" + name_of(value);
      text += "}";
    }
  }

  void print_node(const Node* node) {
    text += "  ";
    if (node->has_result()) text += name_of(node) + ":" + print_type(node->type) + " = ";
    text += all_op_names[static_cast<size_t>(node->op)];
    print_attributes(node);
    for (const Node* input : node->inputs) text += " " + name_of(input);
    if (node->effect() == Effect::ends) {
      for (const BasicBlock* successor : node->block->successors) text += " b" + digits(successor->index);
    }
    print_exit(node);
    text += "\n";
  }

  std::unordered_map<const Node*, size_t> numbers_;
};

}  // namespace

constinit const std::span<const char* const> op_names = all_op_names;
constinit const std::span<const char* const> test_names = all_test_names;
constinit const std::span<const char* const> place_names = all_place_names;
constinit const std::span<const std::pair<const char*, Type>> type_names = all_type_names;

std::string print_type(Type type) {
  std::string text;
  for (auto [name, members] : all_type_names) {
    if (!is_subtype(members, type)) continue;
    if (!text.empty()) text += '|';
    text += name;
    type &= ~members;
  }
  return text.empty() ? "None" : text;
}

std::string print_graph(const Graph& graph) {
  Printer printer;
  for (const BasicBlock* block : graph.blocks) printer.print_block(block);
  return printer.text;
}

}  // namespace shinku::jit

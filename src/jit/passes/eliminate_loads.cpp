// A forward walk that knows what some fields hold. A call forgets everything, and a store forgets what it may alias.
#include <algorithm>

#include "heap/access.h"
#include "jit/ir/graph.h"
#include "jit/ir/places.h"
#include "jit/passes/passes.h"
#include "runtime/objects/shape.h"

namespace shinku::jit {

namespace {

using Kind = Place::Kind;

// Bounds the time that a node takes.
constexpr size_t most_facts = 128;
// A known shape id without its frozen bit.
constexpr Place layout_place{.kind = Kind::shape, .offset = 0, .name = 1};
// Known of an object that the thread has claimed. A safepoint is a call, or else leaves the code.
constexpr Place access_place(Access access) {
  return {.kind = Kind::flags, .offset = 0, .name = static_cast<uint8_t>(access)};
}
constexpr Place element_place{.kind = Kind::array_data, .offset = 0};
constexpr Place first_byte_place{.kind = Kind::string_data, .offset = 0};

struct Fact {
  Node* object;
  Place place;
  Node* index;  // Of an element.
  Node* value;
};
using Facts = std::vector<Fact>;

Fact* find(Facts& facts, const Node* object, Place place, const Node* index = nullptr) {
  for (Fact& fact : facts) {
    if (fact.object == object && fact.place == place && fact.index == index) return &fact;
  }
  return nullptr;
}

class LoadEliminator {
 public:
  explicit LoadEliminator(Graph& graph)
      : graph_(graph),
        facts_at_end_(graph.blocks.size()),
        loop_facts_(graph.blocks.size()),
        order_(graph.node_count(), ~0U) {}

  void run() {
    for (BasicBlock* block : graph_.blocks) {
      enter(block);
      std::erase_if(block->nodes, [&](Node* node) { return !visit(node); });
      if (block->successors.size() == 1 && block->successors[0]->index <= block->index) close_loop(block);
      facts_at_end_[block->index] = std::move(facts_);
    }
    graph_.apply_replacements();
  }

 private:
  [[nodiscard]] uint32_t order_of(const Node* node) const { return node->id < order_.size() ? order_[node->id] : ~0U; }

  // A new object differs from every value that existed before it.
  [[nodiscard]] bool may_alias(const Node* left, const Node* right) const {
    if (left == right) return true;
    if (left->is_constant() && right->is_constant()) return false;
    if (left->is_allocation() && right->is_allocation()) return false;
    if (right->is_allocation()) std::swap(left, right);
    return !left->is_allocation() || (!right->is_constant() && order_of(right) >= order_of(left));
  }

  [[nodiscard]] bool overwrites(const Node* node, const Fact& fact) const {
    if (node->op == Op::store_element) {
      const Node* index = resolved(node->inputs[2]);
      if (!fact.index || (fact.index != index && fact.index->is_constant() && index->is_constant())) return false;
    } else if (!node->may_write(fact.place) || (node->op == Op::array_push && fact.index)) {
      return false;
    }
    bool writes_first_input = node->op == Op::store || node->op == Op::store_element || node->op == Op::array_push;
    return !writes_first_input || may_alias(resolved(node->inputs[0]), fact.object);
  }

  void remember(Node* object, Place place, Node* value, Node* index = nullptr) {
    if (facts_.size() == most_facts) facts_.erase(facts_.begin());
    facts_.push_back({object, place, index, value});
  }

  void remember_shape(Node* object, Test test, uint32_t shape_id) {
    if (test == Test::has_shape) remember(object, shape_place, graph_.shape_id(shape_id));
    if (!find(facts_, object, layout_place)) remember(object, layout_place, graph_.shape_id(shape_id & ~1U));
  }

  void visit_shape_test(Node* node) {
    const Fact* layout = find(facts_, node->inputs[0], layout_place);
    const Fact* known = node->test == Test::has_shape ? find(facts_, node->inputs[0], shape_place) : layout;
    if (!known && layout && layout->value->fixnum() != (node->immediate & ~1)) known = layout;
    if (known) {
      node->inputs = {known->value, graph_.shape_id(node->immediate)};
      node->test = Test::equal;
      node->immediate = 0;
    } else if (node->op == Op::guard && !node->is_negated) {
      remember_shape(node->inputs[0], node->test, node->immediate);
    }
  }

  bool visit_load(Node* node, Place place, Node* index) {
    const Fact* known = find(facts_, node->inputs[0], place, index);
    if (known) {
      node->replacement = known->value;
    } else {
      remember(node->inputs[0], place, node, index);
    }
    return !known;
  }

  void visit_store(Node* node) {
    Node* value = node->inputs[1];
    if (node->place() != shape_place) {
      remember(node->inputs[0], node->place(), value);
    } else if (value->is_constant()) {
      remember_shape(node->inputs[0], Test::has_shape, value->fixnum());
    }
  }

  void visit_new_array(Node* array) {
    remember_shape(array, Test::has_shape, shapes::array);
    remember(array, places::array_length, graph_.fixnum(std::ssize(array->inputs)));
    for (int64_t index = 0; index < std::ssize(array->inputs); index++) {
      remember(array, element_place, array->inputs[index], graph_.fixnum(index));
    }
  }

  void visit_new_char(Node* string) {
    remember_shape(string, Test::has_shape, shapes::string);
    remember(string, places::string_length, graph_.fixnum(1));
    remember(string, places::string_flags, graph_.fixnum(places::char_flags));
    remember(string, first_byte_place, string->inputs[0]);
  }

  bool visit_load_byte(Node* node) {
    const Node* data = node->inputs[0];
    bool is_first = data->op == Op::load && node->inputs[1] == graph_.fixnum(0);
    const Fact* known = is_first ? find(facts_, data->inputs[0], first_byte_place) : nullptr;
    if (known) node->replacement = known->value;
    return !known;
  }

  void remember_access(Node* object, Access access) {
    for (Access each : {Access::read, Access::write, Access::update}) {
      if (each <= access && !find(facts_, object, access_place(each))) remember(object, access_place(each), object);
    }
  }

  // Claiming for an update does not make an object the thread's own, so only making it does.
  bool visit_claim(Node* node) {
    Node* object = node->inputs[0];
    auto access = static_cast<Access>(node->immediate);
    if (find(facts_, object, access_place(access))) return false;
    if (!find(facts_, object, access_place(Access::read)))
      std::erase_if(facts_, [&](const Fact& fact) { return fact.object == object; });
    remember_access(object, access == Access::write ? access : Access::read);
    return true;
  }

  // False if the node is no longer needed.
  bool visit(Node* node) {
    for (Node*& input : node->inputs) input = resolved(input);
    if (node->id < order_.size()) order_[node->id] = ++visited_count_;
    if (node->op == Op::claim) return visit_claim(node);
    if (node->effect() >= Effect::writes && node->op != Op::guard)
      std::erase_if(facts_, [&](const Fact& fact) { return overwrites(node, fact); });
    if (graph_.claims_objects && (node->is_allocation() || node->op == Op::copy_literal))
      remember_access(node, Access::update);
    if (names_shape(node->test)) visit_shape_test(node);
    switch (node->op) {
      case Op::load: return visit_load(node, node->place(), nullptr);
      case Op::load_element: return visit_load(node, element_place, node->inputs[2]);
      case Op::load_byte: return visit_load_byte(node);
      case Op::new_char: visit_new_char(node); break;
      case Op::store: visit_store(node); break;
      case Op::store_element: remember(node->inputs[0], element_place, node->inputs[3], node->inputs[2]); break;
      case Op::new_array: visit_new_array(node); break;
      case Op::copy_literal: remember_shape(node, Test::has_shape, shapes::string); break;
      case Op::allocate:
        if (uint32_t shape_id = std::bit_cast<Cell>(node->immediate).shape_id)
          remember_shape(node, Test::has_shape, shape_id);
        break;
      default: break;
    }
    return true;
  }

  void join(BasicBlock* block) {
    std::erase_if(facts_, [&](Fact& fact) {
      std::vector<Node*> values;
      for (const BasicBlock* predecessor : block->predecessors) {
        const Fact* known = find(facts_at_end_[predecessor->index], fact.object, fact.place, fact.index);
        if (!known) return true;
        values.push_back(known->value);
      }
      if (std::ranges::count(values, fact.value) == std::ssize(values)) return false;
      if (fact.place.kind == Kind::shape) return true;
      fact.value = graph_.new_phi(block, type_at(fact.place, fact.index), std::move(values));
      return false;
    });
  }

  static Type type_at(Place place, const Node* index) { return index ? Type{types::any} : places::type_at(place); }

  // A variable that the loop stores to becomes a phi, unless the loop has a call, which would forget it again.
  void open_loop(BasicBlock* header) {
    std::vector<const Node*> writes;
    for (size_t index = header->index; index <= header->predecessors[1]->index; index++) {
      if (!graph_.blocks[index]->is_in_loop(header)) continue;
      for (const Node* node : graph_.blocks[index]->nodes) {
        if (node->effect() == Effect::calls) return facts_.clear();
        if (node->effect() != Effect::writes || node->op == Op::guard || node->op == Op::claim) continue;
        const Node* target = node->op == Op::call_writing ? nullptr : node->inputs[0];
        if (!target || !target->is_allocation() || !target->block->is_in_loop(header)) writes.push_back(node);
      }
    }
    std::erase_if(facts_, [&](Fact& fact) {
      if (std::ranges::none_of(writes, [&](const Node* write) { return overwrites(write, fact); })) return false;
      if (fact.place.kind > Kind::global) return true;
      fact.value = graph_.new_phi(header, types::any, {fact.value, fact.value});
      loop_facts_[header->index].push_back(fact);
      return false;
    });
  }

  void close_loop(BasicBlock* last) {
    for (const Fact& carried : loop_facts_[last->successors[0]->index]) {
      const Fact* known = find(facts_, carried.object, carried.place);
      Node* value =
          known ? known->value
                : graph_.new_node(Op::load, types::any, {carried.object}, std::bit_cast<int64_t>(carried.place));
      if (!known) last->add_before_terminator(value);
      carried.value->inputs[1] = value;
    }
  }

  void enter(BasicBlock* block) {
    facts_.clear();
    if (block->predecessors.empty()) return;
    const BasicBlock* first = block->predecessors[0];
    facts_ = facts_at_end_[first->index];
    const Node* branch = first->terminator();
    if (block->is_loop_header()) {
      open_loop(block);
    } else if (block->predecessors.size() > 1) {
      join(block);
    } else if (names_shape(branch->test) && (first->successors[0] == block) != branch->is_negated) {
      remember_shape(branch->inputs[0], branch->test, branch->immediate);
    }
    for (const BasicBlock* from : block->predecessors) {
      auto is_entered = [block](const BasicBlock* next) { return next->index <= block->index; };
      if (std::ranges::all_of(from->successors, is_entered)) facts_at_end_[from->index] = Facts();
    }
    order_.resize(graph_.node_count(), ~0U);
    for (const Node* phi : block->phis) order_[phi->id] = ++visited_count_;
  }

  Graph& graph_;
  Facts facts_;
  std::vector<Facts> facts_at_end_;
  std::vector<Facts> loop_facts_;
  std::vector<uint32_t> order_;  // In which the walk met each node.
  uint32_t visited_count_ = 0;
};

}  // namespace

void eliminate_loads(Graph& graph) { LoadEliminator(graph).run(); }

}  // namespace shinku::jit

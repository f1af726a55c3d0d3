// One walk in block order that remembers what each guard, branch and pure node has established. A fact holds in the
// blocks that its own block dominates.
#include <algorithm>
#include <optional>
#include <utility>

#include "jit/ir/graph.h"
#include "jit/passes/fold.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

namespace {

size_t hash_of(const Node* node) {
  size_t hash = static_cast<size_t>(node->test == Test::none ? node->op : Op::test) * 31 + node->immediate;
  for (const Node* input : node->inputs) hash = hash * 1000003 + input->id;
  return hash;
}

bool has_same_operands(const Node* left, const Node* right) {
  return left->test == right->test && left->immediate == right->immediate && left->inputs == right->inputs;
}

bool is_stable(Test test) { return test < Test::has_shape; }

class Simplifier {
 public:
  explicit Simplifier(Graph& graph) : graph_(graph) {}

  // True if another walk would find more.
  bool run() {
    for (BasicBlock* block : graph_.blocks) visit_block(block);
    graph_.apply_replacements();
    bool has_narrowed = infer_phi_types();
    if (has_changed_edges_) graph_.analyze();
    return has_narrowed || has_changed_edges_;
  }

 private:
  struct TypeFact {
    const BasicBlock* block;
    Type type;
  };
  struct Outcome {
    const BasicBlock* block;
    const Node* condition;
    bool holds;  // Of the test itself, before any negation.
  };

  Type type_here(const Node* value) const {
    Type type = value->type;
    auto facts = type_facts_.find(value);
    if (facts == type_facts_.end()) return type;
    for (const TypeFact& fact : facts->second) {
      if (fact.block->dominates(block_)) type &= fact.type;
    }
    return type;
  }

  void narrow(const Node* value, Type type) {
    if (!value->is_constant()) type_facts_[value].push_back({block_, type});
  }

  void learn(const Node* condition, bool is_met) {
    bool holds = is_met != condition->is_negated;
    if (condition->test == Test::has_type) {
      narrow(condition->inputs[0], holds ? condition->immediate : ~condition->immediate);
    } else if (is_stable(condition->test)) {
      outcomes_.emplace(hash_of(condition), Outcome{block_, condition, holds});
      if (condition->test == Test::equal && holds) narrow(condition->inputs[0], type_here(condition->inputs[1]));
    } else if (holds && names_shape(condition->test)) {
      narrow(condition->inputs[0], type_of_shape(condition->immediate));
    }
  }

  std::optional<bool> decide_test(const Node* node) const {
    if (node->inputs.empty()) return {};
    Type first = type_here(node->inputs[0]);
    if (node->test == Test::has_type) {
      if (!may_be(first, node->immediate)) return false;
      return is_subtype(first, node->immediate) ? std::optional(true) : std::nullopt;
    }
    if (names_shape(node->test) && !may_be(first, type_of_shape(node->immediate))) return false;
    if (!is_stable(node->test)) return {};
    if (node->test == Test::equal && !may_be(first, type_here(node->inputs[1]))) return false;
    if (std::optional<bool> folded = fold_comparison(node)) return folded;
    auto [begin, end] = outcomes_.equal_range(hash_of(node));
    for (auto each = begin; each != end; ++each) {
      const Outcome& known = each->second;
      if (known.block->dominates(block_) && has_same_operands(known.condition, node)) return known.holds;
    }
    return {};
  }

  // A condition on the result of a test becomes that test.
  static void absorb_test(Node* node) {
    if (node->test != Test::has_type || node->inputs[0]->op != Op::test) return;
    const Node* inner = node->inputs[0];
    bool accepts_true = may_be(node->immediate, types::true_value);
    if (accepts_true == may_be(node->immediate, types::false_value) || !is_stable(inner->test)) return;
    node->is_negated ^= inner->is_negated ^ !accepts_true;
    node->test = inner->test;
    node->immediate = inner->immediate;
    node->inputs = inner->inputs;
  }

  std::optional<bool> decide(Node* node) const {
    absorb_test(node);
    std::optional<bool> holds = decide_test(node);
    return holds ? std::optional(*holds != node->is_negated) : std::nullopt;
  }

  void end_with(Node* node, Op op, const BasicBlock* kept) {
    *node = {.op = op,
             .reason = node->reason,
             .id = node->id,
             .state = node->state,
             .snapshots = node->snapshots,
             .block = block_};
    for (BasicBlock* successor : std::vector(block_->successors)) {
      if (successor != kept) Graph::remove_edge(block_, successor);
    }
    has_changed_edges_ = true;
  }

  Node* equivalent_of(Node* node) {
    auto [begin, end] = values_.equal_range(hash_of(node));
    for (auto each = begin; each != end; ++each) {
      Node* known = each->second;
      bool is_alike = known->op == node->op && known->is_negated == node->is_negated && (known->state || !node->state);
      if (is_alike && known->block->dominates(block_) && has_same_operands(known, node)) return known;
    }
    values_.emplace(hash_of(node), node);
    return nullptr;
  }

  // False if the node is no longer needed.
  bool visit_node(Node* node) {
    for (Node*& input : node->inputs) input = resolved(input);
    if (node->test != Test::none) {
      std::optional<bool> is_met = decide(node);
      if (node->test == Test::has_type) node->input_type = type_here(node->inputs[0]);
      if (node->op == Op::guard) {
        if (is_met == false) end_with(node, Op::exit, nullptr);
        if (!is_met) learn(node, true);
        return is_met != true;
      }
      if (is_met && node->op == Op::branch) end_with(node, Op::jump, block_->successors[*is_met ? 0 : 1]);
      if (is_met && node->op == Op::test) node->replacement = graph_.boolean(*is_met);
    }
    if (node->op == Op::store || node->op == Op::store_element || node->op == Op::array_push) {
      node->input_type = type_here(node->inputs.back());
      node->needs_barrier &= may_be(node->input_type, types::cell);
    }
    if (node->op == Op::box_float) node->replacement = fold_value(graph_, node);
    if (node->effect() == Effect::pure && !node->replacement && is_stable(node->test)) {
      node->replacement = fold_value(graph_, node);
      if (!node->replacement) node->replacement = equivalent_of(node);
    }
    return !node->replacement;
  }

  void visit_block(BasicBlock* block) {
    block_ = block;
    auto comes_before = [block](const BasicBlock* predecessor) { return predecessor->index < block->index; };
    if (block->index != 0 && std::ranges::none_of(block->predecessors, comes_before)) {
      while (!block->successors.empty()) Graph::remove_edge(block, block->successors.back());
      return;
    }
    if (block->predecessors.size() == 1 && block->predecessors[0]->terminator()->op == Op::branch) {
      learn(block->predecessors[0]->terminator(), block->predecessors[0]->successors[0] == block);
    }
    if (!block->is_loop_header()) visit_join(block);
    size_t kept = 0;
    for (Node* node : block->nodes) {
      if (visit_node(node)) block->nodes[kept++] = node;
      if (node->effect() == Effect::ends) break;
    }
    block->nodes.resize(kept);
  }

  Type type_on_edge(const Node* phi, size_t index) {
    block_ = phi->block->predecessors[index];
    return type_here(resolved(phi->inputs[index]));
  }

  void visit_join(BasicBlock* block) {
    for (Node* phi : block->phis) {
      Node* first = resolved(phi->inputs[0]);
      if (std::ranges::all_of(phi->inputs, [first](Node* input) { return resolved(input) == first; })) {
        phi->replacement = first;
      } else if (phi->type <= types::any) {
        Type type = types::none;
        for (size_t index = 0; index < phi->inputs.size(); index++) type |= type_on_edge(phi, index);
        phi->type &= type;
      }
    }
    block_ = block;
  }

  // Loops need the optimistic answer: each phi starts with no type, and grows until all are stable.
  bool infer_phi_types() {
    struct Inference {
      Node* phi;
      Type earlier;
      std::vector<Type> bounds;
    };
    std::vector<Inference> all;
    for (BasicBlock* block : graph_.blocks) {
      for (Node* phi : block->phis) {
        if (phi->type > types::any) continue;
        Inference& inference = all.emplace_back(Inference{phi, phi->type, {}});
        for (size_t index = 0; index < phi->inputs.size(); index++)
          inference.bounds.push_back(type_on_edge(phi, index));
      }
    }
    for (Inference& each : all) each.phi->type = types::none;
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (auto& [phi, earlier, bounds] : all) {
        Type type = phi->type;
        for (size_t index = 0; index < bounds.size(); index++)
          type |= phi->inputs[index]->type & bounds[index] & earlier;
        has_grown |= std::exchange(phi->type, type) != type;
      }
    }
    return std::ranges::any_of(all, [](const Inference& each) { return each.phi->type != each.earlier; });
  }

  Graph& graph_;
  BasicBlock* block_ = nullptr;
  bool has_changed_edges_ = false;
  std::unordered_map<const Node*, std::vector<TypeFact>> type_facts_;
  std::unordered_multimap<size_t, Outcome> outcomes_;
  std::unordered_multimap<size_t, Node*> values_;
};

}  // namespace

void simplify(Graph& graph) {
  constexpr int most_walks = 4;
  for (int walk = 0; walk < most_walks && Simplifier(graph).run(); walk++) continue;
}

}  // namespace shinku::jit

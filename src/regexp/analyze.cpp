// Measures a parsed tree, and rejects what has no meaning: endless recursion, and look-behind of no fixed length.
#include <algorithm>

#include "regexp/syntax.h"

namespace shinku::regexp {
namespace {

using enum NodeKind;

uint32_t saturate(uint64_t number) { return uint32_t(std::min<uint64_t>(number, unbounded)); }
uint32_t copies_of(const Node& repeat) { return repeat.high == unbounded ? repeat.low + 1 : repeat.high; }

class Analyzer {
 public:
  explicit Analyzer(Tree& tree) : tree_(tree) {}

  const char* run() {
    measure(*tree_.root());
    if (tree_.has_calls && !settle_calls()) return "never ending recursion";
    for (const Node& node : tree_.nodes) {
      if (node.kind == look_behind && !is_valid_look_behind(node)) return "invalid pattern in look-behind";
      bool commits = node.kind == look_ahead || node.kind == atomic;
      if (commits && node.has_capture) tree_.is_linear_time = false;
      if (node.kind == repeat && needs_counter(node, true) && has_counted_choices(node)) tree_.is_linear_time = false;
    }
    tree_.is_linear_time &= tree_.is_memoizable();
    return nullptr;
  }

 private:
  void measure(Node& node) {
    auto set_lengths = [&](uint64_t min, uint64_t max) {
      node.min_length = saturate(min);
      node.max_length = saturate(max);
    };
    tree_.ignores_case |= node.ignores_case;
    node.weight = 1;
    if (node.is_set()) return set_lengths(1, 1);
    uint64_t min_sum = 0;
    uint64_t max_sum = 0;
    uint32_t shortest = unbounded;
    uint32_t longest = 0;
    for (Node* child : node.children) {
      measure(*child);
      min_sum += child->min_length;
      max_sum += child->max_length;
      shortest = std::min(shortest, child->min_length);
      longest = std::max(longest, child->max_length);
      node.weight = saturate(uint64_t{node.weight} + child->weight);
      node.has_capture |= child->has_capture;
    }
    switch (node.kind) {
      case text: node.weight = node.codes.size(); return set_lengths(node.codes.size(), node.codes.size());
      case capture: node.has_capture = true; [[fallthrough]];
      case sequence:
      case atomic: return set_lengths(min_sum, max_sum);
      case conditional: tree_.reads_captures = true; [[fallthrough]];
      case alternation: return set_lengths(shortest, longest);
      case repeat:
        if (!node.child()->is_set()) node.weight = saturate(uint64_t{node.weight} * std::max(copies_of(node), 1U));
        return set_lengths(min_sum * node.low, max_sum * node.high);
      case back_reference:
        tree_.reads_captures = true;
        tree_.has_levels |= node.level.has_value();
        return set_lengths(0, unbounded);
      case absence: tree_.has_absence = true; return set_lengths(0, unbounded);
      case grapheme: return set_lengths(1, unbounded);
      case line_break: return set_lengths(1, 2);
      case call:
        // Each pass sees what the pass before found out about the group.
        if (!is_settling_) set_lengths(unbounded, unbounded);
        node.has_capture = tree_.has_calls = true;
        return;
      default: return set_lengths(0, 0);
    }
  }

  // A call starts out as never returning, and its lengths shrink until they agree with its group's.
  bool settle_calls() {
    is_settling_ = true;
    for (bool changed = true; changed;) {
      changed = false;
      for (Node& node : tree_.nodes) {
        if (node.kind != call) continue;
        const Node& group = *tree_.groups[node.number];
        changed |= node.min_length != group.min_length || node.max_length != group.max_length;
        node.min_length = group.min_length;
        node.max_length = group.max_length;
      }
      if (changed) measure(*tree_.root());
    }
    return std::none_of(tree_.groups.begin(), tree_.groups.end(), [&](const Node* group) {
      return group->is_called && (group->min_length == unbounded || is_left_recursive(*group));
    });
  }

  // Whether the group can enter itself again before it has matched a character.
  bool is_left_recursive(const Node& group) const {
    std::vector<bool> seen(tree_.groups.size());
    for (std::vector<const Node*> pending{group.child()}; !pending.empty();) {
      const Node& node = *pending.back();
      pending.pop_back();
      if (node.kind == call || node.kind == capture) {
        if (node.number == group.number) return true;
        if (!seen[node.number]) pending.push_back(tree_.groups[node.number]->child());
        seen[node.number] = true;
      } else if (!node.is_set() && (node.kind != repeat || node.high > 0)) {
        for (const Node* child : node.children) {
          pending.push_back(child);
          if (node.kind == sequence && child->min_length > 0) break;
        }
      }
    }
    return false;
  }

  // Only its outermost alternatives may differ in length.
  static bool is_valid_look_behind(const Node& look) {
    auto is_fixed = [](const Node* node) { return node->min_length == node->max_length; };
    const Node* body = look.child();
    bool has_fixed_length = body->kind == alternation
                                ? std::all_of(body->children.begin(), body->children.end(), is_fixed)
                                : is_fixed(body);
    return has_fixed_length && body->max_length != unbounded && may_look_behind(*body, look.negated);
  }

  static bool may_look_behind(const Node& node, bool negated) {
    if (node.kind == look_ahead || node.kind == atomic || node.kind == conditional) return false;
    if (node.kind == capture && negated) return false;
    if (node.kind == anchor) return node.anchor != Anchor::text_end && node.anchor != Anchor::text_end_or_last_newline;
    return std::all_of(node.children.begin(), node.children.end(),
                       [&](const Node* child) { return may_look_behind(*child, negated); });
  }

  // Choices under a counter are not memoized. That costs a bounded factor unless another repeat lies inside.
  static bool has_counted_choices(const Node& node) {
    return std::any_of(node.children.begin(), node.children.end(),
                       [](const Node* child) { return child->kind == repeat || has_counted_choices(*child); });
  }

  Tree& tree_;
  bool is_settling_ = false;
};

}  // namespace

bool needs_counter(const Node& repeat, bool memoizing) {
  bool has_one_copy = copies_of(repeat) <= 1 || (repeat.low == 1 && repeat.high == unbounded && repeat.min_length > 0);
  uint64_t weight = (uint64_t{repeat.child()->weight} + 1) * copies_of(repeat);
  return !has_one_copy && weight > (memoizing ? max_memoized_weight : max_unrolled_weight);
}

bool analyze(Tree& tree, Diagnostics& diagnostics) {
  const char* error = Analyzer(tree).run();
  if (error) diagnostics.error = error;
  return !error;
}

}  // namespace shinku::regexp

// Range analysis, in one walk in block order. What a guard or a branch tells holds in the blocks that its own
// dominates. Ranges are of tagged words, which is what comparisons look at.
#include <algorithm>

#include "jit/ir/places.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

namespace {

using Wide = __int128;

struct Interval {
  Wide low = INT64_MIN;
  Wide high = INT64_MAX;

  [[nodiscard]] bool fits() const { return low >= INT64_MIN && high <= INT64_MAX; }
};

constexpr Wide tagged(Wide number) { return number * 2 + 1; }
constexpr Interval tagged(Interval numbers) { return {tagged(numbers.low), tagged(numbers.high)}; }

class RangeFinder {
 public:
  explicit RangeFinder(const Graph& graph) : graph_(graph), facts_(graph.node_count()) {}

  void run() {
    for (BasicBlock* block : graph_.blocks) {
      block_ = block;
      if (block->predecessors.size() == 1 && block->predecessors[0]->terminator()->op == Op::branch)
        learn(block->predecessors[0]->terminator(), block->predecessors[0]->successors[0] == block);
      for (const Node* phi : block->phis) narrow(phi, range_of_phi(phi));
      std::erase_if(block->nodes, [this](Node* node) { return !visit(node); });
    }
  }

 private:
  struct Fact {
    const BasicBlock* block;
    Interval range;
    const Node* greater;  // Null, or a value that is.
  };

  [[nodiscard]] Interval range_in(const BasicBlock* block, const Node* value) const {
    if (value->is_constant()) return {value->immediate, value->immediate};
    Interval range;
    for (const Fact& fact : facts_[value->id]) {
      if (fact.block->dominates(block))
        range = {std::max(range.low, fact.range.low), std::min(range.high, fact.range.high)};
    }
    return range;
  }
  [[nodiscard]] Interval range_of(const Node* value) const { return range_in(block_, value); }
  // Of a fixnum.
  [[nodiscard]] Interval numbers_of(const Node* value) const {
    Interval range = range_of(value);
    return {range.low >> 1, (range.high - 1) >> 1};
  }

  void narrow(const Node* value, Interval range, const Node* greater = nullptr) {
    // A long chain of tests on one value would take quadratic time.
    constexpr size_t most_facts = 32;
    for (Wide* end : {&range.low, &range.high}) *end = std::clamp<Wide>(*end, INT64_MIN, INT64_MAX);
    if (!value->is_constant() && facts_[value->id].size() < most_facts)
      facts_[value->id].push_back({block_, range, greater});
  }

  void learn(const Node* condition, bool is_met) {
    if (condition->test != Test::less && condition->test != Test::below) return;
    const Node* left = condition->inputs[0];
    const Node* right = condition->inputs[1];
    bool holds = is_met != condition->is_negated;
    if (condition->test == Test::below) {
      if (holds && range_of(right).low >= 0) narrow(left, {0, range_of(right).high - 1}, right);
    } else if (holds) {
      narrow(left, {INT64_MIN, range_of(right).high - 1}, right);
      narrow(right, {range_of(left).low + 1, INT64_MAX});
    } else {
      narrow(left, {range_of(right).low, INT64_MAX});
      narrow(right, {INT64_MIN, range_of(left).high});
    }
  }

  [[nodiscard]] bool is_surely_met(const Node* guard) const {
    if (guard->test != Test::less && guard->test != Test::below) return false;
    Interval left = range_of(guard->inputs[0]);
    Interval right = range_of(guard->inputs[1]);
    if (guard->is_negated) return guard->test == Test::less && left.low >= right.high;
    auto says_so = [&](const Fact& fact) { return fact.greater == guard->inputs[1] && fact.block->dominates(block_); };
    bool is_less = left.high < right.low || std::ranges::any_of(facts_[guard->inputs[0]->id], says_so);
    return is_less && (guard->test == Test::less || left.low >= 0);
  }

  // A counter only ever moves away from where it starts, since it exits on overflow.
  [[nodiscard]] Interval range_of_phi(const Node* phi) const {
    Interval range = range_in(block_->predecessors[0], phi->inputs[0]);
    if (block_->is_loop_header()) {
      for (const Node* step = phi->inputs[1]; step != phi; step = step->inputs[0]) {
        bool counts =
            (step->op == Op::add || step->op == Op::subtract) && step->state && step->inputs[1]->is_constant();
        if (!counts) return {};
        bool rises = (step->op == Op::add) == (step->inputs[1]->fixnum() > 0);
        range = rises ? Interval{range.low, INT64_MAX} : Interval{INT64_MIN, range.high};
      }
      return range;
    }
    for (size_t index = 1; index < phi->inputs.size(); index++) {
      Interval other = range_in(block_->predecessors[index], phi->inputs[index]);
      range = {std::min(range.low, other.low), std::max(range.high, other.high)};
    }
    return range;
  }

  static Interval product(Interval left, Interval right) {
    auto [low, high] =
        std::minmax({left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high});
    return {low, high};
  }

  // Of an operation on two fixnums, as if nothing overflowed.
  [[nodiscard]] std::optional<Interval> numbers_computed_by(const Node* node) const {
    Interval left = numbers_of(node->inputs[0]);
    Interval right = numbers_of(node->inputs[1]);
    switch (node->op) {
      case Op::add: return Interval{left.low + right.low, left.high + right.high};
      case Op::subtract: return Interval{left.low - right.high, left.high - right.low};
      case Op::multiply: return product(left, right);
      case Op::shift_left: return product(left, {1, Wide{1} << std::clamp<Wide>(right.high, 0, 62)});
      case Op::shift_right:
      case Op::divide: return Interval{std::min<Wide>(left.low, 0), std::max<Wide>(left.high, 0)};
      case Op::modulo: return Interval{0, right.high - 1};
      case Op::bit_and:
        if (left.low < 0 && right.low < 0) return {};
        return Interval{0, left.low < 0 ? right.high : right.low < 0 ? left.high : std::min(left.high, right.high)};
      default:
        if (left.low < 0 || right.low < 0) return {};
        return Interval{0, std::min<Wide>(left.high + right.high, fixnum_max)};
    }
  }

  // False if the node is no longer needed.
  bool visit(Node* node) {
    if (node->op == Op::guard) {
      if (is_surely_met(node)) return false;
      learn(node, true);
    } else if (node->op == Op::load_byte) {
      narrow(node, tagged({0, UINT8_MAX}));
    } else if (node->op == Op::load && node->place().holds_integer()) {
      narrow(node, tagged({0, heap::largest_size}));
    } else if (node->op >= Op::add && node->op <= Op::bit_xor && node->type == types::fixnum) {
      node->has_natural_input = numbers_of(node->inputs[0]).low >= 0;
      std::optional<Interval> numbers = numbers_computed_by(node);
      if (!numbers) return true;
      narrow(node, tagged(*numbers));
      if (!tagged(*numbers).fits()) return true;
      node->state = nullptr;
      node->snapshots.clear();
    }
    return true;
  }

  const Graph& graph_;
  const BasicBlock* block_ = nullptr;
  std::vector<std::vector<Fact>> facts_;  // By id.
};

}  // namespace

void remove_range_checks(Graph& graph) { RangeFinder(graph).run(); }

}  // namespace shinku::jit

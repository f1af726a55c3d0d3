#include "jit/registers/allocate.h"

#include <algorithm>
#include <queue>

#include "jit/registers/liveness.h"

namespace shinku::jit {

namespace {

constexpr uint32_t never = UINT32_MAX;
// Left free at a loop's header, for what its body computes.
constexpr size_t spare_registers = 3;

class Allocator {
 public:
  Allocator(const Graph& graph, const RegisterSet& registers)
      : graph_(graph),
        registers_(registers),
        liveness_(find_liveness(graph)),
        values_(graph.node_count()),
        spans_(graph.blocks.size()),
        has_start_(graph.blocks.size()) {
    result_.nodes.resize(graph.node_count());
    result_.block_starts.resize(graph.blocks.size());
  }

  Allocation run() {
    number_nodes();
    for (const BasicBlock* block : graph_.blocks) allocate_block(block);
    assign_slots();
    return std::move(result_);
  }

 private:
  struct Value {
    const Node* node = nullptr;
    const Node* phi = nullptr;    // One that it flows into.
    std::vector<uint32_t> uses;   // The positions that want it in a register.
    uint32_t start = 0, end = 0;  // Its slot is in use from one to the other.
    uint32_t last_use_in_block = 0;
    bool is_spilled = false;
  };
  struct Span {
    uint32_t start, end;
    bool loop_has_call = false;
  };

  static bool takes_any_location(const Node* node) { return node->is_native_call() || node->op == Op::new_array; }

  void number_block(const BasicBlock* block, uint32_t& position) {
    spans_[block->index].start = ++position;
    for (const Node* phi : block->phis) values_[phi->id].node = phi;
    for (const Node* node : block->nodes) {
      values_[node->id].node = node;
      values_[node->id].start = values_[node->id].end = ++position;
      for_each_use(node, [&](const Node* value) { values_[value->id].end = position; });
      for (const Node* input : node->inputs) {
        if (takes_room(input) && !takes_any_location(node)) values_[input->id].uses.push_back(position);
      }
      if (node->effect() != Effect::calls) continue;
      for (const BasicBlock* loop = block->loop; loop; loop = loop->outer_loop) {
        spans_[loop->index].loop_has_call |= block->dominates(loop->predecessors[1]);
      }
    }
    spans_[block->index].end = position;
    for (uint32_t id : liveness_.live_out[block->index].ids) values_[id].end = position;
    for (const BasicBlock* successor : block->successors) {
      size_t edge = successor->predecessor_index(block);
      for (const Node* phi : successor->phis) {
        Value& joined = values_[phi->id];
        if (joined.start == 0) joined.start = position;
        joined.end = std::max(position, spans_[successor->index].start);
        if (!takes_room(phi->inputs[edge])) continue;
        values_[phi->inputs[edge]->id].phi = phi;
        values_[phi->inputs[edge]->id].uses.push_back(position);
      }
    }
  }

  void number_nodes() {
    uint32_t position = 0;
    for (const BasicBlock* block : graph_.blocks) {
      number_block(block, position);
      for (const Node* phi : block->phis)
        values_[phi->id].end = std::max(values_[phi->id].end, spans_[block->index].start);
    }
  }

  [[nodiscard]] uint32_t first_use_from(const Node* value, uint32_t position) const {
    const std::vector<uint32_t>& uses = values_[value->id].uses;
    auto found = std::ranges::lower_bound(uses, position);
    return found == uses.end() ? never : *found;
  }

  [[nodiscard]] uint32_t end_of_loop(const BasicBlock* header) const {
    return spans_[header->predecessors[1]->index].end;
  }

  // A use in the loop's next iteration is nearer than any after the loop.
  [[nodiscard]] uint64_t distance_to_use(const Node* value) const {
    uint32_t next = first_use_from(value, position_);
    const BasicBlock* loop = block_->loop;
    if (!loop || next <= end_of_loop(loop)) return next;
    uint32_t again = first_use_from(value, spans_[loop->index].start);
    bool is_invariant = values_[value->id].start < spans_[loop->index].start && value->block != loop;
    return is_invariant && again < position_ ? uint64_t{end_of_loop(loop)} + again : uint64_t{never} + next;
  }

  [[nodiscard]] std::span<const Register> registers_for(const Node* value) const {
    return value->is_double() ? registers_.doubles : registers_.words;
  }

  [[nodiscard]] size_t free_count(const Node* value) const {
    return std::ranges::count_if(registers_for(value), [this](Register each) { return !file_[each]; });
  }

  void evict(Register from) {
    values_[file_[from]->id].is_spilled = true;
    file_[from] = nullptr;
  }

  Register take_register(const Node* value, std::initializer_list<Register> hints = {}, uint32_t locked = 0) {
    std::span<const Register> all = registers_for(value);
    auto is_free = [&](Register each) { return std::ranges::count(all, each) != 0 && !file_[each]; };
    Register chosen = no_register;
    if (const auto* hint = std::ranges::find_if(hints, is_free); hint != hints.end()) {
      chosen = *hint;
    } else if (auto unused = std::ranges::find(all, nullptr, [this](Register each) { return file_[each]; });
               unused != all.end()) {
      chosen = *unused;
    } else {
      chosen = std::ranges::max(
          all, {}, [&](Register each) { return (locked >> each & 1) != 0 ? 0 : distance_to_use(file_[each]); });
      evict(chosen);
    }
    file_[chosen] = value;
    result_.used_registers |= 1U << chosen;
    return chosen;
  }

  [[nodiscard]] Register register_of_phi(const Node* value) const {
    const Node* phi = values_[value->id].phi;
    return phi ? result_.nodes[phi->id].result : no_register;
  }

  void load_inputs(const Node* node) {
    uint32_t locked = 0;
    for (const Node* input : node->inputs) {
      if (Register held = file_.find(input); held != no_register) locked |= 1U << held;
    }
    for (const Node* input : node->inputs) {
      if (!takes_room(input) || file_.find(input) != no_register) continue;
      Register in_loop = block_->loop ? result_.block_starts[block_->loop->index].find(input) : no_register;
      locked |= 1U << take_register(input, {in_loop}, locked);
    }
  }

  [[nodiscard]] bool is_needed_later(const Node* value) const {
    return values_[value->id].last_use_in_block > position_ || liveness_.live_out[block_->index].has(value->id);
  }

  void list_needed_values(const Node* node) {
    std::vector<const Node*>& needed = result_.needed_at[node];
    node->for_each_exit_value([&](const Node* value) { needed.push_back(value); });
    for (const Value& value : values_) {
      if (value.node && value.start < position_ && is_needed_later(value.node)) needed.push_back(value.node);
    }
  }

  void allocate_node(const Node* node) {
    if (!takes_any_location(node)) load_inputs(node);
    if (result_.files.empty() || result_.files.back().values != file_.values) result_.files.push_back(file_);
    Allocation::OfNode& placed = result_.nodes[node->id];
    placed.file = result_.files.size() - 1;
    bool is_poll_or_call = node->test == Test::no_poll_due || node->effect() == Effect::calls;
    if (node->calls_walker || (graph_.walks_objects && is_poll_or_call)) list_needed_values(node);
    if (node->effect() == Effect::calls) {
      node->for_each_exit_value([this](const Node* value) { values_[value->id].is_spilled |= takes_room(value); });
    }
    Register first = node->inputs.empty() ? no_register : file_.find(node->inputs[0]);
    uint32_t kept = registers_.kept_by(node);
    for (Register each = 0; each < static_cast<Register>(register_count); each++) {
      if (file_[each] && !is_needed_later(file_[each])) file_[each] = nullptr;
      if (file_[each] && (kept >> each & 1) == 0) evict(each);
    }
    if (!node->has_result()) return;
    if (node->op == Op::parameter) first = registers_.parameters[node->immediate];
    position_++;
    placed.result =
        node->op == Op::parameter ? take_register(node, {first}) : take_register(node, {register_of_phi(node), first});
    position_--;
    if (!is_needed_later(node)) file_[placed.result] = nullptr;
  }

  void allocate_block(const BasicBlock* block) {
    block_ = block;
    file_ = result_.block_starts[block->index];
    position_ = spans_[block->index].start;
    uint32_t position = position_;
    for (const Node* node : block->nodes) {
      position++;
      for_each_use(node, [&](const Node* value) { values_[value->id].last_use_in_block = position; });
    }
    for (const Node* node : block->nodes) {
      position_++;
      allocate_node(node);
    }
    RegisterFile at_end = file_;
    for (const BasicBlock* successor : block->successors) {
      file_ = at_end;
      if (!has_start_[successor->index]) start_block(block, successor);
    }
  }

  // The first edge into a block decides what its registers hold.
  void start_block(const BasicBlock* from, const BasicBlock* block) {
    RegisterFile before = file_;
    for (const Node*& value : file_.values) {
      if (value && !liveness_.live_in[block->index].has(value->id)) value = nullptr;
    }
    block_ = block;
    position_ = spans_[block->index].start;
    if (block->is_loop_header()) {
      clear_for_loop(block);
    } else if (is_reached_through_loop(from, block)) {
      clear_idle_values();
    }
    size_t edge = block->predecessor_index(from);
    for (const Node* phi : block->phis) {
      bool is_used_in_loop = block->is_loop_header() && first_use_from(phi, position_) <= end_of_loop(block);
      if (free_count(phi) == 0 && !is_used_in_loop) {
        values_[phi->id].is_spilled = true;
      } else {
        take_register(phi, {register_of_phi(phi), before.find(phi->inputs[edge])});
      }
    }
    for (const Node* phi : block->phis) result_.nodes[phi->id].result = file_.find(phi);
    if (block->is_loop_header()) load_for_loop(block);
    result_.block_starts[block->index] = file_;
    has_start_[block->index] = true;
  }

  [[nodiscard]] bool is_reached_through_loop(const BasicBlock* from, const BasicBlock* join) const {
    return std::ranges::any_of(join->predecessors, [&](const BasicBlock* other) {
      for (; other && other->index > from->index; other = other->dominator) {
        if (other->is_loop_header()) return true;
      }
      return false;
    });
  }

  // The loop gives up the registers of these, and would only have to load them again on its way out.
  void clear_idle_values() {
    for (Register each = 0; each < static_cast<Register>(register_count); each++) {
      if (file_[each] && first_use_from(file_[each], position_) > spans_[block_->index].end) evict(each);
    }
  }

  void clear_for_loop(const BasicBlock* header) {
    for (Register each = 0; each < static_cast<Register>(register_count); each++) {
      if (!file_[each]) continue;
      if (spans_[header->index].loop_has_call || first_use_from(file_[each], position_) > end_of_loop(header))
        evict(each);
    }
  }

  void load_for_loop(const BasicBlock* header) {
    if (spans_[header->index].loop_has_call) return;
    for (uint32_t id : liveness_.live_in[header->index].ids) {
      const Node* value = values_[id].node;
      bool is_wanted = file_.find(value) == no_register && first_use_from(value, position_) <= end_of_loop(header);
      if (is_wanted && free_count(value) > spare_registers) take_register(value);
    }
  }

  void assign_slots() {
    std::vector<const Value*> spilled;
    for (const Value& value : values_) {
      if (value.is_spilled) spilled.push_back(&value);
    }
    std::ranges::sort(spilled, {}, &Value::start);
    using Lease = std::pair<uint32_t, int32_t>;  // The end, and the slot.
    std::priority_queue<Lease, std::vector<Lease>, std::greater<>> leases;
    for (const Value* value : spilled) {
      int32_t& slot = result_.nodes[value->node->id].slot;
      if (!leases.empty() && leases.top().first < value->start) {
        slot = leases.top().second;
        leases.pop();
      } else {
        slot = static_cast<int32_t>(result_.slot_count++);
      }
      leases.emplace(value->end, slot);
    }
  }

  const Graph& graph_;
  const RegisterSet& registers_;
  Liveness liveness_;
  std::vector<Value> values_;
  std::vector<Span> spans_;
  std::vector<bool> has_start_;
  Allocation result_;
  RegisterFile file_;
  const BasicBlock* block_ = nullptr;
  uint32_t position_ = 0;
};

}  // namespace

Register RegisterFile::find(const Node* value) const {
  const auto* found = std::ranges::find(values, value);
  return found == values.end() ? no_register : static_cast<Register>(found - values.begin());
}

Allocation allocate_registers(const Graph& graph, const RegisterSet& registers) {
  return Allocator(graph, registers).run();
}

}  // namespace shinku::jit

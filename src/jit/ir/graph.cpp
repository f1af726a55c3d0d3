#include "jit/ir/graph.h"

#include <algorithm>

#include "runtime/value.h"

namespace shinku::jit {

namespace {

void renumber(std::vector<BasicBlock*>& blocks) {
  for (uint32_t index = 0; index < blocks.size(); index++) blocks[index]->index = index;
}

void drop_unreachable(std::vector<BasicBlock*>& blocks) {
  std::erase_if(blocks, [entry = blocks.front()](BasicBlock* block) {
    auto comes_before = [block](BasicBlock* predecessor) { return predecessor->index < block->index; };
    if (block == entry || std::ranges::any_of(block->predecessors, comes_before)) return false;
    while (!block->successors.empty()) Graph::remove_edge(block, block->successors.back());
    return true;
  });
}

// True if that replaced a phi.
bool join_straight_lines(std::vector<BasicBlock*>& blocks) {
  bool has_replaced = false;
  std::erase_if(blocks, [&](BasicBlock* block) {
    if (block->predecessors.size() != 1) return false;
    for (Node* phi : block->phis) {
      if (!phi->replacement) phi->replacement = phi->inputs[0];
      has_replaced = true;
    }
    block->phis.clear();
    BasicBlock* before = block->predecessors[0];
    if (before->successors.size() != 1) return false;
    before->nodes.pop_back();
    for (Node* node : block->nodes) node->block = before;
    before->nodes.insert(before->nodes.end(), block->nodes.begin(), block->nodes.end());
    before->successors = block->successors;
    for (BasicBlock* next : block->successors) next->predecessors[next->predecessor_index(block)] = before;
    return true;
  });
  return has_replaced;
}

void find_dominators(const std::vector<BasicBlock*>& blocks) {
  for (BasicBlock* block : blocks) {
    BasicBlock* common = nullptr;
    for (BasicBlock* other : block->predecessors) {
      if (other->index >= block->index) continue;
      while (common && common != other) {
        BasicBlock*& later = common->index > other->index ? common : other;
        later = later->dominator;
      }
      common = other;
    }
    block->dominator = common;
    block->tree_size = 1;
  }
  for (size_t index = blocks.size(); --index > 0;) blocks[index]->dominator->tree_size += blocks[index]->tree_size;
  std::vector<uint32_t> next_number(blocks.size());
  for (BasicBlock* block : blocks) {
    block->tree_start = 0;
    if (block->dominator) {
      block->tree_start = next_number[block->dominator->index];
      next_number[block->dominator->index] += block->tree_size;
    }
    next_number[block->index] = block->tree_start + 1;
  }
}

// Outer loops come first, so inner ones overwrite them.
void find_loops(const std::vector<BasicBlock*>& blocks) {
  for (BasicBlock* block : blocks) block->loop = block->outer_loop = nullptr;
  for (BasicBlock* header : blocks) {
    if (!header->is_loop_header()) continue;
    header->outer_loop = header->loop;
    header->loop = header;
    std::vector<BasicBlock*> pending{header->predecessors[1]};
    while (!pending.empty()) {
      BasicBlock* block = pending.back();
      pending.pop_back();
      if (block->loop == header) continue;
      block->loop = header;
      pending.insert(pending.end(), block->predecessors.begin(), block->predecessors.end());
    }
  }
}

}  // namespace

Type type_of_bits(uint64_t bits) {
  Value value = Value::from_bits(bits);
  if (value.is_cell()) return types::cell;
  if (value.is_fixnum()) return types::fixnum;
  if (value.is_flonum()) return types::flonum;
  if (value.is_symbol()) return types::symbol;
  if (value.is_nil()) return types::nil;
  if (value.is_false()) return types::false_value;
  return value.is_true() ? types::true_value : types::undefined;
}

bool Node::may_write(Place field) const {
  using Kind = Place::Kind;
  switch (op) {
    case Op::store: return field.kind == place().kind && (field.kind == Kind::shape || field == place());
    case Op::array_push: return field.kind == Kind::array_data || field.kind == Kind::array_length;
    case Op::store_byte: return field.kind == Kind::string_data || field.kind == Kind::string_flags;
    case Op::call_writing: return field.kind >= Kind::array_data && field.kind <= Kind::hash_size;
    default: return effect() == Effect::calls;
  }
}

bool BasicBlock::is_in_loop(const BasicBlock* header) const {
  const BasicBlock* around = loop;
  while (around && around != header) around = around->outer_loop;
  return around == header;
}

size_t BasicBlock::predecessor_index(const BasicBlock* predecessor) const {
  return std::ranges::find(predecessors, predecessor) - predecessors.begin();
}

void BasicBlock::add_before_terminator(Node* node) {
  node->block = this;
  nodes.insert(nodes.end() - 1, node);
}

Node* Graph::new_node(Op op, Type type, std::vector<Node*> inputs, int64_t immediate) {
  auto id = static_cast<uint32_t>(nodes_.size());
  return &nodes_.emplace_back(
      Node{.op = op, .type = type, .id = id, .origin = origin, .immediate = immediate, .inputs = std::move(inputs)});
}

Node* Graph::new_phi(BasicBlock* block, Type type, std::vector<Node*> inputs) {
  Node* phi = new_node(Op::phi, type, std::move(inputs));
  phi->block = block;
  block->phis.push_back(phi);
  return phi;
}

Node* Graph::constant_in(size_t table, uint64_t bits, Type type, Meaning meaning) {
  Node*& known = constants_[table][bits];
  if (known) return known;
  known = new_node(Op::constant, type ? type : type_of_bits(bits), {}, static_cast<int64_t>(bits));
  known->meaning = meaning;
  return known;
}

Node* Graph::constant(uint64_t bits, Type type) {
  return constant_in(type == types::raw_double ? 2 : type == types::raw_word ? 1 : 0, bits, type, Meaning::plain);
}

Node* Graph::address(uintptr_t address) {
  return constant_in(3, address, types::raw_word, address != 0 ? Meaning::address : Meaning::plain);
}

Node* Graph::shape_id(uint32_t shape_id) {
  return constant_in(4, Value::fixnum(shape_id).bits(), types::fixnum, Meaning::shape_id);
}

Node* Graph::boolean(bool truth) { return constant(Value::boolean(truth).bits()); }

void Graph::append_block(BasicBlock* block) {
  block->index = blocks.size();
  blocks.push_back(block);
}

void Graph::add_edge(BasicBlock* from, BasicBlock* to) {
  from->successors.push_back(to);
  to->predecessors.push_back(from);
}

void Graph::remove_edge(BasicBlock* from, BasicBlock* to) {
  auto index = static_cast<ptrdiff_t>(to->predecessor_index(from));
  to->predecessors.erase(to->predecessors.begin() + index);
  for (Node* phi : to->phis) phi->inputs.erase(phi->inputs.begin() + index);
  std::erase(from->successors, to);
}

void Graph::apply_replacements() {
  for (BasicBlock* block : blocks) {
    for (std::vector<Node*>* list : {&block->phis, &block->nodes}) {
      std::erase_if(*list, [](Node* node) { return node->replacement != nullptr; });
      for (Node* node : *list) {
        for (Node*& input : node->inputs) input = resolved(input);
      }
    }
  }
  for (FrameState& state : states_) {
    for (Node*& value : state.values) value = resolved(value);
  }
  for (Snapshot& snapshot : snapshots_) {
    for (auto& field : snapshot.fields) field.second = resolved(field.second);
  }
}

void Graph::analyze() {
  drop_unreachable(blocks);
  if (join_straight_lines(blocks)) apply_replacements();
  renumber(blocks);
  find_dominators(blocks);
  find_loops(blocks);
}

}  // namespace shinku::jit

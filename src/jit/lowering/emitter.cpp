// The frame, the blocks and exits.
#include "jit/lowering/emitter.h"

#include <algorithm>

#include "runtime/calls/block.h"
#include "runtime/parallel/safepoints.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

namespace {

constexpr Register double_registers[] = {16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30};
// The prologue checks the stack before it takes its frame, so that must fit well inside the reserve.
constexpr uint32_t most_frame_words = 4096;

bool loop_has(const Graph& graph, const BasicBlock* header, bool (*is_wanted)(const Node*)) {
  if (!header) return false;
  auto has_one = [=](const BasicBlock* block) {
    return block->is_in_loop(header) && std::ranges::any_of(block->nodes, is_wanted);
  };
  return std::any_of(&graph.blocks[header->index], &graph.blocks[header->predecessors[1]->index] + 1, has_one);
}

// A block that leaves a loop goes behind it, so that an iteration runs straight through. Those that exit go last.
std::vector<size_t> rank_for_layout(const Graph& graph) {
  std::vector<size_t> ranks(graph.blocks.size());
  for (const BasicBlock* block : graph.blocks) {
    size_t& rank = ranks[block->index];
    rank = std::max<size_t>(rank, block->index * size_t{2});
    if (block->index != 0 && block->terminator()->op == Op::exit) rank = SIZE_MAX;
    if (!block->is_loop_header()) continue;
    size_t last = block->predecessors[1]->index;
    for (size_t index = block->index; index < last; index++) {
      if (!graph.blocks[index]->is_in_loop(block)) ranks[index] = std::max(ranks[index], last * 2 + 1);
    }
  }
  return ranks;
}

}  // namespace

const RegisterSet Emitter::registers{processor::words, double_registers, processor::arguments, processor::kept_by_c};

Emitter::Emitter(const Graph& graph, const CompiledCode* owner, MachineCode& code)
    : Assembler(code, graph.is_portable),
      ExitTableWriter(code.exits, code.exit_references),
      graph_(graph),
      owner_(owner),
      code_(code),
      allocation_(allocate_registers(graph, registers)),
      destinations_(graph.blocks.begin(), graph.blocks.end()) {
  while (labels_.size() < graph.blocks.size()) labels_.push_back(new_label());
}

void Emitter::lay_out_frame() {
  for (Register each : registers.words) {
    if (((allocation_.used_registers & registers.kept_by_c) >> each & 1) != 0) saved_registers_.push_back(each);
  }
  first_saved_word_ = (graph_.is_loop_entry ? loop_frame_word : code_word) + 1;
  first_slot_word_ = first_saved_word_ + saved_registers_.size();
  frame_words_ = first_slot_word_ - 1 + allocation_.slot_count;
  code_.exits.first_stale_word = first_slot_word_;
  code_.exits.stale_word_count = graph_.walks_objects ? allocation_.slot_count : 0;
  for (const BasicBlock* block : graph_.blocks) {
    for (const Node* node : block->nodes) {
      if (node->op == Op::stack_block) block_words_[node] = frame_words_ += block_storage_registers;
      // One more, for the names of keywords.
      if (node->is_native_call()) argument_words_ = std::max(argument_words_, node->size + 1);
    }
  }
  argument_words_ += (frame_words_ + argument_words_) % 2;
  frame_words_ += argument_words_;
}

std::vector<const BasicBlock*> Emitter::lay_out_blocks() {
  std::vector<const BasicBlock*> emitted;
  for (size_t index = graph_.blocks.size(); index-- > 0;) {
    const BasicBlock* block = graph_.blocks[index];
    bool only_jumps = index > 0 && block->phis.empty() && block->nodes[0]->op == Op::jump && !block->is_loop_header();
    if (only_jumps && moves_on_edge(block, allocation_.block_starts[index]).empty()) {
      destinations_[index] = destinations_[block->successors[0]->index];
    } else {
      emitted.push_back(block);
    }
  }
  std::vector<size_t> ranks = rank_for_layout(graph_);
  std::ranges::reverse(emitted);
  std::ranges::stable_sort(emitted, {}, [&](const BasicBlock* block) { return ranks[block->index]; });
  return emitted;
}

void Emitter::start_origin(uint32_t origin) {
  if (origin == origin_) return;
  origin_ = origin;
  auto& stretches = code_.origins.stretches;
  if (!stretches.empty() && stretches.back().offset == size()) stretches.pop_back();
  stretches.push_back({size(), origin});
}

// The arguments are those of an UncheckedEntry, or else only the interpreter's Frame.
void Emitter::emit_prologue() {
  auto [first, info, callee, block, owner, unused] = processor::arguments;
  code_.origins.origins = graph_.origins;
  start_origin(graph_.origins.empty() ? no_origin : 1);
  move(owner, Operand::address(owner_));
  if (!graph_.is_loop_entry) {
    Label slowly = out_of_line([this] { jump(Operand::address(enter_slowly)); });
    if (graph_.expected_callee == Graph::Callee::proc && graph_.expected_call == 0) {
      test_bits({info, 4}, CallInfo::keyword_names | CallInfo::keyword_hash);
    } else {
      compare({info, 4}, graph_.expected_call);
    }
    jump_if(Flags::not_equal, slowly);
    if (graph_.expected_callee != Graph::Callee::method) {
      test_bits(memory_at(callee, offsetof(Block, flags), 1), Block::lambda_flag);
      jump_if(whether(graph_.expected_callee == Graph::Callee::lambda, Flags::equal), slowly);
    }
    compare(processor::stack, thread_local_at(&current.stack_limit));
    jump_if(Flags::below, slowly);
  }
  code_.check_bytes = size();
  std::vector<Register> saved{owner};
  if (graph_.is_loop_entry) saved.push_back(first);
  saved.insert(saved.end(), saved_registers_.begin(), saved_registers_.end());
  open_frame(saved, frame_words_);
}

void Emitter::emit_epilogue() {
  for (uint32_t index = 0; index < saved_registers_.size(); index++)
    move(saved_registers_[index], frame_word(first_saved_word_ + index));
  close_frame_and_return();
}

Label Emitter::out_of_line(std::function<void()> emit) {
  return defer([this, file = file_, origin = origin_, emit = std::move(emit)] {
    start_origin(origin);
    file_ = file;
    emit();
  });
}

// A slot stays put from one exit to the next, so that their records can be shared.
Source Emitter::locate(const Node* value) {
  if (allocation_.nodes[value->id].slot >= 0)
    return Source{Source::Kind::frame, value->is_double(), slot_of(value).frame_word};
  return Source{Source::Kind::saved, value->is_double(), static_cast<uint32_t>(file_.find(value))};
}

Label Emitter::exit_label(const Node* node) {
  uint32_t exit = add_exit(node);
  if (auto known = exit_labels_.find(exit); known != exit_labels_.end()) return known->second;
  auto leave = [this, exit] {
    start_origin(no_origin);
    jump_with_exit(exit, exit_);
  };
  return exit_labels_[exit] = defer(leave, Label::Kind::rare);
}

void Emitter::jump_to(const BasicBlock* block) {
  if (destinations_[block->index] != next_block_) jump(label_of(block));
}

void Emitter::emit_branch(const Node* node) {
  const std::vector<BasicBlock*>& successors = node->block->successors;
  bool outcome = destinations_[successors[0]->index] != next_block_;
  jump_on(node, outcome, label_of(successors[outcome ? 0 : 1]));
  jump_to(successors[outcome ? 1 : 0]);
}

// Another thread's collection, or its wish for the lock, is no reason to leave.
void Emitter::emit_poll(const Node* node) {
  const BasicBlock* block = node->block;
  if (node->is_counted) count_for_tier_up(exit_label(node));
  auto may_allocate = [](const Node* each) { return each->is_allocation() || each->is_native_call(); };
  if (graph_.walks_objects && loop_has(graph_, block->loop, may_allocate)) wipe_after_collections(node);
  auto poll = std::bit_cast<CompiledPoll>(static_cast<uint32_t>(node->immediate));
  poll.relies_on_reads =
      !loop_has(graph_, block->loop, [](const Node* each) { return each->effect() == Effect::calls; });
  // Where nothing else is left to do, the poll's own jump closes the loop.
  const Node* last = block->terminator();
  bool closes_loop = last->op == Op::jump && block->nodes.end()[-2] == node &&
                     moves_on_edge(block, allocation_.files[allocation_.nodes[last->id].file]).empty();
  Label done = closes_loop ? label_of(block->successors[0]) : new_label();
  Label due = out_of_line([this, done, poll, exit = exit_label(node)] {
    call_in_place(take_poll_in_place, {std::bit_cast<uint32_t>(poll)});
    jump_if_true(done);
    jump(exit);
  });
  jump_on(node, closes_loop, closes_loop ? done : due);
  if (!closes_loop) return bind(done);
  jump(due);
  needless_jump_ = last;
}

void Emitter::emit_node(const Node* node) {
  switch (node->op) {
    case Op::parameter: return;
    case Op::test: return emit_test(node);
    case Op::guard: return node->test == Test::no_poll_due ? emit_poll(node) : jump_on(node, false, exit_label(node));
    case Op::branch: return emit_branch(node);
    case Op::exit: return jump(exit_label(node));
    case Op::jump:
      if (node == needless_jump_) return;
      emit_moves(moves_on_edge(node->block, file_));
      return jump_to(node->block->successors[0]);
    case Op::leave: move(processor::result, operand(node->inputs[0])); return emit_epilogue();
    default:
      if (node->is_native_call()) return emit_call(node);
      if (node->op >= Op::allocate) return emit_memory_access(node);
      return node->op < Op::box_float ? emit_arithmetic(node) : emit_float_operation(node);
  }
}

void Emitter::emit_block(const BasicBlock* block) {
  auto spill = [this](const Node* value) {
    const Allocation::OfNode& placed = allocation_.nodes[value->id];
    if (placed.slot >= 0 && placed.result != no_register) emit_move(slot_of(value), {placed.result});
  };
  if (block->is_loop_header()) align_for_loop();
  bind(labels_[block->index]);
  file_ = allocation_.block_starts[block->index];
  std::ranges::for_each(block->phis, spill);
  for (const Node* node : block->nodes) {
    if (node->origin != no_origin) start_origin(node->origin);
    const Allocation::OfNode& placed = allocation_.nodes[node->id];
    const RegisterFile& wanted = allocation_.files[placed.file];
    for (Register each = 0; each < static_cast<Register>(register_count); each++) {
      if (wanted[each] && wanted[each] != file_[each]) emit_move({each}, slot_of(wanted[each]));
    }
    file_ = wanted;
    emit_node(node);
    if (placed.result != no_register) file_[placed.result] = node;
    spill(node);
  }
}

void Emitter::run() {
  lay_out_frame();
  if (frame_words_ > most_frame_words || graph_.node_count() > ExitTable::most_nodes) return;
  std::vector<const BasicBlock*> blocks = lay_out_blocks();
  emit_prologue();
  for (size_t index = 0; index < blocks.size(); index++) {
    next_block_ = index + 1 < blocks.size() ? blocks[index + 1] : nullptr;
    emit_block(blocks[index]);
  }
  emit_deferred();
  start_origin(no_origin);  // From here on, the interpreter has the frames.
  bind(exit_);
  code_.exit_offset = size();
  if (graph_.walks_objects) wipe_arguments_from(0);
  call_exit_stub();
  bind(epilogue_);
  emit_epilogue();
  finish();
}

MachineCode generate_code(const Graph& graph, const CompiledCode* owner) {
  MachineCode code;
  Emitter(graph, owner, code).run();
  return code;
}

}  // namespace shinku::jit

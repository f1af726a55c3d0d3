// The frame, the blocks, calls and exits.
#include "jit/x64/emitter.h"

#include <algorithm>
#include <cstring>

#include "heap/dead_stack.h"
#include "jit/reports.h"
#include "jit/tier_up.h"
#include "runtime/calls/block.h"
#include "runtime/parallel/safepoints.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

namespace {

using Operand = Xbyak::Operand;

// Those that C preserves come last, since the prologue must save them.
constexpr Register word_registers[] = {Operand::RSI, Operand::R8,  Operand::R9,  Operand::R10,
                                       Operand::RDI, Operand::RDX, Operand::RCX, Operand::RBX,
                                       Operand::R12, Operand::R13, Operand::R14, Operand::R15};
constexpr Register double_registers[] = {16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30};
constexpr Register argument_registers[] = {Operand::RDI, Operand::RSI, Operand::RDX,
                                           Operand::RCX, Operand::R8,  Operand::R9};
constexpr RegisterSet registers{word_registers, double_registers, argument_registers, 1U << Operand::RBX | 0xf000};

// The prologue checks the stack before it takes its frame, so that must fit well inside the reserve.
constexpr uint32_t most_frame_words = 4096;

constexpr uint8_t call_opcode = 0xe8;
// What replaces the code after a call, once that has become invalid.
struct [[gnu::packed]] ForcedExit {
  uint8_t push_opcode = 0x68;
  uint32_t exit;
  uint8_t jump_opcode = 0xe9;
  uint32_t distance;
};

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

// The buffer is only ever copied from.
struct PlainMemory : Xbyak::Allocator {
  [[nodiscard]] bool useProtect() const override { return false; }
};

Xbyak::Allocator* plain_memory() {
  static auto* memory = new PlainMemory;
  return memory;
}

}  // namespace

Emitter::Emitter(const Graph& graph, const CompiledCode* owner, MachineCode& code)
    : CodeGenerator(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow, plain_memory()),
      ExitTableWriter(code.exits, code.exit_references),
      graph_(graph),
      owner_(owner),
      code_(code),
      allocation_(allocate_registers(graph, registers)),
      destinations_(graph.blocks.begin(), graph.blocks.end()),
      labels_(graph.blocks.size()) {
  setDefaultJmpNEAR(true);
}

void Emitter::lay_out_frame() {
  for (Register each : word_registers) {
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

void Emitter::call_address(uintptr_t target) {
  if (!code_memory::is_near(target)) {
    load_reference(r11, target);
    return call(r11);
  }
  db(call_opcode);
  code_.links.push_back({static_cast<uint32_t>(getSize()), target});
  dd(0);
}

void Emitter::count_for_tier_up(Label* exit) {
  Label done;
  dec(thread_local_word(&tier_up_countdown, 32));
  jns(done, T_SHORT);
  call_address(reinterpret_cast<uintptr_t>(shinku_tier_up_stub));
  if (exit) {
    test(al, al);
    jnz(*exit);
  }
  L(done);
}

ptrdiff_t Emitter::thread_local_offset(const void* address) {
  return static_cast<const char*>(address) - static_cast<char*>(__builtin_thread_pointer());
}

Xbyak::Address Emitter::thread_local_word(const void* address, uint32_t bits) {
  putSeg(fs);
  return Xbyak::AddressFrame(bits)[Xbyak::RegExp(thread_local_offset(address))];
}

void Emitter::start_origin(uint32_t origin) {
  if (origin == origin_) return;
  origin_ = origin;
  auto& stretches = code_.origins.stretches;
  if (!stretches.empty() && stretches.back().offset == getSize()) stretches.pop_back();
  stretches.push_back({static_cast<uint32_t>(getSize()), origin});
}

void Emitter::emit_prologue() {
  code_.origins.origins = graph_.origins;
  start_origin(graph_.origins.empty() ? no_origin : 1);
  load_reference(r8, reinterpret_cast<uintptr_t>(owner_));
  if (!graph_.is_loop_entry) {
    Label& slowly = out_of_line([this] {
      load_reference(rax, reinterpret_cast<uintptr_t>(enter_slowly));
      jmp(rax);
    });
    if (graph_.expected_callee == Graph::Callee::proc && graph_.expected_call == 0) {
      test(esi, CallInfo::keyword_names | CallInfo::keyword_hash);
    } else {
      cmp(esi, graph_.expected_call);
    }
    jne(slowly);
    if (graph_.expected_callee != Graph::Callee::method) {
      test(byte[rdx + offsetof(Block, flags)], Block::lambda_flag);
      jump_if(graph_.expected_callee == Graph::Callee::lambda ? if_equal : if_not_equal, slowly);
    }
    cmp(rsp, thread_local_word(&current.stack_limit));
    jb(slowly);
  }
  code_.check_bytes = getSize();
  push(rbp);
  mov(rbp, rsp);
  push(r8);
  if (graph_.is_loop_entry) push(rdi);
  for (Register each : saved_registers_) push(Reg64(each));
  if (frame_words_ >= first_slot_word_) sub(rsp, (frame_words_ - first_slot_word_ + 1) * sizeof(Value));
}

void Emitter::emit_epilogue() {
  for (uint32_t index = 0; index < saved_registers_.size(); index++) {
    emit_move({saved_registers_[index]}, {.frame_word = first_saved_word_ + index});
  }
  leave();
  ret();
}

Xbyak::Label& Emitter::out_of_line(std::function<void()> emit) {
  Label& label = new_label();
  deferred_.emplace_back([this, &label, file = file_, origin = origin_, emit = std::move(emit)] {
    start_origin(origin);
    L(label);
    file_ = file;
    emit();
  });
  return label;
}

void Emitter::call_preserving(uintptr_t function, std::initializer_list<std::function<void()>> push_arguments) {
  constexpr size_t stub_arguments = 4;
  for (const auto& push_argument : push_arguments) push_argument();
  for (size_t count = push_arguments.size(); count < stub_arguments; count++) push(rax);
  load_reference(rax, function);
  bool has_doubles = std::ranges::any_of(double_registers, [this](Register each) { return file_[each]; });
  call_address(reinterpret_cast<uintptr_t>(has_doubles ? shinku_preserving_stub : shinku_word_preserving_stub));
}

// A slot stays put from one exit to the next, so that their records can be shared.
Source Emitter::locate(const Node* value) {
  if (allocation_.nodes[value->id].slot >= 0)
    return Source{Source::Kind::frame, value->is_double(), slot_of(value).frame_word};
  return Source{Source::Kind::saved, value->is_double(), static_cast<uint32_t>(file_.find(value))};
}

Xbyak::Label& Emitter::exit_label(const Node* node) {
  uint32_t exit = add_exit(node);
  Label*& label = exit_labels_[exit];
  if (label) return *label;
  label = &new_label();
  exit_jumps_[label] = {};
  deferred_.emplace_back([this, label, exit] {
    start_origin(no_origin);
    L(*label);
    push(dword, exit);
    jmp(exit_);
  });
  return *label;
}

void Emitter::finish_call(const Node* node) {
  uint32_t kept = registers.kept_by(node);
  for (Register each = 0; each < static_cast<Register>(register_count); each++) {
    if ((kept >> each & 1) == 0) file_[each] = nullptr;
  }
  if (node->effect() == Effect::calls) {
    code_.calls.push_back({static_cast<uint32_t>(getSize()), add_exit(node)});
    size_t patch_end = getSize() + sizeof(ForcedExit);
    if (!node->goes_on_unwinding) {
      cmp(rax, Value::unwind_bits);
      je(node->reason == ExitReason::plain_call ? epilogue_ : exit_label(node), T_NEAR);
    }
    nop(patch_end - getSize());
  }
  emit_move({allocation_.nodes[node->id].result}, {node->is_double() ? first_double_register : Register{Operand::RAX}});
}

void Emitter::wipe_arguments_from(uint32_t first) {
  for (uint32_t index = first; index < argument_words_; index++)
    mov(qword[rbp - (frame_words_ - index) * sizeof(Value)], 0);
}

// All but what the node's exit or later nodes need. A call's inputs must have been passed.
void Emitter::wipe_frame(const Node* node) {
  std::vector<bool> in_use(allocation_.slot_count);
  for (const Node* value : allocation_.needed_at.at(node)) {
    if (int32_t slot = allocation_.nodes[value->id].slot; slot >= 0) in_use[slot] = true;
  }
  for (uint32_t slot = 0; slot < in_use.size(); slot++) {
    if (!in_use[slot]) mov(qword[rbp - (first_slot_word_ + slot) * sizeof(Value)], 0);
  }
  wipe_arguments_from(node->size);
  for (Register each : saved_registers_) {
    if (!file_[each] || node->effect() == Effect::calls) xor_(Reg64(each), Reg64(each));
  }
}

void Emitter::wipe_after_collections(const Node* poll) {
  Label& done = new_label();
  cmp(thread_local_word(&heap::has_collected, 8), 0);
  jne(out_of_line([this, poll, &done] {
    mov(thread_local_word(&heap::has_collected, 8), 0);
    wipe_frame(poll);
    for (Register each : word_registers) {
      if (!file_[each] && (registers.kept_by_c >> each & 1) == 0) xor_(Reg64(each), Reg64(each));
    }
    xor_(r11d, r11d);
    Label next_word;
    mov(rax, -static_cast<int64_t>(heap::dead_stack_bytes));
    L(next_word);
    mov(qword[rsp + rax], r11);
    add(rax, sizeof(Value));
    jnz(next_word);
    jmp(done);
  }));
  L(done);
}

void Emitter::emit_call(const Node* node) {
  if (node->is_counted) count_for_tier_up(nullptr);
  for (uint32_t index = 0; index < node->size; index++)
    store_value(qword[rsp + index * sizeof(Value)], node->inputs[index], rax);
  std::vector<Move> moves;
  const Register* next_word = argument_registers + (node->size > 0 ? 1 : 0);
  Register next_double = first_double_register;
  for (const Node* input : std::span(node->inputs).subspan(node->size)) {
    moves.push_back({{input->is_double() ? next_double++ : *next_word++}, location_of(input, file_)});
  }
  emit_moves(std::move(moves));
  bool may_pass_walk = graph_.walks_objects && !node->block->loop && !block_words_.empty();
  if (node->calls_walker || (may_pass_walk && node->effect() == Effect::calls)) wipe_frame(node);
  if (node->size > 0) mov(rdi, rsp);
  if (node->op == Op::call_block) {
    mov(rax, qword[rdx + offsetof(Block, code)]);
    call(qword[rax + offsetof(Executable, entry)]);
  } else if (node->op != Op::call_entry) {
    call_address(node->immediate);
  } else if (int64_t distance = node->immediate - node->inputs[node->size + 1]->immediate;
             fits_immediate(distance) && !graph_.is_portable) {
    call(qword[rdx + distance]);  // From the method.
  } else {
    load_reference(rax, node->immediate);
    call(qword[rax]);
  }
  finish_call(node);
}

void Emitter::jump_to(const BasicBlock* block) {
  const BasicBlock* destination = destinations_[block->index];
  if (destination != next_block_) jmp(labels_[destination->index], T_AUTO);
}

void Emitter::emit_branch(const Node* node) {
  const std::vector<BasicBlock*>& successors = node->block->successors;
  bool outcome = destinations_[successors[0]->index] != next_block_;
  jump_if(node, outcome, labels_[destinations_[successors[outcome ? 0 : 1]->index]->index]);
  jump_to(successors[outcome ? 1 : 0]);
}

// Another thread's collection, or its wish for the lock, is no reason to leave.
void Emitter::emit_poll(const Node* node) {
  if (node->is_counted) count_for_tier_up(&exit_label(node));
  auto may_allocate = [](const Node* each) { return each->is_allocation() || each->is_native_call(); };
  if (graph_.walks_objects && loop_has(graph_, node->block->loop, may_allocate)) wipe_after_collections(node);
  Label& done = new_label();
  auto poll = std::bit_cast<CompiledPoll>(static_cast<uint32_t>(node->immediate));
  poll.relies_on_reads =
      !loop_has(graph_, node->block->loop, [](const Node* each) { return each->effect() == Effect::calls; });
  jump_if(node, false, out_of_line([this, &done, poll, exit = &exit_label(node)] {
            call_preserving(reinterpret_cast<uintptr_t>(take_poll_in_place),
                            {[&] { push(dword, std::bit_cast<uint32_t>(poll)); }});
            test(al, al);
            jnz(done);
            jmp(*exit);
          }));
  L(done);
}

void Emitter::emit_node(const Node* node) {
  switch (node->op) {
    case Op::parameter: return;
    case Op::test: return emit_test(node);
    case Op::guard: return node->test == Test::no_poll_due ? emit_poll(node) : jump_if(node, false, exit_label(node));
    case Op::branch: return emit_branch(node);
    case Op::exit: return jmp(exit_label(node));
    case Op::jump: emit_moves(moves_on_edge(node->block, file_)); return jump_to(node->block->successors[0]);
    case Op::leave: copy(rax, word(node->inputs[0], rax)); return emit_epilogue();
    default:
      if (node->is_native_call()) return emit_call(node);
      return node->op < Op::allocate ? emit_arithmetic(node) : emit_memory_access(node);
  }
}

void Emitter::emit_block(const BasicBlock* block) {
  auto spill = [this](const Node* value) {
    const Allocation::OfNode& placed = allocation_.nodes[value->id];
    if (placed.slot >= 0 && placed.result != no_register) emit_move(slot_of(value), {placed.result});
  };
  constexpr size_t loop_alignment = 16;
  if (block->is_loop_header()) nop(-getSize() % loop_alignment);
  L(labels_[block->index]);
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
  emit_prologue();
  for (size_t index = 0; index < emitted.size(); index++) {
    next_block_ = index + 1 < emitted.size() ? emitted[index + 1] : nullptr;
    emit_block(emitted[index]);
  }
  for (size_t index = 0; index < deferred_.size(); index++) deferred_[index]();
  start_origin(no_origin);  // From here on, the interpreter has the frames.
  L(exit_);
  code_.exit_offset = getSize();
  if (graph_.walks_objects) wipe_arguments_from(0);
  call_address(reinterpret_cast<uintptr_t>(shinku_exit_stub));
  L(epilogue_);
  emit_epilogue();
  code_.instruction_bytes = getSize();
  nop(-getSize() % sizeof(uint64_t));
  for (auto [bits, label] : constant_labels_) {
    L(*label);
    dq(bits);
  }
  ready();
  int error = Xbyak::GetError();
  if (error == 0) code_.bytes.assign(getCode(), getCode() + getSize());
  if (error != 0 && options.stress)
    std::fprintf(stderr, "shinku: cannot assemble: %s\n", Xbyak::ConvertErrorToString(error));
  Xbyak::ClearError();
}

MachineCode generate_code(const Graph& graph, const CompiledCode* owner) {
  MachineCode code;
  Emitter(graph, owner, code).run();
  return code;
}

void force_exit_at(std::span<uint8_t> code, MachineCode::Call call, uint32_t exit_offset) {
  ForcedExit patch{.exit = call.exit, .distance = exit_offset - call.return_offset - uint32_t{sizeof patch}};
  std::memcpy(&code[call.return_offset], &patch, sizeof patch);
}

}  // namespace shinku::jit

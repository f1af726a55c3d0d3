// Calls, and what must be wiped before them.
#include <algorithm>

#include "heap/dead_stack.h"
#include "jit/lowering/emitter.h"
#include "jit/tier_up.h"
#include "runtime/calls/block.h"
#include "runtime/calls/function.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

bool Emitter::holds_doubles() const {
  return std::ranges::any_of(registers.doubles, [this](Register each) { return file_[each]; });
}

void Emitter::jump_if_true(Label target) {
  test_bits(scratch, UINT8_MAX);
  jump_if(Flags::not_equal, target);
}

void Emitter::count_for_tier_up(std::optional<Label> exit) {
  Label done = close_label();
  add_to(thread_local_at(&tier_up_countdown, 4), -1);
  jump_if(Flags::not_negative, done);
  call_tier_up_stub();
  if (exit) jump_if_true(*exit);
  bind(done);
}

void Emitter::wipe_arguments_from(uint32_t first) {
  for (uint32_t index = first; index < argument_words_; index++) store(frame_word(frame_words_ - index), 0);
}

// All but what the node's exit or later nodes need. A call's inputs must have been passed.
void Emitter::wipe_frame(const Node* node) {
  std::vector<bool> in_use(allocation_.slot_count);
  for (const Node* value : allocation_.needed_at.at(node)) {
    if (int32_t slot = allocation_.nodes[value->id].slot; slot >= 0) in_use[slot] = true;
  }
  for (uint32_t slot = 0; slot < in_use.size(); slot++) {
    if (!in_use[slot]) store(frame_word(first_slot_word_ + slot), 0);
  }
  wipe_arguments_from(node->size);
  for (Register each : saved_registers_) {
    if (!file_[each] || node->effect() == Effect::calls) move(each, 0);
  }
}

void Emitter::wipe_after_collections(const Node* poll) {
  Label done = new_label();
  Memory has_collected = thread_local_at(&heap::has_collected, 1);
  compare(has_collected, 0);
  jump_if(Flags::not_equal, out_of_line([=, this] {
            store(has_collected, 0);
            wipe_frame(poll);
            for (Register each : registers.words) {
              if (!file_[each] && (registers.kept_by_c >> each & 1) == 0) move(each, 0);
            }
            move(other_scratch, 0);
            Label next_word = close_label();
            move(scratch, -static_cast<int64_t>(heap::dead_stack_bytes));
            bind(next_word);
            store({.base = processor::stack, .index = scratch}, other_scratch);
            apply(Operation::add, scratch, scratch, sizeof(Value));
            jump_if(Flags::not_equal, next_word);
            jump(done);
          }));
  bind(done);
}

void Emitter::finish_call(const Node* node) {
  uint32_t kept = registers.kept_by(node);
  for (Register each = 0; each < static_cast<Register>(register_count); each++) {
    if ((kept >> each & 1) == 0) file_[each] = nullptr;
  }
  if (node->effect() == Effect::calls) {
    uint32_t return_offset = size();
    code_.calls.push_back({return_offset, add_exit(node)});
    if (!node->goes_on_unwinding) {
      compare(processor::result, Value::unwind_bits);
      // Not by way of an earlier jump, which may have been overwritten.
      Label unwinds = node->reason == ExitReason::plain_call ? epilogue_ : exit_label(node);
      jump_if(Flags::equal, {unwinds.id, Label::Kind::usual});
    }
    leave_room_for_exit(return_offset);
  }
  move(result_of(node), node->is_double() ? first_double_register : processor::result);
}

void Emitter::emit_call(const Node* node) {
  if (node->is_counted) count_for_tier_up({});
  for (uint32_t index = 0; index < node->size; index++)
    store_through(memory_at(processor::stack, index * sizeof(Value)), operand(node->inputs[index]), scratch);
  std::vector<Move> moves;
  const Register* next_word = processor::arguments + (node->size > 0 ? 1 : 0);
  Register next_double = first_double_register;
  for (const Node* input : std::span(node->inputs).subspan(node->size))
    moves.push_back({{input->is_double() ? next_double++ : *next_word++}, location_of(input, file_)});
  emit_moves(std::move(moves));
  bool may_pass_walk = graph_.walks_objects && !node->block->loop && !block_words_.empty();
  if (node->calls_walker || (may_pass_walk && node->effect() == Effect::calls)) wipe_frame(node);
  if (node->size > 0) move(processor::arguments[0], processor::stack);

  Register callee = processor::arguments[2];
  Operand target(node->immediate, Reference::Form::word);
  if (node->op == Op::call_block) {
    move(scratch, memory_at(callee, offsetof(Block, code)));
    target = memory_at(scratch, offsetof(Executable, entry));
  } else if (node->op == Op::call_entry) {
    int64_t distance = node->immediate - node->inputs[node->size + 1]->immediate;
    bool is_near_method = distance == static_cast<int32_t>(distance) && !graph_.is_portable;
    if (!is_near_method) move(scratch, target);
    target = is_near_method ? Memory{callee, distance} : Memory{scratch};
  }
  call(target);
  finish_call(node);
}

}  // namespace shinku::jit

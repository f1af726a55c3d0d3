// Machine code for an allocated graph, in the assembler's instructions. Slow paths and exits follow the blocks.
//
// Below the frame pointer lie the words of back_end.h, the saved registers, the slots, the stack's Blocks and, at the
// stack pointer, the arguments of the next call.
#pragma once

#include "jit/machine/assembler.h"

namespace shinku::jit {

using processor::other_scratch;
using processor::scratch;

class Emitter : Assembler, ExitTableWriter {
 public:
  Emitter(const Graph& graph, const CompiledCode* owner, MachineCode& code);
  void run();

 private:
  // A register, a word of the frame or a constant.
  struct Location {
    Register in_register = no_register;
    uint32_t frame_word = 0;
    const Node* constant = nullptr;

    bool operator==(const Location&) const = default;
  };
  struct Move {
    Location to;
    Location from;
  };

  static const RegisterSet registers;

  // emitter.cpp
  void lay_out_frame();
  std::vector<const BasicBlock*> lay_out_blocks();
  void start_origin(uint32_t origin);
  void emit_prologue();
  void emit_epilogue();
  void emit_block(const BasicBlock* block);
  void emit_node(const Node* node);
  void emit_branch(const Node* node);
  void emit_poll(const Node* node);
  [[nodiscard]] Label label_of(const BasicBlock* block) const { return labels_[destinations_[block->index]->index]; }
  void jump_to(const BasicBlock* block);
  Label exit_label(const Node* node);
  Source locate(const Node* value) override;
  Label close_label() { return new_label(Label::Kind::close); }
  // The code runs after the blocks, with the registers as they are now.
  Label out_of_line(std::function<void()> emit);

  // calls.cpp
  void emit_call(const Node* node);
  void finish_call(const Node* node);
  // Keeps every allocated register. The result is in the scratch register.
  template <class Function>
  void call_in_place(Function* function, std::initializer_list<Operand> arguments) {
    call_preserving(Operand::address(function), {arguments.begin(), arguments.size()}, holds_doubles());
  }
  // On what such a function has returned.
  void jump_if_true(Label target);
  [[nodiscard]] bool holds_doubles() const;
  void count_for_tier_up(std::optional<Label> exit);
  // Dead words would keep alive all that has been walked since.
  void wipe_arguments_from(uint32_t first);
  void wipe_frame(const Node* node);
  void wipe_after_collections(const Node* poll);

  // moves.cpp
  static Memory frame_word(uint32_t index) { return {processor::frame, -int64_t{index} * 8}; }
  [[nodiscard]] Location location_of(const Node* value, const RegisterFile& file) const;
  [[nodiscard]] Location slot_of(const Node* value) const;
  static Operand operand_at(Location location);
  [[nodiscard]] Operand operand(const Node* value) const { return operand_at(location_of(value, file_)); }
  [[nodiscard]] std::vector<Move> moves_on_edge(const BasicBlock* from, const RegisterFile& file) const;
  void emit_move(Location to, Location from);
  void emit_moves(std::vector<Move> moves);
  void store_through(const Memory& to, const Operand& from, Register spare);
  // Its register, or else the spare one, loaded with it.
  Register in_register(const Node* value, Register spare);
  [[nodiscard]] Register result_of(const Node* node) const { return allocation_.nodes[node->id].result; }

  // conditions.cpp
  void jump_on(const Node* condition, bool outcome, Label target);
  void jump_if_type(Register value, Type possible, Type wanted, Label target);
  void jump_if_kind(Register value, Type kind, Type possible, bool matches, Label target);
  void compare_shape(Register object, uint32_t shape_id, bool ignores_frozen);
  Flags test_shape_set(Register object, uintptr_t words);
  Flags emit_comparison(const Node* node);
  void emit_test(const Node* node);

  // arithmetic.cpp
  void emit_arithmetic(const Node* node);
  void emit_sum(const Node* node);
  void emit_product(const Node* node);
  void finish_on_overflow(const Node* node, Flags overflow, Label done);
  void emit_shift(const Node* node);
  void emit_division(const Node* node);
  void emit_bitwise(const Node* node);
  void untag(Register to, const Node* value);
  void tag(Register to, Register number) { load_address(to, {number, 1, 8, number}); }

  // floats.cpp
  void emit_float_operation(const Node* node);
  void emit_box_float(const Node* node);
  void emit_unbox_float(const Node* node);

  // memory.cpp
  void emit_memory_access(const Node* node);
  void store_shape_id(Register object, Place place, uint32_t shape_id);
  void allocate_into_scratch(size_t bytes, uint64_t header);
  void emit_new_array(const Node* node);
  void emit_new_char(const Node* node);
  void emit_load(const Node* node);
  void emit_store(const Node* node);
  void emit_store_byte(const Node* node);
  void emit_array_push(const Node* node);
  void emit_claim(const Node* node);
  void emit_verification(const Node* node);
  void jump_if_barrier(const Node* node, Label target);
  void emit_barrier(const Node* node);
  Memory element_address(const Node* data, const Node* index);

  const Graph& graph_;
  const CompiledCode* owner_;
  MachineCode& code_;
  Allocation allocation_;
  RegisterFile file_;

  std::vector<Register> saved_registers_;
  uint32_t first_saved_word_ = 0;
  uint32_t first_slot_word_ = 0;
  uint32_t frame_words_ = 0;
  uint32_t argument_words_ = 0;
  uint32_t origin_ = no_origin;
  std::unordered_map<const Node*, uint32_t> block_words_;

  std::vector<const BasicBlock*> destinations_;  // Where a jump to each block really goes.
  const BasicBlock* next_block_ = nullptr;
  const Node* needless_jump_ = nullptr;  // The poll before it has made it.
  std::vector<Label> labels_;            // Of the blocks.
  Label epilogue_ = new_label();
  Label exit_ = new_label();
  std::unordered_map<uint32_t, Label> exit_labels_;
};

// Fixed ids are the same in every process.
Operand shape_id_operand(uint32_t shape_id);

}  // namespace shinku::jit

// Machine code for an allocated graph. rax, r11 and xmm15 are scratch. Slow paths and exits follow the blocks.
//
// Below the frame pointer lie the words of back_end.h, the saved registers, the slots, the stack's Blocks and, at the
// stack pointer, the arguments of the next call.
#pragma once

#include <xbyak/xbyak.h>

#include <functional>

#include "jit/back_end.h"
#include "jit/registers/allocate.h"

namespace shinku::jit {

constexpr Register first_double_register = 16;

// stubs.cpp describes these.
extern "C" void shinku_exit_stub();
extern "C" void shinku_preserving_stub();
extern "C" void shinku_word_preserving_stub();
extern "C" void shinku_tier_up_stub();

class Emitter : Xbyak::CodeGenerator, ExitTableWriter {
 public:
  Emitter(const Graph& graph, const CompiledCode* owner, MachineCode& code);
  void run();

 private:
  using Type = jit::Type;
  using Label = Xbyak::Label;
  using Reg64 = Xbyak::Reg64;
  using Xmm = Xbyak::Xmm;
  using Address = Xbyak::Address;
  // As the processor numbers them, so that the lowest bit negates.
  enum Condition : uint8_t {
    if_below = 2,
    if_above_equal,
    if_equal,
    if_not_equal,
    if_above = 7,
    if_less = 12,
    if_greater = 15
  };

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

  // emitter.cpp
  void lay_out_frame();
  void start_origin(uint32_t origin);
  void emit_prologue();
  void emit_epilogue();
  void emit_block(const BasicBlock* block);
  void emit_node(const Node* node);
  void emit_branch(const Node* node);
  void emit_poll(const Node* node);
  void jump_to(const BasicBlock* block);
  void emit_call(const Node* node);
  // Dead words would keep alive all that has been walked since.
  void wipe_arguments_from(uint32_t first);
  void wipe_frame(const Node* node);
  void wipe_after_collections(const Node* poll);
  void finish_call(const Node* node);
  Label& exit_label(const Node* node);
  Source locate(const Node* value) override;
  Label& new_label() { return labels_.emplace_back(); }
  // The code runs after the blocks, with the registers as they are now.
  Label& out_of_line(std::function<void()> emit);
  // Keeps every allocated register. The result is in rax.
  void call_preserving(uintptr_t function, std::initializer_list<std::function<void()>> push_arguments);
  static ptrdiff_t thread_local_offset(const void* address);
  Address thread_local_word(const void* address, uint32_t bits = 64);
  // These two may use r11.
  void call_address(uintptr_t target);
  void count_for_tier_up(Label* exit);

  // moves.cpp
  [[nodiscard]] Location location_of(const Node* value, const RegisterFile& file) const;
  [[nodiscard]] Location slot_of(const Node* value) const;
  [[nodiscard]] std::vector<Move> moves_on_edge(const BasicBlock* from, const RegisterFile& file) const;
  void emit_move(Location to, Location from);
  void emit_moves(std::vector<Move> moves);
  void store_value(const Address& to, const Node* value, const Reg64& scratch);
  void push_value(const Node* value);
  // Its register, or else the scratch register, loaded with it.
  Reg64 word(const Node* value, const Reg64& scratch);
  Xmm double_in_register(const Node* value);
  // Calls back with its register, or with the address of a constant.
  void with_double(const Node* value, const std::function<void(const Xbyak::Operand&)>& use);
  Address constant_word(uint64_t bits);
  [[nodiscard]] Reg64 result_of(const Node* node) const { return Reg64(allocation_.nodes[node->id].result); }
  [[nodiscard]] Xmm double_result_of(const Node* node) const {
    return Xmm(allocation_.nodes[node->id].result - first_double_register);
  }
  void copy(const Reg64& to, const Reg64& from);
  static bool fits_immediate(int64_t number) { return number == static_cast<int32_t>(number); }
  [[nodiscard]] bool is_immediate(const Node* value) const {
    return value->is_constant() && fits_immediate(value->immediate) && !(graph_.is_portable && form_of(value));
  }
  // Portable code has room for any bits in their place, and notes where that is.
  void load_reference(const Reg64& to, uint64_t bits, Reference::Form form = Reference::Form::word);
  // For an instruction that ends in the id.
  void with_shape_id(uint32_t shape_id, const std::function<void(uint32_t)>& emit);

  // conditions.cpp
  void jump_if(Condition condition, Label& target);
  void jump_if(const Node* node, bool outcome, Label& target);
  void jump_if_type(const Reg64& value, Type possible, Type wanted, Label& target);
  void jump_if_kind(const Reg64& value, Type kind, Type possible, bool matches, Label& target);
  Condition test_shape_set(const Reg64& object, uintptr_t words);
  Condition emit_comparison(const Node* node);
  void emit_test(const Node* node);

  // arithmetic.cpp
  void emit_arithmetic(const Node* node);
  void emit_sum(const Node* node);
  void emit_product(const Node* node);
  void finish_on_overflow(const Node* node, Label& done);
  void emit_shift_right(const Node* node);
  void emit_division(const Node* node);
  void emit_bitwise(const Node* node);
  void emit_box_float(const Node* node);
  void emit_unbox_float(const Node* node);
  void emit_float_to_fixnum(const Node* node);
  void emit_float_operator(const Node* node);
  void emit_float_function(const Node* node);

  // memory.cpp
  void emit_memory_access(const Node* node);
  void compare_shape(const Reg64& object, uint32_t shape_id, bool ignores_frozen);
  void store_shape_id(const Reg64& object, Place place, uint32_t shape_id);
  void allocate_into_rax(size_t bytes, uint64_t header);
  void emit_new_array(const Node* node);
  void emit_load(const Node* node);
  void emit_store(const Node* node);
  void emit_store_element(const Node* node);
  void emit_store_byte(const Node* node);
  void emit_array_push(const Node* node);
  void emit_claim(const Node* node);
  void emit_verification(const Node* node);
  void jump_if_barrier(const Reg64& object, const Node* value, Label& target);
  Xbyak::RegExp element_address(const Node* data, const Node* index);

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
  std::deque<Label> labels_;  // Those of the blocks come first.
  Label epilogue_;
  Label exit_;
  std::unordered_map<uint32_t, Label*> exit_labels_;
  std::unordered_map<const Label*, std::array<size_t, 16>> exit_jumps_;  // By condition: where the latest one is.
  std::unordered_map<uint64_t, Label*> constant_labels_;
  std::deque<std::function<void()>> deferred_;
};

}  // namespace shinku::jit

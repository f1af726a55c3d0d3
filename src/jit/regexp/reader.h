// The half of a regexp's machine code that reads the subject: tests of bytes, characters, runs and anchors.
// emitter.cpp adds the choices between them.
#pragma once

#include "jit/machine/assembler.h"
#include "regexp/machine_code.h"

namespace shinku::jit {

class RegexpReader : protected Assembler {
 protected:
  using ByteSet = regexp::ByteSet;
  using Search = regexp::MachineSearch;

  // The first two come as arguments. `byte_` and `spare_` are scratch.
  static constexpr Register search_ = processor::volatile_words[0];
  static constexpr Register at_ = processor::volatile_words[1];
  static constexpr Register end_ = processor::volatile_words[2];
  static constexpr Register spare_ = processor::volatile_words[3];
  static constexpr Register count_ = processor::volatile_words[4];
  static constexpr Register fuel_ = processor::volatile_words[5];
  static constexpr Register bound_ = processor::volatile_words[6];
  static constexpr Register tables_ = processor::volatile_words[7];
  static constexpr Register byte_ = processor::scratch;

  RegexpReader(const regexp::Program& program, MachineCode& code) : Assembler(code, false), program_(program) {}

  static Memory field(size_t offset, uint8_t bytes = 8) { return memory_at(search_, offset, bytes); }
  void emit_helper_stub_and_tables();
  using Assembler::jump_if;
  void jump_if(const Operand& left, Flags flags, const Operand& right, Label target);
  // It sets the flags.
  void advance(Register counter, int64_t amount) { apply(Operation::add, counter, counter, amount); }
  void load_byte(int64_t offset = 0) { move(byte_, Memory{at_, offset, 1}); }

  // Those with a `fail` leave the position undefined when they go there, unless they say otherwise.
  void match_text(std::string_view text, Label fail);
  // One character of the instruction's set. It keeps the position if it fails.
  void match_character(uint32_t index, Label fail);
  void match_characters(uint32_t index, uint32_t count, Label fail);
  void match_up_to(uint32_t index, uint32_t count);
  void match_all(uint32_t index);
  void match_anchor(uint32_t index, Label fail);
  // Through match_instruction. It keeps the position if it fails.
  void match_slowly(uint32_t index, Label fail);
  // Takes the position that the function returns, or keeps the old one and fails. It passes `spare_` too.
  void call_helper(const Operand& function, Label fail);

  // These do not move. The first leaves the byte in `byte_`, unless it is at the end.
  void jump_unless_next(const ByteSet& bytes, Label otherwise);
  void jump_by_byte(const ByteSet& bytes, bool if_member, Label target);

  // As far as the bytes are among these.
  void skip_bytes(const ByteSet& bytes);
  void step_forward();
  void step_back(Register limit);

  const regexp::Program& program_;
  Label tables_label_ = new_label();

 private:
  [[nodiscard]] ByteSet possible(const ByteSet& bytes) const;
  [[nodiscard]] ByteSet bytes_with(const regexp::CharSet& set, regexp::CharSet::Verdict verdict) const;
  [[nodiscard]] VectorTest test_for(const ByteSet& stops) const;
  void jump_if_continuation(Label target);
  void match_word_boundary(uint32_t index, Label fail);

  std::vector<ByteSet> table_sets_;  // Eight to a table of 256 bytes, a bit for each.
  Label helper_stub_ = new_label();
};

}  // namespace shinku::jit

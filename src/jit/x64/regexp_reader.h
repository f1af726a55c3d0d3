// The half of a regexp's machine code that reads the subject: tests of bytes, characters, runs and anchors.
// regexp.cpp adds the choices between them. rax, rcx, xmm0, xmm1 and xmm2 are scratch.
#pragma once

#include <xbyak/xbyak.h>

#include <array>
#include <deque>
#include <functional>

#include "regexp/machine_code.h"

namespace shinku::jit {

class RegexpReader : protected Xbyak::CodeGenerator {
 public:
  static constexpr size_t most_code_bytes = size_t{256} << 10;

 protected:
  using Label = Xbyak::Label;
  using ByteSet = regexp::ByteSet;
  using Search = regexp::MachineSearch;

  RegexpReader(const regexp::Program& program, uint8_t* buffer);

  Label& new_label() { return labels_.emplace_back(); }
  // A label for code that is emitted after all the rest.
  Label& out_of_line(std::function<void()> emit);
  void emit_out_of_line_code_and_tables();

  // Those with a `fail` leave the position undefined when they go there, unless they say otherwise.
  void match_text(std::string_view text, Label& fail);
  // One character of the instruction's set. It keeps the position if it fails.
  void match_character(uint32_t index, Label& fail);
  void match_characters(uint32_t index, uint32_t count, Label& fail);
  void match_up_to(uint32_t index, uint32_t count);
  void match_all(uint32_t index);
  void match_anchor(uint32_t index, Label& fail);
  // Through match_instruction. It keeps the position if it fails.
  void match_slowly(uint32_t index, Label& fail);
  // Takes the position that the function returns, or keeps the old one and fails. It passes ecx too.
  void call_helper(const void* function, Label& fail);

  // These do not move. The first leaves the byte in eax, unless it is at the end.
  void jump_unless_next(const ByteSet& bytes, Label& otherwise);
  void jump_by_byte(const ByteSet& bytes, bool if_member, Label& target);

  // As far as the bytes are among these.
  void skip_bytes(const ByteSet& bytes);
  void step_forward();
  void step_back(const Xbyak::Reg64& limit);

  const regexp::Program& program_;
  const Xbyak::Reg64 search_ = rdi;
  const Xbyak::Reg64 at_ = rsi;
  const Xbyak::Reg64 end_ = rdx;
  const Xbyak::Reg64 count_ = r8;
  const Xbyak::Reg64 fuel_ = r9;
  const Xbyak::Reg64 bound_ = r10;
  const Xbyak::Reg64 tables_ = r11;
  Label tables_label_;

 private:
  using Vector = std::array<uint8_t, 16>;

  [[nodiscard]] ByteSet possible(const ByteSet& bytes) const;
  [[nodiscard]] ByteSet bytes_with(const regexp::CharSet& set, regexp::CharSet::Verdict verdict) const;
  Xbyak::Address constant(const Vector& bytes);
  void find_stops(const ByteSet& stops);
  void match_word_boundary(uint32_t index, Label& fail);
  void emit_helper_stub();

  std::deque<Label> labels_;
  std::deque<std::function<void()>> deferred_;
  std::vector<ByteSet> table_sets_;  // Eight to a table of 256 bytes, a bit for each.
  std::vector<std::pair<Vector, Label*>> constants_;
  Label helper_stub_;
};

}  // namespace shinku::jit

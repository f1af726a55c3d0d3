// Compiles patterns. A pattern becomes code that goes on if it matches, and jumps if it does not.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

class Matcher {
 public:
  explicit Matcher(FunctionBuilder& out) : out_(out) {}

  // For a lone pattern, whose error says what went wrong.
  void explain_failures();
  // For the clauses of a case, which call the subject's deconstruct only once.
  void share_deconstruction();

  void match(Node pattern, Reg subject, Label failed);
  void raise_mismatch(Reg subject);

 private:
  // For a part of the subject.
  [[nodiscard]] Matcher nested() const {
    Matcher inner(out_);
    inner.explanation_ = explanation_;
    return inner;
  }

  void match_value(Node pattern, Reg subject, Label failed);
  void match_guarded(Node statements, Node guard, bool sense, Reg subject, Label failed);
  void match_array(Node pattern, Reg subject, Label failed);
  void match_find(Node pattern, Reg subject, Label failed);
  void match_hash(Node pattern, Reg subject, Label failed);
  void match_element(Node pattern, Reg array, std::optional<Reg> index, int32_t offset, Label failed);
  void match_slice(Node splat, Reg array, Reg from, Reg end);
  Reg deconstruct(Reg subject, Label failed);
  template <class Branch>
  void require(Label failed, std::string_view reason, std::initializer_list<Reg> details, Branch emit_branch);
  void require_truthy(Reg value, Label failed, std::string_view reason, std::initializer_list<Reg> details);

  FunctionBuilder& out_;
  std::optional<Reg> explanation_;    // The first of the registers for the reason and its details.
  std::optional<Reg> deconstructed_;  // What deconstruct returned, or nil until it is called.
};

}  // namespace shinku::compiler

// One search with one program. match.cpp tries a single starting place, and search.cpp chooses the places.
#pragma once

#include "regexp/subject_text.h"

namespace shinku::regexp {

class Matcher {
 public:
  // An Outcome, or the advice to start again with a memo.
  enum class Result : uint8_t { no_match, match, interrupted, out_of_memory, needs_memo };

  // \G matches at `origin`.
  Matcher(const Program& program, std::string_view subject, size_t origin, Interrupt interrupt)
      : program_(program), text_(subject, program.target), origin_(text_.begin + origin), interrupt_(interrupt) {}
  Matcher(const Matcher&) = delete;
  ~Matcher() {
    if (owns_memory_) release();
  }

  Result run(Direction direction, size_t start, Span* captures);
  // After needs_memo: where the search must go on.
  [[nodiscard]] size_t last_start() const { return start_ - text_.begin; }

 private:
  union Word {
    const char* position;
    size_t number;
  };
  enum class Kind : uint32_t {
    // What a cut removes. `index` is an instruction.
    choice,    // Resumes there, at `first`.
    run,       // Has reached `first`, and may go back as far as `second`.
    lazy_run,  // Has reached `first`, and may take `second` more characters.
    // `first` is a place in the memo.
    visited,
    committed,
    // What a cut keeps.
    undo,     // The register `index` held `first`.
    saved,    // `first` is kept during a call. `second` is the saved entry before.
    unsaved,  // The saved entry `second` was taken back.
    entered,  // The last three are only for references with a level.
    left,
    captured,  // The group `index` matched from `first` to `second`.
  };
  struct Entry {
    Kind kind;
    uint32_t index;
    Word first;
    Word second;
  };
  static constexpr size_t inline_entries = 96;
  static constexpr size_t inline_registers = 48;
  static constexpr ptrdiff_t fuel_per_check = 1 << 15;

  bool prepare();
  void release();
  Result search_forward(const char* at);
  Result search_backward(const char* at);
  const char* next_candidate(const char* at) const;
  Result attempt(const char* at);

  Result refuel();
  bool grow_stack();
  void cut(const Instruction& ending);
  [[nodiscard]] size_t count_set_groups() const;
  const char* match_reference(const GroupReference& reference, const char* at) const;
  const char* match_reference_at_level(const GroupReference& reference, const char* at) const;
  [[nodiscard]] bool memo_has(size_t bit) const { return memo_[bit / 8] >> (bit % 8) & 1; }
  void memo_add(size_t bit) { memo_[bit / 8] |= 1 << (bit % 8); }

  const Program& program_;
  SubjectText text_;
  const char* origin_;
  const char* start_ = nullptr;
  Interrupt interrupt_;
  ptrdiff_t fuel_ = program_.first_fuel(text_.bytes().size(), fuel_per_check);  // Backtracking and scanning use it up.
  size_t checks_ = 0;

  Word* registers_ = own_registers_;
  Entry* bottom_ = own_entries_;
  Entry* top_ = own_entries_;
  Entry* limit_ = own_entries_ + inline_entries;
  size_t last_saved_ = 0;
  uint8_t* memo_ = nullptr;
  bool has_stale_groups_ = true;
  bool owns_memory_ = false;

  Word own_registers_[inline_registers];
  Entry own_entries_[inline_entries];
};

}  // namespace shinku::regexp

// An expression compiled for one kind of subject: instructions for the backtracking matcher, and what a search needs
// to skip the places where no match can start.
#pragma once

#include "regexp/code_set.h"

namespace shinku::regexp {

enum class Op : uint8_t {
#define OP(name) name,
#include "regexp/ops.def"
};

struct Instruction {
  Op op;
  bool flag = false;
  uint32_t operand = 0;
  uint32_t target = 0;
  uint32_t low = 0;
  uint32_t high = 0;
  uint32_t guard = 0;  // For splits and runs.
};

// The bytes that may come next, and whether the end of the subject may.
struct ByteSet {
  static constexpr uint32_t end = 256;
  uint64_t words[5] = {};

  static ByteSet all() { return {{~0ULL, ~0ULL, ~0ULL, ~0ULL, 1}}; }
  [[nodiscard]] bool has(uint32_t byte) const { return words[byte >> 6] >> (byte & 63) & 1; }
  void add(uint32_t byte) { words[byte >> 6] |= uint64_t{1} << (byte & 63); }
  bool operator==(const ByteSet&) const = default;

  friend ByteSet operator|(ByteSet left, const ByteSet& right) {
    for (size_t index = 0; index < std::size(left.words); index++) left.words[index] |= right.words[index];
    return left;
  }
  friend ByteSet operator~(ByteSet set) {
    for (uint64_t& word : set.words) word = ~word;
    set.words[end >> 6] &= 1;
    return set;
  }
  friend ByteSet operator&(const ByteSet& left, const ByteSet& right) { return ~(~left | ~right); }
};
inline constexpr ByteSet beyond_ascii{{0, 0, ~0ULL, ~0ULL, 0}};

inline ByteSet bytes_of(std::initializer_list<uint32_t> bytes) {
  ByteSet set;
  for (uint32_t byte : bytes) set.add(byte);
  return set;
}

// A way on is not tried unless it can take the next byte.
struct Guard {
  ByteSet next;
  ByteSet target;
};

struct CharSet {
  enum Verdict : uint8_t { outside, inside, decode };
  static constexpr int several_stops = -1;
  static constexpr int no_stop = 256;

  Verdict by_first_byte[256];
  int only_stop = several_stops;  // The one byte that ends a run of it, which memchr can then find.
  CodeSet codes;                  // Only if some byte says decode.
};

struct GroupReference {
  std::vector<uint32_t> groups;
  std::optional<int32_t> level;
  bool ignores_case;
};

struct Program {
  enum class Start : uint8_t { anywhere, text_start, search_start, line_start, prefix };

  Target target;
  std::vector<Instruction> code;
  std::string bytes;
  std::vector<std::u32string> foldings;
  std::vector<CharSet> sets;
  std::vector<Guard> guards;
  std::vector<GroupReference> references;
  uint32_t group_count = 0;  // With group 0.
  uint32_t register_count = 0;
  uint32_t choice_count = 0;  // Of memo instructions, or else of splits and runs.
  bool has_calls = false;
  bool has_levels = false;
  bool is_memoizing = false;
  bool may_memoize = false;  // It has no memo instructions, and a program with them would do the same.

  Start start = Start::anywhere;
  bool may_start_at[ByteSet::end + 1] = {};
  std::string prefix;       // Every match starts with this,
  std::string required;     // and has this somewhere,
  ByteSet before_required;  // after no other bytes than these.
  size_t min_bytes = 0;
  size_t max_bytes_to_end = SIZE_MAX;   // If every match reaches the end.
  std::optional<uint32_t> leading_run;  // The set of a run that, having failed, would fail from inside too.

  mutable std::atomic<Program*> memoizing = nullptr;  // Made when a search first takes too long.
  Program* next = nullptr;                            // For another encoding.

  // See machine_code.h.
  mutable std::atomic<void*> machine_code = nullptr;
  mutable size_t machine_code_bytes = 0;
  mutable std::atomic<size_t> heat = 0;
  mutable std::atomic<bool> was_compiled = false;

  ~Program();
  [[nodiscard]] size_t memo_bytes(size_t subject_bytes) const { return (subject_bytes + 1) * choice_count / 4 + 1; }
  // The work that a search may do before its first check. One that has needed a memo before gets to that sooner.
  [[nodiscard]] ptrdiff_t first_fuel(size_t subject_bytes, size_t usual) const {
    bool is_suspect = memoizing.load(std::memory_order_relaxed) != nullptr;
    return static_cast<ptrdiff_t>(is_suspect ? std::min(usual, 4 * memo_bytes(subject_bytes)) : usual);
  }
  [[nodiscard]] bool has_one_start() const { return start == Start::text_start || start == Start::search_start; }
};

// From the registers after a match.
inline void copy_spans(const Program& program, const char* const* registers, const char* subject, Span* captures) {
  for (size_t group = 0; group < program.group_count; group++) {
    const char* const* span = registers + 2 * group;
    captures[group] = span[1] ? Span{span[0] - subject, span[1] - subject} : Span{-1, -1};
  }
}

std::unique_ptr<Program> compile_program(const Tree&, Target, bool memoizing);
// Fills in the guards and the facts for searching.
void optimize(Program&, const Tree&);

}  // namespace shinku::regexp

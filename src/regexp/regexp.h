// Ruby's regular expressions, without Ruby's objects: the only header that other folders need. See docs/regexp.md.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "text/encoding.h"

namespace shinku::regexp {

// The values of Regexp's constants.
enum Option : uint32_t { ignore_case = 1, extended = 2, multiline = 4, fixed_encoding = 16, no_encoding = 32 };

// Byte offsets into the subject. Both are -1 for a group that took no part.
struct Span {
  int64_t begin;
  int64_t end;
};

struct NamedGroup {
  std::string name;              // In the pattern's encoding.
  std::vector<uint32_t> groups;  // Ascending: several groups may share a name.
};

// The text to search. Look-behind and \A see all of it, wherever the search starts. A broken subject, or one that
// changes during the search, gives an unspecified result but is never read out of bounds.
struct Subject {
  std::string_view bytes;
  EncodingId encoding;
  CodeRange code_range;  // `ascii` selects a faster program; `unknown` is taken for `valid`.
};

// Called about every 100 microseconds of a long search, which stops if it returns true. It may start other searches.
struct Interrupt {
  bool (*should_stop)(void* context) = nullptr;
  void* context = nullptr;
};

// Backward finds the last match that begins at or before the start, and anchored one that begins just there.
enum class Direction : uint8_t { forward, backward, anchored };

enum class Outcome : uint8_t { no_match, match, interrupted, out_of_memory };

// Ruby adds ": /source/flags" to the error and to each warning.
struct Diagnostics {
  struct Warning {
    std::string message;
    bool verbose_only;
  };
  std::string error;
  std::vector<Warning> warnings;
};

// For one part of an interpolated literal, whose escapes must be whole. Gives the encoding that it ties the expression
// to, if any. It may set the error.
std::optional<EncodingId> check_part(std::string_view source, EncodingId, Diagnostics&);

// How deep groups, classes and repeats may lie inside each other. Parsing and compiling recurse that deep.
inline constexpr uint32_t max_nesting = 4095;
#ifdef NDEBUG
inline constexpr size_t stack_bytes_per_nesting = 2048;
#else
inline constexpr size_t stack_bytes_per_nesting = 8192;  // Less optimisation, or a sanitizer, makes frames larger.
#endif

struct Program;
struct Target;

// A compiled expression. Any number of threads may search with it at once.
class Pattern {
 public:
  // Takes the source as Regexp.new does, escapes and all, and applies its rules for encodings: /n is `no_encoding`, and
  // /u, /e and /s are that encoding with `fixed_encoding`. Returns null after setting the error.
  static std::unique_ptr<Pattern> compile(std::string_view source, EncodingId, uint32_t options, Diagnostics&,
                                          uint32_t nesting_limit = max_nesting);
  ~Pattern();

  [[nodiscard]] std::string_view source() const { return source_; }
  [[nodiscard]] EncodingId encoding() const { return encoding_; }  // Regexp#encoding
  [[nodiscard]] uint32_t options() const { return options_; }      // Regexp#options
  [[nodiscard]] bool has_fixed_encoding() const { return options_ & fixed_encoding; }
  [[nodiscard]] uint32_t group_count() const { return group_count_; }  // Without group 0, the whole match.
  [[nodiscard]] const std::vector<NamedGroup>& named_groups() const { return named_groups_; }  // In source order.
  [[nodiscard]] const NamedGroup* find_named_group(std::string_view name) const;
  [[nodiscard]] uint32_t nesting() const { return nesting_; }
  [[nodiscard]] bool is_linear_time() const { return linear_time_; }

  // False where Ruby raises Encoding::CompatibilityError. The code range must be known. Check it before searching.
  [[nodiscard]] bool accepts(const Subject& subject) const {
    if (subject.encoding == encoding_) return true;
    if (!is_ascii_compatible(subject.encoding) || !is_ascii_compatible(encoding_)) return false;
    return !has_fixed_encoding() || subject.code_range == CodeRange::ascii;
  }

  // `start` is the byte offset of a character or of the end, and the place where \G matches. `captures` is null, or
  // has room for group_count() + 1 spans, which are written only on a match.
  [[nodiscard]] Outcome search(const Subject&, size_t start, Direction, Span* captures, Interrupt = {}) const;

 private:
  Pattern() = default;
  const Program& program_for(const Subject&) const;
  const Program& add_program(std::atomic<Program*>& list, Target, bool memoizing) const;

  std::string source_;
  std::vector<NamedGroup> named_groups_;
  uint32_t options_ = 0;
  uint32_t group_count_ = 0;
  uint32_t nesting_ = 0;
  EncodingId encoding_ = EncodingId::us_ascii;
  bool linear_time_ = false;
  // Programs are made on first use: one for ASCII subjects, and a list with one for each other encoding met.
  mutable std::atomic<Program*> ascii_program_ = nullptr;
  mutable std::atomic<Program*> programs_ = nullptr;
};

}  // namespace shinku::regexp

// The tree of a parsed expression. It holds code points and names, not sets, so parsing alone is cheap and the tree
// says nothing about the subject's encoding.
#pragma once

#include <deque>

#include "regexp/regexp.h"
#include "text/unicode.h"

namespace shinku::regexp {

inline constexpr uint32_t unbounded = UINT32_MAX;

enum class Anchor : uint8_t {
  text_start,
  text_end,
  text_end_or_last_newline,
  line_start,
  line_end,
  search_start,
  word_boundary,
  not_word_boundary,
};

enum class NodeKind : uint8_t {
  text,
  sequence,
  alternation,
  repeat,  // From `low` to `high` times.
  capture,
  atomic,
  look_ahead,
  look_behind,
  absence,
  anchor,
  keep,
  back_reference,  // To the last of `groups` that matches.
  call,            // Of group `number`.
  conditional,     // On any of `groups`, with two children.
  grapheme,
  line_break,
  // The rest match one character. Inside brackets they nest.
  any_but_newline,
  code_range,  // From `low` to `high`.
  char_type,
  property,
  set_union,
  set_intersection,
};

struct Node {
  NodeKind kind;
  Anchor anchor{};
  CharType type{};
  bool negated = false;
  bool ignores_case = false;
  bool ascii_only = false;  // For types and word boundaries.
  bool lazy = false;
  bool is_called = false;
  uint32_t number = 0;
  uint32_t low = 0;
  uint32_t high = 0;
  std::optional<int32_t> level{};  // Of recursion, as in \k<name+1>.
  std::u32string codes{};
  std::string name{};
  std::vector<uint32_t> groups{};
  std::vector<Node*> children{};

  // Set by analyze(). Lengths count characters, ignoring the case foldings that change their number.
  uint32_t min_length = 0;
  uint32_t max_length = 0;
  uint32_t weight = 0;  // About how many instructions it takes with every repeat written out.
  bool has_capture = false;

  [[nodiscard]] Node* child() const { return children[0]; }
  [[nodiscard]] bool is_set() const { return kind >= NodeKind::any_but_newline; }
};

struct Tree {
  uint32_t nesting_limit = max_nesting;
  std::deque<Node> nodes;
  std::vector<Node*> groups;  // By number. Group 0 is the root.
  std::vector<NamedGroup> named_groups;
  std::optional<EncodingId> required_encoding;
  uint32_t nesting = 0;
  bool reads_captures = false;  // By a back reference or a conditional.
  bool has_calls = false;
  bool has_levels = false;
  bool has_absence = false;
  bool ignores_case = false;  // Anywhere.
  bool is_linear_time = true;

  [[nodiscard]] Node* root() const { return groups[0]; }
  // Whether a place in the program and a place in the subject are all that decides how a match goes on.
  [[nodiscard]] bool is_memoizable() const { return !reads_captures && !has_calls && !has_absence; }
};

// A repeat is written out if that takes no more instructions than this. Otherwise it counts in a register.
// Choices under a counter cannot be memoized, so a memoizing program writes out much more.
inline constexpr uint64_t max_unrolled_weight = 600;
inline constexpr uint64_t max_memoized_weight = 30000;
bool needs_counter(const Node& repeat, bool memoizing);

// Both return false after setting the error. parse() ends by calling analyze().
bool parse(std::string_view source, EncodingId, uint32_t options, Tree&, Diagnostics&);
bool analyze(Tree&, Diagnostics&);

}  // namespace shinku::regexp

// Searching one String, once or many times, for a Regexp or a String. It makes a MatchData only when asked for one.
#pragma once

#include "core/regexp/regexp.h"
#include "runtime/values/string.h"

namespace shinku {

class Searcher {
 public:
  // The pattern is a Regexp or a String.
  Searcher(Value pattern, String* subject) : pattern_(pattern), subject_(subject) {}
  Searcher(const Searcher&) = delete;

  // Raises unless the pattern can be used on the subject. It comes before all else.
  Status prepare();
  // Makes later changes to the subject invisible, for when Ruby code runs between searches.
  void hold_still();

  Result<bool> find(size_t byte_offset, Direction direction = Direction::forward);
  // Finds each match in turn, as gsub and scan do. At the end, the spans are still those of the last one.
  Result<bool> find_next();

  [[nodiscard]] String* subject() const { return subject_; }
  [[nodiscard]] std::string_view bytes() const { return text_.bytes; }
  [[nodiscard]] const Regexp* regexp() const { return regexp_; }  // Null for a String.

  [[nodiscard]] std::span<const regexp::Span> spans() const { return {spans_, span_count_}; }
  [[nodiscard]] size_t begin() const { return spans_[0].begin; }
  [[nodiscard]] size_t end() const { return spans_[0].end; }
  [[nodiscard]] Value group(size_t index) const { return text_of_span(subject_, spans_[index]); }
  // The offset after the character there. The end has a character of one byte.
  [[nodiscard]] size_t after_character(size_t byte_offset) const;

  // These two give the last match, or nil if there has been none.
  Value match_data();
  void set_last_match();

 private:
  static constexpr size_t inline_spans = 12;

  Result<bool> find_text(size_t byte_offset, Direction direction);

  Value pattern_;
  Regexp* regexp_ = nullptr;
  String* subject_;
  regexp::Subject text_;
  regexp::Span* spans_ = own_spans_;
  size_t span_count_ = 1;
  uint32_t search_count_ = 0;
  size_t next_offset_ = 0;
  bool has_matched_ = false;
  regexp::Span own_spans_[inline_spans];
};

// One search, for which the subject starts after its first `skipped` bytes, as \A and look-behind see it. The spans
// count from there, and the offset, which lies no earlier, from the real start.
Result<bool> search_after(Regexp* regexp, String* subject, size_t skipped, size_t byte_offset, Direction direction,
                          regexp::Span* spans);

// Raises unless the Regexp has been initialized.
Result<const regexp::Pattern*> pattern_of(Regexp* regexp);
// How deep an expression the stack has room for.
uint32_t nesting_that_fits();

// The String if it is frozen, or else a frozen copy.
String* frozen_text(String* string);
// The group that a name stands for: of those that share it, the last that matched. Raises IndexError if there is none.
Result<size_t> resolve_group_name(const Regexp* regexp, std::span<const regexp::Span> spans, std::string_view name,
                                  EncodingId encoding);
String* name_of_group(const Regexp* regexp, const regexp::NamedGroup& group);

// Checks a number of seconds, for which nil gives zero.
Result<double> coerce_to_timeout(Value seconds);

}  // namespace shinku

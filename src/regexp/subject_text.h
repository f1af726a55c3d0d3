// The subject as the matcher reads it: stepping over characters, and testing sets, anchors and repeated text.
#pragma once

#include <cstring>

#include "regexp/program.h"
#include "text/ascii.h"
#include "text/utf8.h"

namespace shinku::regexp {

// A function that matches returns the position after what it matched, or null.
class SubjectText {
 public:
  SubjectText(std::string_view bytes, Target target)
      : begin(bytes.empty() ? "" : bytes.data()),
        end(begin + bytes.size()),
        encoding_(target.encoding),
        has_single_bytes_(target.has_single_bytes()),
        has_plain_ascii_(has_single_bytes_ || is_utf8(encoding_)) {}

  const char* const begin;
  const char* const end;

  [[nodiscard]] std::string_view bytes() const { return {begin, size_t(end - begin)}; }
  [[nodiscard]] bool has_single_bytes() const { return has_single_bytes_; }
  [[nodiscard]] uint32_t next_byte(const char* at) const { return at == end ? ByteSet::end : uint8_t(*at); }
  [[nodiscard]] const char* after(const char* at) const {
    return is_whole_character(*at) ? at + 1 : at + char_length(at, end, encoding_);
  }
  [[nodiscard]] const char* before(const char* at) const {
    return is_whole_character(at[-1]) ? at - 1 : before_long_character(at);
  }
  [[nodiscard]] const char* start_of_character(const char* at) const {
    return begin + char_start(bytes(), at - begin, encoding_);
  }

  [[gnu::always_inline]] const char* match_set(const CharSet& set, const char* at) const {
    if (at == end) return nullptr;
    CharSet::Verdict verdict = set.by_first_byte[uint8_t(*at)];
    return verdict == CharSet::inside ? at + 1 : verdict == CharSet::outside ? nullptr : match_decoded(set, at);
  }
  [[gnu::always_inline]] const char* match_exactly(const CharSet& set, const char* at, uint32_t count) const {
    for (; count > 0 && at; count--) at = match_set(set, at);
    return at;
  }
  // Never null.
  [[gnu::always_inline]] const char* match_all(const CharSet& set, const char* at) const {
    if (set.only_stop != CharSet::several_stops) {
      const void* stop = set.only_stop == CharSet::no_stop ? nullptr : std::memchr(at, set.only_stop, end - at);
      return stop ? static_cast<const char*>(stop) : end;
    }
    while (true) {
      while (at != end && set.by_first_byte[uint8_t(*at)] == CharSet::inside) at++;
      const char* next = has_single_bytes_ ? nullptr : match_set(set, at);
      if (!next) return at;
      at = next;
    }
  }
  [[gnu::always_inline]] const char* match_up_to(const CharSet& set, const char* at, uint32_t count) const {
    for (const char* next = nullptr; count > 0 && (next = match_set(set, at)); count--) at = next;
    return at;
  }
  const char* match_folded(std::u32string_view folding, const char* at) const;
  const char* match_again(const char* from, const char* to, bool ignores_case, const char* at) const;
  // The text of the last of these groups that is set and fits.
  const char* match_groups(const GroupReference& reference, const char* const* registers, const char* at) const;
  const char* match_grapheme(const char* at) const;

  // These two return the first place from here on that is worth trying, or null.
  const char* find(std::string_view text, const char* at) const;
  // It looks for the program's required text only once attempts have passed the place where that was `found` last.
  const char* skip_to_required(const Program& program, const char* at, const char*& found) const;

  [[gnu::always_inline]] bool is_at(Anchor anchor, bool ascii_words, const char* at) const {
    switch (anchor) {
      case Anchor::text_start: return at == begin;
      case Anchor::text_end: return at == end;
      case Anchor::text_end_or_last_newline: return at == end || (is_newline(at) && after(at) == end);
      case Anchor::line_start: return at == begin || (at != end && is_newline(before(at)));
      case Anchor::line_end: return at == end || is_newline(at);
      default:
        bool follows_word = at != begin && is_word(before(at), ascii_words);
        return (follows_word != (at != end && is_word(at, ascii_words))) == (anchor == Anchor::word_boundary);
    }
  }

 private:
  [[nodiscard]] const char* before_long_character(const char* at) const;
  [[nodiscard]] bool is_whole_character(char byte) const {
    return has_single_bytes_ || (has_plain_ascii_ && uint8_t(byte) < 0x80);
  }
  bool is_newline(const char* at) const { return has_plain_ascii_ ? *at == '\n' : read(at) == '\n'; }
  bool is_word(const char* at, bool ascii_only) const {
    return has_plain_ascii_ && uint8_t(*at) < 0x80 ? ascii::is_word(*at) : is_decoded_word(at, ascii_only);
  }
  bool is_decoded_word(const char* at, bool ascii_only) const;
  const char* match_decoded(const CharSet& set, const char* at) const;
  uint32_t read(const char*& at) const;  // Moves past the character.

  EncodingId encoding_;
  bool has_single_bytes_;
  bool has_plain_ascii_;  // A byte below 0x80 is always that character.
};

}  // namespace shinku::regexp

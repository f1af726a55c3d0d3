// The parser's view of the source: characters in any encoding, the escapes that stand for one, and the first error.
#pragma once

#include "regexp/syntax.h"

namespace shinku::regexp {

class Reader {
 protected:
  static constexpr uint32_t end_of_source = UINT32_MAX;

  Reader(std::string_view source, EncodingId encoding, Tree& tree, Diagnostics& diagnostics);

  [[nodiscard]] bool at_end() const { return position_ >= codes_.size(); }
  [[nodiscard]] uint32_t peek(size_t ahead = 0) const {
    return position_ + ahead < codes_.size() ? codes_[position_ + ahead] : end_of_source;
  }
  uint32_t next() { return at_end() ? end_of_source : codes_[position_++]; }
  bool take(uint32_t code) { return peek() == code && ++position_; }
  // Saturates well above any limit that the syntax has.
  std::optional<uint32_t> take_number(uint32_t base, size_t max_digits = SIZE_MAX);
  [[nodiscard]] std::string text_between(size_t begin, size_t end) const;

  // After a backslash: appends the characters that the escape stands for. Only \u{...} may give several.
  void read_literal_escape(std::u32string& out);

  // Keeps the first message and skips the rest of the source, so that callers need not check.
  void fail(std::string message);
  [[nodiscard]] bool has_failed() const { return !diagnostics_.error.empty(); }
  void warn(std::string message, bool verbose_only = false);
  Node* add(Node node) { return &tree_.nodes.emplace_back(std::move(node)); }

  std::u32string codes_;
  size_t position_ = 0;
  EncodingId encoding_;
  Tree& tree_;
  Diagnostics& diagnostics_;

 private:
  void require_encoding(EncodingId encoding, const char* conflict);
  void read_unicode_escape(std::u32string& out);
  void append_unicode(uint32_t code, std::u32string& out);
  uint32_t read_byte_escape(bool in_meta = false, bool in_control = false);
  uint32_t read_modified_byte(bool in_meta, bool in_control, const char* error);
  uint32_t complete_character(uint32_t lead);
};

}  // namespace shinku::regexp

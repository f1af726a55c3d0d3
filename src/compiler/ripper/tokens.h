// Prism's tokens, cut and ordered as CRuby's lexer has them.
#pragma once

#include <optional>

#include "compiler/ripper/script.h"
#include "compiler/tree.h"

namespace shinku::ripper {

struct Token {
  const uint8_t* start = nullptr;
  const uint8_t* end = nullptr;
  pm_token_type_t type = PM_TOKEN_NOT_PROVIDED;  // Trivia that ends a statement is followed by an empty NEWLINE.
  Event event = Event::sp;
  std::optional<uint16_t> state;    // The lexer's after this token, unless it stays as it was.
  const uint8_t* resume = nullptr;  // Where the lexer then stands, if not at the token's end.

  [[nodiscard]] std::string_view text() const { return {reinterpret_cast<const char*>(start), size_t(end - start)}; }
  // Whether the parser never gets it.
  [[nodiscard]] bool is_trivia() const;
};

// The columns before the text of a heredoc's line. For a line of nothing but spaces, it is `no_indentation`.
constexpr uint32_t no_indentation = INT32_MAX;
uint32_t indentation_of(std::string_view line);

template <class Item, class Visit>
void each_of(const pm_list_t& list, Visit visit) {
  for (const pm_list_node_t* node = list.head; node; node = node->next) visit(*reinterpret_cast<const Item*>(node));
}

// Such an escape is a token of its own.
inline bool is_bad_escape(const pm_diagnostic_t& error) {
  return (error.diag_id >= PM_ERR_ESCAPE_INVALID_CONTROL && error.diag_id <= PM_ERR_ESCAPE_INVALID_UNICODE_TERM) ||
         error.diag_id == PM_ERR_INVALID_ESCAPE_CHARACTER;
}

// Listens to a parser, which must not have run yet.
class TokenRecorder {
 public:
  explicit TokenRecorder(pm_parser_t& parser);
  // The last token is EOF.
  [[nodiscard]] std::vector<Token> finish() const;

 private:
  void record(const pm_token_t& token);

  pm_parser_t& parser_;
  pm_lex_callback_t callback_;
  std::vector<Token> tokens_;
};

}  // namespace shinku::ripper

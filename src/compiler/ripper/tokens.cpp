#include "compiler/ripper/tokens.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

namespace shinku::ripper {
namespace {

Event event_of(pm_token_type_t type) {
  switch (type) {
    case PM_TOKEN_BACK_REFERENCE:
    case PM_TOKEN_NUMBERED_REFERENCE: return Event::backref;
    case PM_TOKEN_BACKTICK:
    case PM_TOKEN_PERCENT_LOWER_X: return Event::backtick;
    case PM_TOKEN_BRACE_LEFT: return Event::lbrace;
    case PM_TOKEN_BRACE_RIGHT: return Event::rbrace;
    case PM_TOKEN_BRACKET_LEFT:
    case PM_TOKEN_BRACKET_LEFT_ARRAY: return Event::lbracket;
    case PM_TOKEN_BRACKET_RIGHT: return Event::rbracket;
    case PM_TOKEN_CHARACTER_LITERAL: return Event::character;
    case PM_TOKEN_CLASS_VARIABLE: return Event::cvar;
    case PM_TOKEN_COMMA: return Event::comma;
    case PM_TOKEN_COMMENT: return Event::comment;
    case PM_TOKEN_CONSTANT: return Event::const_;
    case PM_TOKEN_DOT: return Event::period;
    case PM_TOKEN_EMBDOC_BEGIN: return Event::embdoc_beg;
    case PM_TOKEN_EMBDOC_END: return Event::embdoc_end;
    case PM_TOKEN_EMBDOC_LINE: return Event::embdoc;
    case PM_TOKEN_EMBEXPR_BEGIN: return Event::embexpr_beg;
    case PM_TOKEN_EMBEXPR_END: return Event::embexpr_end;
    case PM_TOKEN_EMBVAR: return Event::embvar;
    case PM_TOKEN_FLOAT: return Event::float_;
    case PM_TOKEN_FLOAT_IMAGINARY:
    case PM_TOKEN_FLOAT_RATIONAL_IMAGINARY:
    case PM_TOKEN_INTEGER_IMAGINARY:
    case PM_TOKEN_INTEGER_RATIONAL_IMAGINARY: return Event::imaginary;
    case PM_TOKEN_FLOAT_RATIONAL:
    case PM_TOKEN_INTEGER_RATIONAL: return Event::rational;
    case PM_TOKEN_GLOBAL_VARIABLE: return Event::gvar;
    case PM_TOKEN_HEREDOC_END: return Event::heredoc_end;
    case PM_TOKEN_HEREDOC_START: return Event::heredoc_beg;
    case PM_TOKEN_IDENTIFIER:
    case PM_TOKEN_METHOD_NAME: return Event::ident;
    case PM_TOKEN_IGNORED_NEWLINE: return Event::ignored_nl;
    case PM_TOKEN_INSTANCE_VARIABLE: return Event::ivar;
    case PM_TOKEN_INTEGER: return Event::int_;
    case PM_TOKEN_LABEL: return Event::label;
    case PM_TOKEN_LABEL_END: return Event::label_end;
    case PM_TOKEN_LAMBDA_BEGIN: return Event::tlambeg;
    case PM_TOKEN_MINUS_GREATER: return Event::tlambda;
    case PM_TOKEN_NEWLINE: return Event::nl;
    case PM_TOKEN_PARENTHESIS_LEFT:
    case PM_TOKEN_PARENTHESIS_LEFT_PARENTHESES: return Event::lparen;
    case PM_TOKEN_PARENTHESIS_RIGHT: return Event::rparen;
    case PM_TOKEN_PERCENT_LOWER_I: return Event::qsymbols_beg;
    case PM_TOKEN_PERCENT_LOWER_W: return Event::qwords_beg;
    case PM_TOKEN_PERCENT_UPPER_I: return Event::symbols_beg;
    case PM_TOKEN_PERCENT_UPPER_W: return Event::words_beg;
    case PM_TOKEN_REGEXP_BEGIN: return Event::regexp_beg;
    case PM_TOKEN_REGEXP_END: return Event::regexp_end;
    case PM_TOKEN_SEMICOLON: return Event::semicolon;
    case PM_TOKEN_STRING_BEGIN: return Event::tstring_beg;
    case PM_TOKEN_STRING_CONTENT: return Event::tstring_content;
    case PM_TOKEN_STRING_END: return Event::tstring_end;
    case PM_TOKEN_SYMBOL_BEGIN: return Event::symbeg;
    case PM_TOKEN_WORDS_SEP: return Event::words_sep;
    case PM_TOKEN___END__: return Event::data_marker;
    default:
      bool is_keyword = (type >= PM_TOKEN_KEYWORD_DO && type <= PM_TOKEN_KEYWORD_WHEN) ||
                        (type >= PM_TOKEN_KEYWORD_ALIAS && type <= PM_TOKEN_KEYWORD___LINE__);
      return is_keyword ? Event::kw : Event::op;
  }
}

bool keeps_state(const Token& token) {
  return token.is_trivia() ||
         std::ranges::count(std::array{Event::tstring_content, Event::embexpr_beg, Event::embexpr_end, Event::embvar,
                                       Event::heredoc_beg, Event::heredoc_end, Event::regexp_end},
                            token.event) != 0;
}

bool ignores_newlines(uint16_t state) {
  constexpr uint16_t expecting = PM_LEX_STATE_BEG | PM_LEX_STATE_CLASS | PM_LEX_STATE_FNAME | PM_LEX_STATE_DOT;
  return (state & (expecting | PM_LEX_STATE_LABELED)) != 0;
}

bool interpolates(std::string_view opening) {
  if (opening.starts_with('%'))
    return opening.size() < 3 || std::string_view("qwis").find(opening[1]) == std::string_view::npos;
  return !opening.ends_with('\'');
}

const uint8_t* end_of_line(const uint8_t* from, const uint8_t* limit) {
  const uint8_t* found = std::find(from, limit, '\n');
  return found == limit ? limit : found + 1;
}

struct Heredoc {
  const uint8_t* opening_end;
  bool is_flush = false;
};

class Recutter {
 public:
  Recutter(const pm_parser_t& parser, const std::vector<Token>& given)
      : parser_(parser), given_(given), covered_(parser.end - parser.start) {
    for (const Token& token : given) cover(token.start, token.end);
    each_of<pm_diagnostic_t>(parser.error_list, [&](const auto& error) {
      if (is_bad_escape(error)) note_bad_escape(error.location.end);
    });
    if (Token{parser.start, parser.end}.text().starts_with("\xEF\xBB\xBF")) cover(parser.start, parser.start + 3);
  }

  std::vector<Token> run() {
    tokens_.reserve(given_.size() * 3 / 2);
    while (next_ < given_.size()) add(given_[next_++]);
    const uint8_t* end = parser_.end;
    if (!tokens_.empty() && tokens_.back().event == Event::data_marker)
      end = tokens_.back().end;
    else
      add_spaces_before(end);
    tokens_.push_back({end, end, PM_TOKEN_EOF, Event::op});
    return std::move(tokens_);
  }

 private:
  // Prism stops short of a wide character that \C- or \M- cannot take.
  void note_bad_escape(const uint8_t* end) {
    std::string_view before = Token{parser_.start, end}.text();
    if (before.rfind('\\') == std::string_view::npos) return;
    do before = before.substr(0, before.rfind('\\'));
    while (before.ends_with("\\C-") || before.ends_with("\\M-") || before.ends_with("\\c"));
    const uint8_t* start = parser_.start + before.size();
    std::string_view rest = Token{start, parser_.end}.text();
    while (rest.starts_with("\\C-") || rest.starts_with("\\M-") || rest.starts_with("\\c"))
      rest.remove_prefix(rest[1] == 'c' ? 2 : 3);
    const uint8_t* last = parser_.end - rest.size() + rest.starts_with('\\');
    if (last<parser_.end&& * last> INT8_MAX)
      end = last + std::max<size_t>(parser_.encoding->char_width(last, parser_.end - last), 1);
    bad_escapes_.emplace(start, end);
  }

  void cover(const uint8_t* start, const uint8_t* end) {
    std::fill(covered_.begin() + (start - parser_.start), covered_.begin() + (end - parser_.start), true);
  }

  [[nodiscard]] const uint8_t* start_of_spaces(const uint8_t* end) const {
    while (end > parser_.start && !covered_[end - parser_.start - 1]) end--;
    return end;
  }

  // An escaped newline is a token of its own.
  void add_spaces_before(const uint8_t* end) {
    const uint8_t* start = start_of_spaces(end);
    cover(start, end);
    while (start < end) {
      const uint8_t* stop = *start == '\\' ? end_of_line(start, end) : std::find(start, end, '\\');
      if (!isspace(*start) && *start != '\\') return;
      bool is_stray = *start == '\\' && stop[-1] != '\n';
      if (is_stray) stop = start + (start + 1 < end && start[1] == ' ' ? 2 : 1);
      tokens_.push_back(
          {start, stop, PM_TOKEN_NOT_PROVIDED, is_stray && stop == start + 1 ? Event::character : Event::sp});
      start = stop;
    }
  }

  // The lines of a heredoc may lie between an escaped newline and the next token.
  void add_spaces_up_to(const Token& token) {
    if (!tokens_.empty()) {
      const Token& last = tokens_.back();
      if (last.event == Event::heredoc_beg) return;
      const uint8_t* end = last.event == Event::heredoc_end && last.resume ? last.resume : last.end;
      while (end < parser_.end && !covered_[end - parser_.start]) end++;
      if (end < token.start) add_spaces_before(end);
    }
    add_spaces_before(token.start);
  }

  void add(Token token) {
    add_spaces_up_to(token);
    switch (token.event) {
      case Event::nl: return add_newline(token);
      case Event::ignored_nl:
        if (!ignores_newlines(state_) && continues_after_comments()) add_comment_lines();
        break;
      case Event::words_sep:
        for (const uint8_t* end = token.end; token.start < end; token.start = token.end) {
          token.end = end_of_line(token.start, end);
          tokens_.push_back(token);
        }
        return;
      case Event::data_marker: token.end = end_of_line(token.start, parser_.end); break;
      case Event::heredoc_beg:
        heredocs_.push_back({token.end});
        opening_ = token.text();
        token.resume = end_of_line(token.end, parser_.end);
        break;
      case Event::heredoc_end:
        if (heredocs_.empty()) break;
        token.resume = heredocs_.back().opening_end;
        heredocs_.pop_back();
        break;
      case Event::tstring_content: return add_content(token);
      case Event::lbrace:
      case Event::tlambeg: open_braces_++; break;
      case Event::rbrace:
        // The first that closes nothing is taken for the end of an interpolation. Haml finds the end of attributes so.
        if (open_braces_-- == 0) token = {token.start, token.end, token.type, Event::embexpr_end};
        break;
      case Event::embexpr_beg:
        note_indentation(token);
        outer_openings_.push_back(opening_);
        break;
      case Event::embexpr_end:
        if (outer_openings_.empty()) break;
        opening_ = outer_openings_.back();
        outer_openings_.pop_back();
        break;
      case Event::backtick:
      case Event::qsymbols_beg:
      case Event::qwords_beg:
      case Event::regexp_beg:
      case Event::symbeg:
      case Event::symbols_beg:
      case Event::tstring_beg:
      case Event::words_beg: opening_ = token.text(); break;
      default: break;
    }
    state_ = token.state.value_or(state_);
    tokens_.push_back(token);
  }

  // A heredoc that drops its indentation has a token for each line, until one has none.
  void note_indentation(const Token& token) {
    if (opening_.starts_with("<<") && !heredocs_.empty() && token.start[-1] == '\n' &&
        indentation_of(token.text()) == 0)
      heredocs_.back().is_flush = true;
  }

  // Prism also cuts a literal that has no end.
  [[nodiscard]] bool continues_content(const Token& token) const {
    if (tokens_.empty() || tokens_.back().event != Event::tstring_content || tokens_.back().end != token.start)
      return false;
    if (!opening_.starts_with("<<") || heredocs_.empty()) return true;
    return heredocs_.back().is_flush && !tokens_.back().text().ends_with("\\\n");
  }

  // The lexer stops at a bad escape, at whatever looks like an interpolation, and in a heredoc after an escaped
  // newline.
  void add_content(Token token) {
    const uint8_t* end = token.end;
    if (continues_content(token)) {
      token.start = tokens_.back().start;
      tokens_.pop_back();
    }
    note_indentation(token);
    auto cut_at = [&](const uint8_t* position) {
      token.end = position;
      if (token.start < position) tokens_.push_back(token);
      token.start = position;
    };
    for (const uint8_t* byte = token.start; byte + 1 < end && interpolates(opening_); byte++) {
      if (*byte == '#' && (byte[1] == '$' || byte[1] == '@')) cut_at(byte);
      if (auto bad = *byte == '\\' ? bad_escapes_.find(byte) : bad_escapes_.end(); bad != bad_escapes_.end()) {
        cut_at(byte);
        cut_at(std::min(bad->second, end));
        byte = token.start - 1;
      } else if (*byte == '\\' && *++byte == '\n' && (opening_.starts_with("<<-") || opening_.starts_with("<<~")))
        cut_at(byte + 1);
    }
    cut_at(end);
  }

  // The lexer reads on to see if the next line starts with a dot, so comments between come before the newline.
  void add_newline(Token token) {
    const uint8_t* last_comment_end = add_comment_lines();
    token.resume = last_comment_end ? last_comment_end : token.end;
    if (next_ == given_.size() && start_of_spaces(parser_.end) != parser_.end) {
      add_spaces_before(parser_.end);
      token.resume = parser_.end;
    }
    state_ = PM_LEX_STATE_BEG;
    token.state = state_;
    tokens_.push_back(token);
  }

  [[nodiscard]] bool continues_after_comments() const {
    auto found = std::find_if(given_.begin() + ptrdiff_t(next_), given_.end(),
                              [](const Token& token) { return token.event != Event::comment; });
    return found != given_.end() &&
           std::ranges::count(std::array{PM_TOKEN_DOT, PM_TOKEN_AMPERSAND_DOT, PM_TOKEN_AMPERSAND_AMPERSAND,
                                         PM_TOKEN_PIPE_PIPE, PM_TOKEN_KEYWORD_AND, PM_TOKEN_KEYWORD_OR},
                              found->type) != 0;
  }

  const uint8_t* add_comment_lines() {
    const uint8_t* end = nullptr;
    for (; next_ < given_.size() && given_[next_].event == Event::comment; next_++) {
      add_spaces_before(given_[next_].start);
      tokens_.push_back(given_[next_]);
      end = given_[next_].end;
    }
    return end;
  }

  const pm_parser_t& parser_;
  const std::vector<Token>& given_;
  std::vector<bool> covered_;
  std::vector<Token> tokens_;
  std::map<const uint8_t*, const uint8_t*> bad_escapes_;  // From the start of each to its end.
  std::vector<Heredoc> heredocs_;
  std::string_view opening_;  // Of the literal that is being read.
  std::vector<std::string_view> outer_openings_;
  size_t next_ = 0;
  int64_t open_braces_ = 0;
  uint16_t state_ = PM_LEX_STATE_BEG;
};

}  // namespace

uint32_t indentation_of(std::string_view line) {
  constexpr uint32_t tab_width = 8;
  uint32_t width = 0;
  for (char byte : line) {
    if (byte == '\n' || (byte == '\r' && line.ends_with("\r\n"))) return no_indentation;
    if (byte != ' ' && byte != '\t') break;
    width = byte == ' ' ? width + 1 : (width / tab_width + 1) * tab_width;
  }
  return width;
}

bool Token::is_trivia() const {
  switch (event) {
    case Event::sp:
    case Event::ignored_nl:
    case Event::comment:
    case Event::embdoc_beg:
    case Event::embdoc:
    case Event::embdoc_end:
    case Event::words_sep:
    case Event::data_marker: return true;
    default: return false;
  }
}

TokenRecorder::TokenRecorder(pm_parser_t& parser) : parser_(parser) {
  auto listen = [](void* self, pm_parser_t*, pm_token_t* token) { static_cast<TokenRecorder*>(self)->record(*token); };
  callback_ = {this, listen};
  parser.lex_callback = &callback_;
}

void TokenRecorder::record(const pm_token_t& given) {
  if (!tokens_.empty() && tokens_.back().is_trivia() && parser_.previous.type == PM_TOKEN_NEWLINE &&
      parser_.previous.end == tokens_.back().end)
    tokens_.push_back({parser_.previous.end, parser_.previous.end, PM_TOKEN_NEWLINE, Event::nl});
  if (given.type == PM_TOKEN_EOF) return;
  const uint8_t* end = std::min(given.end, parser_.end);
  Token token{std::min(given.start, end), end, given.type, event_of(given.type)};
  if (!keeps_state(token)) token.state = parser_.lex_state;
  tokens_.push_back(token);
}

std::vector<Token> TokenRecorder::finish() const { return Recutter(parser_, tokens_).run(); }

}  // namespace shinku::ripper

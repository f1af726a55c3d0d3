#include "compiler/ripper/notes.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <utility>

namespace shinku::ripper {
namespace {

std::string text_between(const uint8_t* start, const uint8_t* end) { return std::string(Token{start, end}.text()); }

// What CRuby's parser calls a token.
std::string description_of(const Token& token) {
  switch (token.type) {
    case PM_TOKEN_EOF: return "end-of-input";
    case PM_TOKEN_NEWLINE: return "'\\n'";
    case PM_TOKEN_METHOD_NAME: return "method";
    default: break;
  }
  switch (token.event) {
    case Event::ident: return "local variable or method";
    case Event::const_: return "constant";
    case Event::ivar: return "instance variable";
    case Event::cvar: return "class variable";
    case Event::gvar: return "global variable";
    case Event::backref: return isdigit(token.end[-1]) ? "numbered reference" : "back reference";
    case Event::label: return "label";
    case Event::int_: return "integer literal";
    case Event::float_: return "float literal";
    case Event::rational: return "rational literal";
    case Event::imaginary: return "imaginary literal";
    case Event::character: return "char literal";
    case Event::heredoc_beg:
    case Event::tstring_beg: return "string literal";
    case Event::tstring_content: return "literal content";
    case Event::tstring_end: return "terminator";
    case Event::symbeg: return "symbol literal";
    case Event::regexp_beg: return "regexp literal";
    case Event::backtick: return "backtick literal";
    default:
      std::string text(token.text());
      return token.event == Event::kw || text.size() == 1 ? "'" + text + "'" : text;
  }
}

// The arguments that would make a format into a message, if there are any.
std::optional<std::vector<Argument>> match_format(std::string_view format, std::string_view message) {
  std::vector<Argument> arguments{{std::string(format)}};
  while (true) {
    size_t percent = format.find('%');
    if (!message.starts_with(format.substr(0, percent))) return std::nullopt;
    if (percent == std::string_view::npos) return arguments;
    char letter = format[percent + 1];
    message.remove_prefix(percent);
    format.remove_prefix(percent + 2);
    size_t size = format.empty() ? message.size() : message.find(format.substr(0, format.find('%')));
    if (size == std::string_view::npos) return std::nullopt;
    std::string_view text = message.substr(0, size);
    if (letter == 'p' && text.starts_with(':'))
      arguments.push_back({std::string(text.substr(1)), Event::make_symbol});
    else if (letter == 'p')
      return std::nullopt;
    else
      arguments.push_back({std::string(text), letter == 'd' ? Event::make_integer : Event::make_string});
    message.remove_prefix(size);
  }
}

// The methods for warnings take a format and its arguments.
std::vector<Argument> as_format(std::string_view message) {
  for (const char* format :
       {"'%s' is ignored after any tokens", "invalid value for %s: %s",
        "'when' clause on line %d duplicates 'when' clause on line %d and is ignored",
        "key %p is duplicated and overwritten on line %d", "mismatched indentations at '%s' with '%s' at %d"})
    if (auto arguments = match_format(format, message)) return *arguments;
  std::string format;
  for (char byte : message) format.append(byte == '%' ? 2 : 1, byte);
  return {{format}};
}

class Collector {
 public:
  Collector(const pm_parser_t& parser, const std::vector<Token>& tokens) : parser_(parser), tokens_(tokens) {}

  std::vector<Note> run() {
    each_of<pm_magic_comment_t>(parser_.magic_comment_list, [&](auto& comment) { add_magic_comment(comment); });
    each_of<pm_diagnostic_t>(parser_.warning_list, [&](auto& warning) { add_warning(warning); });
    each_of<pm_diagnostic_t>(parser_.error_list, [&](auto& error) { add_error(error); });
    std::ranges::stable_sort(notes_, {}, [](const Note& note) { return std::pair(note.token, !note.is_early); });
    return std::move(notes_);
  }

 private:
  // The token that holds a byte, or else the first after it.
  size_t token_at(const uint8_t* position) {
    if (by_position_.empty()) {
      by_position_.resize(tokens_.size());
      std::iota(by_position_.begin(), by_position_.end(), 0);
      std::ranges::stable_sort(by_position_, {}, [&](size_t index) { return tokens_[index].end; });
    }
    auto found = std::ranges::upper_bound(by_position_, position, {}, [&](size_t index) { return tokens_[index].end; });
    return found == by_position_.end() ? tokens_.size() - 1 : *found;
  }

  void add_early(Event event, pm_location_t location, std::vector<Argument> arguments) {
    notes_.push_back({token_at(location.start), true, false, event, location, std::move(arguments)});
  }

  void add_late(Event event, pm_location_t location, std::vector<Argument> arguments) {
    size_t token = token_at(std::max(location.start, location.end - 1));
    notes_.push_back({token, false, false, event, location, std::move(arguments)});
  }

  // The lexer moves to the value only of those that it knows.
  void add_magic_comment(const pm_magic_comment_t& comment) {
    std::string key = text_between(comment.key_start, comment.key_start + comment.key_length);
    std::ranges::replace(key, '-', '_');
    auto is_key = [&](const char* known) { return strcasecmp(known, key.c_str()) == 0; };
    const uint8_t* start = tokens_[token_at(comment.key_start)].start;
    if (std::ranges::any_of(
            std::array{"coding", "encoding", "frozen_string_literal", "shareable_constant_value", "warn_indent"},
            is_key))
      start = comment.value_start;
    add_early(Event::magic_comment, {start, start},
              {{key}, {text_between(comment.value_start, comment.value_start + comment.value_length)}});
  }

  void add_warning(const pm_diagnostic_t& warning) {
    pm_location_t location = warning.location;
    std::string_view message = warning.message;
    switch (warning.diag_id) {
      case PM_WARN_AMBIGUOUS_FIRST_ARGUMENT_MINUS:
      case PM_WARN_AMBIGUOUS_FIRST_ARGUMENT_PLUS:
      case PM_WARN_AMBIGUOUS_SLASH:
        return add_early(Event::arg_ambiguous, location, {{text_between(location.start, location.start + 1)}});
      case PM_WARN_AMBIGUOUS_BINARY_OPERATOR: {
        constexpr std::string_view before_meaning = "seems like ";
        std::string meaning(message.substr(message.find(before_meaning) + before_meaning.size()));
        return add_early(Event::operator_ambiguous, location,
                         {{std::string(message.substr(1, message.find('\'', 1) - 1)), Event::make_symbol}, {meaning}});
      }
      case PM_WARN_AMBIGUOUS_PREFIX_AMPERSAND:
      case PM_WARN_AMBIGUOUS_PREFIX_STAR:
      case PM_WARN_AMBIGUOUS_PREFIX_STAR_STAR:
        return add_early(Event::warning, location,
                         {{"'" + text_between(location.start, location.end) + "' interpreted as argument prefix"}});
      case PM_WARN_UNUSED_LOCAL_VARIABLE:
      case PM_WARN_VOID_STATEMENT: return;
      default: break;
    }
    bool is_default = warning.level == PM_WARNING_LEVEL_DEFAULT || warning.diag_id == PM_WARN_INDENTATION_MISMATCH;
    add_late(is_default ? Event::warn : Event::warning, location, as_format(message));
  }

  void add_error(const pm_diagnostic_t& error) {
    std::string_view message = error.message;
    if (is_bad_escape(error)) {
      const Token& token = tokens_[token_at(error.location.end - 1)];
      if (error.diag_id == PM_ERR_ESCAPE_INVALID_HEXADECIMAL) message = "invalid hex escape";
      return add_late(Event::parse_error, {token.start, token.end}, {{std::string(message)}});
    }
    auto compile_error = [&](std::string_view text) {
      add_late(Event::compile_error, error.location, {{std::string(text)}});
    };
    auto parse_error = [&](std::string_view text) {
      add_late(Event::parse_error, error.location, {{std::string(text)}});
    };
    std::string_view last_clause = message.substr(std::min(message.find("; "), message.size() - 2) + 2);
    switch (error.diag_id) {
      case PM_ERR_ALIAS_ARGUMENT_NUMBERED_REFERENCE:
      case PM_ERR_ARGUMENT_FORMAL_CLASS:
      case PM_ERR_ARGUMENT_FORMAL_CONSTANT:
      case PM_ERR_ARGUMENT_FORMAL_GLOBAL:
      case PM_ERR_ARGUMENT_FORMAL_IVAR:
      case PM_ERR_CLASS_NAME:
      case PM_ERR_MODULE_NAME:
      case PM_ERR_EXPRESSION_NOT_WRITABLE_ENCODING:
      case PM_ERR_EXPRESSION_NOT_WRITABLE_FALSE:
      case PM_ERR_EXPRESSION_NOT_WRITABLE_FILE:
      case PM_ERR_EXPRESSION_NOT_WRITABLE_LINE:
      case PM_ERR_EXPRESSION_NOT_WRITABLE_NIL:
      case PM_ERR_EXPRESSION_NOT_WRITABLE_SELF:
      case PM_ERR_EXPRESSION_NOT_WRITABLE_TRUE:
      case PM_ERR_WRITE_TARGET_IN_METHOD:
      case PM_ERR_WRITE_TARGET_READONLY: return;

      case PM_ERR_STRING_INTERPOLATED_TERM:
      case PM_ERR_STRING_LITERAL_EOF:
      case PM_ERR_SYMBOL_TERM_DYNAMIC:
      case PM_ERR_SYMBOL_TERM_INTERPOLATED:
      case PM_ERR_XSTRING_TERM: return add_unterminated("string");
      case PM_ERR_LIST_I_LOWER_TERM:
      case PM_ERR_LIST_I_UPPER_TERM:
      case PM_ERR_LIST_W_LOWER_TERM:
      case PM_ERR_LIST_W_UPPER_TERM: return add_unterminated("list");
      case PM_ERR_REGEXP_TERM: return add_unterminated("regexp");
      case PM_ERR_HEREDOC_TERM: return compile_error(last_clause);
      case PM_ERR_HEREDOC_IDENTIFIER: has_syntax_error_ = true; return parse_error(message);
      case PM_ERR_INVALID_LOCAL_VARIABLE_WRITE:
        if (tokens_[token_at(error.location.start)].event == Event::label) return;
        return compile_error(message);
      case PM_ERR_ALIAS_ARGUMENT:
      case PM_ERR_UNDEF_ARGUMENT: return add_syntax_error(error);
      // Another error follows, where the clause is missing.
      case PM_ERR_CASE_MISSING_CONDITIONS:
        if (error.node.next) return;
        break;

      case PM_ERR_ARGUMENT_CONFLICT_AMPERSAND:
      case PM_ERR_ARGUMENT_CONFLICT_STAR:
      case PM_ERR_ARGUMENT_CONFLICT_STAR_STAR:
      case PM_ERR_ARGUMENT_NO_FORWARDING_AMPERSAND:
      case PM_ERR_ARGUMENT_NO_FORWARDING_STAR:
      case PM_ERR_ARGUMENT_NO_FORWARDING_STAR_STAR: return compile_error(last_clause);
      case PM_ERR_ARGUMENT_BLOCK_MULTI: return compile_error("both block arg and actual block given");
      case PM_ERR_UNEXPECTED_INDEX_BLOCK: return compile_error("block arg given in index assignment");
      case PM_ERR_UNEXPECTED_INDEX_KEYWORDS: return compile_error("keyword arg given in index assignment");
      case PM_ERR_ARGUMENT_NO_FORWARDING_ELLIPSES:
      case PM_ERR_CLASS_VARIABLE_BARE:
      case PM_ERR_EMBDOC_TERM:
      case PM_ERR_GLOBAL_VARIABLE_BARE:
      case PM_ERR_INCOMPLETE_VARIABLE_CLASS:
      case PM_ERR_INCOMPLETE_VARIABLE_INSTANCE:
      case PM_ERR_INSTANCE_VARIABLE_BARE:
      case PM_ERR_INVALID_CHARACTER:
      case PM_ERR_INVALID_LOCAL_VARIABLE_READ:
      case PM_ERR_INVALID_MULTIBYTE_CHAR:
      case PM_ERR_INVALID_MULTIBYTE_CHARACTER:
      case PM_ERR_INVALID_VARIABLE_GLOBAL:
      case PM_ERR_NO_LOCAL_VARIABLE:
      case PM_ERR_PARAMETER_NUMBERED_RESERVED:
      case PM_ERR_REGEXP_PARSE_ERROR:
      case PM_ERR_REGEXP_UNKNOWN_OPTIONS: return compile_error(message);

      case PM_ERR_BEGIN_LONELY_ELSE:
      case PM_ERR_INVALID_NUMBER_BINARY:
      case PM_ERR_INVALID_NUMBER_DECIMAL:
      case PM_ERR_INVALID_NUMBER_HEXADECIMAL:
      case PM_ERR_INVALID_NUMBER_OCTAL:
      case PM_ERR_DEF_ENDLESS_SETTER: return parse_error(last_clause);
      case PM_ERR_CLASS_IN_METHOD: return parse_error("Class definition in method body");
      case PM_ERR_MODULE_IN_METHOD: return parse_error("Module definition in method body");
      case PM_ERR_VOID_EXPRESSION: return parse_error("void value expression");
      default: break;
    }
    auto starts = [&](const char* word) { return message.starts_with(word); };
    if (std::ranges::none_of(std::array{"unexpected", "expected", "cannot parse", "could not", "nesting"}, starts))
      return parse_error(message);
    add_syntax_error(error);
  }

  void add_unterminated(const std::string& what) {
    size_t token = tokens_.size() - 1;
    if (token > 0 && tokens_[token - 1].event == Event::tstring_content) token--;
    notes_.push_back({token,
                      true,
                      false,
                      Event::compile_error,
                      {tokens_[token].start, tokens_[token].end},
                      {{"unterminated " + what + " meets end of file"}}});
  }

  // The first token that the grammar cannot take. Prism mostly points to it, or to the end of the one before.
  size_t culprit_of(const pm_diagnostic_t& error) {
    std::string_view message = error.message;
    bool is_at_opening = message.starts_with("expected an `end`") && error.location.start != error.location.end;
    if (is_at_opening || message.starts_with("unexpected end-of-input")) return tokens_.size() - 1;
    bool names_token = message.starts_with("unexpected") && error.diag_id != PM_ERR_WRITE_TARGET_UNEXPECTED;
    size_t index = token_at(names_token ? error.location.start : error.location.end);
    while (tokens_[index].is_trivia()) index++;
    bool is_before_end =
        tokens_[index].event == Event::label &&
        std::all_of(tokens_.begin() + ptrdiff_t(index) + 1, tokens_.end() - 1, std::mem_fn(&Token::is_trivia));
    return is_before_end ? index + 1 : index;
  }

  // After the first, only tokens that start no statement are told of. Prism finds fault with many more.
  void add_syntax_error(const pm_diagnostic_t& error) {
    size_t index = culprit_of(error);
    bool is_new = error.diag_id == PM_ERR_UNEXPECTED_TOKEN_IGNORE && index > last_culprit_;
    if (std::exchange(has_syntax_error_, true) && !is_new) return;
    last_culprit_ = index;
    std::string text = "syntax error, unexpected " + description_of(tokens_[index]);
    if (error.diag_id == PM_ERR_EXPECT_EOL_AFTER_STATEMENT) text += ", expecting end-of-input";
    const Token& token = tokens_[index];
    notes_.push_back({index,
                      false,
                      true,
                      Event::parse_error,
                      {token.start, token.event == Event::nl ? token.start : token.end},
                      {{text}}});
  }

  const pm_parser_t& parser_;
  const std::vector<Token>& tokens_;
  std::vector<size_t> by_position_;
  std::vector<Note> notes_;
  size_t last_culprit_ = 0;
  bool has_syntax_error_ = false;
};

}  // namespace

std::vector<Note> notes_of(const pm_parser_t& parser, const std::vector<Token>& tokens) {
  return Collector(parser, tokens).run();
}

}  // namespace shinku::ripper

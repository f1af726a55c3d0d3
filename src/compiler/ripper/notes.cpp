#include "compiler/ripper/notes.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace shinku::ripper {
namespace {

template <class Item, class Visit>
void each_of(const pm_list_t& list, Visit visit) {
  for (const pm_list_node_t* node = list.head; node; node = node->next) visit(*reinterpret_cast<const Item*>(node));
}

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

  void add_early(Event event, pm_location_t location, std::vector<std::string> arguments) {
    notes_.push_back({token_at(location.start), true, false, event, location, std::move(arguments)});
  }

  void add_late(Event event, pm_location_t location, std::string message) {
    size_t token = token_at(std::max(location.start, location.end - 1));
    notes_.push_back({token, false, false, event, location, {std::move(message)}});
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
              {key, text_between(comment.value_start, comment.value_start + comment.value_length)});
  }

  void add_warning(const pm_diagnostic_t& warning) {
    pm_location_t location = warning.location;
    std::string_view message = warning.message;
    switch (warning.diag_id) {
      case PM_WARN_AMBIGUOUS_FIRST_ARGUMENT_MINUS:
      case PM_WARN_AMBIGUOUS_FIRST_ARGUMENT_PLUS:
      case PM_WARN_AMBIGUOUS_SLASH:
        return add_early(Event::arg_ambiguous, location, {text_between(location.start, location.start + 1)});
      case PM_WARN_AMBIGUOUS_BINARY_OPERATOR: {
        constexpr std::string_view before_meaning = "seems like ";
        std::string meaning(message.substr(message.find(before_meaning) + before_meaning.size()));
        return add_early(Event::operator_ambiguous, location,
                         {std::string(message.substr(1, message.find('\'', 1) - 1)), meaning});
      }
      case PM_WARN_UNUSED_LOCAL_VARIABLE:
      case PM_WARN_VOID_STATEMENT: return;
      default: break;
    }
    // The methods take a format.
    std::string format;
    for (char byte : message) format.append(byte == '%' ? 2 : 1, byte);
    add_late(warning.level == PM_WARNING_LEVEL_DEFAULT ? Event::warn : Event::warning, location, format);
  }

  void add_error(const pm_diagnostic_t& error) {
    std::string_view message = error.message;
    auto compile_error = [&](std::string_view text) {
      add_late(Event::compile_error, error.location, std::string(text));
    };
    auto parse_error = [&](std::string_view text) { add_late(Event::parse_error, error.location, std::string(text)); };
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
      case PM_ERR_INVALID_LOCAL_VARIABLE_WRITE:
      case PM_ERR_INVALID_MULTIBYTE_CHAR:
      case PM_ERR_INVALID_MULTIBYTE_CHARACTER:
      case PM_ERR_INVALID_VARIABLE_GLOBAL:
      case PM_ERR_NO_LOCAL_VARIABLE:
      case PM_ERR_PARAMETER_NUMBERED_RESERVED:
      case PM_ERR_REGEXP_PARSE_ERROR:
      case PM_ERR_REGEXP_UNKNOWN_OPTIONS: return compile_error(message);

      case PM_ERR_BEGIN_LONELY_ELSE:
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
                      {"unterminated " + what + " meets end of file"}});
  }

  // Only the first is told: CRuby skips tokens after it, where Prism finds fault with each.
  void add_syntax_error(const pm_diagnostic_t& error) {
    if (std::exchange(has_syntax_error_, true)) return;
    std::string_view message = error.message;
    bool names_token = message.starts_with("unexpected") && !message.starts_with("unexpected end-of-input");
    size_t index = token_at(names_token ? error.location.start : error.location.end);
    if (message.starts_with("unexpected end-of-input")) index = tokens_.size() - 1;
    while (tokens_[index].is_trivia()) index++;
    std::string text = "syntax error, unexpected " + description_of(tokens_[index]);
    if (error.diag_id == PM_ERR_EXPECT_EOL_AFTER_STATEMENT) text += ", expecting end-of-input";
    notes_.push_back({index, false, true, Event::parse_error, {tokens_[index].start, tokens_[index].end}, {text}});
  }

  const pm_parser_t& parser_;
  const std::vector<Token>& tokens_;
  std::vector<size_t> by_position_;
  std::vector<Note> notes_;
  bool has_syntax_error_ = false;
};

}  // namespace

std::vector<Note> notes_of(const pm_parser_t& parser, const std::vector<Token>& tokens) {
  return Collector(parser, tokens).run();
}

}  // namespace shinku::ripper

#include "compiler/ripper/reader.h"

#include <algorithm>
#include <utility>

namespace shinku::ripper {

Reader::Reader(const pm_parser_t& parser, std::vector<Token> tokens, Script& script)
    : parser_(parser),
      tokens_(std::move(tokens)),
      notes_(notes_of(parser, tokens_)),
      token_starting_at_(parser.end - parser.start + 1),
      script_(script),
      place_{parser.start_line, 0, PM_LEX_STATE_BEG} {
  for (size_t index = 0; index < tokens_.size(); index++) {
    const Token& token = tokens_[index];
    if (token.start != token.end) token_starting_at_[token.start - parser.start] = index;
  }
  script.steps.reserve(tokens_.size() * 5 / 2);
  add(Event::make_nil, {});
  add(Event::make_false, {});
  find_next();
}

void Reader::find_next() {
  while (tokens_[next_].is_trivia()) next_++;
}

// The end of a line counts as on that line, if it is the end of what was read.
void Reader::move_to(const uint8_t* position, bool is_end) {
  std::span starts(parser_.newline_list.offsets, parser_.newline_list.size);
  auto offset = size_t(position - parser_.start);
  size_t inside = (is_end || position == parser_.end) && offset > 0 ? offset - 1 : offset;
  if (inside < starts[line_index_] || (line_index_ + 1 < starts.size() && inside >= starts[line_index_ + 1]))
    line_index_ = std::ranges::upper_bound(starts, inside) - starts.begin() - 1;
  place_.line = int32_t(parser_.start_line + int64_t(line_index_));
  place_.column = int32_t(offset - starts[line_index_]);
  if (line_index_ == 0 && offset >= 3 && Token{parser_.start, position}.text().starts_with("\xEF\xBB\xBF"))
    place_.column -= 3;
}

// CRuby's parser starts anew after the token that it cannot take.
void Reader::halt() {
  is_halted_ = true;
  size_t index = read_count_ + 1;
  while (index < tokens_.size() && tokens_[index].event == Event::sp) index++;
  if (index < tokens_.size() && tokens_[index].event == Event::nl) tokens_[index].event = Event::ignored_nl;
}

void Reader::tell_notes(bool early) {
  while (told_count_ < notes_.size() && notes_[told_count_].token == read_count_ &&
         notes_[told_count_].is_early == early) {
    const Note& note = notes_[told_count_++];
    std::vector<Ref> arguments;
    for (const auto& [text, kind] : note.arguments)
      arguments.push_back(kind == Event::make_integer ? integer(std::atoi(text.c_str())) : add(kind, {}, keep(text)));
    // The lexer warns of these before it changes its state, and of the others after.
    bool is_prefix = note.event == Event::operator_ambiguous && note.arguments[0].text.find_first_of("*&") == 0;
    if (note.event == Event::operator_ambiguous && !is_prefix) set_state(tokens_[read_count_].state.value_or(state()));
    move_to(note.location.start);
    add(note.event, arguments, Token{note.location.start, note.location.end}.text());
    if (note.is_fatal) halt();
  }
}

void Reader::read() {
  const Token& token = tokens_[read_count_];
  Place before = place_;
  tell_notes(true);
  set_state(token.state.value_or(state()));
  lookahead_ = Ref::nil;
  if (token.start != token.end) {
    move_to(token.start);
    lookahead_ = add(token.event, {}, token.text());
  }
  tell_notes(false);
  read_count_++;

  if (token.type == PM_TOKEN_EOF) {
    place_ = before;
    return;
  }
  move_to(token.resume ? token.resume : token.end, true);
  // A heredoc is read a line at a time, and any other literal up to what follows its text.
  if (const Token& after = tokens_[read_count_]; token.event == Event::tstring_content && token.end[-1] == '\n' &&
                                                 after.event != Event::heredoc_end &&
                                                 (after.event != Event::tstring_content || after.start != token.end))
    move_to(after.start);
  if (token.event == Event::heredoc_end) heredoc_end_ = token.end;
  if (token.event == Event::regexp_end) set_state(PM_LEX_STATE_END);
  // The lexer has counted the lines of the heredocs that start on this one.
  if (token.event == Event::nl && heredoc_end_ > token.resume && heredoc_end_ != parser_.end) {
    int32_t column = place_.column;
    move_to(heredoc_end_, true);
    place_.column = column;
  }
}

void Reader::peek() {
  while (read_count_ <= next_ && !is_halted_) read();
}

Ref Reader::shift() {
  peek();
  if (at(PM_TOKEN_EOF)) return Ref::nil;
  previous_ = next_++;
  find_next();
  return lookahead_;
}

bool Reader::accept(pm_token_type_t type) {
  if (!at(type)) return false;
  shift();
  return true;
}

void Reader::skip_terminators() {
  while (at_terminator()) shift();
}

void Reader::skip_to(const uint8_t* position) {
  if (position < parser_.start || position >= parser_.end) return;
  size_t index = token_starting_at_[position - parser_.start];
  while (next_ < index && !at(PM_TOKEN_EOF)) shift();
}

Ref Reader::take(pm_location_t location) {
  skip_to(location.start);
  return next().start == location.start && location.start != location.end ? shift() : Ref::nil;
}

Ref Reader::add(Event event, std::span<const Ref> arguments, std::string_view text) {
  if (is_halted_) return Ref::nil;
  script_.steps.push_back({event, place_, uint32_t(script_.arguments.size()), uint32_t(arguments.size()), text});
  script_.arguments.insert(script_.arguments.end(), arguments.begin(), arguments.end());
  return Ref(script_.steps.size() - 1);
}

Ref Reader::emit(Event event, std::initializer_list<Ref> arguments) { return add(event, arguments); }

Ref Reader::reduce(Event event, std::initializer_list<Ref> arguments) {
  peek();
  return add(event, arguments);
}

Ref Reader::array(std::span<const Ref> elements) { return add(Event::make_array, elements); }

std::string_view Reader::keep(std::string text) {
  return *script_.texts.emplace_back(std::make_unique<std::string>(std::move(text)));
}

Ref Reader::integer(int32_t value) {
  Ref made = add(Event::make_integer, {});
  if (!is_halted_) script_.steps.back().first_argument = uint32_t(value);
  return made;
}

void Reader::give_up(const char* message) {
  emit(Event::compile_error, {string(message)});
  is_halted_ = true;
}

bool Reader::finish() {
  bool is_whole = true;
  while (read_count_ < tokens_.size() || is_halted_) {
    is_whole &= !std::exchange(is_halted_, false);
    if (read_count_ < tokens_.size()) read();
  }
  return is_whole;
}

}  // namespace shinku::ripper

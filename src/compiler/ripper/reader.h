// Goes through the tokens as an LALR parser does, and writes the script.
//
// A token's event comes when it is read, which is when it is shifted, or earlier if a rule has to look ahead to know
// that it is complete. Such a rule uses `reduce`, and one that ends with a closing token uses `emit`.
// After a syntax error, the reader shows EOF and writes nothing until `finish`.
#pragma once

#include <initializer_list>

#include "compiler/ripper/notes.h"

namespace shinku::ripper {

class Reader {
 public:
  Reader(const pm_parser_t& parser, std::vector<Token> tokens, Script& script);

  // The next token that the parser gets. Asking does not read it.
  [[nodiscard]] const Token& next() const { return tokens_[is_halted_ ? tokens_.size() - 1 : next_]; }
  [[nodiscard]] const Token& previous() const { return tokens_[previous_]; }
  [[nodiscard]] bool at(pm_token_type_t type) const { return next().type == type; }
  [[nodiscard]] bool at_terminator() const { return at(PM_TOKEN_NEWLINE) || at(PM_TOKEN_SEMICOLON); }

  void peek();
  Ref shift();
  bool accept(pm_token_type_t type);
  void skip_terminators();
  // Shifts what comes before the token that starts there, if that is still to come.
  void skip_to(const uint8_t* position);
  // Shifts up to and with the token at a location. An absent one gives nil.
  Ref take(pm_location_t location);

  Ref emit(Event event, std::initializer_list<Ref> arguments = {});
  Ref reduce(Event event, std::initializer_list<Ref> arguments = {});
  Ref array(std::span<const Ref> elements);
  Ref array_or_nil(std::span<const Ref> elements) { return elements.empty() ? Ref::nil : array(elements); }
  Ref symbol(std::string_view name) { return add(Event::make_symbol, {}, name); }
  Ref string(std::string text) { return add(Event::make_string, {}, keep(std::move(text))); }
  Ref integer(int32_t value);

  [[nodiscard]] uint16_t state() const { return place_.state; }
  void set_state(uint16_t state) { place_.state = state; }
  void give_up(const char* message);
  // Reads the tokens that are left, and tells whether the tree was good to its end.
  bool finish();

 private:
  Ref add(Event event, std::span<const Ref> arguments, std::string_view text = {});
  std::string_view keep(std::string text);
  void find_next();
  void halt();
  void read();
  void tell_notes(bool early);
  void move_to(const uint8_t* position, bool is_end = false);

  const pm_parser_t& parser_;
  std::vector<Token> tokens_;
  std::vector<Note> notes_;
  std::vector<uint32_t> token_starting_at_;
  Script& script_;
  size_t previous_ = 0;
  size_t next_ = 0;
  size_t read_count_ = 0;
  size_t told_count_ = 0;
  size_t line_index_ = 0;
  const uint8_t* heredoc_end_ = nullptr;
  Ref lookahead_ = Ref::nil;
  Place place_;
  bool is_halted_ = false;
};

}  // namespace shinku::ripper

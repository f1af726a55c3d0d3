// What CRuby's lexer and parser report besides tokens and rules: magic comments, warnings and errors.
#pragma once

#include "compiler/ripper/tokens.h"

namespace shinku::ripper {

struct Argument {
  std::string text;
  Event kind = Event::make_string;  // Or make_symbol, or make_integer if the text is a number.
};

struct Note {
  size_t token;   // The index of the token that it goes with.
  bool is_early;  // Whether it comes before that token.
  bool is_fatal;  // Whether the tree is of no use from there on.
  Event event;
  pm_location_t location;
  std::vector<Argument> arguments;
};

// In the order of their tokens. The errors that have events of their own, such as assign_error, are the grammar's.
std::vector<Note> notes_of(const pm_parser_t& parser, const std::vector<Token>& tokens);

}  // namespace shinku::ripper

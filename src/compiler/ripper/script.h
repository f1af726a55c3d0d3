// What Ripper does with a source: the calls of its `on_` methods, in the order that CRuby's parser makes them.
//
// CRuby's parser is LALR, and reports each token as it reads it and each rule as it reduces it. The same order is made
// here from Prism's tokens (tokens.h) and a walk of its tree (grammar.h) that knows which rules look ahead (reader.h).
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "text/encoding.h"

namespace shinku::ripper {

enum class Event : uint8_t {
#define EVENT(name, text, arity) name,
#include "compiler/ripper/events.def"
  // These methods have no `on_`.
  compile_error,
  warn,
  warning,
  // These call nothing, and only make an argument.
  make_nil,
  make_false,
  make_integer,
  make_symbol,
  make_string,
  make_array,
};

constexpr bool is_scanner_event(Event event) { return event <= Event::ignored_sp; }

// The result of an earlier step.
enum class Ref : uint32_t { nil, no };

// What `lineno`, `column` and `state` answer.
struct Place {
  int32_t line;
  int32_t column;
  uint16_t state;
};

struct Step {
  Event event;
  Place place;
  uint32_t first_argument;  // Or the value of an integer.
  uint32_t argument_count;
  std::string_view text;  // The token, also that of an error, or the text of a string or symbol.
};

struct Script {
  std::vector<Step> steps;
  std::vector<Ref> arguments;
  std::vector<std::unique_ptr<std::string>> texts;  // What steps show that is not in the source.
  Ref result = Ref::nil;
  EncodingId encoding = EncodingId::utf_8;
  std::string bad_encoding;  // The name in a magic comment, if no source can have it.
};

// The script points into the source. The walk gives up with an error where its stack would pass the limit.
Script script_for(std::string_view source, EncodingId encoding, int32_t first_line, uintptr_t stack_limit);

}  // namespace shinku::ripper

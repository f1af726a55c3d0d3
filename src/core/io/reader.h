// What an IO and a StringIO each do in their own way. reader.cpp and reader.rb build the methods that they share on it.
#pragma once

#include "core/io/lines.h"
#include "runtime/calls/builtin.h"

namespace shinku {

// Each function raises unless the source can be read.
struct Reader {
  // Up to the count, or all for -1. The buffer is the String that they are meant for, or nil.
  Value (*bytes)(Value source, int64_t count, Value buffer);
  // These three give nil at the end.
  Value (*byte)(Value source);
  Value (*character)(Value source);
  Value (*line)(Value source, const LineFormat& format);
  // nil only makes the checks.
  Value (*unget_bytes)(Value source, Value bytes);
};

extern const Reader stream_reader;
// Null until StringIO is required.
extern const Reader* string_reader;

// Makes one of a Reader's functions from one that takes its own type, which it holds as a builtin does.
template <auto Read>
constexpr auto reading = nullptr;
template <class Source, class... Arguments, Value (*Read)(Source*, Arguments...)>
constexpr auto reading<Read> = +[](Value source, Arguments... arguments) -> Value {
  auto* typed = source.try_as<Source>();
  if (!typed) return raise(classes.type_error, "wrong argument type ", class_of(source));
  builtin_detail::ParameterHold<Source*> hold(typed);
  return Read(typed, arguments...);
};

// gets, for both classes.
Value read_last_line(Value source, Optional<Value> first, Optional<Value> second, Keywords keywords);

}  // namespace shinku

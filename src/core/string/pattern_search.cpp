// String's methods that look for one place by a Regexp or a substring.
#include "core/regexp/searcher.h"
#include "core/string/edit.h"
#include "core/string/pattern.h"
#include "runtime/calls/block.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"

namespace shinku {
namespace {

// Sets $~ only for a Regexp. With no offset, nothing is found.
Result<bool> find_once(Searcher& searcher, Value pattern, std::optional<size_t> offset, Direction direction) {
  bool found = false;
  if (offset) {
    TRY(searcher.prepare());
    found = TRY(searcher.find(*offset, direction));
  }
  if (pattern.is<Regexp>()) searcher.set_last_match();
  return found;
}

Value regexp_or_string(Value pattern) { return pattern.is<Regexp>() ? pattern : TRY(coerce_to_string(pattern)); }

template <Direction Way, bool InBytes>
Value find_index(String* self, Value argument, Optional<ToInt> start) {
  std::optional<size_t> offset = Way == Direction::forward ? 0 : self->size();
  if (start) {
    auto size = int64_t(self->size());
    if (!InBytes) {
      offset = checked_byte_offset_of(self, *start);
    } else if (*start < -size || *start > size) {
      offset.reset();
    } else {
      offset = *start < 0 ? *start + size : *start;
      TRY(check_char_boundary(self, *offset));
    }
    if (!offset && *start > 0 && Way == Direction::backward) offset = size;
  }
  Value pattern = offset ? TRY(regexp_or_string(argument)) : argument;
  Searcher searcher(pattern, self);
  if (!TRY(find_once(searcher, pattern, offset, Way))) return Value::nil();
  return Value::fixnum(int64_t(InBytes ? searcher.begin() : char_index_of(self, searcher.begin())));
}

template <Direction Way>
Value partition(String* self, Value argument) {
  Value pattern = TRY(coerce_to_pattern(argument));
  Searcher searcher(pattern, self);
  auto empty = [&] { return new_string({}, self->encoding()); };
  if (!TRY(find_once(searcher, pattern, Way == Direction::forward ? 0 : self->size(), Way))) {
    return Way == Direction::forward ? array_of(copy_string(self), empty(), empty())
                                     : array_of(empty(), empty(), copy_string(self));
  }
  return array_of(new_substring(self, 0, searcher.begin()),
                  searcher.regexp() ? searcher.group(0) : copy_string(pattern.as<String>()),
                  new_substring(self, searcher.end(), searcher.bytes().size() - searcher.end()));
}

Value start_with(String* self, Rest prefixes) {
  for (Value prefix : prefixes) {
    Searcher searcher(prefix, self);
    if (TRY(prefix.is<Regexp>() ? find_once(searcher, prefix, 0, Direction::anchored)
                                : starts_with(self, TRY(coerce_to_string(prefix))))) {
      return Value::boolean(true);
    }
  }
  return Value::boolean(false);
}

Value match_operator(String* self, Value other) {
  if (other.is<String>()) return raise(classes.type_error, "type mismatch: String given");
  return other.is<Regexp>() ? match_position(other.as<Regexp>(), self) : call(other, "=~"_sym, self);
}

// Here a String is the source of a Regexp.
Result<Regexp*> coerce_to_regexp(Value argument) {
  Value pattern = TRY(coerce_to_pattern(argument));
  return pattern.is<Regexp>() ? pattern.as<Regexp>() : new_regexp(pattern.as<String>(), 0);
}

Value match(String* self, Value pattern, Rest more, Block* block) {
  Regexp* regexp = TRY(coerce_to_regexp(pattern));
  Value result = TRY(more.empty() ? call(regexp, "match"_sym, self)
                                  : send(regexp, "match"_sym, make_arguments(more).with_first(self)));
  return block && !result.is_nil() ? yield(block, result) : result;
}

Value is_match(String* self, Value pattern, Optional<ToInt> start) {
  Regexp* regexp = TRY(coerce_to_regexp(pattern));
  std::optional<size_t> offset = start ? checked_byte_offset_of(self, *start) : 0;
  return Value::boolean(offset && TRY(regexp_matches(regexp, self, *offset)));
}

}  // namespace

Value coerce_to_pattern(Value argument) {
  if (argument.is<Regexp>() || argument.is<String>()) return argument;
  if (String* string = TRY(try_coerce_to_string(argument))) return string;
  return raise_wrong_type(argument, "Regexp");
}

BUILTINS {
  define_method(classes.string, "index", find_index<Direction::forward, false>);
  define_method(classes.string, "rindex", find_index<Direction::backward, false>);
  define_method(classes.string, "byteindex", find_index<Direction::forward, true>);
  define_method(classes.string, "byterindex", find_index<Direction::backward, true>);
  define_method(classes.string, "partition", partition<Direction::forward>);
  define_method(classes.string, "rpartition", partition<Direction::backward>);
  define_method(classes.string, "start_with?", start_with);
  define_method(classes.string, "=~", match_operator);
  define_method(classes.string, "match", match);
  define_method(classes.string, "match?", is_match);
}

}  // namespace shinku

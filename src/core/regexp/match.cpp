// Regexp's matching methods, and $~ with the globals that read from it.
#include "core/regexp/searcher.h"
#include "core/regexp/source.h"
#include "core/string/characters.h"
#include "core/string/text.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"

namespace shinku {
namespace {

Value clear_last_match(Value result) {
  set_special(Special::last_match, Value::nil());
  return result;
}

Value case_equals(Regexp* self, Value operand) {
  String* subject = TRY(try_coerce_to_operand(operand));
  if (!subject) return clear_last_match(Value::boolean(false));
  Env* home = home_of_specials();
  if (!home) return Value::boolean(TRY(regexp_matches(self, subject)));
  Value match = TRY(search_regexp(self, subject));
  set_special(home, Special::last_match, match);
  return Value::boolean(!match.is_nil());
}

Value match_last_line(Regexp* self) {
  Value line = get_special(Special::last_line);
  return match_position(self, line.is<String>() ? line : Value::nil());
}

Value match(Regexp* self, Value operand, Optional<ToInt> index, Block* block) {
  if (operand.is_nil()) {
    TRY(pattern_of(self));
    return clear_last_match(Value::nil());
  }
  String* subject = TRY(coerce_to_operand(operand));
  // An index past the end stands for the end.
  int64_t start = index ? index->value : 0;
  std::optional<size_t> offset = start >= 0 ? byte_offset_of(subject, start) : checked_byte_offset_of(subject, start);
  if (!offset) return clear_last_match(Value::nil());
  Value result = TRY(match_regexp(self, subject, *offset));
  return block && !result.is_nil() ? yield(block, result) : result;
}

Value is_match(Regexp* self, Value operand, Optional<ToInt> index) {
  if (operand.is_nil()) return Value::boolean(false);
  String* subject = TRY(coerce_to_operand(operand));
  std::optional<size_t> offset = index ? checked_byte_offset_of(subject, *index) : 0;
  return Value::boolean(offset && TRY(regexp_matches(self, subject, *offset)));
}

Value last_match(Value, Optional<Value> reference) {
  Value match = get_special(Special::last_match);
  return reference && match.is<MatchData>() ? match.as<MatchData>()->group_at(*reference) : match;
}

template <Value (MatchData::*Part)()>
Value part_of(Value match) {
  return match.is<MatchData>() ? (match.as<MatchData>()->*Part)() : Value::nil();
}

template <Value (MatchData::*Part)()>
Value read_part(Global*) {
  return part_of<Part>(get_special(Special::last_match));
}

Status write_last_match(Global*, Value match) {
  if (!match.is_nil() && !match.is<MatchData>()) return raise_wrong_type(match, "MatchData");
  set_special(Special::last_match, match);
  return success;
}

}  // namespace

Result<String*> coerce_to_operand(Value value) {
  if (value.is<String>()) return value.as<String>();
  return value.is_symbol() ? symbol_to_string(value.peek_symbol()) : coerce_to_string(value);
}

Result<String*> try_coerce_to_operand(Value value) {
  if (value.is<String>()) return value.as<String>();
  return value.is_symbol() ? symbol_to_string(value.peek_symbol()) : try_coerce_to_string(value);
}

Value match_position(Regexp* self, Value operand) {
  if (operand.is_nil()) return clear_last_match(Value::nil());
  Searcher searcher(self, TRY(coerce_to_operand(operand)));
  TRY(searcher.prepare());
  bool found = TRY(searcher.find(0));
  searcher.set_last_match();
  return found ? Value::fixnum(char_index_of(searcher.subject(), searcher.begin())) : Value::nil();
}

Value slice_by_regexp(String* subject, Regexp* regexp, Value group) {
  Searcher searcher(regexp, subject);
  TRY(searcher.prepare());
  bool found = TRY(searcher.find(0));
  if (found && group.is_fixnum() && size_t(group.as_fixnum()) < searcher.spans().size()) {
    searcher.set_last_match();
    return searcher.group(group.as_fixnum());
  }
  Value match = searcher.match_data();
  set_special(Special::last_match, match);
  return found ? match.as<MatchData>()->group_at(group) : Value::nil();
}

BUILTINS {
  define_method(classes.regexp, "=~", match_position);
  define_method(classes.regexp, "===", case_equals);
  define_method(classes.regexp, "~", match_last_line);
  define_method(classes.regexp, "match", match);
  define_method(classes.regexp, "match?", is_match);
  define_singleton_method(classes.regexp, "last_match", last_match);

  define_global(
      "$~", [](Global*) { return get_special(Special::last_match); }, write_last_match);
  define_global("$&", read_part<&MatchData::whole>, nullptr);
  define_global("$`", read_part<&MatchData::before>, nullptr);
  define_global("$'", read_part<&MatchData::after>, nullptr);
  define_global("$+", read_part<&MatchData::last_group>, nullptr);

  define_primitive("match_before", part_of<&MatchData::before>);
  define_primitive("match_after", part_of<&MatchData::after>);
  define_primitive("match_last_group", part_of<&MatchData::last_group>);
}

}  // namespace shinku

// Regexp and MatchData as other parts of the core library need them. The engine itself is in regexp/.
#pragma once

#include "regexp/regexp.h"
#include "runtime/objects/buffer.h"
#include "runtime/objects/object.h"

namespace shinku {

struct Regexp : PublicNative<Regexp, CellType::regexp> {
  static constexpr Guard guard = Guard::none;
  void* description;                               // For extensions, in a ByteBuffer. Null until one has met it.
  Field<String*> source;                           // Frozen. Null until it is initialized.
  size_t use_count;                                // Only extensions touch it.
  std::shared_ptr<const regexp::Pattern> pattern;  // Set once. Regexps of the same source may share it.
  double timeout = 0;                              // In seconds, or zero for Regexp.timeout.
  String* as_text = nullptr;  // What to_s gives, frozen, once it has been asked. Threads may race to set it.

  void trace(Tracer& tracer) {
    tracer.visit(source);
    tracer.visit(as_text);
    tracer.visit_interior(description);
  }
};

struct MatchData : PublicNative<MatchData, CellType::match> {
  static constexpr Guard guard = Guard::none;
  Field<String*> subject;  // Frozen. Null until it is initialized.
  Field<Value> matcher;    // The Regexp, or the frozen String that was searched for.
  // These four are an OnigRegion. Its offsets are in a ByteBuffer, once an extension has met it.
  uint32_t described_count;
  uint32_t span_count;  // With the whole match.
  int64_t* described_begins;
  int64_t* described_ends;
  regexp::Span* spans;  // They follow in this cell, or are in a ByteBuffer.
  // The same in characters, in a ByteBuffer, once they have been counted. Threads may race to set it.
  regexp::Span* char_spans;

  // nil for a group that took no part or does not exist.
  Value group(size_t index);
  // By an index, which may count from the end, or by name.
  Value group_at(Value reference);
  Value whole() { return group(0); }  // $&
  Value before();                     // $`
  Value after();                      // $'
  Value last_group();                 // $+
  // The group that an Integer, Symbol or String stands for in MatchData#begin. Raises IndexError if there is none.
  Result<size_t> resolve_group(Value reference);

  void trace(Tracer& tracer);
};

// nil for a group that took no part.
Value text_of_span(String* subject, regexp::Span span);

// The options are regexp::Option's. It raises RegexpError, and the Regexp is not frozen.
Result<Regexp*> new_regexp(String* source, uint32_t options);
// As Regexp.quote and Regexp#to_s.
String* quote_for_regexp(String* text);
Result<String*> regexp_to_string(Regexp* regexp);
// A literal, frozen. The compiler has given its warnings.
Value regexp_literal(std::string_view source, EncodingId encoding, uint32_t options);
// An interpolated literal, frozen. The parts are Strings.
Value regexp_from_parts(Values parts, uint32_t options);

using regexp::Direction;

// A MatchData or nil. The offset is that of a character or of the end. It leaves $~ alone.
Value search_regexp(Regexp* regexp, String* subject, size_t byte_offset = 0, Direction = Direction::forward);
// The same, and it sets $~.
Value match_regexp(Regexp* regexp, String* subject, size_t byte_offset = 0, Direction = Direction::forward);
Result<bool> regexp_matches(Regexp* regexp, String* subject, size_t byte_offset = 0);

// As Regexp#=~.
Value match_position(Regexp* regexp, Value operand);
// String#[] with a Regexp: sets $~, and returns the group's text or nil. The group is an index or a name.
Value slice_by_regexp(String* subject, Regexp* regexp, Value group = Value::fixnum(0));

}  // namespace shinku

// Reading, replacing and removing parts of a String by character index, Range, substring or Regexp.
#include <algorithm>

#include "core/array/array.h"
#include "core/regexp/regexp.h"
#include "core/string/edit.h"
#include "runtime/calls/inlined_builtin.h"
#include "text/search.h"

namespace shinku {

using Selection = std::optional<ByteSpan>;

Result<Selection> positions_of_range(Range* range, size_t size, bool raises) {
  auto [start, count] = TRY(extent_of(range, size));
  if (static_cast<size_t>(start) <= size) return Selection({size_t(start), std::min<size_t>(count, size - start)});
  if (!raises) return Selection();
  return raise(classes.range_error, TRY(inspect(range)), " out of range");
}

Status replace_span(String* string, ByteSpan span, String* other) {
  EncodingId encoding = TRY(check_compatible(string, other));
  TRY(check_mutable(string));
  if (other->size() > span.count) TRY(check_string_growth(string, string->size() + other->size() - span.count));
  // Whole characters in the place of whole characters spare the next caller a scan.
  bool stays_valid = string->known_range() == CodeRange::valid && other->code_range() == CodeRange::valid &&
                     string->encoding() == other->encoding();
  string->splice(span.offset, span.count, other->bytes());
  string->set_encoding(encoding);
  if (stays_valid) string->assume_code_range(CodeRange::valid);
  return success;
}

static Result<Selection> select_substring(String* self, String* other) {
  EncodingId encoding = TRY(check_compatible(self, other));
  if (other->code_range() == CodeRange::broken) return Selection();
  size_t offset = find_substring(self->bytes(), other->bytes(), 0, encoding, self->code_range());
  return offset == not_found ? Selection() : Selection({offset, other->size()});
}

static Result<Selection> select_range(String* self, Range* bounds) {
  // A tail needs no count of all the characters.
  bool is_tail = bounds->end->is_nil() || (bounds->end.get() == Value::fixnum(-1) && !bounds->exclude_end->is_truthy());
  if (is_tail && bounds->begin->is_fixnum()) return byte_span_of(self, bounds->begin->as_fixnum(), INT64_MAX);
  Selection chars = TRY(positions_of_range(bounds, char_count(self), false));
  return chars ? byte_span_of(self, chars->offset, chars->count) : chars;
}

// For any arguments but a Regexp.
static Result<Selection> select(String* self, Value selector, Optional<Value> count) {
  if (count) {
    int64_t index = TRY(coerce_to_int(selector));
    return byte_span_of(self, index, TRY(coerce_to_int(*count)));
  }
  if (Range* range = TRY(try_coerce_to_range(selector))) return select_range(self, range);
  if (auto* other = selector.try_as<String>()) return select_substring(self, other);
  Selection span = byte_span_of(self, TRY(coerce_to_int(selector)), 1);
  return span && span->count > 0 ? span : Selection();
}

static Value char_at(String* self, Fixnum index) {
  if (static_cast<size_t>(index) < self->size() && has_single_byte_chars(self)) return new_char_at(self, index);
  Selection span = byte_span_of(self, index, 1);
  return span && span->count > 0 ? Value(new_substring(self, *span)) : Value::nil();
}

static Value slice(String* self, Value selector, Optional<Value> count) {
  if (selector.is_fixnum() && !count) return char_at(self, {selector});
  if (auto* regexp = selector.try_as<Regexp>()) return slice_by_regexp(self, regexp, count.value_or(Value::fixnum(0)));
  Selection span = TRY(select(self, selector, count));
  if (!span) return Value::nil();
  return selector.is<String>() ? copy_string(selector.as<String>()) : new_substring(self, *span);
}

// With `raises`, it is an IndexError if the Regexp or the group does not match.
static Result<Selection> select_match(String* self, Regexp* regexp, Optional<Value> group, bool raises) {
  auto* match = TRY(match_regexp(regexp, self)).try_as<MatchData>();
  if (!match) return raises ? Result<Selection>(raise(classes.index_error, "regexp not matched")) : Selection();
  Value reference = group.value_or(Value::fixnum(0));
  bool is_name = reference.is_symbol() || reference.is<String>();
  int64_t index = is_name ? TRY(match->resolve_group(reference)) : TRY(coerce_to_int(reference));
  auto total = static_cast<int64_t>(match->span_count);
  if (index >= total || index <= -total) {
    return raises ? Result<Selection>(raise(classes.index_error, "index ", index, " out of regexp")) : Selection();
  }
  if (index < 0) index += total;
  if (match->group(index).is_nil()) {
    if (!raises) return Selection();
    return raise(classes.index_error, "regexp group ", index, " not matched");
  }
  auto [begin, end] = match->spans[index];
  return Selection({size_t(begin), size_t(end - begin)});
}

static Value slice_bang(Mutable<String> self, Value selector, Optional<Value> count) {
  auto* regexp = selector.try_as<Regexp>();
  Selection span = TRY(regexp ? select_match(self, regexp, count, false) : select(self, selector, count));
  if (!span) return Value::nil();
  TRY(check_mutable(self.value()));
  std::string_view bytes = self->bytes();
  // A copy, since sharing would make the removal copy all the rest.
  String* removed = selector.is<String>()
                        ? copy_string(selector.as<String>())
                        : new_string(bytes.substr(std::min(span->offset, bytes.size()), span->count), self->encoding());
  self->splice(span->offset, span->count, {});
  return removed;
}

static Status replace_chars(String* self, int64_t index, int64_t count, Value replacement) {
  if (count < 0) return raise(classes.index_error, "negative length ", count);
  String* other = TRY(coerce_to_string(replacement));
  Selection span = byte_span_of(self, index, count);
  if (span) return replace_span(self, *span, other);
  TRY(check_compatible(self, other));
  return raise(classes.index_error, "index ", index, " out of string");
}

static Value store(String* self, Value selector, Value second, Optional<Value> third) {
  claim_unless_frozen(self);
  Value replacement = third.value_or(second);
  Selection span;
  if (auto* regexp = selector.try_as<Regexp>()) {
    span = TRY(select_match(self, regexp, third ? Optional<Value>(second) : std::nullopt, true));
  } else if (!third && selector.is<String>()) {
    span = TRY(select_substring(self, selector.as<String>()));
    if (!span) return raise(classes.index_error, "string not matched");
  } else if (Range* range = third ? nullptr : TRY(try_coerce_to_range(selector))) {
    Selection chars = TRY(positions_of_range(range, char_count(self), true));
    TRY(replace_chars(self, chars->offset, chars->count, replacement));
  } else {
    int64_t index = TRY(coerce_to_int(selector));
    TRY(replace_chars(self, index, third ? TRY(coerce_to_int(second)) : 1, replacement));
  }
  if (span) TRY(replace_span(self, *span, TRY(coerce_to_string(replacement))));
  return replacement;
}

static Value insert(String* self, ToInt index, ToStr other) {
  claim_unless_frozen(self);
  if (index == -1) {
    TRY(check_mutable(self));
    TRY(append_string(self, other));
  } else {
    TRY(replace_chars(self, index < 0 ? index + 1 : index, 0, other.value()));
  }
  return self;
}

BUILTINS {
  BuiltinTraits slicing{Intrinsic::string_char, reads(char_at), types::string | types::nil};
  define_method(classes.string, "[]", inlined<slice>(), slicing);
  define_method(classes.string, "slice", inlined<slice>(), slicing);
  define_method(classes.string, "slice!", slice_bang);
  define_method(classes.string, "[]=", store);
  define_method(classes.string, "insert", insert);
  define_primitive("string_slice", inlined<slice>(), slicing);
}

}  // namespace shinku

// MatchData: the groups of a match, by number and by name.
#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "core/array/array.h"
#include "core/numeric/coercion.h"
#include "core/regexp/searcher.h"
#include "core/string/characters.h"
#include "core/string/text.h"
#include "runtime/values/hash.h"

namespace shinku {
namespace {

using regexp::NamedGroup;
using regexp::Span;

// Every method takes its receiver as this, which raises unless it has been initialized.
struct Match : Pointer<MatchData> {};

}  // namespace

template <>
struct builtin_detail::Taker<Match> : builtin_detail::TakesOne {
  static Result<Match> take(Input& input) {
    MatchData* match = TRY(Taker<MatchData*>::take(input));
    if (!match->subject) return raise(classes.type_error, "uninitialized MatchData");
    return Match{{match}};
  }
};

namespace {

std::span<const Span> spans_of(MatchData* match) { return {match->spans, match->span_count}; }
Regexp* regexp_of(MatchData* match) { return match->matcher.get().try_as<Regexp>(); }

std::span<const NamedGroup> named_groups_of(MatchData* match) {
  Regexp* regexp = regexp_of(match);
  return regexp ? regexp->pattern->named_groups() : std::span<const NamedGroup>();
}

size_t last_matched(const NamedGroup& group, std::span<const Span> spans) {
  auto found =
      std::find_if(group.groups.rbegin(), group.groups.rend(), [&](size_t index) { return spans[index].begin >= 0; });
  return found == group.groups.rend() ? group.groups.back() : *found;
}

Value text_of_named(MatchData* match, const NamedGroup& group) {
  return match->group(last_matched(group, spans_of(match)));
}
bool is_name(Value reference) { return reference.is_symbol() || reference.is<String>(); }

Value regexp_method(Match self) {
  if (!regexp_of(self)) {
    self->matcher.set(self, TRY(new_regexp(quote_for_regexp(self->matcher.get().as<String>()), 0)));
  }
  return self->matcher;
}

Array* groups_from(MatchData* match, size_t first) {
  Array* groups = new_array(match->span_count - first);
  for (size_t index = first; index < match->span_count; index++) groups->push(match->group(index));
  return groups;
}

Value groups_in(MatchData* match, Extent extent) {
  int64_t size = match->span_count;
  if (extent.start < 0 || extent.start > size || extent.count < 0) return Value::nil();
  return new_array(groups_from(match, extent.start)->elements().first(std::min(extent.count, size - extent.start)));
}

Value element(Match self, Value selector, Optional<Value> count) {
  int64_t size = self->span_count;
  if (count && !count->is_nil()) {
    int64_t start = TRY(coerce_to_int(selector));
    return groups_in(self, {start < 0 ? start + size : start, TRY(coerce_to_int(*count))});
  }
  if (is_name(selector) || selector.is_fixnum()) return self->group_at(selector);
  if (Range* range = TRY(try_coerce_to_range(selector))) return groups_in(self, TRY(extent_of(range, size)));
  int64_t index = TRY(coerce_to_int(selector));
  return self->group(index < 0 ? index + size : index);
}

Value values_at(Match self, Rest selectors) {
  Array* values = new_array(selectors.size());
  for (Value selector : selectors) {
    if (is_name(selector) || selector.is_fixnum()) {
      values->push(TRY(self->group_at(selector)));
    } else {
      TRY(append_values_at(values, groups_from(self, 0), selector));
    }
  }
  return values;
}

enum class Measure : uint8_t { characters, bytes };

// Converts all the offsets in one pass over the subject.
Span* count_char_spans(MatchData* match) {
  ByteBuffer* storage = new_byte_buffer(spans_of(match).size_bytes());
  auto* counted = reinterpret_cast<Span*>(storage->bytes());
  std::ranges::copy(spans_of(match), counted);
  std::vector<int64_t*> ends;
  ends.reserve(size_t{2} * match->span_count);
  for (Span& span : std::span(counted, match->span_count)) {
    if (span.begin >= 0) ends.insert(ends.end(), {&span.begin, &span.end});
  }
  std::ranges::sort(ends, {}, [](const int64_t* offset) { return *offset; });
  String* subject = match->subject;
  int64_t passed = 0;
  size_t chars = 0;
  for (int64_t* offset : ends) {
    chars += count_chars(subject->bytes().substr(passed, *offset - passed), subject->encoding(), subject->code_range());
    passed = std::exchange(*offset, int64_t(chars));
  }
  heap::write_barrier(match, Value(storage).bits());
  std::atomic_ref(match->char_spans).store(counted, std::memory_order_release);
  return counted;
}

template <Measure In>
Span span_in(MatchData* match, size_t index) {
  constexpr int64_t longest_recounted = 128;
  Span span = match->spans[index];
  if (In == Measure::bytes || span.begin < 0 || has_single_byte_chars(match->subject)) return span;
  if (Span* counted = std::atomic_ref(match->char_spans).load(std::memory_order_acquire)) return counted[index];
  if (span.end > longest_recounted) return count_char_spans(match)[index];
  return {int64_t(char_index_of(match->subject, span.begin)), int64_t(char_index_of(match->subject, span.end))};
}

Value position(int64_t offset) { return offset < 0 ? Value::nil() : Value::fixnum(offset); }

template <Measure In, int64_t Span::*End>
Value end_of_group(Match self, Value reference) {
  return position(span_in<In>(self, TRY(self->resolve_group(reference))).*End);
}

template <Measure In>
Value offsets(Match self, Value reference) {
  Span span = span_in<In>(self, TRY(self->resolve_group(reference)));
  return array_of(position(span.begin), position(span.end));
}

Value match(Match self, Value reference) { return self->group(TRY(self->resolve_group(reference))); }

Value match_length(Match self, Value reference) {
  Value text = TRY(match(self, reference));
  return text.is_nil() ? text : Value::fixnum(char_count(text.as<String>()));
}

Value names(Match self) {
  Array* names = new_array();
  for (const NamedGroup& group : named_groups_of(self)) names->push(name_of_group(regexp_of(self), group));
  return names;
}

Value captures_by_name(MatchData* match, bool as_symbols) {
  Hash* captures = new_hash();
  for (const NamedGroup& group : named_groups_of(match)) {
    String* name = name_of_group(regexp_of(match), group);
    TRY(captures->store(as_symbols ? TRY(string_to_symbol(name)) : name, text_of_named(match, group)));
  }
  return captures;
}

Value named_captures(Match self, Keywords keywords) {
  Value symbolize;
  TRY(take_keywords(keywords, {"symbolize_names"_sym}, &symbolize));
  return captures_by_name(self, !symbolize.is_undefined() && symbolize.is_truthy());
}

Value deconstruct_keys(Match self, Value keys) {
  if (keys.is_nil()) return captures_by_name(self, true);
  if (!keys.is<Array>()) return raise_wrong_type(keys, "Array");
  Hash* captures = new_hash();
  if (named_groups_of(self).size() < keys.as<Array>()->size()) return captures;
  for (Value key : keys.as<Array>()->elements()) {
    if (!key.is_symbol()) return raise_wrong_type(key, "Symbol");
    const NamedGroup* group = regexp_of(self)->pattern->find_named_group(text_of(key.peek_symbol()));
    if (!group) break;
    TRY(captures->store(key, text_of_named(self, *group)));
  }
  return captures;
}

Value inspect_match(MatchData* self) {
  if (!self->subject) return default_to_s(self);
  std::vector<std::string_view> names(self->span_count);
  for (const NamedGroup& group : named_groups_of(self)) {
    for (uint32_t index : group.groups) names[index] = group.name;
  }
  String* text = format_message({"#<", class_of(self)});
  for (size_t index = 0; index < self->span_count; index++) {
    text->append(" ");
    if (index > 0) text->append((names[index].empty() ? std::to_string(index) : std::string(names[index])) + ":");
    Value group = self->group(index);
    TRY(append_string(text, group.is_nil() ? new_string("nil") : inspect_string(group.as<String>())));
  }
  text->append(">");
  return text;
}

std::string_view span_bytes(MatchData* match) {
  return {reinterpret_cast<const char*>(match->spans), match->span_count * sizeof(Span)};
}

Value equals(MatchData* self, Value value) {
  auto* other = value.try_as<MatchData>();
  if (other == self) return Value::boolean(true);
  bool is_alike = other && self->subject && other->subject && strings_equal(self->subject, other->subject) &&
                  span_bytes(self) == span_bytes(other);
  return Value::boolean(is_alike && TRY(values_equal(TRY(regexp_method({{self}})), TRY(regexp_method({{other}})))));
}

Value hash(Match self) {
  uint64_t code = hash_combine(TRY(hash_of(self->subject.get())), TRY(hash_of(TRY(regexp_method(self)))));
  return Value::fixnum(int64_t(hash_combine(code, hash_bytes(span_bytes(self))) & fixnum_max));
}

Value initialize_copy(Mutable<MatchData> self, Match original) {
  ByteBuffer* storage = new_byte_buffer(span_bytes(original).size());
  std::copy_n(original->spans, original->span_count, reinterpret_cast<Span*>(storage->bytes()));
  heap::write_barrier(self, Value(storage).bits());
  self->spans = reinterpret_cast<Span*>(storage->bytes());
  self->span_count = original->span_count;
  self->char_spans = nullptr;
  self->matcher.set(self, original->matcher);
  self->subject.set(self, original->subject);
  return self.value();
}

}  // namespace

Result<size_t> resolve_group_name(const Regexp* regexp, std::span<const Span> spans, std::string_view name,
                                  EncodingId encoding) {
  const NamedGroup* group = regexp ? regexp->pattern->find_named_group(name) : nullptr;
  if (group && (encoding == regexp->pattern->encoding() || is_ascii(name))) return last_matched(*group, spans);
  return raise(classes.index_error, "undefined group name reference: ", new_string(name, encoding));
}

void MatchData::trace(Tracer& tracer) {
  tracer.visit(subject);
  tracer.visit(matcher);
  tracer.visit_interior(described_begins);
  tracer.visit_interior(char_spans);
  if (spans != reinterpret_cast<Span*>(this + 1)) tracer.visit_interior(spans);
}

Value MatchData::group(size_t index) { return index < span_count ? text_of_span(subject, spans[index]) : Value::nil(); }
Value MatchData::before() { return subject ? text_of_span(subject, {0, spans[0].begin}) : Value::nil(); }
Value MatchData::after() {
  return subject ? text_of_span(subject, {spans[0].end, int64_t(subject->size())}) : Value::nil();
}

Value MatchData::last_group() {
  for (size_t index = span_count; index-- > 1;) {
    if (spans[index].begin >= 0) return group(index);
  }
  return Value::nil();
}

Value MatchData::group_at(Value reference) {
  if (is_name(reference)) return group(TRY(resolve_group(reference)));
  int64_t index = TRY(coerce_to_int32(reference));
  if (index >= 0) return group(index);
  // Counting from the end never reaches the whole match.
  return index + int64_t(span_count) > 0 ? group(index + span_count) : Value::nil();
}

Result<size_t> MatchData::resolve_group(Value reference) {
  if (reference.is_symbol()) {
    Symbol name = reference.peek_symbol();
    return resolve_group_name(regexp_of(this), spans_of(this), text_of(name), encoding_of(name));
  }
  if (auto* name = reference.try_as<String>()) {
    return resolve_group_name(regexp_of(this), spans_of(this), name->bytes(), name->encoding());
  }
  int64_t index = TRY(coerce_to_int32(reference));
  if (size_t(index) >= span_count) return raise(classes.index_error, "index ", index, " out of matches");
  return size_t(index);
}

BUILTINS {
  Module* klass = classes.match_data;
  MatchData::register_type();
  set_allocator(klass, MatchData::allocate);
  define_private_method(klass, "initialize_copy", initialize_copy);
  define_method(klass, "regexp", regexp_method);
  define_method(
      klass, "string", +[](Match self) -> Value { return self->subject.get(); });
  define_method(
      klass, "to_s", +[](Match self) { return self->whole(); });
  define_method(
      klass, "pre_match", +[](Match self) { return self->before(); });
  define_method(
      klass, "post_match", +[](Match self) { return self->after(); });
  define_method(
      klass, "to_a", +[](Match self) -> Value { return groups_from(self, 0); });
  for (const char* name : {"captures", "deconstruct"}) {
    define_method(
        klass, name, +[](Match self) -> Value { return groups_from(self, 1); });
  }
  for (const char* name : {"size", "length"}) {
    define_method(
        klass, name, +[](Match self) { return Value::fixnum(int64_t(self->span_count)); });
  }
  define_method(klass, "[]", element);
  define_method(klass, "values_at", values_at);
  define_method(klass, "begin", end_of_group<Measure::characters, &Span::begin>);
  define_method(klass, "end", end_of_group<Measure::characters, &Span::end>);
  define_method(klass, "offset", offsets<Measure::characters>);
  define_method(klass, "bytebegin", end_of_group<Measure::bytes, &Span::begin>);
  define_method(klass, "byteend", end_of_group<Measure::bytes, &Span::end>);
  define_method(klass, "byteoffset", offsets<Measure::bytes>);
  define_method(klass, "match", match);
  define_method(klass, "match_length", match_length);
  define_method(klass, "names", names);
  define_method(klass, "named_captures", named_captures);
  define_method(klass, "deconstruct_keys", deconstruct_keys);
  define_method(klass, "inspect", inspect_match);
  for (const char* name : {"==", "eql?"}) define_method(klass, name, equals);
  define_method(klass, "hash", hash);
}

}  // namespace shinku

// StringScanner, the `strscan` library.
#include <algorithm>

#include "core/encoding/encoding.h"
#include "core/regexp/searcher.h"
#include "core/string/characters.h"
#include "loader/extension.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"
#include "runtime/values/short_bytes.h"
#include "text/ascii.h"

namespace shinku {
namespace {

using regexp::Span;

struct StringScanner : Native<StringScanner> {
  Field<String*> string;        // Null until it is initialized.
  Field<const Regexp*> regexp;  // Of the last attempt, unless that was with something else.
  Field<ByteBuffer*> storage;   // The spans of the last match, from the start of the String.
  size_t span_count = 0;        // Zero if the last attempt failed.
  size_t position = 0;          // It may lie past the end of a String that has shrunk.
  size_t previous_position = 0;
  bool has_fixed_anchor = false;

  void trace(Tracer& tracer) {
    tracer.visit(string);
    tracer.visit(regexp);
    tracer.visit(storage);
  }

  [[nodiscard]] std::span<Span> spans() const {
    if (span_count == 0) return {};
    return {reinterpret_cast<Span*>(storage->bytes()), std::min(span_count, storage->capacity / sizeof(Span))};
  }
  [[nodiscard]] std::string_view rest() const {
    std::string_view bytes = string->bytes();
    return bytes.substr(std::min(position, bytes.size()));
  }
  [[nodiscard]] Value text(Span span) const {
    return span.begin > int64_t(string->size()) ? Value::nil() : text_of_span(string, span);
  }

  void forget_match(const Regexp* attempted = nullptr) {
    span_count = 0;
    if (regexp != attempted) regexp.set(this, attempted);
  }
  Span* room_for_spans(size_t count) {
    if (!storage || storage->capacity < count * sizeof(Span)) storage.set(this, new_byte_buffer(count * sizeof(Span)));
    return reinterpret_cast<Span*>(storage->bytes());
  }
  void record_match(size_t count) {
    span_count = count;
    previous_position = position;
  }
  void record_span(size_t begin, size_t end) {
    *room_for_spans(1) = {int64_t(begin), int64_t(end)};
    record_match(1);
  }
  // Matches the next bytes without a pattern.
  void consume(size_t count) {
    record_span(position, position + count);
    position += count;
  }
  void move_to(size_t offset) {
    position = offset;
    forget_match();
  }
};

// A receiver that has been initialized.
struct Scanner : Pointer<StringScanner> {};

}  // namespace

template <>
struct builtin_detail::ParameterHold<Scanner> : Hold {
  [[gnu::always_inline]] explicit ParameterHold(Scanner scanner) : Hold(scanner.pointer) {}
};

template <>
struct builtin_detail::Taker<Scanner> : builtin_detail::TakesOne {
  static Result<Scanner> take(Input& input) {
    StringScanner* scanner = TRY(Taker<StringScanner*>::take(input));
    claim_first(scanner, Access::write);
    if (!scanner->string) return raise(classes.argument_error, "uninitialized StringScanner object");
    return Scanner{{scanner}};
  }
};

namespace {

Module* scan_error;

Value set_string(StringScanner* self, ToStr string) {
  self->string.set(self, string);
  self->move_to(0);
  return string.value();
}

Value initialize(StringScanner* self, ToStr string, Optional<Value> options) {
  if (Hash* hash = options ? TRY(try_coerce_to_hash(*options)) : nullptr) {
    Value fixed = TRY(hash->find("fixed_anchor"_sym));
    self->has_fixed_anchor = !fixed.is_undefined() && fixed.is_truthy();
  }
  return set_string(self, string);
}

Value initialize_copy(StringScanner* self, StringScanner* original) {
  if (self == original) return self;
  self->string.set(self, original->string);
  self->forget_match(original->regexp);
  std::span<Span> spans = original->spans();
  std::ranges::copy(spans, self->room_for_spans(spans.size()));
  self->record_match(spans.size());
  self->position = original->position;
  self->previous_position = original->previous_position;
  self->has_fixed_anchor = original->has_fixed_anchor;
  return self;
}

// These two record the match, and return where it ends, or -1.
[[gnu::always_inline]] inline Result<int64_t> find_regexp(Scanner self, Regexp* regexp, Direction direction) {
  self->forget_match(regexp);
  size_t count = regexp->source ? regexp->pattern->group_count() + 1 : 1;
  Span* spans = self->room_for_spans(count);
  size_t start = self->position;
  auto base = int64_t(self->has_fixed_anchor ? 0 : start);
  if (!TRY(search_after(regexp, self->string, base, start, direction, spans))) return -1;
  int64_t end = spans[0].end + base;
  for (Span& span : std::span(spans, count)) {
    if (span.begin >= 0) span = {span.begin + base, span.end + base};
  }
  self->record_match(count);
  return end;
}

Result<int64_t> find_text(Scanner self, String* text, Direction direction) {
  self->forget_match();
  size_t begin = self->position;
  if (begin > self->string->size()) return -1;
  if (direction == Direction::anchored) {
    if (text->encoding() != self->string->encoding()) TRY(check_compatible(self->string, text));
    std::string_view wanted = text->bytes();
    if (!same_bytes(self->rest().substr(0, wanted.size()), wanted)) return -1;
  } else {
    Searcher searcher(text, self->string);
    TRY(searcher.prepare());
    if (!TRY(searcher.find(begin))) return -1;
    begin = searcher.begin();
  }
  self->record_span(begin, begin + text->size());
  return self->spans()[0].end;
}

[[gnu::always_inline]] inline Value attempt(Scanner self, Value pattern, Direction direction, bool advances,
                                            bool gives_text) {
  if (!pattern.is<Regexp>() && !pattern.is<String>()) pattern = TRY(coerce_to_string(pattern));
  size_t start = self->position;
  int64_t match_end = pattern.is<String>() ? TRY(find_text(self, pattern.as<String>(), direction))
                                           : TRY(find_regexp(self, pattern.as<Regexp>(), direction));
  if (match_end < 0) return Value::nil();
  size_t end = std::max<size_t>(start, match_end);
  if (advances) self->position = end;
  return gives_text ? new_substring(self->string, start, end - start) : Value::fixnum(int64_t(end - start));
}

template <Direction Way, bool Advances, bool GivesText>
Value scan(Scanner self, Value pattern) {
  return attempt(self, pattern, Way, Advances, GivesText);
}

template <Direction Way>
Value scan_full(Scanner self, Value pattern, Value advances, Value gives_text) {
  return attempt(self, pattern, Way, advances.is_truthy(), gives_text.is_truthy());
}

template <bool WholeCharacter>
Value take_next(Scanner self) {
  self->forget_match();
  std::string_view rest = self->rest();
  if (rest.empty()) return Value::nil();
  self->consume(WholeCharacter ? char_length(rest.begin(), rest.end(), self->string->encoding()) : 1);
  return self->text(self->spans()[0]);
}

Value peek_byte(Scanner self) {
  std::string_view rest = self->rest();
  return rest.empty() ? Value::nil() : Value::fixnum(uint8_t(rest[0]));
}

Value scan_byte(Scanner self) {
  self->forget_match();
  Value byte = peek_byte(self);
  if (!byte.is_nil()) self->consume(1);
  return byte;
}

Value scan_integer(Scanner self, Keywords keywords) {
  Value base;
  TRY(take_keywords(keywords, {"base"_sym}, &base));
  if (base.is_undefined()) base = Value::fixnum(10);
  if (base != Value::fixnum(10) && base != Value::fixnum(16)) {
    return raise(classes.argument_error, "Unsupported integer base: ", TRY(inspect(base)), ", expected 10 or 16");
  }
  self->forget_match();
  TRY(check_ascii_compatible(self->string->encoding()));
  std::string_view rest = self->rest();
  auto is_digit = [&](size_t at) { return at < rest.size() && ascii::digit_value(rest[at]) < base.as_fixnum(); };
  size_t start = rest.starts_with('-') || rest.starts_with('+');
  if (base.as_fixnum() == 16 && rest.substr(start).starts_with("0x") && is_digit(start + 2)) start += 2;
  size_t end = start;
  while (is_digit(end)) end++;
  if (end == start) return Value::nil();
  self->consume(end);
  Value number = integer_from_digits(rest.substr(start, end - start), int(base.as_fixnum()));
  return rest[0] == '-' ? negate_integer(number) : number;
}

Value peek(Scanner self, ToInt count) {
  if (count < 0 && !self->rest().empty())
    return raise(classes.argument_error, "negative string size (or size too big)");
  return new_substring(self->string, self->position, std::min<size_t>(count, self->rest().size()));
}

Value position(Scanner self) { return Value::fixnum(int64_t(self->position)); }
Value is_at_end(Scanner self) { return Value::boolean(self->position >= self->string->size()); }

Value set_position(Scanner self, ToInt offset) {
  auto size = int64_t(self->string->size());
  if (offset < -size || offset > size) return raise(classes.range_error, "index out of range");
  self->position = offset < 0 ? offset + size : offset;
  return Value::fixnum(int64_t(self->position));
}

Value unscan(Scanner self) {
  if (self->span_count == 0) return raise(scan_error, "unscan failed: previous match record not exist");
  self->move_to(self->previous_position);
  return self.value();
}

Value is_at_line_start(Scanner self) {
  std::string_view bytes = self->string->bytes();
  if (self->position > bytes.size()) return Value::nil();
  return Value::boolean(self->position == 0 || bytes[self->position - 1] == '\n');
}

Value group(Scanner self, Value reference) {
  if (self->span_count == 0) return Value::nil();
  int64_t index = 0;
  if (reference.is_symbol() || reference.is<String>()) {
    String* name = TRY(stringify(reference));
    index = int64_t(TRY(resolve_group_name(self->regexp, self->spans(), name->bytes(), name->encoding())));
  } else {
    index = TRY(coerce_to_int(reference));
  }
  std::span<Span> spans = self->spans();
  size_t position = index < 0 ? index + spans.size() : index;
  return position < spans.size() ? self->text(spans[position]) : Value::nil();
}

Value values_at(Scanner self, Rest references) {
  if (self->span_count == 0) return Value::nil();
  Array* values = new_array(references.size());
  for (Value reference : references) values->push(TRY(group(self, reference)));
  return values;
}

Value captures(Scanner self) {
  if (self->span_count == 0) return Value::nil();
  Array* values = new_array(self->span_count - 1);
  for (Span span : self->spans().subspan(1)) values->push(self->text(span));
  return values;
}

Value named_captures(Scanner self) {
  Hash* captures = new_hash();
  const Regexp* regexp = self->regexp;
  if (!regexp || !regexp->source) return captures;
  for (const auto& named : regexp->pattern->named_groups()) {
    Value text = TRY(group(self, name_of_group(regexp, named)));
    TRY(captures->store(new_string(named.name, EncodingId::binary), text));
  }
  return captures;
}

// Something about the last match, or nil if there is none.
template <Value (*Read)(Scanner, Span whole)>
Value if_matched(Scanner self) {
  return self->span_count == 0 ? Value::nil() : Read(self, self->spans()[0]);
}
Value matched(Scanner self, Span whole) { return self->text(whole); }
Value matched_size(Scanner, Span whole) { return Value::fixnum(whole.end - whole.begin); }
Value pre_match(Scanner self, Span whole) { return self->text({0, whole.begin}); }
Value post_match(Scanner self, Span whole) { return self->text({whole.end, int64_t(self->string->size())}); }
Value group_count(Scanner self, Span) { return Value::fixnum(int64_t(self->span_count)); }

Value describe(StringScanner* self) {
  constexpr size_t shown = 5;
  Module* klass = class_of(self);
  if (!self->string) return format_message({"#<", klass, " (uninitialized)>"});
  std::string_view rest = self->rest();
  if (rest.empty()) return format_message({"#<", klass, " fin>"});
  auto dump = [](const std::string& text) { return call(new_string(text, EncodingId::binary), "dump"_sym); };
  size_t position = self->position;
  size_t count = std::min(position, shown);
  std::string before = (position > shown ? "..." : "") + std::string(rest.data() - count, count);
  std::string after = std::string(rest.substr(0, shown)) + (rest.size() > shown ? "..." : "");
  Value behind = position > 0 ? format_message({" ", TRY(dump(before))}) : new_string();
  return format_message({"#<", klass, " ", position, "/", self->string->size(), behind, " @ ", TRY(dump(after)), ">"});
}

Value inspect_scanner(StringScanner* self) { return call_primitive("binary_if_ascii"_sym, TRY(describe(self))); }

template <Value (*Read)(Scanner)>
Value read_if_ready(Value receiver) {
  auto* self = receiver.try_as<StringScanner>();
  bool is_ready = self && may_access(self, Access::write) && self->string && may_access(self->string, Access::read);
  return is_ready ? Read({{self}}) : Value::undefined();
}

// For a method that changes nothing, and cannot fail.
template <Value (*Read)(Scanner)>
void define_reader(Module* klass, const char* name, TypeSet result) {
  define_method(klass, name, inlined<Read>(), {.leaf = reads(read_if_ready<Read>).or_declines(), .result = result});
}

void define_scanning(Module* klass) {
  using enum Direction;
  define_method(klass, "scan", inlined<scan<anchored, true, true>>());
  define_method(klass, "skip", inlined<scan<anchored, true, false>>());
  define_method(klass, "check", inlined<scan<anchored, false, true>>());
  define_method(klass, "match?", inlined<scan<anchored, false, false>>());
  define_method(klass, "scan_full", scan_full<anchored>);
  define_method(klass, "scan_until", scan<forward, true, true>);
  define_method(klass, "skip_until", scan<forward, true, false>);
  define_method(klass, "check_until", scan<forward, false, true>);
  define_method(klass, "exist?", scan<forward, false, false>);
  define_method(klass, "search_full", scan_full<forward>);
  define_method(klass, "getch", take_next<true>);
  define_method(klass, "get_byte", take_next<false>);
  define_method(klass, "scan_byte", inlined<scan_byte>());
  define_reader<peek_byte>(klass, "peek_byte", types::fixnum | types::nil);
  define_method(klass, "scan_integer", scan_integer);
  define_method(klass, "peek", peek);
  define_method(klass, "unscan", unscan);
}

Value reset(Scanner self) {
  self->move_to(0);
  return self.value();
}

Value terminate(Scanner self) {
  self->move_to(self->string->size());
  return self.value();
}

void define_position(Module* klass) {
  for (const char* name : {"pos", "pointer"}) define_reader<position>(klass, name, types::fixnum);
  for (const char* name : {"pos=", "pointer="}) define_method(klass, name, inlined<set_position>());
  for (const char* name : {"beginning_of_line?", "bol?"}) define_method(klass, name, is_at_line_start);
  define_method(
      klass, "charpos",
      +[](Scanner self) { return Value::fixnum(int64_t(char_index_of(self->string, self->position))); });
  define_method(klass, "reset", reset);
  define_method(klass, "terminate", terminate);
  define_reader<is_at_end>(klass, "eos?", types::boolean);
  define_method(
      klass, "rest?", +[](Scanner self) { return Value::boolean(!self->rest().empty()); });
  define_method(
      klass, "rest", +[](Scanner self) { return peek(self, {INT64_MAX}); });
  define_method(
      klass, "rest_size", +[](Scanner self) { return Value::fixnum(int64_t(self->rest().size())); });
}

void define_last_match(Module* klass) {
  define_method(
      klass, "matched?", +[](Scanner self) { return Value::boolean(self->span_count > 0); });
  define_reader<if_matched<matched>>(klass, "matched", types::string | types::nil);
  define_reader<if_matched<matched_size>>(klass, "matched_size", types::fixnum | types::nil);
  define_method(klass, "pre_match", if_matched<pre_match>);
  define_method(klass, "post_match", if_matched<post_match>);
  define_method(klass, "size", if_matched<group_count>);
  define_method(klass, "[]", group);
  define_method(klass, "values_at", values_at);
  define_method(klass, "captures", captures);
  define_method(klass, "named_captures", named_captures);
}

Value concat(Scanner self, ToStr more) {
  TRY(check_mutable(self->string.get()));
  TRY(append_string(self->string, more));
  return self.value();
}

void define_constants(Module* klass) {
  add_root(&scan_error);
  scan_error = define_class(klass, "Error", classes.standard_error);
  if (!own_constant(classes.object, "ScanError"_sym)) {
    define_constant(classes.object, "ScanError", scan_error);
    own_constant(classes.object, "ScanError"_sym)->set_flag(Constant::deprecated_flag);
  }
  // Those of the gem whose behaviour this follows.
  define_constant(klass, "Version", frozen_text(new_string("3.1.6")));
  define_constant(klass, "Id", frozen_text(new_string("$Id$")));
}

}  // namespace

EXTENSION("strscan") {
  Module* klass = TRY(open_extension_class(classes.object, "StringScanner"));
  set_allocator(klass, StringScanner::allocate);
  define_constants(klass);
  define_singleton_method(
      klass, "must_C_version", +[](Value self) { return self; });
  define_private_method(klass, "initialize", initialize);
  define_private_method(klass, "initialize_copy", initialize_copy);
  define_method(
      klass, "string", +[](Scanner self) -> Value { return self->string.get(); });
  define_method(klass, "string=", set_string);
  for (const char* name : {"concat", "<<"}) define_method(klass, name, concat);
  define_method(
      klass, "fixed_anchor?", +[](StringScanner* self) { return Value::boolean(self->has_fixed_anchor); });
  define_method(klass, "inspect", inspect_scanner);
  define_scanning(klass);
  define_position(klass);
  define_last_match(klass);
  return success;
}

}  // namespace shinku

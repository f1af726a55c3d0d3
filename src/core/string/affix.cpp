// The ends of a String: prefixes, suffixes, line endings and padding.
#include "core/string/edit.h"
#include "runtime/modules/variables.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {

Value keep_in_place(String* self, ByteSpan kept) {
  if (kept.count == self->size()) return Value::nil();
  self->resize(std::min(kept.offset + kept.count, self->size()));
  if (kept.offset > 0) self->splice(0, kept.offset, {});
  return self;
}

static bool is_boundary(String* string, std::string_view bytes, size_t offset) {
  return string->known_range() == CodeRange::ascii || is_char_boundary(bytes, offset, string->encoding());
}

static bool starts_with_bytes(String* string, std::string_view wanted) {
  std::string_view bytes = string->bytes();
  return bytes.starts_with(wanted) && is_boundary(string, bytes, wanted.size());
}

Result<bool> starts_with(String* string, String* prefix) {
  TRY(check_compatible(string, prefix));
  return starts_with_bytes(string, prefix->bytes());
}

static Result<bool> ends_with(String* string, String* suffix) {
  TRY(check_compatible(string, suffix));
  std::string_view bytes = string->bytes();
  std::string_view wanted = suffix->bytes();
  return bytes.ends_with(wanted) && is_boundary(string, bytes, bytes.size() - wanted.size());
}

static Value end_with(String* self, Rest suffixes) {
  for (Value suffix : suffixes) {
    if (TRY(ends_with(self, TRY(coerce_to_string(suffix))))) return Value::boolean(true);
  }
  return Value::boolean(false);
}

static Result<ByteSpan> without_prefix(String* string, String* prefix) {
  bool is_mere_bytes = prefix->code_range() == CodeRange::broken && is_ascii_compatible(prefix->encoding()) &&
                       is_ascii_compatible(string->encoding());
  if (!is_mere_bytes) TRY(check_compatible(string, prefix));
  size_t count = starts_with_bytes(string, prefix->bytes()) ? prefix->size() : 0;
  return ByteSpan{count, string->size() - count};
}

static Result<ByteSpan> without_suffix(String* string, String* suffix) {
  bool matches = suffix->code_range() != CodeRange::broken && TRY(ends_with(string, suffix));
  return ByteSpan{0, string->size() - (matches ? suffix->size() : 0)};
}

static Value delete_prefix(String* self, ToStr prefix) {
  return new_substring(self, TRY(without_prefix(self, prefix)));
}
static Value delete_suffix(String* self, ToStr suffix) {
  return new_substring(self, TRY(without_suffix(self, suffix)));
}

static Value delete_prefix_bang(Mutable<String> self, ToStr prefix) {
  return keep_in_place(self, TRY(without_prefix(self, prefix)));
}

static Value delete_suffix_bang(Mutable<String> self, ToStr suffix) {
  return keep_in_place(self, TRY(without_suffix(self, suffix)));
}

static Global* separator_global() {
  static Global* global;
  return made_once(global, [] { return global_named("$/"_sym); });
}

// Whether $/ is a line feed, as far as that can be told without running anything.
static bool has_usual_separator() {
  const Global* global = separator_global();
  auto* separator = global->getter || global->alias ? nullptr : global->value->try_as<String>();
  return separator && separator->is_frozen() && separator->bytes() == "\n";
}

Result<String*> line_separator(Optional<Value> argument) {
  Value separator = argument ? *argument : TRY(read_global(separator_global()));
  if (separator.is_nil()) return nullptr;
  String* string = TRY(coerce_to_string(separator));
  return string;
}

// Takes the ASCII character off the end, if it is there.
static bool remove_last(std::string_view& text, char character, EncodingId encoding) {
  if (min_char_length(encoding) == 1) {
    if (!text.ends_with(character)) return false;
    text.remove_suffix(1);
    return true;
  }
  EncodedChar wide(character, encoding);
  if (text.size() % wide.size() != 0 || !text.ends_with(wide)) return false;
  text.remove_suffix(wide.size());
  return true;
}

std::string_view without_newline(std::string_view text, EncodingId encoding) {
  if (remove_last(text, '\n', encoding)) remove_last(text, '\r', encoding);
  return text;
}

// Without LF, CR LF or CR.
static ByteSpan without_line_end(const String* string) {
  std::string_view text = string->bytes();
  remove_last(text, '\n', string->encoding());
  remove_last(text, '\r', string->encoding());
  return {0, text.size()};
}

static Result<ByteSpan> chomped(String* string, Optional<Value> argument) {
  String* separator = TRY(line_separator(argument));
  std::string_view text = string->bytes();
  EncodingId encoding = string->encoding();
  if (!separator || text.empty()) return ByteSpan{0, text.size()};
  if (separator->size() == 0) {
    while (remove_last(text, '\n', encoding)) remove_last(text, '\r', encoding);
    return ByteSpan{0, text.size()};
  }
  if (separator->size() > text.size()) return ByteSpan{0, text.size()};
  if (separator->bytes() != "\n" && separator->bytes() != EncodedChar('\n', separator->encoding())) {
    TRY(check_compatible(string, separator));
    return without_suffix(string, separator);
  }
  return without_line_end(string);
}

static Value chomp(String* self, Optional<Value> separator) {
  return new_substring(self, TRY(chomped(self, separator)));
}

static Value chomp_bang(Mutable<String> self, Optional<Value> separator) {
  ByteSpan kept = TRY(chomped(self, separator));
  TRY(check_mutable(self.value()));
  return keep_in_place(self, kept);
}

static Value chomp_plainly(String* self) {
  return has_usual_separator() ? new_substring(self, without_line_end(self)) : Value::undefined();
}

static Value chomp_bang_plainly(Value receiver) {
  auto* self = receiver.as<String>();
  if (!has_usual_separator() || !try_checking_mutable(self)) return Value::undefined();
  return keep_in_place(self, without_line_end(self));
}

static ByteSpan chopped(String* string) {
  std::string_view text = string->bytes();
  size_t size = without_newline(text, string->encoding()).size();
  if (size < text.size() || text.empty()) return {0, size};
  return {0, previous_char_start(text, text.size(), string->encoding())};
}

static Value chop(String* self) { return new_substring(self, chopped(self)); }
static Value chop_bang(Mutable<String> self) { return keep_in_place(self, chopped(self)); }

enum class Alignment : uint8_t { left, center, right };

static Value justify(String* self, int64_t width, Optional<ToStr> padding, Alignment alignment) {
  EncodingId encoding = padding ? TRY(check_compatible(self, *padding)) : self->encoding();
  String* pattern = padding ? *padding : new_string(EncodedChar(' ', encoding), encoding);
  if (pattern->size() == 0) return raise(classes.argument_error, "zero width padding");
  size_t present = char_count(self);
  if (width <= static_cast<int64_t>(present)) return copy_string(self);
  size_t missing = width - present;
  size_t chars_before = alignment == Alignment::left ? 0 : alignment == Alignment::right ? missing : missing / 2;
  size_t pattern_chars = char_count(pattern);
  if (missing / pattern_chars >= INT64_MAX / 2 / pattern->size())
    return raise(classes.argument_error, "argument too big");
  auto bytes_for = [&](size_t chars) {
    return chars / pattern_chars * pattern->size() + byte_offset_of(pattern, chars % pattern_chars);
  };
  size_t before = bytes_for(chars_before);
  size_t after = bytes_for(missing - chars_before);
  std::string_view text = self->bytes();
  TRY(check_string_size(before + text.size() + after));
  String* result = new_blank_string(before + text.size() + after, encoding);
  fill_with(result->data, before, pattern->bytes());
  text.copy(result->data + before, text.size());
  fill_with(result->data + before + text.size(), after, pattern->bytes());
  return result;
}

template <Alignment Where>
static Value align(String* self, ToInt width, Optional<ToStr> padding) {
  return justify(self, width, padding, Where);
}

BUILTINS {
  Module* string = classes.string;
  define_method(string, "end_with?", end_with);
  define_method(string, "delete_prefix", delete_prefix);
  define_method(string, "delete_prefix!", delete_prefix_bang);
  define_method(string, "delete_suffix", delete_suffix);
  define_method(string, "delete_suffix!", delete_suffix_bang);
  define_method(string, "chomp", chomp, {.leaf = reads(chomp_plainly).or_declines(), .result = types::string});
  define_method(string, "chomp!", chomp_bang, {.leaf = writes(chomp_bang_plainly).or_declines()});
  define_method(string, "chop", chop);
  define_method(string, "chop!", chop_bang);
  define_method(string, "ljust", align<Alignment::left>);
  define_method(string, "center", align<Alignment::center>);
  define_method(string, "rjust", align<Alignment::right>);
}

}  // namespace shinku

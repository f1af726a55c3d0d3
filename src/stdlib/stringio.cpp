// StringIO's state, and its methods that move bytes. The rest is in stringio.rb.
#include <fcntl.h>

#include "core/encoding/encoding.h"
#include "core/io/reader.h"
#include "core/system/system_call.h"
#include "loader/extension.h"
#include "runtime/calls/inlined_builtin.h"

namespace shinku {
namespace {

// What copies of a StringIO share.
struct Cursor : Native<Cursor> {
  Field<String*> string;               // Null for one that discards everything.
  std::optional<EncodingId> external;  // Empty while it follows the String.
  size_t position = 0;                 // It may be past the end.
  int64_t line_number = 0;
  int open_flags = 0;

  void trace(Tracer& tracer) { tracer.visit(string); }
  [[nodiscard]] EncodingId encoding() const {
    return external ? *external : string ? string->encoding() : default_external_encoding();
  }
  [[nodiscard]] std::string_view rest() const {
    return string && position < string->size() ? string->bytes().substr(position) : std::string_view();
  }
  String* take(size_t count, EncodingId result_encoding) {
    std::string_view bytes = rest();
    // Sharing makes the next write copy the whole String.
    bool may_share = count >= bytes.size() && bytes.size() > position;
    String* result =
        may_share ? new_substring(string, position, bytes.size()) : new_string(bytes.substr(0, count), result_encoding);
    result->set_encoding(result_encoding);
    position += result->size();
    return result;
  }
};

struct StringIO : Native<StringIO> {
  Field<Cursor*> cursor;
  bool has_read_half = false;
  bool has_write_half = false;

  [[nodiscard]] bool is_readable() const { return has_read_half && (cursor->open_flags & O_ACCMODE) != O_WRONLY; }
  [[nodiscard]] bool is_writable() const { return has_write_half && (cursor->open_flags & O_ACCMODE) != O_RDONLY; }
  void trace(Tracer& tracer) { tracer.visit(cursor); }
};

}  // namespace

template <>
struct builtin_detail::ParameterHold<StringIO*> {
  explicit ParameterHold(StringIO* io) : own(io), shared(io->cursor ? static_cast<Cell*>(io->cursor.get()) : io) {}
  Hold own;
  Hold shared;
};

namespace {

[[gnu::always_inline]] inline Result<Cursor*> cursor_of(StringIO* io) {
  if (!io->cursor) return raise(classes.io_error, "uninitialized stream");
  claim(io->cursor, Access::write);
  return io->cursor.get();
}

[[gnu::always_inline]] inline Result<Cursor*> readable(StringIO* io) {
  return io->is_readable() ? cursor_of(io) : raise(classes.io_error, "not opened for reading");
}
Result<Cursor*> writable(StringIO* io) {
  TRY(check_mutable(io));
  return io->is_writable() ? cursor_of(io) : raise(classes.io_error, "not opened for writing");
}

Status check_modifiable(String* string) {
  return string->is_frozen() ? raise(classes.io_error, "not modifiable string") : check_mutable(string);
}

Status grow(String* string, size_t size) {
  TRY(check_string_growth(string, size));
  if (size > string->size()) string->resize(size);
  return success;
}

// The String may be nil. What is closed stays so.
Value replace(Mutable<StringIO> io, Value string, ToInt flags) {
  Cursor* cursor = TRY(cursor_of(io));
  cursor->string.set(cursor, string.try_as<String>());
  cursor->position = 0;
  cursor->line_number = 0;
  cursor->open_flags = static_cast<int>(flags);
  return io.value();
}

// The encoding may be nil too.
Value attach(Mutable<StringIO> io, Value string, ToInt flags, Value encoding) {
  if (!io->cursor) io->cursor.set(io, Cursor::create(classes.object));
  TRY(cursor_of(io))->external = try_as_encoding(encoding);
  io->has_read_half = (flags & O_ACCMODE) != O_WRONLY;
  io->has_write_half = (flags & O_ACCMODE) != O_RDONLY;
  return replace(io, string, flags);
}

Value share(Mutable<StringIO> io, StringIO* other) {
  io->cursor.set(io, TRY(cursor_of(other)));
  io->has_read_half = other->has_read_half;
  io->has_write_half = other->has_write_half;
  return io.value();
}

Value string_of(StringIO* io) { return Value::cell_or_nil(TRY(cursor_of(io))->string); }
Value open_flags(StringIO* io) { return Value::fixnum(TRY(cursor_of(io))->open_flags); }
Value external_encoding(StringIO* io) { return encoding_object(TRY(cursor_of(io))->encoding()); }
Value position(StringIO* io) { return new_integer(static_cast<int64_t>(TRY(cursor_of(io))->position)); }
Value line_number(StringIO* io) { return new_integer(TRY(cursor_of(io))->line_number); }
Value is_eof(StringIO* io) { return Value::boolean(TRY(readable(io))->rest().empty()); }
Value is_closed_for_reading(StringIO* io) { return Value::boolean(!io->is_readable()); }
Value is_closed_for_writing(StringIO* io) { return Value::boolean(!io->is_writable()); }

Value set_external(Mutable<StringIO> io, Value encoding) {
  TRY(cursor_of(io))->external = try_as_encoding(encoding);
  return io.value();
}

Value set_position(Mutable<StringIO> io, ToInt offset) {
  if (offset < 0) return raise_errno(EINVAL);
  TRY(cursor_of(io))->position = offset;
  return new_integer(offset);
}

Value set_line_number(Mutable<StringIO> io, ToInt number) {
  return new_integer(TRY(cursor_of(io))->line_number = number);
}

Value close_halves(Mutable<StringIO> io, Value reading, Value writing) {
  io->has_read_half &= !reading.is_truthy();
  io->has_write_half &= !writing.is_truthy();
  return Value::nil();
}

Result<size_t> write_one(StringIO* io, Value object) {
  Cursor* cursor = TRY(writable(io));
  String* text = TRY(stringify(object));
  EncodingId encoding = cursor->encoding();
  auto is_raw = [](EncodingId id) { return id == EncodingId::binary || id == EncodingId::us_ascii; };
  if (text->encoding() != encoding && !is_raw(encoding) && !(is_ascii_compatible(encoding) && text->is_ascii())) {
    text = transcode_if_possible(text, encoding);
    if (text->encoding() != encoding && !is_raw(text->encoding())) {
      return raise(classes.compatibility_error, "incompatible character encodings: ", encoding_display_name(encoding),
                   " and ", encoding_display_name(text->encoding()));
    }
  }
  String* string = cursor->string;
  size_t count = text->size();
  if (count == 0 || !string) return size_t{0};
  TRY(check_modifiable(string));
  if ((cursor->open_flags & O_APPEND) != 0) cursor->position = string->size();
  TRY(check_string_growth(string, cursor->position + count));
  if (cursor->position != string->size()) {
    std::string_view bytes = copy_string(text)->bytes();
    TRY(grow(string, cursor->position));
    string->splice(cursor->position, std::min(count, string->size() - cursor->position), bytes);
  } else if (string->encoding() == EncodingId::binary || text->encoding() == EncodingId::binary) {
    string->append(text->bytes());
  } else {
    TRY(append_string(string, text));
  }
  cursor->position += count;
  return count;
}

Value write(StringIO* io, Rest objects) {
  size_t total = 0;
  TRY(writable(io));
  for (Value object : objects) total += TRY(write_one(io, object));
  return Value::fixnum(static_cast<int64_t>(total));
}

Value truncate(StringIO* io, Value size) {
  Cursor* cursor = TRY(writable(io));
  int64_t count = TRY(coerce_to_int(size));
  if (count < 0) return raise_errno(EINVAL, {"negative length"});
  if (!cursor->string) return Value::fixnum(0);
  TRY(check_modifiable(cursor->string));
  TRY(check_string_size(count));
  cursor->string->resize(count);
  return Value::fixnum(0);
}

Value read_bytes(StringIO* io, int64_t count, Value /*buffer*/) {
  Cursor* cursor = TRY(readable(io));
  return cursor->take(count, count < 0 ? cursor->encoding() : EncodingId::binary);
}

Value take_byte(Cursor* cursor) {
  std::string_view rest = cursor->rest();
  if (rest.empty()) return Value::nil();
  cursor->position++;
  return Value::fixnum(static_cast<uint8_t>(rest[0]));
}

Value getbyte(StringIO* io) { return take_byte(TRY(readable(io))); }

// Decoders call it for each byte. It declines unless this thread has claimed all that it needs already.
Value try_getbyte(Value self) {
  auto* io = self.try_as<StringIO>();
  if (!io || !may_access(io, Access::read) || !io->has_read_half || !may_access(io->cursor, Access::write))
    return Value::undefined();
  bool is_ready = io->is_readable() && io->cursor->string && may_access(io->cursor->string, Access::read);
  return is_ready ? take_byte(io->cursor) : Value::undefined();
}

Value getc(StringIO* io) {
  Cursor* cursor = TRY(readable(io));
  std::string_view rest = cursor->rest();
  if (rest.empty()) return Value::nil();
  return cursor->take(char_length(rest.begin(), rest.end(), cursor->encoding()), cursor->encoding());
}

struct CursorSource final : LineSource {
  Cursor* cursor;

  explicit CursorSource(Cursor* cursor) : cursor(cursor) {}
  Result<std::string_view> peek() override { return cursor->rest(); }
  void drop(size_t count) override { cursor->position += count; }
};

// Unlike an IO's, it keeps all of the blank lines at its end, and those may end in CR LF.
String* take_paragraph(Cursor* cursor, int64_t limit, bool chomp) {
  std::string_view text = cursor->rest();
  if (static_cast<size_t>(limit) < text.size()) {
    size_t last = char_start(text, limit - 1, cursor->encoding());
    text = text.substr(0, last + char_length(text.begin() + last, text.end(), cursor->encoding()));
  }
  size_t start = text.find_first_not_of('\n');
  if (start == std::string_view::npos) return nullptr;
  text.remove_prefix(start);
  auto break_width = [&](size_t at) { return text.substr(at).starts_with("\r\n") ? 2 : text.substr(at, 1) == "\n"; };
  size_t body = 0;
  while (body < text.size() && !(break_width(body) > 0 && break_width(body + break_width(body)) > 0)) body++;
  size_t end = body;
  while (break_width(end) > 0) end += break_width(end);
  cursor->position += start + end;
  return new_string(text.substr(0, chomp ? body : end), cursor->encoding());
}

Value read_line(StringIO* io, const LineFormat& format) {
  Cursor* cursor = TRY(readable(io));
  CursorSource source(cursor);
  String* line = format.separator && format.separator->size() == 0 && format.limit != 0
                     ? take_paragraph(cursor, format.limit, format.chomp)
                     : TRY(take_line(source, cursor->encoding(), format)).text;
  if (line && format.limit != 0) cursor->line_number++;
  return Value::cell_or_nil(line);
}

// The bytes replace those before the position.
Value unget_bytes(StringIO* io, Value text) {
  Cursor* cursor = TRY(readable(io));
  String* string = cursor->string;
  if (!string) return Value::nil();
  TRY(check_modifiable(string));
  if (text.is_nil() || text.as<String>()->size() == 0) return Value::nil();
  std::string_view bytes = copy_string(text.as<String>())->bytes();
  TRY(grow(string, cursor->position));
  TRY(check_string_growth(string, string->size() + bytes.size()));
  size_t replaced = std::min(bytes.size(), cursor->position);
  cursor->position -= replaced;
  string->splice(cursor->position, replaced, bytes);
  return Value::nil();
}

constexpr Reader reader{reading<read_bytes>, reading<getbyte>, reading<getc>, reading<read_line>, reading<unget_bytes>};

// Ruby cannot open these modules, as their names start in lower case.
Value open_io_module(String* name) { return TRY(open_extension_module(classes.io, name->bytes())); }

}  // namespace

EXTENSION("stringio") {
  string_reader = &reader;
  Module* klass = TRY(open_extension_class(classes.object, "StringIO"));
  set_allocator(klass, StringIO::allocate);
  define_constants(klass, {{"MAX_LENGTH", INT64_MAX}});
  define_method(klass, "string", string_of);
  define_method(klass, "external_encoding", external_encoding);
  define_method(klass, "pos", position);
  define_method(klass, "pos=", set_position);
  define_method(klass, "lineno", line_number);
  define_method(klass, "lineno=", set_line_number);
  define_method(klass, "eof?", inlined<is_eof>());
  define_method(klass, "closed_read?", is_closed_for_reading);
  define_method(klass, "closed_write?", is_closed_for_writing);
  define_method(klass, "write", write);
  define_method(klass, "truncate", truncate);
  define_method(klass, "getbyte", getbyte, {.leaf = writes(try_getbyte).or_declines()});
  define_method(klass, "getc", getc);
  define_method(klass, "gets", read_last_line);
  define_primitive("open_io_module", open_io_module);
  define_primitive("stringio_attach", attach);
  define_primitive("stringio_replace", replace);
  define_primitive("stringio_share", share);
  define_primitive("stringio_string", string_of);
  define_primitive("stringio_flags", open_flags);
  define_primitive("stringio_set_external", set_external);
  define_primitive("stringio_position", position);
  define_primitive("stringio_set_position", set_position);
  define_primitive("stringio_set_line_number", set_line_number);
  define_primitive("stringio_closed_read?", is_closed_for_reading);
  define_primitive("stringio_closed_write?", is_closed_for_writing);
  define_primitive("stringio_close", close_halves);
  define_primitive("stringio_write", write);
  return success;
}

}  // namespace shinku

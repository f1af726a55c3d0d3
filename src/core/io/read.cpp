// Taking bytes, characters and lines from an IO.
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/io/conversion.h"
#include "core/io/reader.h"
#include "core/string/edit.h"
#include "core/system/system_call.h"

namespace shinku {

constexpr size_t pipe_bytes = size_t{1} << 16;
constexpr size_t largest_read = size_t{1} << 24;

namespace {
// Keeps other threads from changing the String that a read is for, which may be nil.
class BufferLock {
 public:
  explicit BufferLock(Value buffer) : string_(buffer.try_as<String>()) { set(true); }
  BufferLock(const BufferLock&) = delete;
  ~BufferLock() { set(false); }

 private:
  void set(bool is_locked) {
    if (!string_) return;
    claim(string_, Access::write);
    string_->set_flag(String::locked_flag, is_locked);
    string_->set_mark(String::chilled_mark, is_locked);
  }

  String* string_;
};
}  // namespace

static Result<bool> has_input(Stream* stream) { return stream->input.size() > 0 ? true : stream->fill(); }

static Status move_bytes(ByteQueue& queue, String* target, size_t count) {
  TRY(check_string_growth(target, target->size() + count));
  target->append(queue.bytes().substr(0, count));
  queue.drop(count);
  return success;
}

// One read(2) onto the end of a String that no other thread knows.
static Result<size_t> read_onto(Stream* stream, String* target, size_t count, const char* location) {
  TRY(check_string_growth(target, target->size() + count));
  auto room = [](size_t, void* place) { return static_cast<char*>(place); };
  size_t read = TRY(stream->read_some(count, room, target->spare_room(count), location));
  target->commit_spare_room(read);
  return read;
}

static size_t bytes_left_in_file(Stream* stream) {
  off_t size = stream->examine();
  return size == 0 ? 0 : std::max<off_t>(size - lseek(stream->descriptor, 0, SEEK_CUR), 0);
}

// Of the characters that reading gives.
static EncodingId text_encoding(Stream* stream) { return stream->internal.value_or(stream->read_encoding()); }

static Value read_all_decoded(Stream* stream) {
  String* result = new_string({}, text_encoding(stream));
  do TRY(move_bytes(stream->decoded, result, stream->decoded.size()));
  while (TRY(decode_more(stream, Decoding::all)));
  return result;
}

// Up to the count, or all for -1. It is shorter only at the end. Nothing is read ahead: another process, or sysread,
// may want the rest.
static Value read_bytes(Stream* stream, int64_t count, Value buffer) {
  BufferLock lock(buffer);
  TRY(count < 0 ? stream->prepare_to_read() : stream->prepare_to_read_bytes());
  if (count < 0 && stream->decodes()) return read_all_decoded(stream);
  String* result = new_string({}, count < 0 ? stream->read_encoding() : EncodingId::binary);
  auto wanted = static_cast<size_t>(count);
  size_t expected = wanted > Stream::buffer_bytes ? bytes_left_in_file(stream) : 0;
  while (result->size() < wanted) {
    size_t missing = wanted - result->size();
    if (stream->input.size() == 0 && expected > 0) {
      TRY(read_onto(stream, result, std::min(missing, std::exchange(expected, 0)), "io_fread"));
    } else if (stream->input.size() > 0 || TRY(stream->fill(std::min(missing, pipe_bytes), "io_fread"))) {
      TRY(move_bytes(stream->input, result, std::min(missing, stream->input.size())));
    } else {
      break;
    }
  }
  return result;
}

// What is buffered, or else what one read(2) gives.
static Value read_partial(Stream* stream, ToInt count, Value buffer) {
  BufferLock lock(buffer);
  String* result = new_string({}, EncodingId::binary);
  if (stream->input.size() > 0) {
    TRY(move_bytes(stream->input, result, std::min<size_t>(count, stream->input.size())));
  } else {
    TRY(read_onto(stream, result, std::min<size_t>(count, largest_read), "io_getpartial"));
  }
  return result;
}

static Value read_at(Stream* stream, ToInt count, ToInt offset) {
  TRY(check_string_size(count));
  String* result = new_string({}, EncodingId::binary);
  ssize_t read = pread(stream->descriptor, result->spare_room(count), count, offset);
  if (read < 0) return stream->raise_error(errno, "rb_io_pread");
  result->commit_spare_room(read);
  return result;
}

static Value getbyte(Stream* stream) {
  TRY(stream->prepare_to_read_bytes());
  if (!TRY(has_input(stream))) return Value::nil();
  auto byte = static_cast<uint8_t>(stream->input.bytes()[0]);
  stream->input.drop(1);
  return Value::fixnum(byte);
}

static Value read_character(Stream* stream) {
  TRY(stream->prepare_to_read());
  bool decodes = stream->decodes();
  ByteQueue& queue = decodes ? stream->decoded : stream->input;
  EncodingId encoding = text_encoding(stream);
  auto next_length = [&] { return precise_char_length(queue.bytes().begin(), queue.bytes().end(), encoding); };
  while (queue.size() == 0 || next_length().status == CharLength::incomplete) {
    if (!TRY(decodes ? decode_more(stream, Decoding::character) : stream->fill())) break;
  }
  if (queue.size() == 0) return Value::nil();
  CharLength length = next_length();
  size_t count = length.status == CharLength::invalid ? min_char_length(encoding) : length.bytes;
  if (decodes && length.status == CharLength::incomplete) count = 1;
  String* result = new_string({}, encoding);
  TRY(move_bytes(queue, result, std::min(count, queue.size())));
  return result;
}

namespace {
struct StreamSource final : LineSource {
  Stream* stream;

  explicit StreamSource(Stream* stream) : stream(stream) {}
  Result<std::string_view> peek() override {
    TRY(has_input(stream));
    return stream->input.bytes();
  }
  void drop(size_t count) override { stream->input.drop(count); }
};

struct DecodedSource final : LineSource {
  Stream* stream;
  Decoding amount;

  DecodedSource(Stream* stream, Decoding amount) : stream(stream), amount(amount) {}
  Result<std::string_view> peek() override {
    if (stream->decoded.size() == 0) TRY(decode_more(stream, amount));
    return stream->decoded.bytes();
  }
  void drop(size_t count) override { stream->decoded.drop(count); }
};
}  // namespace

static Result<Line> take_decoded_line(Stream* stream, const LineFormat& format) {
  Decoding amount = Decoding::character;
  if (format.limit < 0 && !format.separator) amount = Decoding::all;
  if (format.limit < 0 && format.separator && format.separator->bytes() == "\n") amount = Decoding::line;
  DecodedSource source(stream, amount);
  return take_line(source, text_encoding(stream), format);
}

static Value read_line(Stream* stream, const LineFormat& format) {
  TRY(stream->prepare_to_read());
  StreamSource source(stream);
  Line line =
      TRY(stream->decodes() ? take_decoded_line(stream, format) : take_line(source, stream->read_encoding(), format));
  if (line.text && !line.is_cut_short) set_last_line_number(++stream->line_number);
  return Value::cell_or_nil(line.text);
}

static Value is_eof(Stream* stream) {
  TRY(stream->prepare_to_read());
  return Value::boolean(stream->decoded.size() == 0 && !TRY(has_input(stream)));
}

static Value push_onto(Stream* stream, ByteQueue& queue, String* bytes, const char* method) {
  constexpr size_t usual_room = size_t{1} << 17;
  if (queue.size() == 0) stream->pushback_room = std::max(stream->pushback_room, bytes->size());
  if (queue.size() + bytes->size() > std::max(usual_room, stream->pushback_room)) {
    return raise(classes.io_error, method, " failed");
  }
  queue.prepend(bytes->bytes());
  return Value::nil();
}

static Value push_back(Stream* stream, String* bytes) { return push_onto(stream, stream->input, bytes, "ungetbyte"); }

static Value unget_bytes(Stream* stream, Value bytes) {
  if (!bytes.is_nil()) return push_back(stream, bytes.as<String>());
  TRY(stream->prepare_to_read_bytes());
  return Value::nil();
}

static Value push_back_text(Stream* stream, String* text) {
  return stream->decodes() ? push_onto(stream, stream->decoded, text, "ungetc") : push_back(stream, text);
}

static Value buffered_count(Stream* stream) { return Value::fixnum(stream->input.size() + stream->decoded.size()); }

// Gives the caller's buffer these bytes. It keeps its encoding.
static Value fill_buffer(Mutable<String> buffer, String* bytes) {
  EncodingId encoding = buffer->encoding();
  buffer->replace(bytes);
  buffer->set_encoding(encoding);
  return buffer.value();
}

constinit const Reader stream_reader{reading<read_bytes>, reading<getbyte>, reading<read_character>, reading<read_line>,
                                     reading<unget_bytes>};

BUILTINS {
  define_method(classes.io, "gets", read_last_line);
  define_method(classes.io, "getc", read_character);
  define_method(classes.io, "getbyte", getbyte);
  define_method(classes.io, "eof?", is_eof);
  define_primitive("io_read_partial", read_partial);
  define_primitive("io_read_at", read_at);
  define_primitive("io_push_back_text", push_back_text);
  define_primitive("io_buffered_count", buffered_count);
  define_primitive("fill_buffer", fill_buffer);
}

}  // namespace shinku

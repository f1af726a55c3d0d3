// Taking bytes, characters and lines from an IO. Strings come in the external encoding; read.rb converts them.
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/io/lines.h"
#include "core/io/stream.h"
#include "core/string/edit.h"
#include "core/system/system_call.h"
#include "runtime/hash.h"

namespace shinku {

constexpr size_t pipe_bytes = size_t{1} << 16;
constexpr size_t largest_read = size_t{1} << 24;

static Result<bool> has_input(Stream* stream) { return stream->input.size() > 0 ? true : stream->fill(); }

static Status move_input(Stream* stream, String* target, size_t count) {
  TRY(check_string_size(target->size() + count));
  target->append(stream->input.bytes().substr(0, count));
  stream->input.drop(count);
  return success;
}

// One read(2) onto the end of a String that no other thread knows.
static Result<size_t> read_onto(Stream* stream, String* target, size_t count) {
  size_t size = target->size();
  TRY(check_string_size(size + count));
  target->resize(size + count);
  auto room = [](size_t, void* place) { return static_cast<char*>(place); };
  size_t read = TRY(stream->read_some(count, room, target->writable_bytes() + size));
  target->resize(size + read);
  return read;
}

static size_t bytes_left_in_file(Stream* stream) {
  off_t size = stream->examine();
  return size == 0 ? 0 : std::max<off_t>(size - lseek(stream->descriptor, 0, SEEK_CUR), 0);
}

// Up to the count, or all for -1. It is shorter only at the end. Nothing is read ahead: another process, or sysread,
// may want the rest.
static Value read_bytes(Stream* stream, ToInt count) {
  TRY(stream->prepare_to_read());
  String* result = new_string({}, count < 0 ? stream->read_encoding() : EncodingId::binary);
  auto wanted = static_cast<size_t>(count.value);
  size_t expected = wanted > Stream::buffer_bytes ? bytes_left_in_file(stream) : 0;
  while (result->size() < wanted) {
    size_t missing = wanted - result->size();
    if (stream->input.size() == 0 && expected > 0) {
      TRY(read_onto(stream, result, std::min(missing, std::exchange(expected, 0))));
    } else if (stream->input.size() > 0 || TRY(stream->fill(std::min(missing, pipe_bytes)))) {
      TRY(move_input(stream, result, std::min(missing, stream->input.size())));
    } else {
      break;
    }
  }
  return result;
}

// What is buffered, or else what one read(2) gives.
static Value read_partial(Stream* stream, ToInt count) {
  String* result = new_string({}, EncodingId::binary);
  if (stream->input.size() > 0) {
    TRY(move_input(stream, result, std::min<size_t>(count, stream->input.size())));
  } else {
    TRY(read_onto(stream, result, std::min<size_t>(count, largest_read)));
  }
  return result;
}

static Value read_at(Stream* stream, ToInt count, ToInt offset) {
  TRY(check_string_size(count));
  String* result = new_string({}, EncodingId::binary);
  result->resize(count);
  ssize_t read = pread(stream->descriptor, result->writable_bytes(), count, offset);
  if (read < 0) return stream->raise_error(errno, "rb_io_pread");
  result->resize(read);
  return result;
}

static Value getbyte(Stream* stream) {
  TRY(stream->prepare_to_read());
  if (!TRY(has_input(stream))) return Value::nil();
  auto byte = static_cast<uint8_t>(stream->input.bytes()[0]);
  stream->input.drop(1);
  return Value::fixnum(byte);
}

static Value read_character(Stream* stream) {
  TRY(stream->prepare_to_read());
  if (!TRY(has_input(stream))) return Value::nil();
  EncodingId encoding = stream->read_encoding();
  auto next_length = [&] {
    std::string_view bytes = stream->input.bytes();
    return precise_char_length(bytes.begin(), bytes.end(), encoding);
  };
  while (stream->input.size() > 0 && next_length().status == CharLength::incomplete && TRY(stream->fill())) continue;
  if (stream->input.size() == 0) return Value::nil();
  CharLength length = next_length();
  size_t count = length.status == CharLength::invalid ? min_char_length(encoding) : length.bytes;
  String* result = new_string({}, encoding);
  TRY(move_input(stream, result, std::min(count, stream->input.size())));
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

// Shows CR LF and CR as LF, by rewriting the buffer when either is next.
class UniversalNewlineSource final : public LineSource {
 public:
  explicit UniversalNewlineSource(Stream* stream) : stream_(stream) {}

  Result<std::string_view> peek() override {
    ByteQueue& input = stream_->input;
    size_t width = line_feed_.size();
    TRY(fill_to(width));
    if (dropped_ % width == 0 && input.bytes().starts_with(carriage_return_)) {
      TRY(fill_to(2 * width));
      input.drop(std::min(width, input.size()));
      if (!input.bytes().starts_with(line_feed_)) input.prepend(line_feed_);
    }
    // A wide CR may be cut off by the end of the buffer.
    size_t whole_size = input.size() < width ? input.size() : input.size() - (width - 1);
    return input.bytes().substr(0, std::min(input.bytes().find(carriage_return_, 1), std::max(whole_size, width)));
  }

  void drop(size_t count) override {
    stream_->input.drop(count);
    dropped_ += count;
  }

 private:
  Status fill_to(size_t count) {
    while (stream_->input.size() < count && TRY(stream_->fill())) continue;
    return success;
  }

  Stream* stream_;
  std::string carriage_return_ = encode_ascii("\r", stream_->read_encoding());
  std::string line_feed_ = encode_ascii("\n", stream_->read_encoding());
  size_t dropped_ = 0;
};
}  // namespace

template <class Source>
static Value read_line(Stream* stream, Value separator, ToInt limit, Value chomp) {
  TRY(stream->prepare_to_read());
  Source source(stream);
  Line line = TRY(take_line(source, stream->read_encoding(), {separator.try_as<String>(), limit, chomp.is_truthy()}));
  if (line.text && !line.is_cut_short) set_last_line_number(++stream->line_number);
  return Value::cell_or_nil(line.text);
}

static Value gets(Stream* stream, Optional<Value> first, Optional<Value> second, Keywords keywords) {
  Value chomp = keywords ? keywords->find_identical("chomp"_sym) : Value::undefined();
  if (chomp.is_undefined()) chomp = Value::nil();
  Value line = TRY(first || get_ivar_or_nil(stream, "decodes"_sym).is_truthy()
                       ? call_primitive("io_next_line"_sym, stream, first.value_or(Value::undefined()),
                                        second.value_or(Value::undefined()), chomp)
                       : read_line<StreamSource>(stream, Value::cell_or_nil(TRY(line_separator({}))), {-1}, chomp));
  set_special(Special::last_line, line);
  return line;
}

static Value is_eof(Stream* stream) {
  TRY(stream->prepare_to_read());
  return Value::boolean(!TRY(has_input(stream)));
}

static Value push_back(Stream* stream, String* bytes) {
  stream->input.prepend(bytes->bytes());
  return Value::nil();
}

static Value buffered_count(Stream* stream) { return Value::fixnum(stream->input.size()); }

// Gives the caller's buffer these bytes. It keeps its encoding.
static Value fill_buffer(Mutable<String> buffer, String* bytes) {
  EncodingId encoding = buffer->encoding();
  buffer->replace(bytes);
  buffer->set_encoding(encoding);
  return buffer.value();
}

BUILTINS {
  define_method(classes.io, "gets", gets);
  define_method(classes.io, "getbyte", getbyte);
  define_method(classes.io, "eof?", is_eof);
  define_primitive("io_read_bytes", read_bytes);
  define_primitive("io_read_partial", read_partial);
  define_primitive("io_read_at", read_at);
  define_primitive("io_read_byte", getbyte);
  define_primitive("io_read_character", read_character);
  define_primitive("io_read_line", read_line<StreamSource>);
  define_primitive("io_read_universal_line", read_line<UniversalNewlineSource>);
  define_primitive("io_push_back", push_back);
  define_primitive("io_buffered_count", buffered_count);
  define_primitive("fill_buffer", fill_buffer);
}

}  // namespace shinku

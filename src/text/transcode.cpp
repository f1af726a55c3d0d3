// The conversion loop: what is held between calls, and how a failure is described.
#include "text/transcode.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "text/codec.h"
#include "text/utf8.h"

namespace shinku {

std::unique_ptr<Transcoder> Transcoder::open(EncodingId source, EncodingId destination) {
  std::unique_ptr<Transcoder> transcoder(new Transcoder);
  transcoder->source_ = source;
  transcoder->destination_ = destination;
  transcoder->reader_ = Codec::open(source);
  transcoder->writer_ = Codec::open(destination);
  return transcoder->reader_ && transcoder->writer_ ? std::move(transcoder) : nullptr;
}

Transcoder::~Transcoder() = default;

Transcoder::Status Transcoder::convert(std::string_view& input, std::string& output, bool partial, size_t room) {
  size_t size_limit = output.size() + std::min(room, SIZE_MAX - output.size());
  output += unwritten_;
  unwritten_.clear();
  Status status = convert_all(input, output, partial, size_limit);
  if (output.size() <= size_limit) return status;
  unwritten_.assign(output, size_limit);
  output.resize(size_limit);
  return Status::destination_buffer_full;
}

static bool maps_directly(EncodingId id) {
  bool is_unicode_form = id == EncodingId::utf_8 || (id >= EncodingId::utf_16be && id <= EncodingId::utf_32le);
  return is_unicode_form || (is_single_byte(id) && !is_dummy(id));
}

// Which byte of a unit holds an ASCII character. The others are zero.
static size_t ascii_byte_index(EncodingId id) {
  bool is_big_endian = id == EncodingId::utf_16be || id == EncodingId::utf_32be;
  return is_big_endian ? min_char_length(id) - 1 : 0;
}

// Converts the ASCII characters at the start of the input, as far as there is room. Returns how many bytes they make.
static size_t convert_ascii(std::string_view& input, EncodingId from, char* out, size_t room, EncodingId to) {
  size_t from_unit = min_char_length(from);
  size_t to_unit = min_char_length(to);
  size_t from_index = ascii_byte_index(from);
  size_t to_shift = ascii_byte_index(to) * 8;
  uint32_t forbidden = (UINT32_MAX >> (32 - from_unit * 8)) & ~(0x7FU << from_index * 8);
  const char* at = input.begin();
  size_t size = 0;
  // It reads and writes four bytes, whatever the units are.
  for (uint32_t unit; input.end() - at >= 4 && size + 4 <= room; at += from_unit, size += to_unit) {
    std::memcpy(&unit, at, sizeof unit);
    if ((unit & forbidden) != 0) break;
    unit = uint8_t(at[from_index]) << to_shift;
    std::memcpy(out + size, &unit, sizeof unit);
  }
  input.remove_prefix(at - input.begin());
  return size;
}

// A shorter way for as long as nothing can go wrong.
void Transcoder::convert_valid_run(std::string_view& input, std::string& output, size_t size_limit) const {
  char buffer[256];
  size_t size = 0;
  while (!input.empty() && output.size() + size < size_limit) {
    if (size + max_char_bytes > sizeof buffer) output.append(buffer, std::exchange(size, 0));
    size_t room = std::min(sizeof buffer - size, size_limit - output.size() - size);
    if (size_t count = convert_ascii(input, source_, buffer + size, room, destination_)) {
      size += count;
      continue;
    }
    CharLength length = precise_char_length(input.begin(), input.end(), source_);
    if (!length.is_valid()) break;
    std::optional<uint32_t> code = to_unicode(decode_char(input.data(), length.bytes, source_), source_);
    if (!code || !(code = from_unicode(*code, destination_))) break;
    size += encode_char(*code, destination_, buffer + size);
    input.remove_prefix(length.bytes);
  }
  output.append(buffer, size);
}

// Stops once the output has passed its limit, by one character at most.
Transcoder::Status Transcoder::convert_all(std::string_view& input, std::string& output, bool partial,
                                           size_t size_limit) {
  // In UTF8-MAC, a letter may combine with what follows it.
  bool copies_ascii =
      is_ascii_compatible(source_) && is_ascii_compatible(destination_) && source_ != EncodingId::utf8_mac;
  bool is_direct = maps_directly(source_) && maps_directly(destination_);
  EncodingId first_target = source_ == EncodingId::utf_8 ? destination_ : EncodingId::utf_8;
  while (output.size() <= size_limit) {
    if (copies_ascii && unread_.empty()) {
      size_t run = ascii_prefix_length(input.substr(0, size_limit - output.size()));
      output += input.substr(0, run);
      input.remove_prefix(run);
    }
    if (is_direct && unread_.empty()) convert_valid_run(input, output, size_limit);
    if (unread_.empty() && input.empty()) {
      if (partial) return Status::source_buffer_empty;
      writer_->finish(output);
      return Status::finished;
    }

    // The character may begin in the held bytes and end in the input.
    std::string joined;
    if (!unread_.empty()) joined.append(unread_).append(input.substr(0, max_char_bytes));
    std::string_view text = unread_.empty() ? input : joined;
    Codec::Reading reading = reader_->read(text);
    std::string_view bytes = text.substr(0, reading.bytes);
    size_t taken = std::min(text.size(), std::max<size_t>(unread_.size(), reading.bytes + reading.bytes_examined));
    input.remove_prefix(taken - unread_.size());
    if (taken > bytes.size() || !unread_.empty()) unread_ = text.substr(bytes.size(), taken - bytes.size());

    switch (reading.status) {
      case Codec::Reading::valid: break;
      case Codec::Reading::invalid: return fail(Status::invalid_byte_sequence, source_, first_target, bytes);
      case Codec::Reading::undefined: return fail(Status::undefined_conversion, source_, first_target, bytes);
      case Codec::Reading::incomplete:
        if (!partial) return fail(Status::incomplete_input, source_, first_target, bytes);
        unread_ = bytes;
        return Status::source_buffer_empty;
    }
    for (int index = 0; index < reading.code_count; index++) {
      if (writer_->write(reading.codes[index], output)) continue;
      char character[max_char_bytes];
      size_t length = utf8::encode(reading.codes[index], character);
      return fail(Status::undefined_conversion, EncodingId::utf_8, destination_, {character, length});
    }
  }
  return Status::destination_buffer_full;
}

Transcoder::Status Transcoder::fail(Status status, EncodingId source, EncodingId destination, std::string_view bytes) {
  error_ = {source, destination, std::string(bytes), status == Status::invalid_byte_sequence ? unread_ : ""};
  return status;
}

bool Transcoder::insert_output(std::string_view text, EncodingId id) {
  bool is_plain = is_ascii_compatible(id) && is_ascii(text);
  if ((id == destination_ && !is_dummy(id)) || (is_plain && is_ascii_compatible(destination_))) {
    unwritten_ += text;
    return true;
  }
  std::unique_ptr<Codec> reader = Codec::open(is_plain ? EncodingId::us_ascii : id);
  if (!reader) return false;
  std::string converted;
  while (!text.empty()) {
    Codec::Reading reading = reader->read(text);
    if (reading.status != Codec::Reading::valid) return false;
    for (int index = 0; index < reading.code_count; index++) {
      if (!writer_->write(reading.codes[index], converted)) return false;
    }
    text.remove_prefix(reading.bytes);
  }
  unwritten_ += converted;
  return true;
}

std::string Transcoder::put_back(size_t limit) {
  size_t kept = unread_.size() - std::min(limit, unread_.size());
  std::string bytes = unread_.substr(kept);
  unread_.resize(kept);
  return bytes;
}

}  // namespace shinku

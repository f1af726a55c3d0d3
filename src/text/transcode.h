// Conversion between encodings, a piece at a time: the base of String#encode and Encoding::Converter.
//
// Every conversion passes through Unicode, one character at a time, so that an error names its character exactly.
#pragma once

#include <memory>
#include <string>

#include "text/encoding.h"

namespace shinku {

// False where Ruby raises Encoding::ConverterNotFoundError. Binary has one: only its ASCII half converts.
bool has_converter(EncodingId);

class Codec;

class Transcoder {
 public:
  enum class Status : uint8_t {
    finished,
    source_buffer_empty,
    destination_buffer_full,
    invalid_byte_sequence,
    incomplete_input,
    undefined_conversion,
  };

  // As in Encoding::Converter#primitive_errinfo: the step that failed, of which one side is UTF-8.
  struct Error {
    EncodingId source;
    EncodingId destination;
    std::string bytes;       // In `source`.
    std::string read_again;  // Already taken from the input; the next call starts with them.
  };

  // Null if either encoding has no converter.
  static std::unique_ptr<Transcoder> open(EncodingId source, EncodingId destination);
  ~Transcoder();

  // Removes what it reads from the front of `input` and appends at most `room` bytes to `output`. With `partial`, more
  // input may follow. After an error the faulty bytes are gone: insert a replacement if wanted, and call again.
  Status convert(std::string_view& input, std::string& output, bool partial = false, size_t room = SIZE_MAX);
  [[nodiscard]] const Error& error() const { return error_; }

  // Queues text of any encoding to come out next. False if the destination cannot hold it.
  [[nodiscard]] bool insert_output(std::string_view text, EncodingId);
  // Takes back up to `limit` of the bytes that would be read again.
  std::string put_back(size_t limit = SIZE_MAX);

 private:
  Transcoder() = default;
  Status convert_all(std::string_view& input, std::string& output, bool partial, size_t size_limit);
  void convert_valid_run(std::string_view& input, std::string& output, size_t size_limit) const;
  Status fail(Status, EncodingId source, EncodingId destination, std::string_view bytes);

  EncodingId source_{};
  EncodingId destination_{};
  std::unique_ptr<Codec> reader_;
  std::unique_ptr<Codec> writer_;
  std::string unread_;     // Taken from the input and not yet converted.
  std::string unwritten_;  // Converted, and waiting for room.
  Error error_{};
};

// The Unicode character for a code point of a Unicode or single-byte encoding, and the reverse.
std::optional<uint32_t> to_unicode(uint32_t code, EncodingId);
std::optional<uint32_t> from_unicode(uint32_t code, EncodingId);

}  // namespace shinku

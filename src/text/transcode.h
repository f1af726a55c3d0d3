// Conversion between encodings, a piece at a time: the base of String#encode, Encoding::Converter and IO.
//
// Text passes through a row of steps. Each character goes all the way before the next is read, so that after an error
// the input stands just behind the character that caused it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "text/encoding.h"

namespace shinku {

namespace conversion {
class Step;
}

class Transcoder {
 public:
  // In the order of the C API's results.
  enum class Status : uint8_t {
    invalid_byte_sequence,
    undefined_conversion,
    destination_buffer_full,
    source_buffer_empty,
    finished,
    after_output,
    incomplete_input,
  };

  // With the values of Encoding::Converter's constants.
  enum Flag : uint32_t {
    invalid_mask = 0xF,
    invalid_replace = 0x2,
    undefined_mask = 0xF0,
    undefined_replace = 0x20,
    undefined_reference = 0x30,
    error_handlers = invalid_mask | undefined_mask,
    universal_newline = 0x100,
    crlf_newline = 0x1000,
    cr_newline = 0x2000,
    lf_newline = 0x4000,
    newline_decorators = universal_newline | crlf_newline | cr_newline | lf_newline,
    xml_text = 0x8000,
    xml_attribute_content = 0x10000,
    xml_attribute_quote = 0x100000,
    decorators = newline_decorators | xml_text | xml_attribute_content | xml_attribute_quote,
    // These are for one call.
    partial_input = 0x20000,  // More may follow.
    stop_after_output = 0x40000,
    reads_ahead = 0x1000000,  // Faster with several steps, for a caller that takes no input back after an error.
  };

  // A decorator has no encodings, and its name is the second.
  struct StepName {
    std::optional<EncodingId> source;
    std::optional<EncodingId> destination;
    std::string_view source_name;
    std::string_view destination_name;

    bool operator==(const StepName&) const = default;
  };

  struct Error {
    StepName step;
    std::string bytes;       // In the step's source encoding.
    std::string read_again;  // They were needed to see the fault. The next call starts with them.
  };

  // Without steps it copies bytes. Of the flags it heeds those for errors.
  explicit Transcoder(uint32_t flags = 0);
  ~Transcoder();
  // Null if there is no such conversion. Without encodings it only decorates.
  static std::unique_ptr<Transcoder> open(std::optional<EncodingId> source, std::optional<EncodingId> destination,
                                          uint32_t flags = 0);

  enum class Place : uint8_t { first, last, beside_text };  // The third stays where the text is ASCII-compatible.
  // These give false for what is unknown, and once text has passed.
  [[nodiscard]] bool add_route(EncodingId source, EncodingId destination);
  [[nodiscard]] bool add_decorator(std::string_view name, Place);
  void remove_newline_decorators();
  [[nodiscard]] std::vector<StepName> steps() const;
  [[nodiscard]] std::optional<EncodingId> source() const { return source_; }
  [[nodiscard]] std::optional<EncodingId> destination() const { return destination_; }
  [[nodiscard]] uint32_t flags() const { return flags_; }

  // Removes what it reads from the front of `input` and appends at most `room` bytes to `output`. After an error the
  // faulty bytes are gone: insert a replacement if wanted, and call again.
  Status convert(std::string_view& input, std::string& output, uint32_t flags = 0, size_t room = SIZE_MAX);
  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] bool has_failed() const;
  [[nodiscard]] const Error& error() const { return error_; }

  // What inserted text is converted to: the destination, or what the last step makes that of.
  [[nodiscard]] std::optional<EncodingId> insertion_encoding() const { return insertion_encoding_; }
  // Queues text to come out next. These two give false if it cannot be converted.
  [[nodiscard]] bool insert_output(std::string_view text, EncodingId);
  [[nodiscard]] bool set_replacement(std::string_view text, EncodingId);
  [[nodiscard]] std::pair<std::string_view, EncodingId> replacement() const;

  [[nodiscard]] size_t bytes_to_read_again() const { return bytes_to_read_again_; }
  // Takes back the last of those.
  std::string put_back(size_t limit = SIZE_MAX);

 private:
  struct Stage;
  struct Call;
  [[nodiscard]] bool ends_in_encoder() const;
  Status copy(Call&);
  Status run(Call&);
  bool advance(size_t index, Call&, std::optional<Status>& failure);
  Status fail(Status, size_t index, size_t bytes, size_t bytes_examined);
  bool recover();

  std::vector<Stage> stages_;
  size_t finished_stages_ = 0;
  std::optional<EncodingId> source_;
  std::optional<EncodingId> destination_;
  std::optional<EncodingId> insertion_encoding_;
  uint32_t flags_;
  Status status_ = Status::source_buffer_empty;
  bool has_started_ = false;
  std::string unwritten_;  // Converted, and waiting for room.
  size_t bytes_to_read_again_ = 0;
  std::optional<std::string> replacement_;
  EncodingId replacement_encoding_{};
  Error error_{};
};

// All at once. Empty if any error stands in the way.
std::optional<std::string> convert_text(std::string_view, EncodingId source, EncodingId destination);

// For UTF-16, ISO-2022-JP and the like: the encoding that one step turns them into.
std::optional<EncodingId> ascii_compatible_form(EncodingId);

// The Unicode character for a code point of a Unicode or single-byte encoding, and the reverse.
std::optional<uint32_t> to_unicode(uint32_t code, EncodingId);
std::optional<uint32_t> from_unicode(uint32_t code, EncodingId);

}  // namespace shinku

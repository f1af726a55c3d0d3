// A conversion under way: a Transcoder, with line endings and XML's special characters rewritten on the way in.
// Encoding::Converter and String#encode drive it, and deal with the errors that it does not replace.
#include <utility>

#include "core/encoding/encoding.h"
#include "core/string/edit.h"
#include "core/string/scratch.h"
#include "runtime/array.h"
#include "runtime/hash.h"
#include "text/transcode.h"

namespace shinku {
namespace {

// The values of Encoding::Converter's constants.
enum Decorator : uint32_t {
  universal_newline = 0x100,
  crlf_newline = 0x1000,
  cr_newline = 0x2000,
  lf_newline = 0x4000,
  xml_text = 0x8000,
  xml_attribute_content = 0x10000,
  xml_attribute_quote = 0x100000,
};

constexpr uint32_t invalid_mask = 0xF, invalid_replace = 0x2, undefined_mask = 0xF0, undefined_replace = 0x20;

using Outcome = Transcoder::Status;

struct Stream : Native<Stream> {
  std::unique_ptr<Transcoder> transcoder;  // Null if it only decorates.
  std::string unwritten;                   // Without a transcoder: what waits for room.
  EncodingId source = EncodingId::binary;
  uint32_t decorators = 0;
  bool replaces_invalid = false;
  bool replaces_undefined = false;
  bool follows_carriage_return = false;
  bool is_closed = false;

  // What stands for this character. Empty if it stands for itself.
  [[nodiscard]] std::string_view substitute(uint32_t code) const {
    bool escapes_xml = (decorators & (xml_text | xml_attribute_content)) != 0;
    bool escapes_quotes = (decorators & xml_attribute_content) != 0;
    bool unifies_newlines = (decorators & (universal_newline | lf_newline)) != 0;
    switch (code) {
      case '&': return escapes_xml ? "&amp;" : "";
      case '<': return escapes_xml ? "&lt;" : "";
      case '>': return escapes_xml ? "&gt;" : "";
      case '"': return escapes_quotes ? "&quot;" : "";
      case '\'': return escapes_quotes ? "&apos;" : "";
      case '\r': return unifies_newlines ? "\n" : "";
      case '\n':
        return decorators & crlf_newline ? "\r\n" : decorators & cr_newline ? "\r" : unifies_newlines ? "\n" : "";
      default: return "";
    }
  }

  [[nodiscard]] uint32_t unit_at(const char* at) const {
    if (min_char_length(source) == 1) return uint8_t(*at);
    uint32_t unit = 0;
    bool is_big_endian = family_of(source) == EncodingFamily::utf_16be || family_of(source) == EncodingFamily::utf_32be;
    for (int size = min_char_length(source), index = 0; index < size; index++) {
      unit = unit << 8 | uint8_t(at[is_big_endian ? index : size - 1 - index]);
    }
    return unit;
  }

  // How many bytes come before the first character that has a substitute.
  [[nodiscard]] size_t plain_length(std::string_view input) const {
    size_t unit = min_char_length(source);
    for (size_t at = 0; decorators != 0 && at + unit <= input.size(); at += unit) {
      if (!substitute(unit_at(&input[at])).empty()) return at;
    }
    return input.size();
  }

  bool insert(std::string_view text, EncodingId encoding) {
    if (transcoder) return transcoder->insert_output(text, encoding);
    unwritten += text;
    return true;
  }

  Outcome pass_on(std::string_view& input, std::string& output, bool partial, size_t room) {
    if (transcoder) return transcoder->convert(input, output, partial, room - output.size());
    unwritten += std::exchange(input, input.substr(input.size()));
    size_t count = std::min(unwritten.size(), room - output.size());
    output.append(unwritten, 0, count);
    unwritten.erase(0, count);
    if (!unwritten.empty()) return Outcome::destination_buffer_full;
    return partial ? Outcome::source_buffer_empty : Outcome::finished;
  }

  [[nodiscard]] bool replaces(Outcome outcome) const {
    if (outcome == Outcome::undefined_conversion) return replaces_undefined;
    return replaces_invalid && (outcome == Outcome::invalid_byte_sequence || outcome == Outcome::incomplete_input);
  }

  // `room` is for all of the output.
  Outcome run(std::string_view& input, std::string& output, bool partial, size_t room) {
    while (true) {
      std::string_view plain = input.substr(0, plain_length(input));
      bool is_last = plain.size() == input.size();
      follows_carriage_return &= plain.empty();
      Outcome outcome = pass_on(plain, output, partial && is_last, room);
      input.remove_prefix(plain.data() - input.data());
      if (outcome != Outcome::finished) return outcome;
      if (is_last) {
        if (!(decorators & xml_attribute_quote) || std::exchange(is_closed, true)) return outcome;
        insert("\"", EncodingId::us_ascii);
        continue;
      }
      uint32_t code = unit_at(input.data());
      input.remove_prefix(min_char_length(source));
      if (code != '\n' || !follows_carriage_return) insert(substitute(code), EncodingId::us_ascii);
      follows_carriage_return = code == '\r';
    }
  }
};

// Both encodings are nil for decorators alone. It returns nil if there is no such conversion.
Value open(Value source, Value destination, ToInt flags) {
  Stream* stream = Stream::create(classes.object);
  if (!source.is_nil()) {
    stream->source = TRY(coerce_to_encoding(source));
    stream->transcoder = Transcoder::open(stream->source, TRY(coerce_to_encoding(destination)));
    if (!stream->transcoder) return Value::nil();
  }
  stream->decorators = flags & (universal_newline | crlf_newline | cr_newline | lf_newline | xml_text |
                                xml_attribute_content | xml_attribute_quote);
  stream->replaces_invalid = (flags & invalid_mask) == invalid_replace;
  stream->replaces_undefined = (flags & undefined_mask) == undefined_replace;
  if (stream->decorators & xml_attribute_quote) stream->insert("\"", EncodingId::us_ascii);
  return stream;
}

// Moves bytes from the front of source to the end of destination. room may be nil.
Value run(Stream* stream, String* source, Mutable<String> destination, Value room, Value partial, String* replacement) {
  static constexpr std::string_view outcome_names[] = {
      "finished",         "source_buffer_empty", "destination_buffer_full", "invalid_byte_sequence",
      "incomplete_input", "undefined_conversion"};
  size_t limit = room.is_nil() ? SIZE_MAX : TRY(coerce_to_int(room));
  if (source->size() > 0) TRY(check_mutable(source));
  std::string_view whole = source->bytes();
  std::string_view input = whole;
  std::string output;
  Outcome outcome = stream->run(input, output, partial.is_truthy(), limit);
  while (stream->replaces(outcome) && stream->insert(replacement->bytes(), replacement->encoding())) {
    outcome = stream->run(input, output, partial.is_truthy(), limit);
  }
  if (input.size() < whole.size()) source->splice(0, whole.size() - input.size(), {});
  TRY(check_string_size(destination->size() + output.size()));
  destination->append(output, CodeRange::unknown);
  return intern(outcome_names[static_cast<size_t>(outcome)]);
}

// The encodings of the step that failed, the faulty bytes, and those that will be read again.
Value error(Stream* stream) {
  const Transcoder::Error& error = stream->transcoder->error();
  return array_of(encoding_object(error.source), encoding_object(error.destination),
                  new_string(error.bytes, EncodingId::binary), new_string(error.read_again, EncodingId::binary));
}

Value insert(Stream* stream, String* text) { return Value::boolean(stream->insert(text->bytes(), text->encoding())); }

Value put_back(Stream* stream, Optional<ToInt> limit) {
  if (!stream->transcoder) return new_string({}, EncodingId::binary);
  return new_string(stream->transcoder->put_back(limit ? std::max<int64_t>(*limit, 0) : SIZE_MAX), stream->source);
}

bool keeps_its_bytes(String* string, EncodingId target) {
  return string->encoding() == target || (string->is_ascii() && is_ascii_compatible(target));
}

// A new String, or null if any error stands in the way.
String* try_transcode(String* string, EncodingId target) {
  if (keeps_its_bytes(string, target)) {
    String* copy = copy_string(string);
    copy->set_encoding(target);
    return copy;
  }
  std::unique_ptr<Transcoder> transcoder = Transcoder::open(string->encoding(), target);
  std::string_view input = string->bytes();
  std::string output;
  return transcoder && transcoder->convert(input, output) == Outcome::finished ? new_string(output, target) : nullptr;
}

Value try_transcode_primitive(String* string, Value target) {
  EncodingId encoding = TRY(coerce_to_encoding(target));
  if (!keeps_its_bytes(string, encoding)) TRY(check_scratch_size(string->size() * min_char_length(encoding)));
  return Value::cell_or_nil(try_transcode(string, encoding));
}

}  // namespace

String* transcode_if_possible(String* string, EncodingId target) {
  String* converted = string->encoding() == target ? nullptr : try_transcode(string, target);
  return converted ? converted : string;
}

Result<String*> transcode(String* string, EncodingId target) {
  String* converted = transcode_if_possible(string, target);
  if (converted->encoding() == target) return converted;
  Value source = encoding_object(string->encoding());
  return coerce_to_string(TRY(call_primitive("convert_text"_sym, string, source, encoding_object(target), new_hash())));
}

BUILTINS {
  define_primitive("open_conversion", open);
  define_primitive("run_conversion", run);
  define_primitive("conversion_error", error);
  define_primitive("insert_into_conversion", insert);
  define_primitive("put_back_from_conversion", put_back);
  define_primitive("try_transcode", try_transcode_primitive);
}

}  // namespace shinku

#include "core/io/conversion.h"

#include "core/encoding/conversion.h"
#include "core/encoding/encoding.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"

namespace shinku {
namespace {

constexpr uint32_t write_only_flags = Transcoder::crlf_newline | Transcoder::cr_newline | Transcoder::lf_newline;

ConversionOptions options_of(Stream* stream, uint32_t kept_flags) {
  return {stream->conversion_flags & kept_flags, get_ivar(stream, "replacement"_sym).try_as<String>(),
          get_ivar_or_nil(stream, "fallback"_sym)};
}

Status open(std::unique_ptr<Transcoder>& place, ConversionEnd source, ConversionEnd destination,
            const ConversionOptions& options) {
  if (!place) place = open_conversion(source, destination, options);
  return place ? Status(success) : raise_no_converter(source, destination, options.flags);
}

// Converts of the buffered bytes at most so many, and returns whether it made any characters.
Result<bool> decode(Stream* stream, size_t most_bytes, uint32_t flags) {
  Transcoder& decoder = *stream->decoder;
  std::string_view input = stream->input.bytes().substr(0, most_bytes);
  size_t size = input.size();
  std::string output;
  decoder.convert(input, output, flags);
  stream->input.drop(size - input.size());
  stream->input.prepend(decoder.put_back());
  // Like the bytes that caused it, what came before an error is lost.
  TRY(check_conversion(decoder));
  stream->decoded.append(output);
  return !output.empty();
}

// Of the keywords, which may be nil, it takes the replacement and the fallback.
Value set_conversion(Stream* stream, Value internal, ToInt flags, Value keywords) {
  ConversionOptions options = TRY(parse_conversion_options(keywords.try_as<Hash>()));
  claim(stream, Access::write);
  stream->internal = try_as_encoding(internal);
  stream->conversion_flags = static_cast<uint32_t>(flags);
  if (options.replacement || !options.fallback.is_nil() || !get_ivar(stream, "fallback"_sym).is_undefined()) {
    set_ivar(stream, "replacement"_sym, Value::cell_or_nil(options.replacement));
    set_ivar(stream, "fallback"_sym, options.fallback);
  }
  stream->forget_decoding();
  stream->encoder.reset();
  return Value::nil();
}

Value copy_conversion(Stream* stream, Stream* other) {
  stream->external = other->external;
  TRY(set_conversion(stream, other->internal ? encoding_object(*other->internal) : Value::nil(),
                     {other->conversion_flags}, Value::nil()));
  for (Symbol name : {"replacement"_sym, "fallback"_sym}) {
    if (Value value = get_ivar(other, name); !value.is_undefined()) set_ivar(stream, name, value);
  }
  return Value::nil();
}

Value flags_with_options(ToInt flags, Hash* keywords) {
  return Value::fixnum(TRY(parse_conversion_options(keywords, flags)).flags);
}

Value conversion_flags(Stream* stream) { return Value::fixnum(stream->conversion_flags); }
Value internal_encoding(Stream* self) { return self->internal ? encoding_object(*self->internal) : Value::nil(); }

}  // namespace

Result<bool> decode_more(Stream* stream, Decoding amount) {
  constexpr uint32_t by_character = Transcoder::partial_input | Transcoder::stop_after_output;
  constexpr uint32_t at_once = Transcoder::partial_input | Transcoder::reads_ahead;
  // While it waits, another thread may close the stream or set its encodings.
  for (bool is_at_end = false;; is_at_end = !TRY(stream->fill())) {
    TRY(stream->check_open());
    ConversionEnd source = stream->internal ? stream->read_encoding() : ConversionEnd();
    ConversionEnd destination = stream->internal ? *stream->internal : ConversionEnd();
    if (!stream->decoder) TRY(open(stream->decoder, source, destination, options_of(stream, ~write_only_flags)));
    bool has_more = false;
    if (amount == Decoding::line && source.id != EncodingId::ibm037) {
      // In all the others, a line cannot end without one of these bytes.
      std::string_view bytes = stream->input.bytes();
      bytes = bytes.substr(0, bytes.find('\n'));
      has_more = TRY(decode(stream, std::min(bytes.find('\r'), bytes.size()), at_once));
    }
    has_more |= TRY(decode(stream, SIZE_MAX, is_at_end ? 0 : amount == Decoding::all ? at_once : by_character));
    if (has_more) return true;
    if (stream->decoder->status() == Transcoder::Status::finished) {
      stream->decoder.reset();
      return false;
    }
  }
}

Result<String*> encode_for_writing(Stream* stream, String* text) {
  constexpr uint32_t stateful = Transcoder::xml_attribute_quote;
  uint32_t flags = ~uint32_t{Transcoder::universal_newline};
  ConversionEnd source;
  ConversionEnd destination;
  if (stream->external && stream->external != EncodingId::binary) {
    // What has no state is done first, so that the Transcoder sees only one encoding.
    std::optional<EncodingId> plain = ascii_compatible_form(*stream->external);
    if (plain) {
      source = *plain;
      destination = *stream->external;
    }
    text = TRY(encode_string(text, text->encoding(), plain.value_or(*stream->external),
                             options_of(stream, flags & ~stateful)));
    claim(stream, Access::write);
    if (!plain && !(stream->conversion_flags & stateful)) return text;
    flags = Transcoder::error_handlers | stateful;
  } else if (!is_ascii_compatible(text->encoding()) && (stream->conversion_flags & Transcoder::newline_decorators)) {
    return raise(classes.argument_error, "ASCII incompatible string written for text mode IO without encoding ",
                 "conversion: ", encoding_name(text->encoding()));
  }
  if (!stream->encoder) TRY(open(stream->encoder, source, destination, options_of(stream, flags)));
  String* bytes = new_string({}, EncodingId::binary);
  std::string_view input = text->bytes();
  TRY(convert_onto(bytes, *stream->encoder, input, Transcoder::partial_input));
  TRY(check_conversion(*stream->encoder));
  return bytes;
}

BUILTINS {
  define_method(classes.io, "internal_encoding", internal_encoding);
  define_primitive("io_internal", internal_encoding);
  define_primitive("io_conversion_flags", conversion_flags);
  define_primitive("io_set_conversion", set_conversion);
  define_primitive("io_copy_conversion", copy_conversion);
  define_primitive("conversion_flags", flags_with_options);
}

}  // namespace shinku

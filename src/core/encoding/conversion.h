// What String#encode, Encoding::Converter, IO and the C API share: options, opening a Transcoder, and its errors.
#pragma once

#include "runtime/values/hash.h"
#include "runtime/values/string.h"
#include "text/transcode.h"

namespace shinku {

struct ConversionOptions {
  uint32_t flags = 0;  // Transcoder's.
  String* replacement = nullptr;
  Value fallback = Value::nil();
};

// Adds what the keywords, which may be null, say to the flags.
Result<ConversionOptions> parse_conversion_options(Hash* keywords, uint32_t flags = 0);

// One end of a conversion. A name that is unknown is kept for the error message, and "" stands for no encoding.
struct ConversionEnd {
  std::optional<EncodingId> id;
  std::string_view name = "";

  ConversionEnd() = default;
  ConversionEnd(EncodingId id) : id(id), name(encoding_name(id)) {}
  explicit ConversionEnd(std::string_view name);
};
Result<ConversionEnd> coerce_to_conversion_end(Value value);

// Null if there is no such conversion. One end may be the name of a decorator, if the other is "".
std::unique_ptr<Transcoder> open_conversion(ConversionEnd source, ConversionEnd destination, const ConversionOptions&);
// "UTF-8 to EUC-JP with crlf_newline"
std::string describe_conversion(ConversionEnd source, ConversionEnd destination, uint32_t flags);
Value no_converter_error(ConversionEnd source, ConversionEnd destination, uint32_t flags);
[[gnu::cold]] Unwind raise_no_converter(ConversionEnd source, ConversionEnd destination, uint32_t flags);

// The exception for the error at which it stopped, or nil.
Value conversion_error(const Transcoder&);
Status check_conversion(const Transcoder&);

// As Transcoder::convert, onto the end of a String. It raises only for lack of memory.
Status convert_onto(String* target, Transcoder&, std::string_view& input, uint32_t flags, size_t room = SIZE_MAX);

// As String#encode. The result is the String itself if nothing changes.
Result<String*> encode_string(String* string, ConversionEnd source, ConversionEnd destination,
                              const ConversionOptions& = {});

}  // namespace shinku

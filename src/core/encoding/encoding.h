// Encoding objects, the default encodings, and which encodings can be mixed.
#pragma once

#include <optional>

#include "runtime/values/string.h"

namespace shinku {

// The one Encoding object of this id.
Value encoding_object(EncodingId id);
// Empty unless the value is an Encoding.
std::optional<EncodingId> try_as_encoding(Value value);
// An Encoding, or a name through to_str. Raises if it is unknown.
Result<EncodingId> coerce_to_encoding(Value value);
// As find_encoding, and also "locale", "external", "filesystem" and "internal".
std::optional<EncodingId> resolve_encoding_name(std::string_view name);
Result<EncodingId> define_dummy_encoding(std::string_view name);
// The encoding of a String, Symbol, Regexp or Encoding.
std::optional<EncodingId> encoding_of_value(Value value);

EncodingId locale_encoding();
EncodingId default_external_encoding();
std::optional<EncodingId> default_internal_encoding();
// What inspect methods give: the default internal or else external encoding, or US-ASCII if that is not compatible.
EncodingId inspect_encoding();

// compatible_encoding and check_compatible, for two Strings, are in runtime/values/string.h.

// Raises Encoding::CompatibilityError unless the encoding is ASCII-compatible.
Status check_ascii_compatible(EncodingId id);
// "invalid byte sequence in UTF-8"
[[gnu::cold]] Unwind raise_invalid_bytes(EncodingId id);

// As String#scrub, with a replacement that may be null. It is the same String if that is valid.
Result<String*> scrub_string(String* string, String* replacement);

// The text in another encoding, as String#encode without options gives it. It may be the same String.
Result<String*> transcode(String* string, EncodingId target);
// The same, but the String itself if it cannot be converted.
String* transcode_if_possible(String* string, EncodingId target);

}  // namespace shinku

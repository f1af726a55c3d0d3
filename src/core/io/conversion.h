// Converting what passes through an IO. A Transcoder for each direction keeps its state from call to call.
#pragma once

#include "core/io/stream.h"

namespace shinku {

// How much one call may convert. What has been converted can no longer be read as bytes.
enum class Decoding : uint8_t { character, line, all };

// Adds to `decoded`, waiting for input if it has to. False at the end.
Result<bool> decode_more(Stream*, Decoding);
// The bytes to write for this text.
Result<String*> encode_for_writing(Stream*, String* text);

}  // namespace shinku

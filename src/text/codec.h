// One side of a conversion: reads an encoding's characters as Unicode, or writes them. Transcoder joins two.
#pragma once

#include <memory>
#include <string>

#include "text/encoding.h"

namespace shinku {

class Codec {
 public:
  struct Reading {
    enum Status : uint8_t { valid, invalid, incomplete, undefined } status;
    uint8_t bytes;
    uint8_t bytes_examined = 0;  // After invalid bytes, how many more it took to see that.
    uint8_t code_count = 0;      // Zero for an escape sequence or a byte order mark.
    uint32_t codes[4] = {};
  };

  // Null if there is no converter. A codec may keep state, so it serves one direction of one text.
  static std::unique_ptr<Codec> open(EncodingId);
  virtual ~Codec() = default;

  // Reads one character from text that is not empty.
  virtual Reading read(std::string_view) = 0;
  // False if the encoding lacks the character.
  virtual bool write(uint32_t code, std::string& out) = 0;
  // Returns a stateful encoding to its first state.
  virtual void finish(std::string&) {}
};

// The name in the system's iconv. Empty if the encoding is converted by hand or not at all.
std::string_view iconv_name(EncodingId);

}  // namespace shinku

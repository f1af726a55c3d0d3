// Dividing bytes into lines, as `gets` does for IO and StringIO.
#pragma once

#include <string>

#include "runtime/values/string.h"

namespace shinku {

class LineSource {
 public:
  // The next bytes, which are none only at the end.
  virtual Result<std::string_view> peek() = 0;
  virtual void drop(size_t count) = 0;

 protected:
  ~LineSource() = default;
};

struct LineFormat {
  String* separator;  // Null for everything, and empty for paragraphs.
  int64_t limit;      // In bytes, though a character is never split. Negative for none.
  bool chomp;
};

struct Line {
  String* text;  // Null at the end.
  bool is_cut_short;
};

Result<Line> take_line(LineSource& source, EncodingId encoding, const LineFormat& format);

std::string encode_ascii(std::string_view text, EncodingId encoding);

// $.
void set_last_line_number(int64_t number);

}  // namespace shinku

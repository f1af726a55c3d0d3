// The numeric conversions of Kernel#format.
#pragma once

#include "runtime/values/string.h"

namespace shinku {

// One directive, such as %-08.3f.
struct FormatSpecification {
  char conversion = 0;
  bool aligns_left = false;
  bool pads_with_zeros = false;
  bool is_alternate = false;
  char positive_sign = 0;  // Or a plus or a space.
  int width = -1;
  int precision = -1;
};

void append_repeated(String* out, char byte, int64_t count);

// These convert the value as Integer() and Float() do.
Status format_integer(String* out, const FormatSpecification& specification, Value value);
Status format_float(String* out, const FormatSpecification& specification, Value value);

}  // namespace shinku

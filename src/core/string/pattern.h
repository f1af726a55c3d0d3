// The argument of String's methods that take either a Regexp or a substring.
#pragma once

#include "runtime/value.h"

namespace shinku {

enum class PatternError : uint8_t { wrong_type, type_mismatch };
// A Regexp, or a String through to_str.
Value coerce_to_pattern(Value argument, PatternError error = PatternError::wrong_type);

}  // namespace shinku

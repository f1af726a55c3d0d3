// The argument of String's methods that take either a Regexp or a substring.
#pragma once

#include "runtime/value.h"

namespace shinku {

// A Regexp, or a String through to_str.
Value coerce_to_pattern(Value argument);

}  // namespace shinku

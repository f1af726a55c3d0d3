// The switches behind $VERBOSE and Warning[]. errors.h has the usual way to warn.
#pragma once

#include "runtime/errors/errors.h"

namespace shinku {

struct WarningSettings {
  Value verbose = Value::boolean(false);  // nil silences every warning.
  bool deprecated = false;
  bool experimental = true;
  bool performance = false;
  bool strict_unused_block = false;
};
extern WarningSettings warning_settings;

// As warn, but about another place. path may be null.
Status warn_at(WarningLevel level, String* path, int32_t line, Message message);

// Whether each raise is reported, as it is under $DEBUG.
inline bool traces_exceptions = false;

}  // namespace shinku

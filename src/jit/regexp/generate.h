// Machine code for hot regexps, as regexp/machine_code.h wants it.
#pragma once

#include "regexp/machine_code.h"

namespace shinku::jit {

std::vector<uint8_t> generate_regexp_code(const regexp::Program& program);

}  // namespace shinku::jit

// Compiled code, and why it was left, as text for people.
#pragma once

#include <string>

#include "jit/compiled_code.h"

namespace shinku::jit {

// "name file:line"
std::string describe(Site site);
// Its instructions, under the lines of source that they come from.
std::string list_machine_code(const CompiledCode* code, size_t instruction_bytes);
// What the compiled code did not expect there, and what a program can do about it.
std::string explain_exit(Site site, bool is_failure);

}  // namespace shinku::jit

// Prism's errors as the message of a Ruby exception.
#pragma once

#include "compiler/compile.h"
#include "compiler/tree.h"

namespace shinku::compiler {

// The parser must have at least one error.
CompileError describe_errors(const pm_parser_t& parser, std::string_view path);

}  // namespace shinku::compiler

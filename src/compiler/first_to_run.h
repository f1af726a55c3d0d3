// Which part of a statement gives its line event the line. CRuby takes that of the statement's first instruction.
#pragma once

#include "compiler/tree.h"

namespace shinku::compiler {

// None if the statements inside it speak for it.
Node first_to_run(Node statement);

}  // namespace shinku::compiler

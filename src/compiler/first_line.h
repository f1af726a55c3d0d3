// CRuby counts a statement at the line of its first instruction, which need not be the line where it starts.
#pragma once

#include <optional>

#include "compiler/tree.h"

namespace shinku::compiler {

// Whether CRuby has no instruction for the node where its value is not used.
bool is_inert(Node node);
// Whether a condition's truth is known from its syntax.
bool is_constant_condition(Node node);
// None if a statement inside the node runs first, or nothing does. is_void says that its value is not used.
std::optional<int32_t> first_line(const Source& source, Node node, bool is_void);

}  // namespace shinku::compiler

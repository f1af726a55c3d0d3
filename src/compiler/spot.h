// The part of an expression that an error message points at.
#pragma once

#include "compiler/compile.h"
#include "compiler/tree.h"

namespace shinku::compiler {

// The node that an instruction was made for.
struct Origin {
  Node node;
  bool is_read = false;  // Of the target of an assignment such as `a.b += c`.
};

// None for syntax that has no such part.
std::optional<SourceSpan> spot_of(Origin origin, bool wants_arguments, const Source& source);

}  // namespace shinku::compiler

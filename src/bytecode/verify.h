// Checks that an image's code keeps the rules on which the interpreter and the JIT rely without checking.
#pragma once

#include <optional>
#include <string>

#include "bytecode/image.h"

namespace shinku {

// Describes the first fault, if there is one. The image's slices are trusted to lie within it.
std::optional<std::string> verify(const UnitImage& unit);

}  // namespace shinku

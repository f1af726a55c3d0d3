// Classes and modules by their full names, as Marshal refers to them.
#pragma once

#include "runtime/value.h"

namespace shinku::marshal {

// Private constants count, and autoloads run. Raises ArgumentError if there is none.
Result<Module*> module_at_path(String* path);

}  // namespace shinku::marshal

// Each Ractor has IO objects of its own on the standard descriptors.
#pragma once

#include "runtime/value.h"

namespace shinku {

Cell* new_standard_stream(int descriptor);

}  // namespace shinku

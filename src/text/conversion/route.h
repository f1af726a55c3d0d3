// Which steps lead from one encoding to another.
#pragma once

#include <vector>

#include "text/conversion/step.h"

namespace shinku::conversion {

// The fewest that do. None if there is no way, or if the two are the same.
std::vector<std::unique_ptr<Step>> open_route(EncodingId source, EncodingId destination);

}  // namespace shinku::conversion

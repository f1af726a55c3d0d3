// Which steps lead from one encoding to another.
#pragma once

#include <array>

#include "text/conversion/step.h"

namespace shinku::conversion {

// Null after the last. No encoding is more than three steps from UTF-8.
using Route = std::array<std::unique_ptr<Step>, 6>;

// The fewest that do. None if there is no way, or if the two are the same.
Route open_route(EncodingId source, EncodingId destination);

}  // namespace shinku::conversion

// Remembering where each object was allocated.
#pragma once

namespace shinku {

void define_allocation_tracing();

}  // namespace shinku

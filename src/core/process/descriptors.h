// A child's descriptors, between fork and exec.
#pragma once

namespace shinku {

// Marks all from this one up to be closed by exec. It allocates nothing.
void close_on_exec_from(int first);

}  // namespace shinku

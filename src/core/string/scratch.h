// Text that is put together in a std::string, and then copied into a String.
#pragma once

#include <string>

#include "heap/outside.h"
#include "runtime/errors/errors.h"
#include "runtime/values/string.h"

namespace shinku {

// Raises NoMemoryError unless there is room for both. While the std::string doubles, its two buffers exist at once.
inline Status check_scratch_size(size_t most_bytes) {
  TRY(check_string_size(most_bytes));
  return heap::can_malloc(most_bytes * 3) ? Status(success) : raise_no_memory();
}

// The same before an append, for text whose size is not known beforehand.
inline Status check_scratch_growth(const std::string& text, size_t extra) {
  return text.size() + extra <= text.capacity() ? success : check_scratch_size(text.size() + extra);
}

}  // namespace shinku

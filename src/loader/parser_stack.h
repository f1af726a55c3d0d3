// Prism recurses without ever checking its stack, so it is given one that suits the size of the source.
#pragma once

#include "runtime/value.h"

namespace shinku {

// The work must not allocate cells or run Ruby. It gets the address at which its own recursion should stop.
Status call_with_parser_stack(size_t source_bytes, void (*work)(void* data, uintptr_t limit), void* data);

template <class Work>
Status call_with_parser_stack(size_t source_bytes, Work work) {
  return call_with_parser_stack(
      source_bytes, [](void* data, uintptr_t limit) { (*static_cast<Work*>(data))(limit); }, &work);
}

}  // namespace shinku

// Making descriptors.
#pragma once

#include "core/system/system_call.h"
#include "heap/collector.h"

namespace shinku {

// create returns minus errno if it fails. Streams that nothing refers to any more may be holding the descriptors.
template <class Create>
Value with_free_descriptors(Create create) {
  Value result = create();
  if (result != Value::fixnum(-EMFILE) && result != Value::fixnum(-ENFILE)) return result;
  heap::collect(heap::Collection::major);
  return create();
}

}  // namespace shinku

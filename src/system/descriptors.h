// Making descriptors.
#pragma once

#include "heap/collector.h"
#include "system/result.h"

namespace shinku {

inline bool lacks_descriptors(int64_t error) { return error == EMFILE || error == ENFILE; }

// create returns minus errno if it fails. Streams that nothing refers to any more may be holding the descriptors.
template <class Create>
Value with_free_descriptors(Create create) {
  Value result = create();
  if (!result.is_fixnum() || !lacks_descriptors(-result.as_fixnum())) return result;
  heap::collect(heap::Collection::major);
  return create();
}

}  // namespace shinku

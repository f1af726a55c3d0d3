// What is remembered of collections, for GC.latest_gc_info and GC::Profiler.
#pragma once

#include "heap/collector.h"

namespace shinku {

// As heap::collect, for one that the program has asked for.
void collect_on_request(heap::Collection kind);

// As heap::statistics and much cheaper, but right only in the figures that nothing but a collection changes.
const heap::Statistics& settled_statistics();
uint64_t collection_count();

}  // namespace shinku

// What is remembered of collections, for GC.latest_gc_info and GC::Profiler.
#pragma once

#include "heap/collector.h"

namespace shinku {

// As heap::collect, for one that the program has asked for.
void collect_on_request(heap::Collection kind);

}  // namespace shinku

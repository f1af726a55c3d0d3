// The figures of GC.stat. Monitors ask for a single one around each event, so that takes no Hash.
#include <algorithm>
#include <array>
#include <atomic>

#include "core/gc/history.h"
#include "heap/collector.h"
#include "heap/space.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"

namespace shinku {
namespace {

using Counts = const heap::Statistics&;

// For GC.measure_total_time = false, in the collector's nanoseconds.
constexpr uint64_t never = UINT64_MAX;
std::atomic<uint64_t> ignored_since = never;
std::atomic<uint64_t> ignored_time;

uint64_t measured_time(Counts counts) { return std::min<uint64_t>(ignored_since, counts.nanoseconds) - ignored_time; }
uint64_t milliseconds(Counts counts) { return measured_time(counts) / 1'000'000; }
uint64_t live_cells(Counts counts) { return counts.allocated_cells - counts.freed_cells; }

// Cells have many sizes, so free room is counted in the smallest.
uint64_t free_slots(Counts counts) {
  uint64_t held_bytes = counts.blocks_in_use * heap::block_bytes;
  return (held_bytes - std::min(held_bytes, counts.surviving_bytes)) / heap::granule;
}

template <uint64_t heap::Statistics::*Member>
uint64_t member(Counts counts) {
  return counts.*Member;
}

struct Figure {
  std::string_view name;
  uint64_t (*read)(Counts) = [](Counts) { return uint64_t{0}; };
};

constexpr Figure figures[] = {
    {"count", [](Counts counts) { return counts.minor_collections + counts.major_collections; }},
    {"time", milliseconds},
    {"marking_time", milliseconds},
    {"heap_allocated_pages", member<&heap::Statistics::blocks_in_use>},
    {"heap_available_slots", [](Counts counts) { return live_cells(counts) + free_slots(counts); }},
    {"heap_live_slots", live_cells},
    {"heap_free_slots", free_slots},
    {"heap_eden_pages", member<&heap::Statistics::blocks_in_use>},
    {"total_allocated_pages", member<&heap::Statistics::blocks_in_use>},
    {"heap_marked_slots", member<&heap::Statistics::surviving_cells>},
    {"total_allocated_objects", member<&heap::Statistics::allocated_cells>},
    {"total_freed_objects", member<&heap::Statistics::freed_cells>},
    {"total_allocated_bytes", member<&heap::Statistics::allocated_bytes>},
    {"minor_gc_count", member<&heap::Statistics::minor_collections>},
    {"major_gc_count", member<&heap::Statistics::major_collections>},
    {"old_objects", member<&heap::Statistics::surviving_cells>},
    {"old_bytes", member<&heap::Statistics::surviving_bytes>},
    // Monitors read all of CRuby's keys. These count what does not exist here, or is not counted apart.
    {"sweeping_time"},
    {"heap_empty_pages"},
    {"heap_allocatable_slots"},
    {"heap_final_slots"},
    {"total_freed_pages"},
    {"malloc_increase_bytes"},
    {"malloc_increase_bytes_limit"},
    {"compact_count"},
    {"read_barrier_faults"},
    {"total_moved_objects"},
    {"remembered_wb_unprotected_objects"},
    {"remembered_wb_unprotected_objects_limit"},
    {"old_objects_limit"},
    {"oldmalloc_increase_bytes"},
    {"oldmalloc_increase_bytes_limit"},
};

std::span<const Symbol> figure_names() {
  static const auto names = [] {
    std::array<Symbol, std::size(figures)> symbols;
    std::ranges::transform(figures, symbols.begin(), [](const Figure& figure) { return intern(figure.name); });
    return symbols;
  }();
  return names;
}

// By a name, or all of them in a Hash, which is new for nil.
Value stat(Value wanted) {
  std::span<const Symbol> names = figure_names();
  if (wanted.is_symbol()) {
    size_t index = std::ranges::find(names, wanted.peek_symbol()) - names.begin();
    if (index == names.size()) return call_primitive("raise_unknown_figure"_sym, wanted);
    return new_integer(figures[index].read(heap::statistics()));
  }
  if (!wanted.is_nil() && !wanted.is<Hash>()) return raise(classes.type_error, "non-hash or symbol given");
  Hash* result = wanted.is_nil() ? new_hash(names.size()) : wanted.as<Hash>();
  TRY(check_mutable(result));
  heap::Statistics counts = heap::statistics();
  for (size_t index = 0; index < names.size(); index++)
    TRY(result->store(names[index], new_integer(figures[index].read(counts))));
  return result;
}

Value count(Value /*self*/) { return new_integer(collection_count()); }
Value total_time(Value /*self*/) { return new_integer(measured_time(settled_statistics())); }
Value is_time_measured(Value /*self*/) { return Value::boolean(ignored_since == never); }

Value measure_time(Value measures) {
  uint64_t now = heap::statistics().nanoseconds;
  ignored_time += now - std::min(ignored_since.exchange(measures.is_truthy() ? never : now), now);
  return measures;
}

}  // namespace

BUILTINS {
  define_primitive("collector_figure", stat);
  define_primitive("collection_count", count);
  define_primitive("collector_time", total_time);
  define_primitive("collector_time_measured?", is_time_measured);
  define_primitive("measure_collector_time", measure_time);
}

}  // namespace shinku

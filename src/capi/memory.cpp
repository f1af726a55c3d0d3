// An extension's own memory, its roots, and its part in collections.
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "capi/frame.h"
#include "capi/memory.h"
#include "capi/wrappers.h"
#include "core/gc/finalizers.h"
#include "heap/collector.h"
#include "heap/hooks.h"
#include "heap/observer.h"
#include "heap/stack_probe.h"
#include "runtime/calls/builtin.h"
#include "runtime/threads/thread.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// CRuby promotes an object at its third collection, which hides barriers that are missing from initialization.
constexpr uint8_t collections_while_new = 3;
constexpr uint8_t without_end = UINT8_MAX;

struct Rescanned {
  Cell* cell;
  uint8_t collections_left;
};
struct Release {
  void (*function)(void*);
  void* data;
};

// Changed only under the lock or by the collector.
struct Registry {
  std::unordered_multiset<VALUE*> addresses;
  std::unordered_set<uint64_t> pinned;
  std::vector<const VALUE*> unaware_globals;
  std::deque<VALUE> unaware_pinned;
  std::vector<Rescanned> rescanned;
  std::vector<Release> releases;
};
Registry* the_registry;

constinit thread_local Tracer* marking_tracer;
constinit thread_local bool is_freeing;
std::atomic<size_t> unreported_bytes;

// A major collection has cleared the marks by now, and a minor one reaches young cells by itself.
void trace_roots(Tracer& tracer) {
  for (VALUE* address : the_registry->addresses) tracer.visit(*address);
  for (uint64_t value : the_registry->pinned) tracer.visit_word(value);
  for (auto [cell, collections_left] : the_registry->rescanned) {
    if (heap::is_live(cell)) trace_cell(cell, heap::size_of(cell), tracer);
  }
}

void sweep(heap::Collection) {
  for (Rescanned& entry : the_registry->rescanned) {
    entry.collections_left -= entry.collections_left != without_end;
    // What it was given without the barrier may not be tenured yet.
    if (entry.collections_left == 0 && heap::is_live(entry.cell)) heap::record_store(entry.cell, nullptr);
  }
  std::erase_if(the_registry->rescanned,
                [](Rescanned entry) { return entry.collections_left == 0 || !heap::is_live(entry.cell); });
}

Registry& registry() {
  if (!the_registry) {
    the_registry = new Registry;
// A collection frees structures by the thousand. Kept apart, they would be handed out again in scattered order.
#ifdef M_MXFAST
    mallopt(M_MXFAST, 0);
#endif
    heap::add_roots(trace_roots);
    heap::add_weak_sweeper(sweep);
  }
  return *the_registry;
}

Value free_extension_data(Value) {
  if (!the_registry) return nil;
  return run_extension({}, []() -> VALUE {
    while (!the_registry->releases.empty()) {
      Release release = the_registry->releases.back();
      the_registry->releases.pop_back();
      release.function(release.data);
    }
    return nil;
  });
}

// The structures may refer to each other, so nothing is marked from now on.
Value free_all_extension_data(Value) {
  if (!the_registry) return nil;
  rb_gc_disable();
  TRY(run_extension({}, []() -> VALUE {
    release_all_wrappers();
    return nil;
  }));
  return free_extension_data(nil);
}

void note_allocation(size_t bytes) {
  unreported_bytes.store(unreported_bytes.load(std::memory_order_relaxed) + bytes, std::memory_order_relaxed);
}

template <class Allocate>
void* allocated(size_t counted_bytes, Allocate allocate) {
  probe_stack();
  void* memory = allocate();
  if (!memory && current.thread && !current_thread()->in_system_call && !rb_during_gc()) {
    rb_gc();
    memory = allocate();
  }
  if (!memory) rb_memerror();
  note_allocation(counted_bytes);
  return memory;
}

size_t product(size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) ruby_malloc_size_overflow(count, size);
  return bytes;
}

struct alignas(max_align_t) TemporaryBuffer {
  size_t bytes;
};

void mark_temporary_buffer(void* data) {
  auto* buffer = static_cast<TemporaryBuffer*>(data);
  marking_tracer->visit_conservatively(buffer + 1, reinterpret_cast<char*>(buffer + 1) + buffer->bytes);
}

VALUE set_collector_disabled(bool is_disabled) { return primitive("set_collector_disabled", {boolean(is_disabled)}); }

}  // namespace

void capi::rescan(Cell* cell, Rescan duration) {
  registry().rescanned.push_back({cell, duration == Rescan::always ? without_end : collections_while_new});
}

void capi::mark_with(Tracer& tracer, void (*mark)(void*), void* data) {
  static constinit std::mutex one_at_a_time;  // Several threads mark, which no extension expects.
  std::lock_guard guard(one_at_a_time);
  marking_tracer = &tracer;
  mark(data);
  marking_tracer = nullptr;
}

void capi::free_with(void (*release)(void*), void* data, bool is_immediate) {
  if (is_immediate) {
    is_freeing = true;
    release(data);
    is_freeing = false;
  } else {
    registry().releases.push_back({release, data});
    post_request(&current, requests::finalize);
  }
}

std::span<const VALUE* const> capi::registered_globals() { return registry().unaware_globals; }

void capi::report_allocations() {
  registry();  // The collector must find it made.
  constexpr size_t least_reported_bytes = 16 << 10;
  if (unreported_bytes.load(std::memory_order_relaxed) >= least_reported_bytes)
    heap::count_external_bytes(unreported_bytes.exchange(0));
}

void ruby_malloc_size_overflow(size_t count, size_t size) {
  rb_raise(classes.argument_error, "integer overflow: %zu * %zu > %zu", count, size, SIZE_MAX);
}

void* ruby_xmalloc(size_t bytes) {
  return allocated(bytes, [=] { return malloc(bytes); });
}
void* ruby_xmalloc2(size_t count, size_t size) { return ruby_xmalloc(product(count, size)); }
void* ruby_xcalloc(size_t count, size_t size) {
  constexpr size_t most_cached_bytes = 1024;  // Only malloc takes from the C library's cache of small blocks.
  size_t bytes = product(count, size);
  if (bytes > most_cached_bytes) return allocated(bytes, [=] { return calloc(bytes, 1); });
  void* memory = ruby_xmalloc(bytes);
  explicit_bzero(memory, bytes);  // The compiler would turn a memset back into calloc.
  return memory;
}
void* ruby_xrealloc(void* memory, size_t bytes) {
  return allocated(bytes / 2, [=] { return realloc(memory, bytes == 0 ? 1 : bytes); });
}
void* ruby_xrealloc2(void* memory, size_t count, size_t size) { return ruby_xrealloc(memory, product(count, size)); }
void ruby_xfree(void* memory) {
  probe_stack();
  free(memory);
}
void rb_gc_adjust_memory_usage(ssize_t change) { note_allocation(change > 0 ? change : 0); }
void rb_mem_clear(VALUE* values, long count) { std::fill_n(values, count, nil); }

void* rb_alloc_tmp_buffer(volatile VALUE* holder, long bytes) {
  if (bytes < 0) fail(classes.argument_error, "negative buffer size (or size too big)");
  variable_at(holder) =
      rb_data_object_zalloc(nullptr, sizeof(TemporaryBuffer) + bytes, mark_temporary_buffer, RUBY_DEFAULT_FREE);
  auto* buffer = static_cast<TemporaryBuffer*>(std::bit_cast<RData*>(variable_at(holder))->data);
  buffer->bytes = bytes;
  return buffer + 1;
}
void* rb_alloc_tmp_buffer_with_count(volatile VALUE* holder, size_t bytes, size_t /*word_count*/) {
  return rb_alloc_tmp_buffer(holder, static_cast<long>(bytes));
}
void rb_free_tmp_buffer(volatile VALUE* holder) {
  if (auto* object = std::bit_cast<RData*>(std::exchange(variable_at(holder), nullptr)))
    free(std::exchange(object->data, nullptr));
}

void rb_gc_mark(VALUE object) {
  if (marking_tracer) marking_tracer->visit(object);
}
void rb_gc_mark_movable(VALUE object) { rb_gc_mark(object); }
void rb_gc_mark_locations(const VALUE* start, const VALUE* end) {
  if (marking_tracer) marking_tracer->visit_conservatively(start, end);
}
void rb_gc_mark_maybe(VALUE word) { rb_gc_mark_locations(&word, &word + 1); }
VALUE rb_gc_location(VALUE object) { return object; }
void rb_gc_writebarrier(VALUE owner, VALUE value) { heap::write_barrier(owner.as_cell(), value.bits()); }

// RARRAY_PTR calls it each time.
void rb_gc_writebarrier_unprotect(VALUE owner) {
  constexpr uint8_t unprotected_array_flag = 0x40;
  if (auto* array = owner.try_as<Array>()) {
    array->own_elements();
    if (array->has(unprotected_array_flag)) return;
    array->set_flag(unprotected_array_flag);
  }
  rescan(owner.as_cell(), Rescan::always);
}

void rb_gc_register_address(VALUE* place) {
  registry().addresses.insert(place);
  if (is_running_unaware_code()) registry().unaware_globals.push_back(place);
}
void rb_global_variable(VALUE* place) { rb_gc_register_address(place); }
void rb_gc_unregister_address(VALUE* place) {
  auto found = registry().addresses.find(place);
  if (found != registry().addresses.end()) registry().addresses.erase(found);
  auto& globals = registry().unaware_globals;
  auto latest = std::find(globals.rbegin(), globals.rend(), place);
  if (latest != globals.rend()) globals.erase(std::prev(latest.base()));
}
void rb_gc_register_mark_object(VALUE object) {
  bool is_new = (object.is_cell() || object.is_symbol()) && registry().pinned.insert(object.bits()).second;
  bool can_change = is_wrapper(object) || object.is<Array>() || (object.is<String>() && !object.as_cell()->is_frozen());
  if (is_new && can_change && is_running_unaware_code())
    registry().unaware_globals.push_back(&registry().unaware_pinned.emplace_back(object));
}

VALUE rb_gc_start() { return primitive("collect", {boolean(true)}); }
void rb_gc() { rb_gc_start(); }
VALUE rb_gc_enable() { return set_collector_disabled(false); }
VALUE rb_gc_disable() { return set_collector_disabled(true); }
size_t rb_gc_count() { return heap::statistics().minor_collections + heap::statistics().major_collections; }
// No Ruby can run in a collection's hook, which gets only what needs none.
size_t rb_gc_stat(VALUE key_or_hash) {
  if (heap::is_collecting()) {
    std::string_view key = key_or_hash.is_symbol() ? text_of(key_or_hash.peek_symbol()) : "";
    heap::Statistics figures = heap::statistics();
    return key == "count"            ? rb_gc_count()
           : key == "major_gc_count" ? figures.major_collections
           : key == "minor_gc_count" ? figures.minor_collections
                                     : 0;
  }
  VALUE figure = call_method(rb_mGC, "stat", {key_or_hash});
  return figure.is_integer() ? rb_num2ulong(figure) : 0;
}
VALUE rb_gc_latest_gc_info(VALUE key_or_hash) {
  return heap::is_collecting() ? VALUE(nil) : call_method(rb_mGC, "latest_gc_info", {key_or_hash});
}
int rb_during_gc() { return marking_tracer || is_freeing; }
// RUBY_FREE_AT_EXIT means nothing to Shinku, which leaves its memory to the system.
bool ruby_free_at_exit_p() { return false; }
VALUE rb_define_finalizer(VALUE object, VALUE finalizer) {
  return call_method(rb_path2class("ObjectSpace"), "define_finalizer", {object, finalizer});
}
void rb_gc_copy_finalizer(VALUE copy, VALUE original) {
  if (copy.is_cell() && original.is_cell()) ok(copy_finalizers(original.as_cell(), copy.as_cell()));
}
VALUE rb_undefine_finalizer(VALUE object) {
  return call_method(rb_path2class("ObjectSpace"), "undefine_finalizer", {object});
}

void ruby_malloc_add_size_overflow(size_t left, size_t right) {
  rb_raise(classes.argument_error, "integer overflow: %zu + %zu > %zu", left, right, SIZE_MAX);
}

BUILTINS {
  define_primitive("free_extension_data", free_extension_data);
  define_primitive("free_all_extension_data", free_all_extension_data);
}

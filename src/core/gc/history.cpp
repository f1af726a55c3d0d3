#include "core/gc/history.h"

#include <ctime>
#include <utility>
#include <vector>

#include "heap/space.h"
#include "heap/world.h"
#include "runtime/calls/builtin.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"

namespace shinku {

namespace {

// It is made during a collection, so what that one took and left is in the figures that come after it.
struct Record {
  heap::Statistics before{};
  int64_t processor_nanoseconds = 0;
  bool is_major = false;
  bool was_requested = false;
};

Record latest;
uint64_t record_count = 0;
std::vector<Record>* profile;  // Null unless the profiler is on.
thread_local bool is_requesting = false;

void record_collection(heap::Collection kind) {
  record_count++;
  latest = {heap::statistics(), 0, kind == heap::Collection::major, is_requesting};
  if (!profile) return;
  timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  latest.processor_nanoseconds = time.tv_sec * 1'000'000'000 + time.tv_nsec;
  profile->push_back(latest);
}

// [major?, requested?]
Array* causes_of(const Record& record) {
  return array_of(Value::boolean(record.is_major), Value::boolean(record.was_requested));
}

// Each is [causes, start and duration in nanoseconds, bytes in use, bytes held, cells]. It leaves the profile empty.
Value take_profile(Value keeps_running) {
  run_alone();
  heap::StoppedWorld stopped;
  std::vector<Record> records = profile ? std::move(*profile) : std::vector<Record>();
  delete profile;
  profile = keeps_running.is_truthy() ? new std::vector<Record> : nullptr;
  heap::Statistics now = heap::statistics();
  Array* rows = new_array();
  for (size_t index = 0; index < records.size(); index++) {
    const Record& record = records[index];
    const heap::Statistics& after = index + 1 < records.size() ? records[index + 1].before : now;
    rows->push(array_of(causes_of(record), new_integer(record.processor_nanoseconds),
                        new_integer(after.nanoseconds - record.before.nanoseconds), new_integer(after.surviving_bytes),
                        new_integer(record.before.blocks_in_use * heap::block_bytes),
                        new_integer(after.surviving_cells)));
  }
  return rows;
}

}  // namespace

void collect_on_request(heap::Collection kind) {
  is_requesting = true;
  heap::collect(kind);
  is_requesting = false;
}

const heap::Statistics& settled_statistics() {
  static constinit thread_local heap::Statistics known{};
  static constinit thread_local uint64_t known_records = 0;
  if (std::exchange(known_records, record_count) != record_count) known = heap::statistics();
  return known;
}

uint64_t collection_count() { return settled_statistics().minor_collections + settled_statistics().major_collections; }

BUILTINS {
  heap::add_weak_sweeper(record_collection);
  define_primitive(
      "latest_collection", +[](Value) -> Value { return causes_of(latest); });
  define_primitive("take_collection_profile", take_profile);
}

}  // namespace shinku

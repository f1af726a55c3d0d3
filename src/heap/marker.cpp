// Marking. A mark that stays set makes its cell old. One thread starts, and calls for help only if the work proves
// long, since marking together takes an atomic instruction for each cell.
#include <algorithm>
#include <span>

#include "heap/helper_thread.h"
#include "heap/hooks.h"
#include "heap/incremental.h"
#include "heap/state.h"
#include "heap/waiting.h"
#include "heap/word_scan.h"

namespace shinku::heap {

namespace {

// Effort is counted in entries taken from the tracer. Reading this many bytes of a cell is about as much.
constexpr size_t bytes_per_effort = 64;
constexpr size_t most_unweighed_bytes = 256;
constexpr ptrdiff_t effort_per_step = 1024;
constexpr size_t least_steps = 8;
constexpr size_t steps_alone = 48;
constexpr size_t most_parcel_entries = 4096;
constexpr size_t most_markers = 8;

template <class IsWanted>
[[gnu::always_inline]] inline void visit_words_if(const void* words, size_t count, Tracer& tracer, IsWanted is_wanted) {
  const auto first = reinterpret_cast<uint64_t>(space.start);
  const size_t span = space.bytes;
  each_word_tagged_like(0, {static_cast<const uint64_t*>(words), count}, [&](uint64_t word) {
    if (uint64_t offset = word - first; Tracer::is_within(offset, span) && is_wanted(offset)) tracer.push(word);
  });
}

// In so tight a loop, the cache misses on the marks overlap.
[[gnu::noinline]] void visit_unmarked_words(const void* words, size_t count, Tracer& tracer) {
  visit_words_if(words, count, tracer, [marks = space.marks](size_t offset) { return !marks.test(offset); });
}

void push_pieces(const Cell* buffer, size_t bytes, Tracer& tracer) {
  for (size_t end = bytes; end > 0; end -= piece_bytes)
    tracer.push((reinterpret_cast<uintptr_t>(buffer) + end - piece_bytes) | piece_tag);
}

// Cells wait in a short queue between the stack and their turn, which hides the cache miss on their header.
template <Pass Kind, bool IsShared>
class Marker {
 public:
  static void step(Tracer& tracer, Totals& totals) { Marker(tracer, totals).run(); }

 private:
  static constexpr size_t queue_length = 16;

  Marker(Tracer& tracer, Totals& totals) : tracer_(tracer), totals_(totals) {}

  [[gnu::always_inline]] void run() {
    Cell* queue[queue_length];
    size_t taken = 0;
    size_t done = 0;
    size_t marked_bytes = 0;
    size_t promoted_bytes = 0;
    while (true) {
      for (; taken < done + queue_length && effort_left_ > 0 && !tracer_.is_empty(); effort_left_--) {
        if (Cell* cell = take(tracer_.pop())) queue[taken++ % queue_length] = cell;
      }
      if (taken == done) break;
      Cell* cell = queue[done++ % queue_length];
      size_t bytes = space.blocks[space.block_of(cell)].cell_bytes;
      marked_bytes += bytes;
      if (promote(cell)) promoted_bytes += bytes;
      trace(cell, bytes);
    }
    totals_.cells += done;
    totals_.bytes += marked_bytes;
    totals_.promoted_bytes += promoted_bytes;
  }

  [[gnu::always_inline]] static bool mark(const Cell* cell) {
    size_t offset = space.offset_of(cell);
    return IsShared ? space.marks.set_atomically(offset) : space.marks.set(offset);
  }

  // Whether it was young. Between minor collections, an old cell without this mark is in the barrier's log.
  [[gnu::always_inline]] static bool promote(Cell* cell) {
    if (Kind == Pass::old || cell->has_mark(Cell::unlogged_mark)) return false;
    cell->set_mark(Cell::unlogged_mark);
    return true;
  }

  [[gnu::always_inline]] void trace(Cell* cell, size_t bytes) {
    if (bytes <= most_unweighed_bytes || !holds_only_words(cell)) [[likely]]
      return trace_cell(cell, bytes, tracer_);
    if (bytes <= largest_small_size) return read_words(cell, bytes);
    push_pieces(cell, bytes, tracer_);
  }

  [[gnu::always_inline]] void read_words(const void* words, size_t bytes) {
    effort_left_ -= static_cast<ptrdiff_t>(bytes / bytes_per_effort);
    size_t count = bytes / sizeof(uint64_t);
    Kind == Pass::minor ? visit_young_words(words, count, tracer_) : visit_unmarked_words(words, count, tracer_);
  }

  // The cell, if it is newly marked and still to be traced.
  [[gnu::always_inline]] Cell* take(uintptr_t entry) {
    Cell* cell = cell_of_entry(entry);
    // It may be young, or the entry may come from a dropped buffer and point to a cell that has been freed.
    if (Kind == Pass::old && (entry & Tracer::tags) != piece_tag && !space.survivors.test(space.offset_of(cell)))
      return nullptr;
    if ((entry & Tracer::conservative_tag) != 0) [[unlikely]] {
      (entry & Tracer::tags) == piece_tag ? take_piece(entry) : take_conservative(cell, tracer_, totals_);
    } else if (mark(cell)) {
      __builtin_prefetch(cell);
      __builtin_prefetch(reinterpret_cast<char*>(cell) + 3 * granule);
      return cell;
    } else if (Kind != Pass::major && (entry & Tracer::owned_tag) != 0) {
      trace(cell, size_of(cell));  // Stores to a marked buffer show only in its owner.
    }
    return nullptr;
  }

  [[gnu::always_inline]] void take_piece(uintptr_t entry) {
    read_words(cell_of_entry(entry & ~card_tag), (entry & card_tag) != 0 ? card_bytes : piece_bytes);
  }

  [[gnu::noinline]] static void take_conservative(Cell* cell, Tracer& tracer, Totals& totals) {
    if (mark(cell)) {
      promote(cell);
      totals.cells++;
      totals.bytes += size_of(cell);
    } else if (!cell->has_mark(Cell::scratch_mark)) {
      return;
    }
    // This pass distrusts every entry anyway.
    if (Kind == Pass::old && size_of(cell) > largest_small_size && holds_only_words(cell))
      return push_pieces(cell, size_of(cell), tracer);
    trace_ambiguous_cell(cell, tracer);
  }

  Tracer& tracer_;
  Totals& totals_;
  ptrdiff_t effort_left_ = effort_per_step;
};

using Step = void (*)(Tracer&, Totals&);

template <bool IsShared>
Step step_for(Pass pass) {
  if (pass == Pass::minor) return Marker<Pass::minor, IsShared>::step;
  return pass == Pass::major ? Marker<Pass::major, IsShared>::step : Marker<Pass::old, IsShared>::step;
}

// The collecting thread and its helpers. A helper counts only while it holds work, so a late one delays nobody.
class Crew {
 public:
  Crew() {
    auto serve = [](void* crew) { static_cast<Crew*>(crew)->serve(); };
    size_t wanted = std::min(processor_count(), most_markers) - 1;
    while (helper_count_ < wanted && start_helper_thread("shinku-gc", serve, this)) helper_count_++;
  }

  void mark(Tracer& tracer, Step step, Totals& totals, Deadline deadline) {
    std::unique_lock lock(mutex_);
    step_ = step;
    totals_ = &totals;
    deadline_ = deadline;
    work(tracer, lock);
    while (busy_count_ > 0 || !parcels_.empty()) {
      if (!take_parcel(tracer, lock)) wait_for_change(lock);
    }
    for (uintptr_t entry : left_over_) tracer.push(entry);
    left_over_.clear();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  [[noreturn]] void serve() {
    Tracer tracer;
    Lock lock(mutex_);
    while (true) {
      if (!take_parcel(tracer, lock)) wait_for_change(lock);
      while (!tracer.is_empty()) left_over_.push_back(tracer.pop());
    }
  }

  void wait_for_change(Lock& lock) {
    uint32_t seen = changes_;
    lock.unlock();
    wait_until(changes_, [seen](uint32_t now) { return now != seen; });
    lock.lock();
  }

  void announce_change() {
    changes_++;
    changes_.notify_all();
  }

  bool take_parcel(Tracer& tracer, Lock& lock) {
    if (parcels_.empty()) return false;
    for (uintptr_t entry : parcels_.back()) tracer.push(entry);
    parcels_.pop_back();
    work(tracer, lock);
    return true;
  }

  // The oldest entries lead to the most work, but taking them moves all the others.
  void offer_some(Tracer& tracer) {
    std::vector<uintptr_t> parcel(std::min(tracer.size() / 2, most_parcel_entries));
    if (parcel.size() < most_parcel_entries) {
      tracer.take_oldest(parcel.data(), parcel.size());
    } else {
      for (uintptr_t& entry : parcel) entry = tracer.pop();
    }
    std::lock_guard guard(mutex_);
    parcels_.push_back(std::move(parcel));
    share_count_++;
    announce_change();
  }

  void work(Tracer& tracer, Lock& lock) {
    Totals own;
    share_count_ = ++busy_count_ + parcels_.size();
    lock.unlock();
    while (!tracer.is_empty() && !deadline_.has_passed()) {
      if (tracer.size() > 1 && share_count_.load(std::memory_order_relaxed) <= helper_count_) offer_some(tracer);
      step_(tracer, own);
    }
    lock.lock();
    share_count_ = --busy_count_ + parcels_.size();
    *totals_ = {totals_->cells + own.cells, totals_->bytes + own.bytes, totals_->promoted_bytes + own.promoted_bytes};
    if (busy_count_ == 0) announce_change();
  }

  std::mutex mutex_;
  std::vector<std::vector<uintptr_t>> parcels_;
  std::vector<uintptr_t> left_over_;  // By helpers, at the deadline.
  size_t helper_count_ = 0;
  size_t busy_count_ = 0;
  std::atomic<size_t> share_count_ = 0;  // Busy markers and waiting parcels.
  std::atomic<uint32_t> changes_ = 0;
  Step step_ = nullptr;
  Deadline deadline_;
  Totals* totals_ = nullptr;
};

Crew* crew;

}  // namespace

// Most of such words point to old cells, whose marks are spread over far more memory than the blocks' flags.
void visit_young_words(const void* words, size_t count, Tracer& tracer) {
  visit_words_if(words, count, tracer,
                 [blocks = space.blocks](size_t offset) { return blocks[offset / block_bytes].has_new_cells; });
}

void mark_from(Tracer& tracer, Pass pass, Totals& totals, Deadline deadline) {
  Step step_alone = step_for<false>(pass);
  size_t most_steps = processor_count() == 1                        ? SIZE_MAX
                      : is_marking_in_slices() && pass == Pass::old ? least_steps
                                                                    : steps_alone;
  for (size_t steps = 1; steps <= most_steps; steps++) {
    step_alone(tracer, totals);
    if (tracer.is_empty() || (steps >= least_steps && deadline.has_passed())) return;
  }
  if (!crew) crew = new Crew;
  crew->mark(tracer, step_for<true>(pass), totals, deadline);
}

void forget_marking_helpers() { crew = nullptr; }

}  // namespace shinku::heap

// Marking. A mark that stays set makes its cell old. One thread starts, and calls for help only if the work proves
// long, since marking together takes an atomic instruction for each cell.
#include <algorithm>

#include "heap/helper_thread.h"
#include "heap/hooks.h"
#include "heap/state.h"
#include "heap/waiting.h"

namespace shinku::heap {

namespace {

constexpr size_t cells_marked_alone = 20'000;
constexpr size_t cells_between_offers = 256;
constexpr size_t most_markers = 8;
// A large buffer of values is marked piece by piece, so that markers can share it and a slice can stop inside it.
constexpr size_t piece_bytes = 4096;
constexpr uintptr_t piece_tag = Tracer::tags;

enum class Manner : uint8_t { alone, together, in_slices };

// Cells wait in a short queue between the stack and their turn, which hides the cache miss on their header.
template <Manner How>
class Marker {
 public:
  Marker(Tracer& tracer, Collection kind, Totals& totals)
      : tracer_(tracer), revisits_buffers_(kind == Collection::minor || How == Manner::in_slices), totals_(totals) {}

  // Until the tracer is empty, or about so many cells are marked.
  void drain(size_t most_cells) {
    Cell* queue[queue_length];
    size_t taken = 0;
    size_t done = 0;
    size_t marked_bytes = 0;
    size_t promoted_bytes = 0;
    pieces_cost_ = 0;
    while (true) {
      while (taken < done + queue_length && taken + pieces_cost_ < most_cells && !tracer_.is_empty()) {
        if (Cell* cell = take(tracer_.pop())) queue[taken++ % queue_length] = cell;
      }
      if (taken == done) break;
      Cell* cell = queue[done++ % queue_length];
      size_t bytes = space.blocks[space.block_of(cell)].cell_bytes;
      marked_bytes += bytes;
      if (!cell->has_mark(Cell::unlogged_mark)) {
        cell->set_mark(Cell::unlogged_mark);
        promoted_bytes += bytes;
      }
      trace(cell, bytes);
    }
    totals_.cells += done;
    totals_.bytes += marked_bytes;
    totals_.promoted_bytes += promoted_bytes;
  }

 private:
  static constexpr size_t queue_length = 16;
  static constexpr size_t words_per_cell = 8;

  [[gnu::always_inline]] static bool mark(const Cell* cell) {
    size_t offset = space.offset_of(cell);
    return How == Manner::together ? space.marks.set_atomically(offset) : space.marks.set(offset);
  }

  [[gnu::always_inline]] void trace(Cell* cell, size_t bytes) {
    if (bytes <= largest_small_size || !holds_only_words(cell)) [[likely]]
      return trace_cell(cell, bytes, tracer_);
    for (size_t end = bytes; end > 0; end -= piece_bytes)
      tracer_.push((reinterpret_cast<uintptr_t>(cell) + end - piece_bytes) | piece_tag);
  }

  // The cell, if it is newly marked and still to be traced.
  [[gnu::always_inline]] Cell* take(uintptr_t entry) {
    Cell* cell = cell_of_entry(entry);
    // A buffer that waited for a later slice may have been dropped since, and point to cells that have been freed.
    if (How == Manner::in_slices && (entry & Tracer::tags) != piece_tag && !space.survivors.test(space.offset_of(cell)))
      return nullptr;
    if ((entry & Tracer::conservative_tag) != 0) [[unlikely]] {
      (entry & Tracer::tags) == piece_tag ? take_piece(cell) : take_conservative(cell);
    } else if (mark(cell)) {
      __builtin_prefetch(cell);
      __builtin_prefetch(reinterpret_cast<char*>(cell) + 3 * granule);
      return cell;
    } else if (revisits_buffers_ && (entry & Tracer::owned_tag) != 0) {
      trace(cell, size_of(cell));
    }
    return nullptr;
  }

  [[gnu::noinline]] void take_piece(const void* words) {
    tracer_.visit_words(words, piece_bytes / sizeof(uint64_t));
    pieces_cost_ += piece_bytes / sizeof(uint64_t) / words_per_cell;
  }

  [[gnu::noinline]] void take_conservative(Cell* cell) {
    if (mark(cell)) {
      cell->set_mark(Cell::unlogged_mark);
      totals_.cells++;
      totals_.bytes += size_of(cell);
    } else if (!cell->has_mark(Cell::scratch_mark)) {
      return;
    }
    trace_ambiguous_cell(cell, tracer_);
  }

  Tracer& tracer_;
  bool revisits_buffers_;   // Stores to one that is marked show only in its owner.
  size_t pieces_cost_ = 0;  // In cells.
  Totals& totals_;
};

// The collecting thread and its helpers. A helper counts only while it holds work, so a late one delays nobody.
class Crew {
 public:
  Crew() {
    auto serve = [](void* crew) { static_cast<Crew*>(crew)->serve(); };
    size_t wanted = std::min(processor_count(), most_markers) - 1;
    while (helper_count_ < wanted && start_helper_thread("shinku-gc", serve, this)) helper_count_++;
  }

  void finish(Tracer& tracer, Collection kind, Totals& totals) {
    std::unique_lock lock(mutex_);
    kind_ = kind;
    totals_ = &totals;
    work(tracer, lock);
    while (busy_count_ > 0 || !parcels_.empty()) {
      if (!take_parcel(tracer, lock)) wait_for_change(lock);
    }
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  [[noreturn]] void serve() {
    Tracer tracer;
    Lock lock(mutex_);
    while (true) {
      if (!take_parcel(tracer, lock)) wait_for_change(lock);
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

  // The oldest entries lead to the most work.
  void offer_half(Tracer& tracer) {
    std::vector<uintptr_t> parcel(tracer.size() / 2);
    tracer.take_oldest(parcel.data(), parcel.size());
    std::lock_guard guard(mutex_);
    parcels_.push_back(std::move(parcel));
    share_count_++;
    announce_change();
  }

  void work(Tracer& tracer, Lock& lock) {
    Totals own;
    Marker<Manner::together> marker(tracer, kind_, own);
    share_count_ = ++busy_count_ + parcels_.size();
    lock.unlock();
    while (!tracer.is_empty()) {
      if (tracer.size() > 1 && share_count_.load(std::memory_order_relaxed) <= helper_count_) offer_half(tracer);
      marker.drain(cells_between_offers);
    }
    lock.lock();
    share_count_ = --busy_count_ + parcels_.size();
    *totals_ = {totals_->cells + own.cells, totals_->bytes + own.bytes, totals_->promoted_bytes + own.promoted_bytes};
    if (busy_count_ == 0) announce_change();
  }

  std::mutex mutex_;
  std::vector<std::vector<uintptr_t>> parcels_;
  size_t helper_count_ = 0;
  size_t busy_count_ = 0;
  std::atomic<size_t> share_count_ = 0;  // Busy markers and waiting parcels.
  std::atomic<uint32_t> changes_ = 0;
  Collection kind_ = Collection::minor;
  Totals* totals_ = nullptr;
};

Crew* crew;

}  // namespace

Totals mark_from(Tracer& tracer, Collection kind) {
  Totals totals;
  Marker<Manner::alone>(tracer, kind, totals).drain(processor_count() > 1 ? cells_marked_alone : SIZE_MAX);
  if (!tracer.is_empty()) {
    if (!crew) crew = new Crew;
    crew->finish(tracer, kind, totals);
  }
  return totals;
}

void mark_slice(Tracer& tracer, size_t most_cells, Totals& totals) {
  Marker<Manner::in_slices>(tracer, Collection::major, totals).drain(most_cells);
}

void forget_marking_helpers() { crew = nullptr; }

}  // namespace shinku::heap

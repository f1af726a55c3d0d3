#include "heap/tracer.h"

#include <algorithm>
#include <cstdlib>

#include "heap/hooks.h"
#include "heap/outside.h"
#include "heap/state.h"
#include "heap/word_scan.h"

namespace shinku {

using heap::space;

Tracer::Tracer() : first_(reinterpret_cast<uint64_t>(space.start)), span_(space.bytes) {}

Tracer::~Tracer() { std::free(bottom_); }

void Tracer::grow() {
  size_t count = top_ - bottom_;
  size_t capacity = std::max<size_t>(count * 2, 64);
  bottom_ = static_cast<uintptr_t*>(heap::reallocate(bottom_, capacity * sizeof(uintptr_t)));
  top_ = bottom_ + count;
  limit_ = bottom_ + capacity;
}

void Tracer::visit_one_by_one(std::span<const uint64_t> words) {
  heap::each_word_tagged_like(first_, words, [this](uint64_t word) { visit_word(word); });
}

void Tracer::take_oldest(uintptr_t* entries, size_t count) {
  std::copy_n(bottom_, count, entries);
  top_ = std::copy(bottom_ + count, top_, bottom_);
}

void Tracer::visit_interior(const void* address) {
  if (reinterpret_cast<uint64_t>(address) - first_ < span_ && !search_)
    push(reinterpret_cast<uintptr_t>(heap::cell_containing(address)) | owned_tag);
}

[[gnu::no_sanitize("address", "thread")]] void Tracer::visit_conservatively(const void* begin, const void* end) {
  const auto* word = reinterpret_cast<const uintptr_t*>((reinterpret_cast<uintptr_t>(begin) + 7) & ~uintptr_t{7});
  for (; word + 1 <= end; word++) {
    if (search_) search_->found_ambiguous(*word);
    if (*word - first_ >= span_ || search_) continue;
    Cell* cell = heap::find_allocated_cell(*word);
    // Such a word is a stale pointer whose low byte a `true` has replaced, and it may lie there for ever.
    bool is_debris = cell && *word % 2 == 1 && heap::has_only_whole_words(cell);
    if (cell && !is_debris) push(reinterpret_cast<uintptr_t>(cell) | conservative_tag);
  }
}

void heap::trace_ambiguous_cell(Cell* cell, Tracer& tracer) {
  Tracer children;
  auto pass_on = [&] {
    while (!children.is_empty()) {
      uintptr_t entry = children.pop();
      if (find_allocated_cell(entry) == cell_of_entry(entry)) tracer.push(entry);
    }
  };
  size_t bytes = size_of(cell);
  if (bytes <= largest_small_size || !holds_only_words(cell)) {
    trace_cell(cell, bytes, children);
    return pass_on();
  }
  for (size_t offset = 0; offset < bytes; offset += piece_bytes) {
    children.visit_words(reinterpret_cast<const char*>(cell) + offset, piece_bytes / sizeof(uint64_t));
    pass_on();
  }
}

}  // namespace shinku

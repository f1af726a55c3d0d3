// How the runtime tells the heap what a cell refers to. Marking and verifying both use it.
#pragma once

#include <bit>
#include <span>

#include "heap/cell.h"

namespace shinku {

// Asks for the values that are no cells, and lie a multiple of 8 above the first, within a span.
struct WordSearch {
  uint64_t first;
  uint64_t span;

  virtual void found(uint64_t word) = 0;
  // Any word of a stack, or of other memory that may hold anything.
  virtual void found_ambiguous(uint64_t word) = 0;

 protected:
  WordSearch(uint64_t first, uint64_t span) : first(first), span(span) {}
  ~WordSearch() = default;
};

class Tracer {
 public:
  Tracer();
  explicit Tracer(WordSearch& search) : first_(search.first), span_(search.span), search_(&search) {}
  Tracer(const Tracer&) = delete;
  ~Tracer();

  // A tagged value, or the start of a cell. Null and addresses outside the heap are ignored.
  [[gnu::always_inline]] void visit_word(uint64_t word) {
    if (is_within(word - first_, span_)) push(word);
  }
  // A Value, a pointer to a cell or a Field of either.
  template <class Reference>
  [[gnu::always_inline]] void visit(const Reference& reference) {
    static_assert(sizeof(Reference) == sizeof(uint64_t));
    visit_word(*reinterpret_cast<const uint64_t*>(&reference));
  }
  // It takes no branch on a word, since nothing predicts which ones are cells.
  [[gnu::always_inline]] void visit_words(const void* words, size_t count) {
    std::span all(static_cast<const uint64_t*>(words), count);
    if (count > static_cast<size_t>(limit_ - top_)) [[unlikely]]
      return visit_one_by_one(all);
    uintptr_t* top = top_;
    for (const uint64_t first = first_, span = span_; uint64_t word : all) {
      *top = word;
      top += is_within(word - first, span);
    }
    top_ = top;
  }
  // An address anywhere inside a live buffer, or outside the heap. Stores to the buffer count as stores to its owner.
  void visit_interior(const void* address);
  // Memory that may hold anything, such as a suspended fiber's stack.
  void visit_conservatively(const void* begin, const void* end);

  [[nodiscard]] bool is_empty() const { return top_ == bottom_; }
  [[nodiscard]] size_t size() const { return top_ - bottom_; }
  // A cell's address, with these tags.
  enum : uintptr_t { owned_tag = 1, conservative_tag = 2, tags = 3 };
  uintptr_t pop() { return *--top_; }
  [[nodiscard]] std::span<const uintptr_t> entries() const { return {bottom_, top_}; }
  void take_oldest(uintptr_t* entries, size_t count);
  [[gnu::always_inline]] void push(uintptr_t entry) {
    if (top_ == limit_) [[unlikely]]
      grow();
    *top_++ = entry;
  }

  // Whether it is also a multiple of 8.
  static bool is_within(uint64_t offset, uint64_t span) { return std::rotr(offset, 3) < (span + 7) / 8; }

 private:
  void visit_one_by_one(std::span<const uint64_t> words);
  void grow();

  uint64_t first_;
  uint64_t span_;
  WordSearch* search_ = nullptr;
  uintptr_t* bottom_ = nullptr;
  uintptr_t* top_ = nullptr;
  uintptr_t* limit_ = nullptr;
};

}  // namespace shinku

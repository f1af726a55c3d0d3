// Collecting symbols. They are immediates, which no barrier sees, so the live cells are searched for them once a major
// collection has marked those.
#include <algorithm>
#include <vector>

#include "heap/collector.h"
#include "heap/tracer.h"
#include "runtime/values/symbol.h"
#include "runtime/values/symbol_entry.h"

namespace shinku {

namespace {

using symbol_table::entry_of;
using symbol_table::Life;

constexpr uint64_t first_dynamic_word = Value(Symbol{Symbol::dynamic_bit}).bits();

void mark(Symbol symbol) {
  if (symbol.is_dynamic() && symbol_exists(symbol) && entry_of(symbol.id).life == Life::unpinned)
    entry_of(symbol.id).life = Life::marked;
}

class SymbolSearch final : public WordSearch {
 public:
  SymbolSearch() : WordSearch(first_dynamic_word, uint64_t{Symbol::dynamic_bit} << 8) {}

  void found(uint64_t word) override {
    if (Value value = Value::from_bits(word); value.is_symbol()) mark(value.peek_symbol());
  }

  // It may be a Value, hold a bare id in either half, or point into a symbol's text.
  void found_ambiguous(uint64_t word) override {
    found(word);
    mark({static_cast<uint32_t>(word)});
    mark({static_cast<uint32_t>(word >> 32)});
    if (word > UINT32_MAX && !heap::contains(std::bit_cast<const void*>(word))) addresses_.push_back(word);
  }

  void mark_by_text() {
    std::ranges::sort(addresses_);
    for (uint32_t index = 1; index <= symbol_count(); index++) {
      symbol_table::Entry& entry = entry_of(index);
      if (entry.life != Life::unpinned) continue;
      auto start = reinterpret_cast<uint64_t>(entry.text);
      auto next = std::ranges::lower_bound(addresses_, start);
      if (next != addresses_.end() && *next <= start + entry.size) entry.life = Life::marked;
    }
  }

 private:
  std::vector<uint64_t> addresses_;
};

constexpr size_t quickly_searched_cells = 100'000;
constexpr size_t least_due_bytes = size_t{2} << 20;
size_t due_bytes = least_due_bytes;

bool is_search_worthwhile() {
  constexpr size_t bytes_worth_a_cell = 2;
  size_t bytes = symbol_table::unpinned_bytes();
  return bytes > 0 && heap::surviving_cell_count() < quickly_searched_cells + bytes / bytes_worth_a_cell;
}

void sweep(heap::Collection kind) {
  if (kind != heap::Collection::major || !is_search_worthwhile()) return;
  SymbolSearch search;
  heap::search_live_words(search);
  search.mark_by_text();
  symbol_table::free_unmarked();
  due_bytes = least_due_bytes + 2 * symbol_table::unpinned_bytes();
}

}  // namespace

void symbol_table::collect_if_due() {
  if (unpinned_bytes() < due_bytes || heap::surviving_cell_count() >= quickly_searched_cells) return;
  if (!heap::settings().disabled && !heap::settings().defers_major) heap::collect(heap::Collection::major);
}

void initialize_symbols() { heap::add_weak_sweeper(sweep); }

}  // namespace shinku

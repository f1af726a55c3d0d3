// How symbols are stored. Private to symbol.cpp and symbol_sweep.cpp, but for the list of names.
#pragma once

#include "runtime/value.h"
#include "text/encoding.h"

namespace shinku::symbol_table {

inline constexpr std::string_view punctuation_names = R"(!"#$%&'()*+,-./:;<=>?@[\]^`{|}~)";

enum class Life : uint8_t { free, pinned, unpinned, marked };

struct Entry {
  const char* text;
  uint32_t size;
  uint32_t hash;
  uint32_t id;
  EncodingId encoding;
  uint8_t facts;
  Life life;
};

// Entries lie in chunks that never move, so that they can be read while the table grows.
constexpr uint32_t chunk_size = 1 << 14;
constexpr uint32_t most_chunks = Symbol::dynamic_bit / chunk_size;
extern Entry* chunks[most_chunks];

inline uint32_t index_of(uint32_t id) { return id & ~Symbol::dynamic_bit; }
inline Entry& entry_of(uint32_t id) { return chunks[index_of(id) / chunk_size][id % chunk_size]; }

// What the unpinned ones take.
size_t unpinned_bytes();
// With the world stopped: frees the symbols that are unpinned, and makes the marked ones so.
void free_unmarked();
// That takes a major collection, which a small heap may never need for any other reason.
void collect_if_due();

}  // namespace shinku::symbol_table

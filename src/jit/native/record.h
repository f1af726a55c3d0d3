// The keys and contents of an archive's records. A record is a list of 64-bit words.
#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/calls/function.h"

namespace shinku::jit::native {

using Words = std::span<const uint64_t>;

uint64_t hash_of(std::string_view bytes);

template <class... Numbers>
uint64_t mix(Numbers... numbers) {
  uint64_t words[] = {static_cast<uint64_t>(numbers)...};
  return hash_of({reinterpret_cast<const char*>(words), sizeof words});
}

// The same wherever the function's file lies, for as long as the code in that file stays the same.
inline uint64_t key_of(const Function* function) {
  return function ? function->unit->image->digest + function->index * 0x9e3779b97f4a7c15 : 0;
}

class RecordWriter {
 public:
  std::vector<uint64_t> words;

  template <class T>
  void put(const T& item) {
    append(&item, sizeof item);
  }
  template <class List>
  void put_list(const List& items) {
    words.push_back(std::size(items));
    append(std::data(items), std::span(items).size_bytes());
  }

 private:
  void append(const void* bytes, uint32_t count) {
    std::vector<uint64_t> added((size_t{count} + sizeof(uint64_t) - 1) / sizeof(uint64_t));
    if (count != 0) std::memcpy(added.data(), bytes, count);
    words.insert(words.end(), added.begin(), added.end());
  }
};

// It takes things in the order in which they were put.
class RecordReader {
 public:
  explicit RecordReader(Words words) : rest_(words) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }
  template <class T = uint64_t>
  T take() {
    return take_many<T>(1)[0];
  }
  template <class T>
  std::span<const T> take_list() {
    return take_many<T>(take());
  }
  std::string_view take_text() {
    auto characters = take_list<char>();
    return {characters.data(), characters.size()};
  }

 private:
  template <class T>
  std::span<const T> take_many(size_t count) {
    std::span<const T> items(reinterpret_cast<const T*>(rest_.data()), count);
    rest_ = rest_.subspan((items.size_bytes() + sizeof(uint64_t) - 1) / sizeof(uint64_t));
    return items;
  }

  Words rest_;
};

}  // namespace shinku::jit::native

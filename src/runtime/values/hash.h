// How a Hash is stored: entries in order of insertion, and an index once there are more than a few.
// Only this file's functions and the JIT touch the fields. They claim it, but never check for frozen.
#pragma once

#include <atomic>

#include "runtime/objects/buffer.h"

namespace shinku {

// What compiled code keeps for a lookup of a constant key.
struct KeySite {
  Value code;                      // The builtin_hash, if it is a String.
  std::atomic<uint32_t> position;  // Where it was last found.
};

struct Hash : CellOf<CellType::hash, Basic> {
  enum : uint8_t { by_identity_flag = 1, default_proc_flag = 2, ruby2_keywords_flag = 4 };
  struct Pair {
    Value key;  // undefined where an entry was deleted.
    Value value;
  };

  Field<ValueBuffer*> entries;
  Field<ByteBuffer*> index;
  Field<Value> fallback;  // The default value or Proc.
  uint32_t length;
  uint32_t first;  // Entries in use lie in [first, bound).
  uint32_t bound;
  // How many are under way, and above that the sum of their threads' tags. Meanwhile positions stay put.
  uint64_t iterations;

  [[nodiscard]] size_t size() const {
    claim(this, Access::read);
    return length;
  }
  // Whether adding a key raises. An iteration by a thread that has only lost its turn does not count, as CRuby would
  // seldom have switched there.
  [[nodiscard]] bool is_being_iterated() const { return iterations != 0 && is_iteration_in_the_way(); }
  [[nodiscard]] bool is_full() const;
  // Only then can adding a key raise NoMemoryError.
  [[nodiscard]] bool is_large_and_full() const { return size() >= 1 << 16 && is_full(); }

  // These call hash and eql?, unless the key is an immediate, a number or a String.
  Value find(Value key);                 // undefined if absent.
  Value fetch_or_default(Value key);     // As Hash#[].
  Status store(Value key, Value value);  // Copies and freezes a String key.
  Value remove(Value key);               // undefined if absent.

  // As find, but if that would run Ruby it gives the unwinding value, without raising. The site may be null.
  Value find_plainly(Value key, KeySite* site);
  // Whether finding or storing the key surely runs no Ruby.
  [[nodiscard]] bool is_plain_key(Value key) const;

  // For the runtime's own tables, whose keys are immediates or compared by identity.
  Value find_identical(Value key);
  void store_identical(Value key, Value value);
  void remove_identical(Value key);

  // As store, but it keeps the value of a key that is there already. Returns whether it added the key.
  Result<bool> add(Value key, Value value);
  // The same with nil, for a table that no program sees. A String key is not copied.
  Result<bool> add_uncopied(Value key);
  // Adds one to the key's value, which starts as zero. False, having done nothing, unless that is a modest Integer.
  Result<bool> increment(Value key);
  // Removes the first entry and reads it. False if there is none.
  bool shift(Pair& pair);
  // By a position that `next` found. They do nothing if that entry has gone.
  void store_at(uint32_t position, Value value);
  void remove_at(uint32_t position);

  // A new Array of its keys, or of its values.
  [[nodiscard]] Array* column(Value Pair::*part) const;

  void clear();
  void reserve(size_t size);
  // Takes the other's entries and comparison, but not its default. It leaves room for so many more.
  void replace(Hash* other, size_t spare = 0);
  void begin_iteration() { count_iteration(1); }
  void end_iteration() { count_iteration(-1); }

  // `for (auto [key, value] : *hash)`. It stays safe, and sees the changes, if Ruby code runs meanwhile.
  struct Iterator {
    const Hash* hash;
    uint32_t position;
    Pair pair;

    bool operator!=(std::nullptr_t) { return hash->next(position, pair); }
    Pair operator*() const { return pair; }
    void operator++() { position++; }
  };
  [[nodiscard]] Iterator begin() const { return {this, 0, {}}; }
  [[nodiscard]] std::nullptr_t end() const { return nullptr; }
  // Moves position on to the first entry at or after it, and reads that. False at the end.
  bool next(uint32_t& position, Pair& pair) const;

 private:
  void count_iteration(int change);
  [[nodiscard]] bool is_iteration_in_the_way() const;
};

Hash* new_hash(size_t capacity = 0);
Hash* new_identity_hash();
// The same for the runtime's own use, by find_identical and its kin. No thread has to claim it.
Hash* new_runtime_table();
// The same entries and comparison in a plain Hash, with no default.
Hash* copy_hash(Hash* hash);
Value allocate_hash(Module* klass);

// What a Hash uses for this key: built in for core types, otherwise from its hash method.
Result<uint64_t> hash_of(Value key);
// What the core library's own `hash` methods return: by content for numbers and Strings, otherwise by identity.
Value builtin_hash(Value value);
// A code as `hash` methods return it, and as hash_of takes it back.
inline Value hash_to_value(uint64_t code) { return Value::fixnum(static_cast<int64_t>(code & fixnum_max)); }
// Array#hash without its guard against recursion.
Result<uint64_t> hash_elements(Array* array);
Result<bool> values_eql(Value left, Value right);
// With this process's random seed.
uint64_t hash_bytes(std::string_view bytes);
uint64_t hash_combine(uint64_t hash, uint64_t word);

}  // namespace shinku

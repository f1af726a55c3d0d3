// Hash storage. Entries are only ever appended to a buffer or blanked in it, and a rebuild makes a new buffer and a
// new index together. So a reader that holds a Table stays within bounds whatever Ruby code or other threads do.
// How keys are hashed and compared is in hash_key.cpp.
#include "runtime/hash.h"

#include <algorithm>

#include "runtime/array.h"
#include "runtime/block.h"
#include "runtime/call.h"
#include "runtime/call_record.h"
#include "runtime/errors.h"
#include "runtime/hash_key.h"
#include "runtime/hash_literal.h"
#include "runtime/module.h"
#include "runtime/revision.h"

namespace shinku {
namespace {

struct Item {
  Value code;  // A fixnum, or nil once deleted.
  Value key;
  Value value;

  // It looks at all three, as another thread may be halfway through deleting it.
  [[nodiscard]] bool is_live() const { return code.is_fixnum() && !key.is_undefined() && !value.is_undefined(); }
};
constexpr size_t words_per_item = sizeof(Item) / sizeof(Value);
constexpr size_t first_capacity = 4;
constexpr size_t largest_unindexed = 8;
constexpr size_t largest_capacity = size_t{1} << 30;

Item* items_of(ValueBuffer* entries) { return reinterpret_cast<Item*>(entries->slots()); }

// Open addressing with linear probing, at most half full. The bits of a slot under the mask hold an entry's position
// plus one, and the others a part of its code, which spares most visits to the entries.
class Index {
 public:
  static constexpr uint32_t empty = 0;
  static constexpr uint32_t deleted = UINT32_MAX;

  explicit Index(ByteBuffer* buffer)
      : slots_(reinterpret_cast<uint32_t*>(buffer->bytes())), mask_(buffer->capacity / sizeof(uint32_t) - 1) {}

  static ByteBuffer* allocate(size_t item_capacity) {
    size_t bytes = std::bit_ceil(item_capacity) * 2 * sizeof(uint32_t);
    ByteBuffer* buffer = new_byte_buffer(bytes);
    buffer->capacity = bytes;
    return buffer;
  }
  [[nodiscard]] size_t item_capacity() const { return mask_ / 2 + 1; }

  // The first position with this code that `accepts` takes.
  template <class Accepts>
  [[gnu::always_inline]] bool search(Value code, Accepts accepts) const {
    auto [at, tag] = start(code);
    for (uint32_t slot; (slot = slots_[at]) != empty; at = (at + 1) & mask_) {
      if ((slot & ~mask_) == tag && slot != deleted && accepts((slot & mask_) - 1)) return true;
    }
    return false;
  }

  void insert(Value code, uint32_t position) {
    auto [at, tag] = start(code);
    while (slots_[at] != empty && slots_[at] != deleted) at = (at + 1) & mask_;
    __atomic_store_n(&slots_[at], tag | (position + 1), __ATOMIC_RELEASE);
  }

  void erase(Value code, uint32_t position) {
    auto [at, tag] = start(code);
    while (slots_[at] != (tag | (position + 1))) at = (at + 1) & mask_;
    slots_[at] = slots_[(at + 1) & mask_] == empty ? empty : deleted;
  }

 private:
  struct Start {
    uint32_t at;
    uint32_t tag;
  };
  // A program's own `hash` may be as weak as a counter, so codes are mixed again.
  [[nodiscard, gnu::always_inline]] Start start(Value code) const {
    uint64_t mixed = fold_multiply(code.bits(), 0x9e3779b97f4a7c15);
    return {static_cast<uint32_t>(mixed >> 32) & mask_, static_cast<uint32_t>(mixed) & ~mask_};
  }

  uint32_t* slots_;
  uint32_t mask_;
};

// A Hash's storage at one moment.
struct Table {
  ValueBuffer* entries;
  ByteBuffer* index;
  uint32_t first;
  uint32_t bound;

  [[nodiscard]] Item* items() const { return items_of(entries); }

  [[nodiscard]] size_t capacity() const {
    if (!entries) return 0;
    return std::min(entries->capacity / words_per_item, index ? Index(index).item_capacity() : largest_unindexed);
  }

  template <class Accepts>
  [[gnu::always_inline]] Item* search(Value code, Accepts accepts) const {
    if (index) {
      Item* item = nullptr;
      bool found = Index(index).search(
          code, [&](uint32_t position) __attribute__((always_inline)) {
            item = items() + position;
            return accepts(*item);
          });
      return found ? item : nullptr;
    }
    for (uint32_t position = first; position < bound; position++) {
      if (accepts(items()[position])) return items() + position;
    }
    return nullptr;
  }

  [[gnu::always_inline]] void append(const Item& item) {
    items()[bound] = item;
    if (index) Index(index).insert(item.code, bound);
    bound++;
  }
};

[[gnu::always_inline]] inline Table table_of(const Hash* hash) {
  return read_snapshot(hash, [hash] { return Table{hash->entries, hash->index, hash->first, hash->bound}; });
}

// It is younger than any Hash, and so needs no barrier itself.
Table new_table(size_t capacity) {
  ByteBuffer* index = capacity > largest_unindexed ? Index::allocate(capacity) : nullptr;
  return {new_value_buffer(capacity * words_per_item), index, 0, 0};
}

// Packs the live entries of one table into another, as far as they fit.
void copy_items(const Table& from, Table& to) {
  size_t capacity = to.capacity();
  for (uint32_t position = from.first; position < from.bound && to.bound < capacity; position++) {
    Item item = from.items()[position];
    if (item.is_live()) to.append(item);
  }
}

// For a table with no deleted entries, whose index then needs no rehashing.
Table duplicated(const Table& old) {
  ByteBuffer* index = Index::allocate(Index(old.index).item_capacity());
  Table table{new_value_buffer(old.bound * words_per_item), index, 0, old.bound};
  std::copy_n(old.index->bytes(), index->capacity, index->bytes());
  std::copy_n(old.items(), old.bound, table.items());
  return table;
}

void run_barrier(Hash* hash, const Table& table) {
  heap::write_barrier(hash, Value(table.entries).bits());
  heap::write_barrier(hash, Value(table.index).bits());
}

// Under the lock, and after the barrier.
void publish(Hash* hash, const Table& table) {
  hash->entries.set(hash, table.entries);
  hash->index.set(hash, table.index);
  hash->first = 0;
  hash->bound = hash->length = table.bound;
}

void adopt(Hash* hash, const Table& table) {
  run_barrier(hash, table);
  WriteLock lock(hash);
  publish(hash, table);
}

// The three kinds of key. `locate` gives the key's entry in the table, or null.
struct IdenticalKey {
  static constexpr bool runs_ruby = false;
  Value key;

  [[nodiscard]] Value code() const { return hash_to_value(hash_identity(key)); }
  [[gnu::always_inline]] Result<Item*> locate(const Table& table) const {
    return table.search(table.index ? code() : key, [this](const Item& item) { return item.key == key; });
  }
};

struct StringKey {
  static constexpr bool runs_ruby = false;
  Value key;
  Value hashed = hash_to_value(hash_string(key.as<String>()));

  [[nodiscard]] Value code() const { return hashed; }
  [[gnu::always_inline]] Result<Item*> locate(const Table& table) const {
    return table.search(
        hashed, [this](const Item& item) __attribute__((always_inline)) {
          Value other = item.key;
          return item.code == hashed && (other == key || (other.is<String>() && equals(other.as<String>())));
        });
  }
  [[nodiscard, gnu::always_inline]] bool equals(String* other) const {
    auto* own = key.as<String>();
    return same_bytes(own->bytes(), other->bytes()) &&
           (own->encoding() == other->encoding() || strings_comparable(own, other));
  }
};

struct GeneralKey {
  static constexpr bool runs_ruby = true;
  Value key;
  Value hashed;
  Hash* hash;

  [[nodiscard]] Value code() const { return hashed; }
  Result<Item*> locate(const Table& table) const {
    Result<bool> equal = false;
    Item* found = table.search(hashed, [&](const Item& item) {
      Value other = item.key;
      if (item.code != hashed || other.is_undefined()) return false;
      equal = values_eql(key, other);
      // Storage that the Hash has dropped is no longer kept up by the collector, so stop reading it.
      return equal.failed || hash->entries != table.entries || (equal.value && item.key == other);
    });
    if (equal.failed) return Unwind{};
    return found;
  }
};

// Calls operation with the key in its fastest form.
template <class Operation>
[[gnu::always_inline]] inline auto with_key(Hash* hash, Value key, Operation operation) {
  using Outcome = decltype(operation(IdenticalKey{key}));
  bool is_only_itself = !key.is_cell() && key.bits() != Value::flonum_zero_bits;  // 0.0 is eql? to -0.0.
  if (is_only_itself || hash->has(Hash::by_identity_flag)) return operation(IdenticalKey{key});
  return [=]() __attribute__((noinline))->Outcome {
    if (is_plain_string(key)) return operation(StringKey{key});
    return operation(GeneralKey{key, hash_to_value(TRY(hash_of(key))), hash});
  }
  ();
}

template <class Key>
[[gnu::always_inline]] inline bool is_outdated(Hash* hash, const Table& table) {
  return Key::runs_ruby && hash->entries != table.entries;
}

template <class Key>
[[gnu::always_inline]] inline Value find_key(Hash* hash, const Key& key) {
  while (true) {
    Table table = table_of(hash);
    Item* item = TRY(key.locate(table));
    if (is_outdated<Key>(hash, table)) continue;
    // A deleted entry's value is undefined too, so a racing removal reads as absent.
    return item ? item->value : Value::undefined();
  }
}

[[gnu::always_inline]] inline Value find_any(Hash* hash, Value key) {
  return with_key(
      hash, key, [hash](const auto& kind) __attribute__((always_inline)) { return find_key(hash, kind); });
}

// It copies under the lock, so that other threads' changes cannot make it start over.
[[gnu::noinline]] void grow(Hash* hash, size_t capacity) {
  Table table = new_table(capacity);
  run_barrier(hash, table);
  WriteLock lock(hash);
  if (hash->length > table.capacity()) return;
  copy_items({hash->entries, hash->index, hash->first, hash->bound}, table);
  publish(hash, table);
}

size_t grown_capacity(size_t size) { return std::bit_ceil(std::max(size + size / 2 + 1, first_capacity)); }

[[gnu::noinline]] bool can_grow(const Hash* hash) {
  return hash->size() < largest_capacity / 2 && heap::can_allocate(grown_capacity(hash->size()) * sizeof(Item));
}

Value frozen_copy(Value key) {
  String* copy = copy_string(key.as<String>());
  copy->freeze();
  return copy;
}

enum class Storing : uint8_t { overwrite, keep, increment, internal };

// Whether it added the key, or for `increment` whether it could count it.
template <Storing How, class Key>
[[gnu::always_inline]] inline Result<bool> store_key(Hash* hash, const Key& key, Value value) {
  while (true) {
    Revision revision(hash);
    Table table = table_of(hash);
    Item* item = TRY(key.locate(table));
    if (is_outdated<Key>(hash, table)) continue;
    if (item) {
      if (How == Storing::keep) return false;
      if (How == Storing::increment) {
        Value count = item->value;
        if (!count.is_fixnum() || count.as_fixnum() == fixnum_max) return false;
        if (revision.commit([&] { item->value = Value::fixnum(count.as_fixnum() + 1); })) return true;
        continue;
      }
      heap::write_barrier(table.entries, value.bits(), &item->value);
      if (revision.commit([&] { item->value = value; })) return false;
      continue;
    }
    if (How != Storing::internal && hash->iterations != 0) [[unlikely]]
      return raise(classes.runtime_error, "can't add a new key into hash during iteration");
    if (Key::runs_ruby) table = table_of(hash);
    if (table.bound == table.capacity()) [[unlikely]] {
      if (How != Storing::internal && hash->is_large_and_full() && !can_grow(hash)) return raise_no_memory();
      grow(hash, grown_capacity(hash->size()));
      if (hash->is_shared()) continue;
      table = table_of(hash);
    }
    Item added{key.code(), key.key, value};
    if constexpr (!std::is_same_v<Key, IdenticalKey>) {
      if (!key.key.is_frozen() && key.key.template is<String>() && class_of(key.key) == classes.string) {
        added.key = frozen_copy(key.key);
      }
    }
    Item* place = table.items() + table.bound;
    heap::write_barrier(table.entries, added.key.bits(), &place->key);
    heap::write_barrier(table.entries, value.bits(), &place->value);
    bool stored = revision.commit([&] {
      table.append(added);
      hash->bound = table.bound;
      hash->length++;
    });
    if (stored) return true;
  }
}

[[nodiscard]] bool erase(Hash* hash, Revision<Hash>& revision, const Table& table, Item* item) {
  return revision.commit([&] {
    if (table.index) Index(table.index).erase(item->code, item - table.items());
    *item = {Value::nil(), Value::undefined(), Value::undefined()};
    hash->length--;
    while (hash->first < hash->bound && table.items()[hash->first].code.is_nil()) hash->first++;
  });
}

template <class Key>
Value remove_key(Hash* hash, const Key& key) {
  while (true) {
    Revision revision(hash);
    Table table = table_of(hash);
    Item* item = TRY(key.locate(table));
    if (is_outdated<Key>(hash, table)) continue;
    if (!item) return Value::undefined();
    Value value = item->value;
    if (erase(hash, revision, table, item)) return value;
  }
}

Item* live_item(const Table& table, uint32_t position) {
  return position < table.bound && table.items()[position].code.is_fixnum() ? table.items() + position : nullptr;
}

[[gnu::noinline]] Value default_for(Hash* hash, Value key) {
  Method* method = record_for_class(dispatch_class_of(hash), "default"_sym)->method;
  if (!method || !method->is_core()) return call(hash, "default"_sym, key);
  Value fallback = hash->fallback;
  if (!hash->has(Hash::default_proc_flag) || !fallback.is<Proc>()) return fallback;
  return yield(fallback.as<Proc>()->block, hash, key);
}

}  // namespace

Value Hash::find(Value key) { return find_any(this, key); }

Value Hash::fetch_or_default(Value key) {
  Value value = find_any(this, key);
  return value.is_undefined() ? default_for(this, key) : value;
}

bool Hash::is_full() const {
  Table table = table_of(this);
  return table.bound == table.capacity();
}

Status Hash::store(Value key, Value value) {
  TRY(with_key(this, key, [=, this](const auto& kind) { return store_key<Storing::overwrite>(this, kind, value); }));
  return success;
}

Result<bool> Hash::add(Value key, Value value) {
  return with_key(this, key, [=, this](const auto& kind) { return store_key<Storing::keep>(this, kind, value); });
}

Result<bool> Hash::increment(Value key) {
  return with_key(this, key,
                  [this](const auto& kind) { return store_key<Storing::increment>(this, kind, Value::fixnum(1)); });
}

bool Hash::shift(Pair& pair) {
  while (true) {
    Revision revision(this);
    Table table = table_of(this);
    if (table.first >= table.bound) return false;
    Item* item = table.items() + table.first;
    pair = {item->key, item->value};
    if (erase(this, revision, table, item)) return true;
  }
}

Value Hash::remove(Value key) {
  return with_key(this, key, [this](const auto& kind) -> Value { return remove_key(this, kind); });
}

Value Hash::find_identical(Value key) { return find_key(this, IdenticalKey{key}); }

void Hash::store_identical(Value key, Value value) {
  static_cast<void>(store_key<Storing::internal>(this, IdenticalKey{key}, value));
}

void Hash::remove_identical(Value key) { static_cast<void>(remove_key(this, IdenticalKey{key})); }

void Hash::store_at(uint32_t position, Value value) {
  while (true) {
    Revision revision(this);
    Table table = table_of(this);
    Item* item = live_item(table, position);
    if (!item) return;
    heap::write_barrier(table.entries, value.bits(), &item->value);
    if (revision.commit([&] { item->value = value; })) return;
  }
}

void Hash::remove_at(uint32_t position) {
  while (true) {
    Revision revision(this);
    Table table = table_of(this);
    Item* item = live_item(table, position);
    if (!item || erase(this, revision, table, item)) return;
  }
}

Array* Hash::column(Value Pair::*part) const {
  Array* column = new_array(length);
  Table table = table_of(this);
  size_t count = 0;
  // Nothing is allocated after the Array, so it needs no barrier.
  for (uint32_t position = table.first; position < table.bound && count < column->capacity; position++) {
    Item item = table.items()[position];
    if (item.is_live()) column->data[count++] = part == &Pair::key ? item.key : item.value;
  }
  column->length = count;
  return column;
}

void Hash::clear() { adopt(this, Table{}); }

void Hash::reserve(size_t size) {
  if (size > table_of(this).capacity() && iterations == 0) grow(this, std::min(size, largest_capacity));
}

void Hash::replace(Hash* other) {
  set_flag(by_identity_flag, other->has(by_identity_flag));
  if (other->size() == 0) return clear();
  Table source = table_of(other);
  size_t count = other->size();
  if (!other->is_shared() && source.index && source.bound == count && count > source.capacity() / 4) {
    return adopt(this, duplicated(source));
  }
  Table table = new_table(other->is_shared() ? source.bound - source.first : count);
  copy_items(source, table);
  adopt(this, table);
}

bool Hash::next(uint32_t& position, Pair& pair) const {
  Table table = table_of(this);
  for (position = std::max(position, table.first); position < table.bound; position++) {
    Item item = table.items()[position];
    pair = {item.key, item.value};
    if (item.is_live()) return true;
  }
  return false;
}

Hash* new_hash(size_t capacity) {
  auto* hash = heap::allocate<Hash>(CellType::hash, shapes::hash);
  hash->fallback.set(hash, Value::nil());
  if (capacity > largest_unindexed) {
    hash->reserve(capacity);
  } else if (capacity != 0) {
    hash->entries.set(hash, new_value_buffer(capacity * words_per_item));
  }
  return hash;
}

Hash* try_small_hash_of(Values pairs) {
  size_t count = pairs.size() / 2;
  if (count == 0 || count > largest_unindexed) return nullptr;
  for (size_t index = 0; index < pairs.size(); index += 2) {
    if (pairs[index].is_cell()) return nullptr;
    for (size_t earlier = 0; earlier < index; earlier += 2) {
      if (pairs[earlier] == pairs[index]) return nullptr;
    }
  }
  Hash* hash = new_hash(count);
  Item* items = items_of(hash->entries);  // Allocated last, and so young.
  for (size_t index = 0; index < count; index++) {
    items[index] = {IdenticalKey{pairs[index * 2]}.code(), pairs[index * 2], pairs[index * 2 + 1]};
  }
  hash->bound = hash->length = count;
  return hash;
}

void switch_to_identity(Hash* hash) {
  while (true) {
    Table table = hash->size() == 0 ? Table{} : new_table(grown_capacity(hash->size()));
    run_barrier(hash, table);
    WriteLock lock(hash);
    if (hash->length > table.capacity()) continue;
    for (uint32_t position = hash->first; position < hash->bound; position++) {
      Item item = items_of(hash->entries)[position];
      if (item.is_live()) table.append({IdenticalKey{item.key}.code(), item.key, item.value});
    }
    hash->set_flag(Hash::by_identity_flag);
    return publish(hash, table);
  }
}

Hash* new_identity_hash() {
  Hash* hash = new_hash();
  hash->set_flag(Hash::by_identity_flag);
  return hash;
}

Hash* copy_hash(Hash* hash) {
  Hash* copy = new_hash();
  copy->replace(hash);
  return copy;
}

Value allocate_hash(Module* klass) {
  uint32_t shape_id = klass == classes.hash ? shapes::hash : bare_shape_id(klass);
  Hash* hash = new_hash();
  hash->shape_id = shape_id;
  return hash;
}

}  // namespace shinku

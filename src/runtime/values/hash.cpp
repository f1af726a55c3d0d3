// Hash storage. Entries are only ever appended to a buffer or blanked in it, and a rebuild makes a new buffer and a
// new index together. So a reader that holds a Table stays within bounds whatever Ruby code does, or a thread that
// changes one of the runtime's tables.
// How keys are hashed and compared is in hash_key.cpp.
#include "runtime/values/hash.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "heap/processor.h"
#include "runtime/calls/block.h"
#include "runtime/calls/call.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/module.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/ownership.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/parallel/updates.h"
#include "runtime/values/array.h"
#include "runtime/values/hash_key.h"
#include "runtime/values/hash_literal.h"
#include "runtime/values/hash_position.h"

namespace shinku {
namespace {

struct Item {
  Value code;  // A fixnum, or nil once deleted.
  Value key;
  Value value;

  // It looks at all three, as another thread may be halfway through deleting it from one of the runtime's tables.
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

[[gnu::always_inline]] inline Table fields_of(const Hash* hash) {
  return {hash->entries, hash->index, hash->first, hash->bound};
}

bool is_runtime_table(const Hash* hash) {
  return __atomic_load_n(&hash->state, __ATOMIC_RELAXED) == runtime_table_state;
}

// Only a runtime table is read while it changes. Other Hashes are spared the fence where that is an instruction.
[[gnu::always_inline]] inline void order_for_readers(const Hash* hash) {
  if (processor::keeps_memory_order || is_runtime_table(hash)) std::atomic_thread_fence(std::memory_order_release);
}

// A runtime table has no entries while its storage is being replaced.
[[gnu::noinline]] Table table_of_slowly(const Hash* hash) {
  if (!is_runtime_table(hash)) {
    claim_midway(hash, Access::read);
    return fields_of(hash);
  }
  ValueBuffer* entries = hash->entries;
  std::atomic_thread_fence(std::memory_order_acquire);
  Table table = fields_of(hash);
  std::atomic_thread_fence(std::memory_order_acquire);
  if (entries && entries == hash->entries) return table;
  RuntimeLock lock;
  return fields_of(hash);
}

[[gnu::always_inline]] inline Table table_of(const Hash* hash) {
  return may_access(hash, Access::read) ? fields_of(hash) : table_of_slowly(hash);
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
Table duplicated(const Table& old, size_t capacity) {
  ByteBuffer* index = Index::allocate(Index(old.index).item_capacity());
  Table table{new_value_buffer_to_fill(capacity * words_per_item, old.bound * words_per_item), index, 0, old.bound};
  std::copy_n(old.index->bytes(), index->capacity, index->bytes());
  std::copy_n(old.items(), old.bound, table.items());
  return table;
}

void adopt(Hash* hash, const Table& table, uint32_t length) {
  hash->entries.set(hash, nullptr);
  order_for_readers(hash);
  hash->index.set(hash, table.index);
  hash->first = table.first;
  hash->bound = table.bound;
  hash->length = length;
  order_for_readers(hash);
  hash->entries.set(hash, table.entries);
}

void adopt(Hash* hash, const Table& table) { adopt(hash, table, table.bound); }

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
        hashed, [this](const Item& item) __attribute__((always_inline)) { return matches(item); });
  }
  [[nodiscard, gnu::always_inline]] bool matches(const Item& item) const {
    Value other = item.key;
    return item.code == hashed && (other == key || (other.is<String>() && equals(other.as<String>())));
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
      claim(hash, Access::read);
      // Storage that the Hash has dropped is no longer kept up by the collector, so stop reading it.
      return equal.failed || hash->entries != table.entries || (equal.value && item.key == other);
    });
    if (equal.failed) return Unwind{};
    return found;
  }
};

// Whether no other key is equal to it. 0.0 is eql? to -0.0.
[[gnu::always_inline]] inline bool is_only_itself(const Hash* hash, Value key) {
  return (!key.is_cell() && key.bits() != Value::flonum_zero_bits) || hash->has(Hash::by_identity_flag);
}

// Calls operation with the key in its fastest form.
template <Access Needed, class Operation>
[[gnu::always_inline]] inline auto with_key(Hash* hash, Value key, Operation operation) {
  claim(hash, Needed);
  using Outcome = decltype(operation(IdenticalKey{key}));
  if (is_only_itself(hash, key)) return operation(IdenticalKey{key});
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
    return item ? item->value : Value::undefined();
  }
}

[[gnu::always_inline]] inline Value find_any(Hash* hash, Value key) {
  return with_key<Access::read>(
      hash, key, [hash](const auto& kind) __attribute__((always_inline)) { return find_key(hash, kind); });
}

template <class Key>
[[gnu::always_inline]] inline Value find_at(const Table& table, const Key& key, KeySite* site) {
  Item* item = key.locate(table).value;
  if (!item) return Value::undefined();
  // Storing what is there already would take the line from other processors.
  if (auto position = static_cast<uint32_t>(item - table.items());
      site && site->position.load(std::memory_order_relaxed) != position)
    site->position.store(position, std::memory_order_relaxed);
  return item->value;
}

[[gnu::noinline]] Value find_identical_at(Hash* hash, Value key, KeySite* site) {
  return find_at(fields_of(hash), IdenticalKey{key}, site);
}

// Nearly always, an entry with the code of an object that is hashed by identity has that very object.
[[gnu::noinline]] Value find_object_plainly(Hash* hash, Value key) {
  if (!is_hashed_by_identity(key)) return Unwind{};
  Value code = IdenticalKey{key}.code();
  Item* item = table_of(hash).search(code, [code](const Item& each) { return each.code == code; });
  return !item ? Value::undefined() : item->key == key ? item->value : Unwind{};
}

[[gnu::noinline]] Value find_any_plainly(Hash* hash, Value key, KeySite* site) {
  claim(hash, Access::read);
  if (is_only_itself(hash, key)) return hash->find_identical(key);
  if (!is_plain_string(key)) return find_object_plainly(hash, key);
  StringKey text = site ? StringKey{key, site->code} : StringKey{key};
  Table table = table_of(hash);
  if (uint32_t position = site ? site->position.load(std::memory_order_relaxed) : UINT32_MAX; position < table.bound) {
    if (const Item& item = table.items()[position]; text.matches(item)) return item.value;
  }
  return find_at(table, text, site);
}

[[gnu::noinline]] void grow(Hash* hash, size_t capacity) {
  Table table = new_table(capacity);
  copy_items(fields_of(hash), table);
  adopt(hash, table);
}

// Other threads are iterating, so the gaps stay.
[[gnu::noinline]] void grow_in_place(Hash* hash, size_t capacity) {
  Table table = new_table(capacity);
  for (Table old = fields_of(hash); table.bound < old.bound;) {
    const Item& item = old.items()[table.bound];
    if (item.is_live()) {
      table.append(item);
    } else {
      table.items()[table.bound++] = item;
    }
  }
  table.first = hash->first;
  adopt(hash, table, hash->length);
}

size_t grown_capacity(size_t size) { return std::bit_ceil(std::max(size + size / 2 + 1, first_capacity)); }

// Positions change, so not during an iteration.
void shrink_if_sparse(Hash* hash) {
  constexpr size_t least_room = 64;
  constexpr size_t most_room_per_entry = 8;
  size_t room = hash->index ? hash->entries->capacity / words_per_item : 0;
  if (room >= least_room && hash->length < room / most_room_per_entry && hash->iterations == 0) [[unlikely]]
    grow(hash, grown_capacity(hash->length));
}

[[gnu::noinline]] bool can_grow(const Hash* hash) {
  return hash->size() < largest_capacity / 2 && heap::can_allocate(grown_capacity(hash->size()) * sizeof(Item));
}

Value frozen_copy(Value key) {
  String* copy = copy_string(key.as<String>());
  copy->freeze();
  return copy;
}

// The thread has claimed the Hash, but loses that if the key's methods run.
template <class Key>
[[gnu::always_inline]] inline Result<Item*> locate_to_change(Hash* hash, const Key& key, Table& table) {
  while (true) {
    if (Key::runs_ruby) claim(hash, Access::write);
    table = fields_of(hash);
    Item* item = TRY(key.locate(table));
    if (!Key::runs_ruby) return item;
    claim(hash, Access::write);
    if (is_outdated<Key>(hash, table) || (item && !item->is_live())) continue;
    table = fields_of(hash);
    return item;
  }
}

enum class Storing : uint8_t { overwrite, keep, keep_uncopied, increment, internal };

// Whether it added the key, or for `increment` whether it could count it.
template <Storing How, class Key>
[[gnu::always_inline]] inline Result<bool> store_key(Hash* hash, const Key& key, Value value) {
  Table table;
  Item* item = TRY(locate_to_change(hash, key, table));
  if (item) {
    if (How == Storing::keep || How == Storing::keep_uncopied) return false;
    if (How == Storing::increment) {
      if (!item->value.is_fixnum() || item->value.as_fixnum() == fixnum_max) return false;
      item->value = Value::fixnum(item->value.as_fixnum() + 1);
      return true;
    }
    heap::write_barrier(table.entries, value.bits(), &item->value);
    item->value = value;
    return false;
  }
  if (How != Storing::internal && hash->is_being_iterated()) [[unlikely]]
    return raise(classes.runtime_error, "can't add a new key into hash during iteration");
  if (table.bound == table.capacity()) [[unlikely]] {
    if (How != Storing::internal && hash->is_large_and_full() && !can_grow(hash)) return raise_no_memory();
    if (hash->iterations != 0) {
      grow_in_place(hash, grown_capacity(table.bound));
    } else {
      grow(hash, grown_capacity(hash->length));
    }
    table = fields_of(hash);
  }
  Item added{key.code(), key.key, value};
  if constexpr (!std::is_same_v<Key, IdenticalKey> && How != Storing::keep_uncopied) {
    if (!key.key.is_frozen() && key.key.template is<String>() && class_of(key.key) == classes.string) {
      added.key = frozen_copy(key.key);
    }
  }
  Item* place = table.items() + table.bound;
  heap::write_barrier(table.entries, added.key.bits(), &place->key);
  heap::write_barrier(table.entries, value.bits(), &place->value);
  table.append(added);
  order_for_readers(hash);
  hash->bound = table.bound;
  hash->length++;
  return true;
}

void erase(Hash* hash, const Table& table, Item* item) {
  if (table.index) Index(table.index).erase(item->code, item - table.items());
  *item = {Value::nil(), Value::undefined(), Value::undefined()};
  hash->length--;
  while (hash->first < hash->bound && table.items()[hash->first].code.is_nil()) hash->first++;
}

template <class Key>
Value remove_key(Hash* hash, const Key& key) {
  Table table;
  Item* item = TRY(locate_to_change(hash, key, table));
  if (!item) return Value::undefined();
  Value value = item->value;
  erase(hash, table, item);
  return value;
}

Item* live_item(const Table& table, uint32_t position) {
  return position < table.bound && table.items()[position].code.is_fixnum() ? table.items() + position : nullptr;
}

[[gnu::noinline]] Value default_for(Hash* hash, Value key) {
  Method* method = record_for_class(dispatch_class_of(hash), "default"_sym)->method;
  if (!method || !method->is_core()) return call(hash, "default"_sym, key);
  Value fallback = hash->fallback;
  if (!hash->has(Hash::default_proc_flag) || !fallback.is<Proc>()) return fallback;
  Block* block = fallback.as<Proc>()->block;
  if (may_access(hash, Access::update) || (block->function() && !may_fill_hash(block->function())))
    return yield(block, hash, key);
  // The Proc probably stores the key, and no other thread is to do so meanwhile.
  if (Value found = lock_after_miss(hash) ? find_any(hash, key) : Value::undefined(); !found.is_undefined())
    return found;
  std::optional<Hold> lock;
  if (!may_access(hash, Access::update) && !hash->is_frozen()) lock.emplace();
  return yield(block, hash, key);
}

// Tells threads apart, nearly always.
uint64_t one_iteration() { return reinterpret_cast<uintptr_t>(&current) << 20 >> 32 << 32 | 1; }

}  // namespace

Value Hash::find(Value key) { return find_any(this, key); }

Value Hash::find_plainly(Value key, KeySite* site) {
  if (!may_access(this, Access::read)) [[unlikely]]
    return find_any_plainly(this, key, site);
  if (length == 0) return Value::undefined();
  if (site) {
    uint32_t position = site->position.load(std::memory_order_relaxed);
    if (position < bound && items_of(entries)[position].key == key) return items_of(entries)[position].value;
  }
  return is_only_itself(this, key) ? find_identical_at(this, key, site) : find_any_plainly(this, key, site);
}

bool Hash::is_plain_key(Value key) const { return is_only_itself(this, key) || is_plain_string(key); }

Value Hash::fetch_or_default(Value key) {
  Value value = find_any(this, key);
  return value.is_undefined() ? default_for(this, key) : value;
}

bool Hash::is_full() const {
  Table table = table_of(this);
  return table.bound == table.capacity();
}

Status Hash::store(Value key, Value value) {
  TRY(with_key<Access::write>(
      this, key, [=, this](const auto& kind) { return store_key<Storing::overwrite>(this, kind, value); }));
  return success;
}

Result<bool> Hash::add(Value key, Value value) {
  return with_key<Access::write>(this, key,
                                 [=, this](const auto& kind) { return store_key<Storing::keep>(this, kind, value); });
}

Result<bool> Hash::add_uncopied(Value key) {
  return with_key<Access::write>(
      this, key, [this](const auto& kind) { return store_key<Storing::keep_uncopied>(this, kind, Value::nil()); });
}

Result<bool> Hash::increment(Value key) {
  return with_key<Access::write>(
      this, key, [this](const auto& kind) { return store_key<Storing::increment>(this, kind, Value::fixnum(1)); });
}

bool Hash::shift(Pair& pair) {
  claim(this, Access::write);
  if (first >= bound) return false;
  Item* item = items_of(entries) + first;
  pair = {item->key, item->value};
  erase(this, fields_of(this), item);
  shrink_if_sparse(this);
  return true;
}

Value Hash::remove(Value key) {
  Value value =
      TRY(with_key<Access::write>(this, key, [this](const auto& kind) -> Value { return remove_key(this, kind); }));
  if (!value.is_undefined()) shrink_if_sparse(this);
  return value;
}

Value Hash::find_identical(Value key) { return find_key(this, IdenticalKey{key}); }

void Hash::store_identical(Value key, Value value) {
  RuntimeLock lock(is_runtime_table(this));
  claim(this, Access::write);
  order_for_readers(this);  // The value is complete before it replaces another.
  static_cast<void>(store_key<Storing::internal>(this, IdenticalKey{key}, value));
}

void Hash::remove_identical(Value key) {
  RuntimeLock lock(is_runtime_table(this));
  claim(this, Access::write);
  static_cast<void>(remove_key(this, IdenticalKey{key}));
}

void Hash::store_at(uint32_t position, Value value) {
  claim(this, Access::write);
  Item* item = live_item(fields_of(this), position);
  if (!item) return;
  heap::write_barrier(entries, value.bits(), &item->value);
  item->value = value;
}

void Hash::remove_at(uint32_t position) {
  claim(this, Access::write);
  if (Item* item = live_item(fields_of(this), position)) erase(this, fields_of(this), item);
}

void Hash::count_iteration(int change) {
  if (is_frozen()) return;
  claim(this, Access::read);
  if (may_access(this, Access::write)) [[likely]] {
    iterations += change * one_iteration();
    if (change < 0 && length != bound) shrink_if_sparse(this);
  } else {
    __atomic_fetch_add(&iterations, change * one_iteration(), __ATOMIC_RELAXED);
  }
}

bool Hash::is_iteration_in_the_way() const {
  constexpr size_t most_gaps_per_entry = 16;
  constexpr size_t most_gaps = 1 << 16;
  return iterations == static_cast<uint32_t>(iterations) * one_iteration() || !turns::has_contenders() ||
         bound > length * most_gaps_per_entry + most_gaps;
}

Array* Hash::column(Value Pair::*part) const {
  Array* column = new_array(size());
  Table table = table_of(this);
  size_t count = 0;
  // Nothing is allocated after the Array, so it needs no barrier.
  Value Item::*wanted = part == &Pair::key ? &Item::key : &Item::value;
  Value* data = column->data;
  for (size_t room = column->capacity, position = table.first; position < table.bound && count < room; position++) {
    if (Value value = table.items()[position].*wanted; !value.is_undefined()) data[count++] = value;
  }
  column->length = count;
  return column;
}

void Hash::clear() {
  claim(this, Access::write);
  adopt(this, Table{});
}

void Hash::reserve(size_t size) {
  claim(this, Access::write);
  if (size > fields_of(this).capacity() && iterations == 0) grow(this, std::min(size, largest_capacity));
}

void Hash::replace(Hash* other, size_t spare) {
  claim(this, Access::write);
  size_t count = other->size();
  set_flag(by_identity_flag, other->has(by_identity_flag));
  if (count == 0) return clear();
  Table source = table_of(other);
  size_t capacity = count + spare;
  bool does_index_fit =
      source.index && count > source.capacity() / 4 && capacity <= Index(source.index).item_capacity();
  if (does_index_fit && source.bound == count && !is_runtime_table(other))
    return adopt(this, duplicated(source, capacity));
  Table table = new_table(capacity);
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

template <class Read>
[[gnu::always_inline]] static inline Value read_from(const Hash* hash, uint32_t position, Read read) {
  Table table = table_of(hash);
  for (position = std::max(position, table.first); position < table.bound; position++) {
    if (Item item = table.items()[position]; item.is_live()) return read(item, position);
  }
  return Value::nil();
}

Value next_position(const Hash* hash, uint32_t position) {
  return read_from(hash, position, [](const Item&, uint32_t found) { return Value::fixnum(found); });
}
Value key_from(const Hash* hash, uint32_t position) {
  return read_from(hash, position, [](const Item& item, uint32_t) { return item.key; });
}
Value value_from(const Hash* hash, uint32_t position) {
  return read_from(hash, position, [](const Item& item, uint32_t) { return item.value; });
}

Hash* new_hash(size_t capacity) {
  auto* hash = allocate_shaped<Hash>(CellType::hash, shapes::hash);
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
  claim(hash, Access::write);
  Table table = hash->length == 0 ? Table{} : new_table(grown_capacity(hash->length));
  for (uint32_t position = hash->first; position < hash->bound; position++) {
    Item item = items_of(hash->entries)[position];
    if (item.is_live()) table.append({IdenticalKey{item.key}.code(), item.key, item.value});
  }
  hash->set_flag(Hash::by_identity_flag);
  adopt(hash, table);
}

Hash* new_identity_hash() {
  Hash* hash = new_hash();
  hash->set_flag(Hash::by_identity_flag);
  return hash;
}

Hash* new_runtime_table() {
  Hash* hash = new_identity_hash();
  hash->state = runtime_table_state;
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
  change_shape(hash, shape_id);
  return hash;
}

}  // namespace shinku

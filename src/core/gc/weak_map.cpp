// The table behind WeakMap (by identity, weak on both sides) and WeakKeyMap (by eql?, weak in its keys).
#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "heap/collector.h"
#include "heap/outside.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {
namespace {

constexpr size_t bytes_per_entry = 64;

struct WeakTable;
std::unordered_set<WeakTable*>* tables = nullptr;  // Those that have ever had an entry.

struct Entry {
  Value key;
  Value value;  // In a WeakKeyMap, its position in `values`.
};

// The entries that a collection has to look at.
struct Suspects {
  std::vector<uint64_t> hashes;
  bool are_all = false;  // Once there are too many to list.

  void add(uint64_t hash, size_t entry_count) {
    are_all |= hashes.size() > entry_count / 4;
    if (!are_all) hashes.push_back(hash);
  }
};

struct WeakTable : Native<WeakTable> {
  using Entries = std::unordered_multimap<uint64_t, Entry>;  // By the key's hash.
  Entries entries;
  Suspects recent;     // Stored since the last collection.
  Suspects untenured;  // Earlier ones, which a middle collection may free.
  // A WeakKeyMap's values. The barrier tells the collector which part of a buffer has changed. Free positions form a
  // list.
  Field<ValueBuffer*> values;
  Value first_free = Value::nil();
  size_t value_count = 0;
  bool by_identity = false;
  bool is_listed = false;

  ~WeakTable() {
    if (is_listed) tables->erase(this);
  }
  void trace(Tracer& tracer) { tracer.visit(values); }
  Result<uint64_t> hash_for(Value key) const { return by_identity ? key.bits() : hash_of(key); }
  Result<Entries::iterator> find(Value key, uint64_t hash);

  [[nodiscard]] Value value_of(const Entry& entry) const {
    return by_identity ? entry.value : values->slots()[entry.value.as_fixnum()];
  }
  void make_room_for_value() {
    if (!first_free.is_nil() || (values && value_count < values->capacity)) return;
    ValueBuffer* larger = new_value_buffer(2 * value_count + 4);
    if (values) std::copy_n(values->slots(), value_count, larger->slots());
    values.set(this, larger);
  }
  Value take_position() {
    if (first_free.is_nil()) return Value::fixnum(static_cast<int64_t>(value_count++));
    return std::exchange(first_free, values->slots()[first_free.as_fixnum()]);
  }
  Entries::iterator erase(Entries::iterator entry) {
    Value position = entry->second.value;
    if (!by_identity) values->slots()[position.as_fixnum()] = std::exchange(first_free, position);
    return entries.erase(entry);
  }
};

bool is_dead(Value value) {
  return value.is_cell() ? !heap::is_live(value.as_cell()) : value.is_symbol() && !symbol_exists(value.peek_symbol());
}

bool is_tenured(Value value) { return !value.is_cell() || heap::is_tenured(value.as_cell()); }

void sweep_table(WeakTable* table, heap::Collection kind) {
  auto sweep_range = [=](auto entry, auto last) {
    while (entry != last) {
      auto [key, value] = entry->second;
      if (is_dead(key) || is_dead(value)) {
        entry = table->erase(entry);
        continue;
      }
      if (kind != heap::Collection::major && !(is_tenured(key) && is_tenured(value)))
        table->untenured.add(entry->first, table->entries.size());
      ++entry;
    }
  };
  Suspects recent = std::exchange(table->recent, {});
  Suspects untenured = kind == heap::Collection::minor ? Suspects{} : std::exchange(table->untenured, {});
  if (kind == heap::Collection::major || recent.are_all || untenured.are_all)
    return sweep_range(table->entries.begin(), table->entries.end());
  for (const Suspects* suspects : {&recent, &untenured}) {
    for (uint64_t hash : suspects->hashes) std::apply(sweep_range, table->entries.equal_range(hash));
  }
}

void sweep(heap::Collection kind) {
  for (WeakTable* table : *tables) {
    if (heap::is_live(table)) sweep_table(table, kind);
  }
}

// The iterator is good until the next allocation.
Result<WeakTable::Entries::iterator> WeakTable::find(Value key, uint64_t hash) {
  auto find_identical = [&](Value wanted) {
    auto [entry, last] = entries.equal_range(hash);
    while (entry != last && entry->second.key != wanted) ++entry;
    return entry == last ? entries.end() : entry;
  };
  if (auto entry = find_identical(key); by_identity || entry != entries.end()) return entry;
  // eql? may collect or change the table.
  Array* candidates = new_array(entries.count(hash));
  for (auto [entry, last] = entries.equal_range(hash); entry != last; ++entry) candidates->push(entry->second.key);
  for (Value candidate : candidates->elements()) {
    if (TRY(values_eql(key, candidate))) return find_identical(candidate);
  }
  return entries.end();
}

void list_for_sweeping(WeakTable* table) {
  RuntimeLock lock;
  if (!tables) {
    tables = new std::unordered_set<WeakTable*>;
    heap::add_weak_sweeper(sweep);
  }
  tables->insert(table);
  table->is_listed = true;
}

template <bool ByIdentity>
Value allocate(Module* klass) {
  WeakTable* table = WeakTable::create(klass);
  table->by_identity = ByIdentity;
  return table;
}

// These two give undefined if it is absent.
Value find_value(WeakTable* table, Value key) {
  auto entry = TRY(table->find(key, TRY(table->hash_for(key))));
  return entry == table->entries.end() ? Value::undefined() : table->value_of(entry->second);
}

Value find_key(WeakTable* table, Value key) {
  auto entry = TRY(table->find(key, TRY(table->hash_for(key))));
  return entry == table->entries.end() ? Value::undefined() : entry->second.key;
}

Value store(WeakTable* table, Value key, Value value) {
  if (!table->by_identity && (!key.is_cell() || key.is_float() || key.is_integer())) {
    return raise(classes.argument_error, "WeakKeyMap keys must be garbage collectable");
  }
  if (!table->is_listed) list_for_sweeping(table);
  uint64_t hash = TRY(table->hash_for(key));
  auto entry = TRY(table->find(key, hash));
  if (entry == table->entries.end()) {
    // The buckets of a full table grow a little more than twofold.
    size_t buckets = table->entries.bucket_count();
    if (table->entries.size() >= buckets && !heap::can_malloc(3 * buckets * sizeof(void*))) return raise_no_memory();
    if (!table->by_identity) table->make_room_for_value();
    entry = table->entries.emplace(hash, Entry{key, table->by_identity ? value : table->take_position()});
    heap::count_external_bytes(bytes_per_entry);
  }
  if (table->by_identity) {
    entry->second.value = value;
  } else {
    table->values->store(entry->second.value.as_fixnum(), value);
  }
  table->recent.add(hash, table->entries.size());
  return value;
}

Value remove(WeakTable* table, Value key) {
  auto entry = TRY(table->find(key, TRY(table->hash_for(key))));
  if (entry == table->entries.end()) return Value::undefined();
  Value value = table->value_of(entry->second);
  table->erase(entry);
  return value;
}

Value clear(WeakTable* table) {
  table->entries.clear();
  table->values.set(table, nullptr);
  table->first_free = Value::nil();
  table->value_count = 0;
  return table;
}

Value size(WeakTable* table) { return Value::fixnum(table->entries.size()); }

// Keys and values in turn. The room comes first, since a collection would remove entries.
Value contents(WeakTable* table) {
  Array* result = new_array(table->entries.size() * 2);
  for (auto& [hash, entry] : table->entries) {
    result->push(entry.key);
    result->push(table->value_of(entry));
  }
  return result;
}

}  // namespace

BUILTINS {
  Module* object_space = define_module(classes.object, "ObjectSpace");
  Module* weak_map = define_class(object_space, "WeakMap", classes.object);
  set_allocator(weak_map, allocate<true>);
  define_method(weak_map, "[]=", store);
  define_method(weak_map, "size", size);
  Module* weak_key_map = define_class(object_space, "WeakKeyMap", classes.object);
  set_allocator(weak_key_map, allocate<false>);
  define_method(weak_key_map, "[]=", store);
  define_method(weak_key_map, "clear", clear);
  define_primitive("weak_value", find_value);
  define_primitive("weak_key", find_key);
  define_primitive("weak_remove", remove);
  define_primitive("weak_size", size);
  define_primitive("weak_contents", contents);
}

}  // namespace shinku

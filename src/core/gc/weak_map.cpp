// The table behind WeakMap (by identity, weak on both sides) and WeakKeyMap (by eql?, weak in its keys).
#include <unordered_map>
#include <unordered_set>

#include "heap/collector.h"
#include "heap/outside.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {
namespace {

struct WeakTable;
std::unordered_set<WeakTable*>* tables = nullptr;  // Those that have ever had an entry.

struct WeakTable : Native<WeakTable> {
  using Entries = std::unordered_multimap<uint64_t, Hash::Pair>;  // By the key's hash.
  Entries entries;
  bool by_identity = false;
  bool is_listed = false;
  bool has_recent_entries = false;  // Only such can die in a minor collection.

  ~WeakTable() {
    if (is_listed) tables->erase(this);
  }
  void trace(Tracer& tracer) {
    for (auto& [hash, pair] : entries) {
      if (!by_identity) tracer.visit(pair.value);
    }
  }
  Result<uint64_t> hash_for(Value key) const { return by_identity ? key.bits() : hash_of(key); }
  Result<Entries::iterator> find(Value key, uint64_t hash);
};

bool is_dead(Value value) {
  return value.is_cell() ? !heap::is_live(value.as_cell()) : value.is_symbol() && !symbol_exists(value.peek_symbol());
}

void sweep(heap::Collection kind) {
  for (WeakTable* table : *tables) {
    if (kind == heap::Collection::minor && !table->has_recent_entries) continue;
    table->has_recent_entries = false;
    std::erase_if(table->entries, [](auto& entry) { return is_dead(entry.second.key) || is_dead(entry.second.value); });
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

// undefined if it is absent.
template <Value Hash::Pair::*Part>
Value find(WeakTable* table, Value key) {
  auto entry = TRY(table->find(key, TRY(table->hash_for(key))));
  return entry == table->entries.end() ? Value::undefined() : entry->second.*Part;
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
    entry = table->entries.emplace(hash, Hash::Pair{key, value});
  }
  if (!table->by_identity) heap::write_barrier(table, value.bits());
  entry->second.value = value;
  table->has_recent_entries = true;
  return value;
}

Value remove(WeakTable* table, Value key) {
  auto entry = TRY(table->find(key, TRY(table->hash_for(key))));
  if (entry == table->entries.end()) return Value::undefined();
  return table->entries.extract(entry).mapped().value;
}

Value clear(WeakTable* table) {
  table->entries.clear();
  return table;
}

Value size(WeakTable* table) { return Value::fixnum(table->entries.size()); }

// Keys and values in turn. The room comes first, since a collection would remove entries.
Value contents(WeakTable* table) {
  Array* result = new_array(table->entries.size() * 2);
  for (auto& [hash, pair] : table->entries) {
    result->push(pair.key);
    result->push(pair.value);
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
  define_primitive("weak_value", find<&Hash::Pair::value>);
  define_primitive("weak_key", find<&Hash::Pair::key>);
  define_primitive("weak_remove", remove);
  define_primitive("weak_size", size);
  define_primitive("weak_contents", contents);
}

}  // namespace shinku

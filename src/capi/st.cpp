// st_table: entries in order of insertion, chained by their hash codes.
#include <algorithm>
#include <vector>

#include "capi/api.h"
#include "text/ascii.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

struct Table : st_table {
  static constexpr size_t none = SIZE_MAX;
  struct Entry {
    st_data_t key;
    st_data_t value;
    st_index_t code;
    size_t next;
    bool is_deleted;
  };

  std::vector<Entry> entries;
  std::vector<size_t> buckets;
  int iterations = 0;  // While nonzero, positions stay put.
  // For RHASH_TBL: the Hash that gets each change too, and whether its entries have yet to be copied here.
  Hash* mirrored = nullptr;
  bool is_stale = false;

  size_t& bucket_of(st_index_t code) { return buckets[(code * 0x9e3779b97f4a7c15 >> 32) & (buckets.size() - 1)]; }

  Entry* find(st_data_t key) {
    if (num_entries == 0) return nullptr;
    st_index_t code = type->hash(key);
    for (size_t at = bucket_of(code); at != none; at = entries[at].next) {
      Entry& entry = entries[at];
      if (!entry.is_deleted && entry.code == code && (entry.key == key || type->compare(key, entry.key) == 0))
        return &entry;
    }
    return nullptr;
  }

  void write_through(st_data_t key, st_data_t value) const {
    if (mirrored) rb_hash_aset(mirrored, std::bit_cast<VALUE>(key), std::bit_cast<VALUE>(value));
  }

  void add(st_data_t key, st_data_t value) {
    write_through(key, value);
    append(key, value);
  }

  void refresh() {
    is_stale = false;
    entries.clear();
    buckets.clear();
    num_entries = 0;
    for (auto [key, value] : *mirrored) append(key.bits(), value.bits());
  }

  void append(st_data_t key, st_data_t value) {
    st_index_t code = type->hash(key);
    if (entries.size() >= buckets.size()) rebuild();
    entries.push_back({key, value, code, std::exchange(bucket_of(code), entries.size()), false});
    num_entries++;
  }

  void remove(Entry& entry) {
    num_entries -= !std::exchange(entry.is_deleted, true);
    if (mirrored) rb_hash_delete(mirrored, std::bit_cast<VALUE>(entry.key));
  }

  void rebuild() {
    if (iterations == 0) std::erase_if(entries, [](const Entry& entry) { return entry.is_deleted; });
    buckets.assign(std::bit_ceil(entries.size() * 2 + 8), none);
    for (size_t at = 0; at < entries.size(); at++) entries[at].next = std::exchange(bucket_of(entries[at].code), at);
  }
};

Table& whole(st_table* table) {
  auto* all = static_cast<Table*>(table);
  if (all->is_stale) all->refresh();
  return *all;
}
const char* as_text(st_data_t key) { return reinterpret_cast<const char*>(key); }

st_index_t hash_ignoring_case(st_data_t key) {
  st_index_t code = 0;
  for (const char* at = as_text(key); *at; at++) code = rb_st_hash_uint(code, ascii::to_lower(*at));
  return code;
}

// visit returns one of ST_CONTINUE and its kin.
template <class Visit>
void for_each(st_table* table, Visit visit) {
  std::vector<Table::Entry>& entries = whole(table).entries;
  whole(table).iterations++;
  for (size_t at = 0; at < entries.size(); at++) {
    int answer = entries[at].is_deleted ? ST_CONTINUE : visit(entries[at], at);
    if (answer == ST_STOP) break;
    if (answer == ST_DELETE && at < entries.size()) whole(table).remove(entries[at]);
  }
  whole(table).iterations--;
}

st_index_t copy_column(st_table* table, st_data_t Table::Entry::*part, st_data_t* column, st_index_t most) {
  st_index_t count = 0;
  for_each(table, [&](const Table::Entry& entry, size_t) {
    if (count == most) return ST_STOP;
    column[count++] = entry.*part;
    return ST_CONTINUE;
  });
  return count;
}

template <bool MarksKeys, bool MarksValues>
void mark(st_table* table) {
  if (!table) return;
  for (const Table::Entry& entry : whole(table).entries) {
    if (MarksKeys && !entry.is_deleted) rb_gc_mark(std::bit_cast<VALUE>(entry.key));
    if (MarksValues && !entry.is_deleted) rb_gc_mark(std::bit_cast<VALUE>(entry.value));
  }
}

}  // namespace

int rb_st_numcmp(st_data_t left, st_data_t right) { return left != right; }
st_index_t rb_st_numhash(st_data_t key) { return key; }
st_index_t rb_st_hash(const void* bytes, size_t length, st_index_t seed) {
  return rb_st_hash_uint(seed, rb_memhash(bytes, static_cast<long>(length)));
}

int rb_st_locale_insensitive_strncasecmp(const char* left, const char* right, size_t length) {
  return rb_memcicmp(left, right, static_cast<long>(std::min(length, strnlen(left, length) + 1)));
}
int rb_st_locale_insensitive_strcasecmp(const char* left, const char* right) {
  return rb_memcicmp(left, right, static_cast<long>(strlen(left) + 1));
}

st_table* rb_st_init_table(const st_hash_type* type) { return new Table{{0, type, 0}}; }
st_table* rb_st_init_numtable() {
  static constexpr st_hash_type type{rb_st_numcmp, rb_st_numhash};
  return rb_st_init_table(&type);
}
st_table* rb_st_init_strtable() {
  static constexpr st_hash_type type{
      [](st_data_t left, st_data_t right) { return strcmp(as_text(left), as_text(right)); },
      [](st_data_t key) { return rb_st_hash(as_text(key), strlen(as_text(key)), 0); }};
  return rb_st_init_table(&type);
}
st_table* rb_st_init_strcasetable() {
  static constexpr st_hash_type type{
      [](st_data_t left, st_data_t right) { return st_strcasecmp(as_text(left), as_text(right)); }, hash_ignoring_case};
  return rb_st_init_table(&type);
}

st_table* rb_hash_tbl(VALUE hash, const char* /*file*/, int /*line*/) {
  static constexpr st_hash_type by_value{[](st_data_t left, st_data_t right) -> int {
                                           return !rb_eql(std::bit_cast<VALUE>(left), std::bit_cast<VALUE>(right));
                                         },
                                         [](st_data_t key) { return ok(hash_of(Value::from_bits(key))); }};
  static constexpr rb_data_type_t holder_type{"table of a Hash",
                                              {.dfree = [](void* table) { delete static_cast<Table*>(table); }}};
  VALUE holder = get_ivar_or_nil(as_hash(hash), "extension_table"_sym);
  auto* table = static_cast<Table*>(holder.is_nil() ? nullptr : rb_check_typeddata(holder, &holder_type));
  // A copy of a Hash starts out with the original's.
  if (!table || table->mirrored != hash.as<Hash>()) {
    table = &whole(hash.as<Hash>()->has(Hash::by_identity_flag) ? rb_st_init_numtable() : rb_st_init_table(&by_value));
    set_ivar(hash.as_cell(), "extension_table"_sym, rb_data_typed_object_wrap(nullptr, table, &holder_type));
    table->mirrored = hash.as<Hash>();
  }
  table->is_stale = table->iterations == 0;
  table->num_entries = table->mirrored->size();
  return table;
}

// A table grows as it must.
st_table* rb_st_init_table_with_size(const st_hash_type* type, st_index_t /*capacity*/) {
  return rb_st_init_table(type);
}
st_table* rb_st_init_numtable_with_size(st_index_t /*capacity*/) { return rb_st_init_numtable(); }
st_table* rb_st_init_strtable_with_size(st_index_t /*capacity*/) { return rb_st_init_strtable(); }
st_table* rb_st_init_strcasetable_with_size(st_index_t /*capacity*/) { return rb_st_init_strcasetable(); }

size_t rb_st_table_size(const st_table* table) { return table->num_entries; }
st_table* rb_st_copy(st_table* table) { return new Table{*table, whole(table).entries, whole(table).buckets}; }
void rb_st_free_table(st_table* table) { delete static_cast<Table*>(table); }
void rb_st_clear(st_table* table) {
  if (whole(table).mirrored) rb_hash_clear(whole(table).mirrored);
  table->num_entries = 0;
  whole(table).entries.clear();
  whole(table).buckets.clear();
}
size_t rb_st_memsize(const st_table* table) {
  const auto& all = *static_cast<const Table*>(table);
  return sizeof all + all.entries.capacity() * sizeof(Table::Entry) + all.buckets.capacity() * sizeof(size_t);
}

int rb_st_lookup(st_table* table, st_data_t key, st_data_t* value) {
  Table::Entry* entry = whole(table).find(key);
  if (entry && value) *value = entry->value;
  return entry != nullptr;
}

int rb_st_get_key(st_table* table, st_data_t key, st_data_t* stored_key) {
  Table::Entry* entry = whole(table).find(key);
  if (entry && stored_key) *stored_key = entry->key;
  return entry != nullptr;
}

int rb_st_insert(st_table* table, st_data_t key, st_data_t value) {
  Table::Entry* entry = whole(table).find(key);
  entry ? whole(table).write_through(key, entry->value = value) : whole(table).add(key, value);
  return entry != nullptr;
}

int rb_st_insert2(st_table* table, st_data_t key, st_data_t value, st_data_t (*copy_key)(st_data_t)) {
  return rb_st_insert(table, whole(table).find(key) ? key : copy_key(key), value);
}
void rb_st_add_direct(st_table* table, st_data_t key, st_data_t value) { whole(table).add(key, value); }

int rb_st_shift(st_table* table, st_data_t* key, st_data_t* value) {
  if (rb_st_keys(table, key, 1) == 1) return rb_st_delete(table, key, value);
  if (value) *value = 0;
  return false;
}

int rb_st_delete(st_table* table, st_data_t* key, st_data_t* value) {
  Table::Entry* entry = whole(table).find(*key);
  if (value) *value = entry ? entry->value : 0;
  if (!entry) return false;
  *key = entry->key;
  whole(table).remove(*entry);
  return true;
}

int rb_st_update(st_table* table, st_data_t key, st_update_callback_func* update, st_data_t data) {
  Table::Entry* entry = whole(table).find(key);
  st_data_t value = entry ? entry->value : 0;
  if (entry) key = entry->key;
  int answer = update(&key, &value, data, entry != nullptr);
  if (!entry) {
    if (answer == ST_CONTINUE) whole(table).add(key, value);
  } else if (answer == ST_CONTINUE) {
    entry->key = key;
    entry->value = value;
    whole(table).write_through(key, value);
  } else if (answer == ST_DELETE) {
    whole(table).remove(*entry);
  }
  return entry != nullptr;
}

int rb_st_foreach_with_replace(st_table* table, st_foreach_check_callback_func* visit, st_update_callback_func* replace,
                               st_data_t data) {
  for_each(table, [&](Table::Entry entry, size_t at) {
    int answer = visit(entry.key, entry.value, data, false);
    if (answer != ST_REPLACE || !replace) return answer;
    Table::Entry& replaced = whole(table).entries[at];
    answer = replace(&replaced.key, &replaced.value, data, true);
    whole(table).write_through(replaced.key, replaced.value);
    return answer;
  });
  return 0;
}
int rb_st_foreach(st_table* table, st_foreach_callback_func* visit, st_data_t data) {
  for_each(table, [&](Table::Entry entry, size_t) { return visit(entry.key, entry.value, data); });
  return 0;
}
st_index_t rb_st_keys(st_table* table, st_data_t* keys, st_index_t most) {
  return copy_column(table, &Table::Entry::key, keys, most);
}
st_index_t rb_st_values(st_table* table, st_data_t* values, st_index_t most) {
  return copy_column(table, &Table::Entry::value, values, most);
}

void rb_mark_tbl(st_table* table) { mark<false, true>(table); }
void rb_mark_set(st_table* table) { mark<true, false>(table); }
void rb_mark_hash(st_table* table) { mark<true, true>(table); }

int rb_st_delete_safe(st_table* table, st_data_t* key, st_data_t* value, st_data_t /*never*/) {
  return rb_st_delete(table, key, value);
}
int rb_st_foreach_check(st_table* table, st_foreach_check_callback_func* visit, st_data_t data, st_data_t /*never*/) {
  return rb_st_foreach_with_replace(table, visit, nullptr, data);
}
st_index_t rb_st_keys_check(st_table* table, st_data_t* keys, st_index_t most, st_data_t /*never*/) {
  return rb_st_keys(table, keys, most);
}
st_index_t rb_st_values_check(st_table* table, st_data_t* values, st_index_t most, st_data_t /*never*/) {
  return rb_st_values(table, values, most);
}
void rb_st_cleanup_safe(st_table* /*table*/, st_data_t /*never*/) {}
st_index_t rb_st_hash_end(st_index_t code) { return code; }
st_index_t rb_st_hash_uint32(st_index_t code, uint32_t word) { return rb_st_hash_uint(code, word); }
// No object moves.
void rb_gc_update_tbl_refs(st_table* /*table*/) {}

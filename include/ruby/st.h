/* Hash tables of machine words, in order of insertion. */
#pragma once
#define RUBY_ST_H 1

#include "ruby/defines.h"

SHINKU_API_BEGIN

typedef unsigned long st_data_t;
typedef st_data_t st_index_t;
#define ST_DATA_T_DEFINED
#define SIZEOF_ST_INDEX_T 8
#define ST_INDEX_BITS 64
enum st_retval { ST_CONTINUE, ST_STOP, ST_DELETE, ST_CHECK, ST_REPLACE };

typedef int st_compare_func(st_data_t left, st_data_t right);
typedef st_index_t st_hash_func(st_data_t key);
struct st_hash_type {
  int (*compare)(st_data_t left, st_data_t right); /* Zero if they are equal. */
  st_index_t (*hash)(st_data_t key);
};
typedef struct st_table {
  uint64_t reserved;
  const struct st_hash_type* type;
  st_index_t num_entries;
} st_table;
typedef int st_foreach_callback_func(st_data_t key, st_data_t value, st_data_t data);
typedef int st_update_callback_func(st_data_t* key, st_data_t* value, st_data_t data, int exists);
typedef int st_foreach_check_callback_func(st_data_t key, st_data_t value, st_data_t data, int is_gone);

st_table* rb_st_init_table(const struct st_hash_type* type);
st_table* rb_st_init_numtable(void);
st_table* rb_st_init_strtable(void);
st_table* rb_st_init_strcasetable(void);
st_table* rb_st_init_table_with_size(const struct st_hash_type* type, st_index_t capacity);
st_table* rb_st_init_numtable_with_size(st_index_t capacity);
st_table* rb_st_init_strtable_with_size(st_index_t capacity);
st_table* rb_st_init_strcasetable_with_size(st_index_t capacity);
size_t rb_st_table_size(const st_table* table);
st_table* rb_st_copy(st_table* table);
void rb_st_free_table(st_table* table);
void rb_st_clear(st_table* table);
size_t rb_st_memsize(const st_table* table);
int rb_st_lookup(st_table* table, st_data_t key, st_data_t* value);
int rb_st_get_key(st_table* table, st_data_t key, st_data_t* stored_key);
int rb_st_insert(st_table* table, st_data_t key, st_data_t value);
int rb_st_insert2(st_table* table, st_data_t key, st_data_t value, st_data_t (*copy_key)(st_data_t key));
void rb_st_add_direct(st_table* table, st_data_t key, st_data_t value);
int rb_st_shift(st_table* table, st_data_t* key, st_data_t* value);
int rb_st_delete(st_table* table, st_data_t* key, st_data_t* value);
int rb_st_update(st_table* table, st_data_t key, st_update_callback_func* update, st_data_t data);
int rb_st_foreach(st_table* table, st_foreach_callback_func* visit, st_data_t data);
int rb_st_foreach_with_replace(st_table* table, st_foreach_check_callback_func* visit, st_update_callback_func* replace,
                               st_data_t data);
st_index_t rb_st_keys(st_table* table, st_data_t* keys, st_index_t most);
st_index_t rb_st_values(st_table* table, st_data_t* values, st_index_t most);
int rb_st_numcmp(st_data_t left, st_data_t right);
st_index_t rb_st_numhash(st_data_t key);
st_index_t rb_st_hash(const void* bytes, size_t length, st_index_t seed);
st_index_t rb_st_hash_uint(st_index_t code, st_index_t word);
int rb_st_locale_insensitive_strcasecmp(const char* left, const char* right);
int rb_st_locale_insensitive_strncasecmp(const char* left, const char* right, size_t length);
/* `never` is from the days when a table could not shrink during an iteration. */
int rb_st_delete_safe(st_table* table, st_data_t* key, st_data_t* value, st_data_t never);
int rb_st_foreach_check(st_table* table, st_foreach_check_callback_func* visit, st_data_t data, st_data_t never);
st_index_t rb_st_keys_check(st_table* table, st_data_t* keys, st_index_t most, st_data_t never);
st_index_t rb_st_values_check(st_table* table, st_data_t* values, st_index_t most, st_data_t never);
void rb_st_cleanup_safe(st_table* table, st_data_t never);
st_index_t rb_st_hash_end(st_index_t code);
st_index_t rb_st_hash_uint32(st_index_t code, uint32_t word);
void rb_gc_update_tbl_refs(st_table* table);
void rb_mark_tbl(st_table* table);
void rb_mark_set(st_table* table);
void rb_mark_hash(st_table* table);

#define st_init_table rb_st_init_table
#define st_init_numtable rb_st_init_numtable
#define st_init_strtable rb_st_init_strtable
#define st_init_strcasetable rb_st_init_strcasetable
#define st_copy rb_st_copy
#define st_free_table rb_st_free_table
#define st_clear rb_st_clear
#define st_memsize rb_st_memsize
#define st_lookup rb_st_lookup
#define st_get_key rb_st_get_key
#define st_insert rb_st_insert
#define st_delete rb_st_delete
#define st_update rb_st_update
#define st_foreach rb_st_foreach
#define st_numcmp rb_st_numcmp
#define st_numhash rb_st_numhash
#define st_hash rb_st_hash
#define st_locale_insensitive_strcasecmp rb_st_locale_insensitive_strcasecmp
#define st_locale_insensitive_strncasecmp rb_st_locale_insensitive_strncasecmp
#define st_init_table_with_size rb_st_init_table_with_size
#define st_init_numtable_with_size rb_st_init_numtable_with_size
#define st_init_strtable_with_size rb_st_init_strtable_with_size
#define st_init_strcasetable_with_size rb_st_init_strcasetable_with_size
#define st_table_size rb_st_table_size
#define st_insert2 rb_st_insert2
#define st_add_direct rb_st_add_direct
#define st_shift rb_st_shift
#define st_foreach_with_replace rb_st_foreach_with_replace
#define st_keys rb_st_keys
#define st_values rb_st_values
#define st_hash_start rb_st_hash_start
#define st_hash_uint rb_st_hash_uint
#define st_hash_uint32 rb_st_hash_uint32
#define st_hash_end rb_st_hash_end
#define st_foreach_safe st_foreach
#define st_foreach_check rb_st_foreach_check
#define st_delete_safe rb_st_delete_safe
#define st_keys_check rb_st_keys_check
#define st_values_check rb_st_values_check
#define st_cleanup_safe rb_st_cleanup_safe
#define st_is_member(table, key) st_lookup(table, key, NULL)
#define st_strcasecmp st_locale_insensitive_strcasecmp
#define st_strncasecmp st_locale_insensitive_strncasecmp

SHINKU_API_END

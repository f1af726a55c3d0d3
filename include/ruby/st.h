/* Hash tables of machine words, in order of insertion. */
#pragma once

#include "ruby/defines.h"

SHINKU_API_BEGIN

typedef unsigned long st_data_t;
typedef st_data_t st_index_t;
#define ST_DATA_T_DEFINED
enum st_retval { ST_CONTINUE, ST_STOP, ST_DELETE, ST_CHECK, ST_REPLACE };

struct st_hash_type {
  int (*compare)(st_data_t left, st_data_t right); /* Zero if they are equal. */
  st_index_t (*hash)(st_data_t key);
};
typedef struct st_table {
  const struct st_hash_type* type;
  st_index_t num_entries;
} st_table;
typedef int st_foreach_callback_func(st_data_t key, st_data_t value, st_data_t data);
typedef int st_update_callback_func(st_data_t* key, st_data_t* value, st_data_t data, int exists);

st_table* rb_st_init_table(const struct st_hash_type* type);
st_table* rb_st_init_numtable(void);
st_table* rb_st_init_strtable(void);
st_table* rb_st_init_strcasetable(void);
st_table* rb_st_copy(st_table* table);
void rb_st_free_table(st_table* table);
void rb_st_clear(st_table* table);
size_t rb_st_memsize(const st_table* table);
int rb_st_lookup(st_table* table, st_data_t key, st_data_t* value);
int rb_st_get_key(st_table* table, st_data_t key, st_data_t* stored_key);
int rb_st_insert(st_table* table, st_data_t key, st_data_t value);
int rb_st_delete(st_table* table, st_data_t* key, st_data_t* value);
int rb_st_update(st_table* table, st_data_t key, st_update_callback_func* update, st_data_t data);
int rb_st_foreach(st_table* table, st_foreach_callback_func* visit, st_data_t data);
int rb_st_numcmp(st_data_t left, st_data_t right);
st_index_t rb_st_numhash(st_data_t key);
st_index_t rb_st_hash(const void* bytes, size_t length, st_index_t seed);
int rb_st_locale_insensitive_strcasecmp(const char* left, const char* right);
int rb_st_locale_insensitive_strncasecmp(const char* left, const char* right, size_t length);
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
#define st_init_table_with_size(type, size) ((void)(size), st_init_table(type))
#define st_init_numtable_with_size(size) ((void)(size), st_init_numtable())
#define st_init_strtable_with_size(size) ((void)(size), st_init_strtable())
#define st_init_strcasetable_with_size(size) ((void)(size), st_init_strcasetable())
#define st_add_direct(table, key, value) ((void)st_insert(table, key, value))
#define st_is_member(table, key) st_lookup(table, key, NULL)
#define st_table_size(table) ((table)->num_entries)
#define st_strcasecmp st_locale_insensitive_strcasecmp
#define st_strncasecmp st_locale_insensitive_strncasecmp

SHINKU_API_END

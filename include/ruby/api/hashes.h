/* Hashes and Sets. */
#pragma once

#include "ruby/api/types.h"
#include "ruby/st.h"

SHINKU_API_BEGIN

VALUE rb_hash_new(void);
VALUE rb_hash_new_capa(long capacity);
VALUE rb_ident_hash_new(void);
VALUE rb_hash_dup(VALUE hash);
VALUE rb_check_hash_type(VALUE object);
size_t rb_hash_size_num(VALUE hash);
VALUE rb_hash_size(VALUE hash);
VALUE rb_hash_aref(VALUE hash, VALUE key);
VALUE rb_hash_lookup(VALUE hash, VALUE key);
VALUE rb_hash_lookup2(VALUE hash, VALUE key, VALUE fallback);
VALUE rb_hash_fetch(VALUE hash, VALUE key);
VALUE rb_hash_aset(VALUE hash, VALUE key, VALUE value);
void rb_hash_bulk_insert(long count, const VALUE* keys_and_values, VALUE hash);
VALUE rb_hash_delete(VALUE hash, VALUE key);
VALUE rb_hash_delete_if(VALUE hash);
VALUE rb_hash_clear(VALUE hash);
VALUE rb_hash_set_ifnone(VALUE hash, VALUE fallback);
typedef VALUE rb_hash_update_func(VALUE key, VALUE old_value, VALUE new_value);
VALUE rb_hash_update_by(VALUE hash, VALUE other, rb_hash_update_func* merge);
void rb_hash_foreach(VALUE hash, int (*visit)(VALUE key, VALUE value, VALUE data), VALUE data);

st_index_t rb_memhash(const void* bytes, long length);
st_index_t rb_hash_start(st_index_t code);

VALUE rb_set_new(void);
VALUE rb_set_new_capa(size_t capacity);
size_t rb_set_size(VALUE set);
bool rb_set_lookup(VALUE set, VALUE element);
bool rb_set_add(VALUE set, VALUE element);
bool rb_set_delete(VALUE set, VALUE element);
VALUE rb_set_clear(VALUE set);
void rb_set_foreach(VALUE set, int (*visit)(VALUE element, VALUE data), VALUE data);
/* Changes to it reach the Hash. Changes to the Hash reach it at the next call. */
st_table* rb_hash_tbl(VALUE hash, const char* file, int line);

SHINKU_API_END

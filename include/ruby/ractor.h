/* What each Ractor has to itself, and what they may share. */
#pragma once
#define RUBY_RACTOR_H 1

#include "ruby/ruby.h"

SHINKU_API_BEGIN

struct rb_ractor_local_storage_type {
  void (*mark)(void* data);
  void (*free)(void* data);
};
typedef struct rb_ractor_local_key_struct* rb_ractor_local_key_t;
extern const struct rb_ractor_local_storage_type rb_ractor_local_storage_type_free;
#define RB_RACTOR_LOCAL_STORAGE_TYPE_FREE (&rb_ractor_local_storage_type_free)

rb_ractor_local_key_t rb_ractor_local_storage_value_newkey(void);
VALUE rb_ractor_local_storage_value(rb_ractor_local_key_t key);
bool rb_ractor_local_storage_value_lookup(rb_ractor_local_key_t key, VALUE* value);
void rb_ractor_local_storage_value_set(rb_ractor_local_key_t key, VALUE value);
rb_ractor_local_key_t rb_ractor_local_storage_ptr_newkey(const struct rb_ractor_local_storage_type* type);
void* rb_ractor_local_storage_ptr(rb_ractor_local_key_t key);
void rb_ractor_local_storage_ptr_set(rb_ractor_local_key_t key, void* data);
VALUE rb_ractor_make_shareable(VALUE object);
VALUE rb_ractor_make_shareable_copy(VALUE object);
bool rb_ractor_shareable_p_continue(VALUE object);
#define rb_ractor_shareable_p rb_ractor_shareable_p_continue
#define RB_OBJ_SHAREABLE_P(object) FL_TEST(object, FL_SHAREABLE)

VALUE rb_ractor_stdin(void);
VALUE rb_ractor_stdout(void);
VALUE rb_ractor_stderr(void);
void rb_ractor_stdin_set(VALUE io);
void rb_ractor_stdout_set(VALUE io);
void rb_ractor_stderr_set(VALUE io);

SHINKU_API_END

/* Arrays. */
#pragma once

#include "ruby/api/types.h"

SHINKU_API_BEGIN

VALUE rb_ary_new(void);
VALUE rb_ary_new_capa(long capacity);
VALUE rb_ary_new_from_args(long count, ...);
VALUE rb_ary_new_from_values(long count, const VALUE* values);
VALUE rb_assoc_new(VALUE first, VALUE second);
VALUE rb_ary_dup(VALUE array);
VALUE rb_ary_to_ary(VALUE object);
VALUE rb_check_array_type(VALUE object);
/* Each store through it needs RB_OBJ_WRITE. */
VALUE* rb_ary_ptr_use_start(VALUE array);
void rb_ary_ptr_use_end(VALUE array);
void rb_ary_modify(VALUE array);

VALUE rb_ary_entry(VALUE array, long index);
VALUE rb_ary_aref(int argc, const VALUE* argv, VALUE array);
VALUE rb_ary_subseq(VALUE array, long start, long count);
VALUE rb_ary_includes(VALUE array, VALUE element);
VALUE rb_ary_assoc(VALUE array, VALUE key);
VALUE rb_ary_rassoc(VALUE array, VALUE value);
VALUE rb_ary_cmp(VALUE array, VALUE other);
VALUE rb_ary_plus(VALUE array, VALUE other);
VALUE rb_ary_sort(VALUE array);
VALUE rb_ary_each(VALUE array);
VALUE rb_ary_join(VALUE array, VALUE separator);
VALUE rb_ary_to_s(VALUE array);

void rb_ary_store(VALUE array, long index, VALUE element);
VALUE rb_ary_push(VALUE array, VALUE element);
VALUE rb_ary_pop(VALUE array);
VALUE rb_ary_shift(VALUE array);
VALUE rb_ary_unshift(VALUE array, VALUE element);
VALUE rb_ary_cat(VALUE array, const VALUE* elements, long count);
VALUE rb_ary_concat(VALUE array, VALUE other);
VALUE rb_ary_replace(VALUE array, VALUE other);
VALUE rb_ary_resize(VALUE array, long size);
VALUE rb_ary_clear(VALUE array);
VALUE rb_ary_delete(VALUE array, VALUE element);
VALUE rb_ary_delete_at(VALUE array, long index);
VALUE rb_ary_reverse(VALUE array);
VALUE rb_ary_rotate(VALUE array, long count);
VALUE rb_ary_sort_bang(VALUE array);
VALUE rb_ary_shared_with_p(VALUE array, VALUE other);
void rb_ary_free(VALUE array);

SHINKU_API_END

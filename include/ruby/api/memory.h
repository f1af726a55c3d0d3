/* Memory of an extension's own, and its dealings with the collector. */
#pragma once

#include "ruby/api/types.h"

SHINKU_API_BEGIN

void* ruby_xmalloc(size_t bytes);
void* ruby_xmalloc2(size_t count, size_t size);
void* ruby_xcalloc(size_t count, size_t size);
void* ruby_xrealloc(void* memory, size_t bytes);
void* ruby_xrealloc2(void* memory, size_t count, size_t size);
void ruby_xfree(void* memory);
SHINKU_NORETURN void ruby_malloc_size_overflow(size_t count, size_t size);
/* The collector scans such a buffer, and frees it if an exception skips rb_free_tmp_buffer. */
void* rb_alloc_tmp_buffer(volatile VALUE* holder, long bytes);
void* rb_alloc_tmp_buffer_with_count(volatile VALUE* holder, size_t bytes, size_t word_count);
void rb_free_tmp_buffer(volatile VALUE* holder);
void rb_mem_clear(VALUE* values, long count);

void rb_gc_mark(VALUE object);
void rb_gc_mark_movable(VALUE object);
void rb_gc_mark_maybe(VALUE word);
void rb_gc_mark_locations(const VALUE* start, const VALUE* end);
VALUE rb_gc_location(VALUE object);
bool ruby_free_at_exit_p(void);
void rb_gc_writebarrier(VALUE owner, VALUE value);
void rb_gc_writebarrier_unprotect(VALUE owner);
void rb_gc_register_address(VALUE* place);
void rb_gc_unregister_address(VALUE* place);
void rb_global_variable(VALUE* place);
void rb_gc_register_mark_object(VALUE object);
void rb_gc_adjust_memory_usage(ssize_t change);
void rb_gc(void);
VALUE rb_gc_start(void);
VALUE rb_gc_enable(void);
VALUE rb_gc_disable(void);
size_t rb_gc_count(void);
size_t rb_gc_stat(VALUE key_or_hash);
VALUE rb_gc_latest_gc_info(VALUE key_or_hash);
int rb_during_gc(void);
VALUE rb_define_finalizer(VALUE object, VALUE finalizer);
VALUE rb_undefine_finalizer(VALUE object);
SHINKU_NORETURN void ruby_malloc_add_size_overflow(size_t left, size_t right);
void rb_gc_copy_finalizer(VALUE copy, VALUE original);

SHINKU_API_END

/* Threads, mutexes and fibers. ruby/thread.h has blocking regions. */
#pragma once

#include "ruby/api/calls.h"

SHINKU_API_BEGIN

typedef void rb_unblock_function_t(void* data);
/* These two interrupt a system call. */
#define RUBY_UBF_IO ((rb_unblock_function_t*)-1)
#define RUBY_UBF_PROCESS RUBY_UBF_IO

VALUE rb_thread_current(void);
VALUE rb_thread_main(void);
VALUE rb_thread_create(VALUE (*body)(void* data), void* data);
int rb_thread_alone(void);
VALUE rb_thread_local_aref(VALUE thread, ID key);
VALUE rb_thread_local_aset(VALUE thread, ID key, VALUE value);
VALUE rb_thread_wakeup(VALUE thread);
VALUE rb_thread_wakeup_alive(VALUE thread);
VALUE rb_thread_run(VALUE thread);
VALUE rb_thread_kill(VALUE thread);
void rb_thread_schedule(void);
void rb_thread_sleep(int seconds);
void rb_thread_sleep_forever(void);
void rb_thread_sleep_deadly(void);
VALUE rb_thread_stop(void);
void rb_thread_wait_for(struct timeval time);
void rb_thread_check_ints(void);
int rb_thread_interrupted(VALUE thread);
int ruby_native_thread_p(void);

VALUE rb_mutex_new(void);
VALUE rb_mutex_lock(VALUE mutex);
VALUE rb_mutex_unlock(VALUE mutex);
VALUE rb_mutex_trylock(VALUE mutex);
VALUE rb_mutex_locked_p(VALUE mutex);
VALUE rb_mutex_sleep(VALUE mutex, VALUE timeout);
VALUE rb_mutex_synchronize(VALUE mutex, VALUE (*body)(VALUE), VALUE argument);

VALUE rb_fiber_current(void);
VALUE rb_fiber_new(rb_block_call_func_t body, VALUE data);
VALUE rb_fiber_new_storage(rb_block_call_func_t body, VALUE data, VALUE storage);
VALUE rb_obj_is_fiber(VALUE object);
VALUE rb_fiber_alive_p(VALUE fiber);
VALUE rb_fiber_resume(VALUE fiber, int argc, const VALUE* argv);
VALUE rb_fiber_transfer(VALUE fiber, int argc, const VALUE* argv);
VALUE rb_fiber_raise(VALUE fiber, int argc, const VALUE* argv);
VALUE rb_fiber_yield(int argc, const VALUE* argv);
VALUE rb_fiber_resume_kw(VALUE fiber, int argc, const VALUE* argv, int keywords);
VALUE rb_fiber_transfer_kw(VALUE fiber, int argc, const VALUE* argv, int keywords);
VALUE rb_fiber_yield_kw(int argc, const VALUE* argv, int keywords);

SHINKU_API_END

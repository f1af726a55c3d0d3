/* Native locks, which are those of POSIX. */
#pragma once

#include <pthread.h>

#include "ruby/defines.h"

typedef pthread_t rb_nativethread_id_t;
typedef pthread_mutex_t rb_nativethread_lock_t;
typedef pthread_cond_t rb_nativethread_cond_t;

#define rb_nativethread_self pthread_self
#define rb_native_mutex_initialize(lock) ((void)pthread_mutex_init(lock, NULL))
#define rb_native_mutex_destroy(lock) ((void)pthread_mutex_destroy(lock))
#define rb_native_mutex_lock(lock) ((void)pthread_mutex_lock(lock))
#define rb_native_mutex_unlock(lock) ((void)pthread_mutex_unlock(lock))
#define rb_native_mutex_trylock pthread_mutex_trylock
#define rb_nativethread_lock_initialize rb_native_mutex_initialize
#define rb_nativethread_lock_destroy rb_native_mutex_destroy
#define rb_nativethread_lock_lock rb_native_mutex_lock
#define rb_nativethread_lock_unlock rb_native_mutex_unlock
#define rb_native_cond_initialize(condition) ((void)pthread_cond_init(condition, NULL))
#define rb_native_cond_destroy(condition) ((void)pthread_cond_destroy(condition))
#define rb_native_cond_signal(condition) ((void)pthread_cond_signal(condition))
#define rb_native_cond_broadcast(condition) ((void)pthread_cond_broadcast(condition))
#define rb_native_cond_wait(condition, lock) ((void)pthread_cond_wait(condition, lock))

SHINKU_INLINE void rb_native_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* lock,
                                            unsigned long milliseconds) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_nsec += (long)(milliseconds % 1000) * 1000000;
  deadline.tv_sec += (time_t)(milliseconds / 1000) + deadline.tv_nsec / 1000000000;
  deadline.tv_nsec %= 1000000000;
  pthread_cond_timedwait(condition, lock, &deadline);
}

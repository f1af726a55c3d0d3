// Native locks, which are those of POSIX.
#include "ruby/thread_native.h"

rb_nativethread_id_t rb_nativethread_self() { return pthread_self(); }

void rb_native_mutex_initialize(rb_nativethread_lock_t* lock) { pthread_mutex_init(lock, nullptr); }
void rb_native_mutex_destroy(rb_nativethread_lock_t* lock) { pthread_mutex_destroy(lock); }
void rb_native_mutex_lock(rb_nativethread_lock_t* lock) { pthread_mutex_lock(lock); }
void rb_native_mutex_unlock(rb_nativethread_lock_t* lock) { pthread_mutex_unlock(lock); }
int rb_native_mutex_trylock(rb_nativethread_lock_t* lock) { return pthread_mutex_trylock(lock); }
void rb_nativethread_lock_initialize(rb_nativethread_lock_t* lock) { rb_native_mutex_initialize(lock); }
void rb_nativethread_lock_destroy(rb_nativethread_lock_t* lock) { rb_native_mutex_destroy(lock); }
void rb_nativethread_lock_lock(rb_nativethread_lock_t* lock) { rb_native_mutex_lock(lock); }
void rb_nativethread_lock_unlock(rb_nativethread_lock_t* lock) { rb_native_mutex_unlock(lock); }

void rb_native_cond_initialize(rb_nativethread_cond_t* condition) { pthread_cond_init(condition, nullptr); }
void rb_native_cond_destroy(rb_nativethread_cond_t* condition) { pthread_cond_destroy(condition); }
void rb_native_cond_signal(rb_nativethread_cond_t* condition) { pthread_cond_signal(condition); }
void rb_native_cond_broadcast(rb_nativethread_cond_t* condition) { pthread_cond_broadcast(condition); }
void rb_native_cond_wait(rb_nativethread_cond_t* condition, rb_nativethread_lock_t* lock) {
  pthread_cond_wait(condition, lock);
}

void rb_native_cond_timedwait(rb_nativethread_cond_t* condition, rb_nativethread_lock_t* lock,
                              unsigned long milliseconds) {
  constexpr long second = 1'000'000'000;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  long nanoseconds = now.tv_nsec + static_cast<long>(milliseconds % 1000) * 1'000'000;
  timespec deadline{now.tv_sec + static_cast<time_t>(milliseconds / 1000) + nanoseconds / second, nanoseconds % second};
  pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &deadline);
}

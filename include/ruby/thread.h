/* Blocking regions, in which other threads run and the extension may not use the API. */
#pragma once
#define RUBY_THREAD_H 1

#include "ruby/api/events.h"
#include "ruby/api/threads.h"

SHINKU_API_BEGIN

#define RB_NOGVL_INTR_FAIL 0x1
#define RB_NOGVL_UBF_ASYNC_SAFE 0x2
#define RB_NOGVL_OFFLOAD_SAFE 0x4
void* rb_nogvl(void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data, int flags);
void* rb_thread_call_without_gvl(void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data);
void* rb_thread_call_without_gvl2(void* (*work)(void*), void* data, rb_unblock_function_t* unblock, void* unblock_data);
void* rb_thread_call_with_gvl(void* (*work)(void*), void* data);
int ruby_thread_has_gvl_p(void);
/* Each Thread has a native thread to itself already, so this is always false. */
bool rb_thread_lock_native_thread(void);

/* A hook runs on the thread that the event is about, and may not use the API. Several threads may be resumed at once.
 */
#define RUBY_INTERNAL_THREAD_EVENT_STARTED (1 << 0)
#define RUBY_INTERNAL_THREAD_EVENT_READY (1 << 1)
#define RUBY_INTERNAL_THREAD_EVENT_RESUMED (1 << 2)
#define RUBY_INTERNAL_THREAD_EVENT_SUSPENDED (1 << 3)
#define RUBY_INTERNAL_THREAD_EVENT_EXITED (1 << 4)
#define RUBY_INTERNAL_THREAD_EVENT_MASK 0xff
typedef struct rb_internal_thread_event_data {
  VALUE thread;
} rb_internal_thread_event_data_t;
typedef void (*rb_internal_thread_event_callback)(rb_event_flag_t event, const rb_internal_thread_event_data_t* facts,
                                                  void* data);
typedef struct rb_internal_thread_event_hook rb_internal_thread_event_hook_t;
rb_internal_thread_event_hook_t* rb_internal_thread_add_event_hook(rb_internal_thread_event_callback function,
                                                                   rb_event_flag_t events, void* data);
bool rb_internal_thread_remove_event_hook(rb_internal_thread_event_hook_t* hook);

/* A pointer for each Thread, which such hooks may get and set. */
typedef int rb_internal_thread_specific_key_t;
#define RB_INTERNAL_THREAD_SPECIFIC_KEY_MAX 8
rb_internal_thread_specific_key_t rb_internal_thread_specific_key_create(void);
void* rb_internal_thread_specific_get(VALUE thread, rb_internal_thread_specific_key_t key);
void rb_internal_thread_specific_set(VALUE thread, rb_internal_thread_specific_key_t key, void* data);

SHINKU_API_END

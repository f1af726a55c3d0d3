/* Blocking regions, in which other threads run and the extension may not use the API. */
#pragma once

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

SHINKU_API_END

/* The system headers that extensions count on, and their names for the compiler's features. */
#pragma once
#define RUBY_DEFINES_H 1

#include "ruby/config.h"

#include <alloca.h>
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#define RBIMPL_STDBOOL_H

#ifdef __cplusplus
#define SHINKU_API_BEGIN \
  extern "C" {           \
  _Pragma("GCC visibility push(default)")
#define SHINKU_API_END          \
  _Pragma("GCC visibility pop") \
  }
#define ANYARGS ...
#else
#define SHINKU_API_BEGIN _Pragma("GCC visibility push(default)")
#define SHINKU_API_END _Pragma("GCC visibility pop")
#define ANYARGS
#endif
#define SHINKU_INLINE static __inline__ __attribute__((unused))
#define SHINKU_NORETURN __attribute__((noreturn))
#define SHINKU_FORMAT(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

#define RUBY_SYMBOL_EXPORT_BEGIN _Pragma("GCC visibility push(default)")
#define RUBY_SYMBOL_EXPORT_END _Pragma("GCC visibility pop")
#define RUBY_FUNC_EXPORTED __attribute__((visibility("default")))
#define RUBY_EXTERN extern

#define NORETURN(declaration) __attribute__((noreturn)) declaration
#define NOINLINE(declaration) __attribute__((noinline)) declaration
#define ALWAYS_INLINE(declaration) __attribute__((always_inline)) declaration
#define DEPRECATED(declaration) __attribute__((deprecated)) declaration
#define DEPRECATED_BY(successor, declaration) DEPRECATED(declaration)
#define WEAK(declaration) __attribute__((weak)) declaration
#define PUREFUNC(declaration) __attribute__((pure)) declaration
#define CONSTFUNC(declaration) __attribute__((const)) declaration
#define MAYBE_UNUSED(declaration) __attribute__((unused)) declaration
#define WARN_UNUSED_RESULT(declaration) __attribute__((warn_unused_result)) declaration
#define PRINTF_ARGS(declaration, format_index, first_index) SHINKU_FORMAT(format_index, first_index) declaration
#define COLDFUNC __attribute__((cold))
#define PACKED_STRUCT(declaration) declaration __attribute__((packed))
#define RUBY_ATTR_MALLOC __attribute__((malloc))
#define RUBY_ATTR_ALLOC_SIZE(indices) __attribute__((alloc_size indices))
#define RUBY_FUNC_NONNULL(index, declaration) __attribute__((nonnull(index))) declaration
#define RUBY_FUNCTION_NAME_STRING __func__
#define RB_THREAD_LOCAL_SPECIFIER __thread
#define TOKEN_PASTE(left, right) left##right
#define RSHIFT(number, count) ((number) >> (int)(count))
#define RUBY_ATTR_RETURNS_NONNULL __attribute__((returns_nonnull))
#define GCC_VERSION_SINCE(major, minor, patch) \
  (__GNUC__ * 10000 + __GNUC_MINOR__ * 100 + __GNUC_PATCHLEVEL__ >= (major)*10000 + (minor)*100 + (patch))
#define RB_UNUSED_VAR(name) name __attribute__((unused))
#define RUBY_ALIGNAS(bytes) __attribute__((aligned(bytes)))
#define RUBY_ALIGNOF __alignof__
#define RB_GNUC_EXTENSION __extension__
#define RB_GNUC_EXTENSION_BLOCK(expression) __extension__({ expression; })
#define RB_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RB_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNREACHABLE __builtin_unreachable()
#define UNREACHABLE_RETURN(value) __builtin_unreachable()
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define STRINGIZE0(text) #text
#define STRINGIZE(text) STRINGIZE0(text)
#define _(parameters) parameters

#if defined(RUBY_DEBUG) && RUBY_DEBUG
#define RUBY_ASSERT(condition, ...) RUBY_ASSERT_ALWAYS(condition)
#else
#define RUBY_ASSERT(...) ((void)0)
#endif
#define RUBY_ASSERT_ALWAYS(condition, ...) \
  ((condition) ? (void)0 : rb_assert_failure(__FILE__, __LINE__, __func__, #condition))
#define RUBY_ASSERT_MESG(condition, message) RUBY_ASSERT(condition)
#define RUBY_ASSERT_WHEN(is_on, condition, ...) RUBY_ASSERT_ALWAYS(!(is_on) || (condition))
#define RUBY_ASSERT_NDEBUG(condition, ...) assert(condition)

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif
#define PATH_SEP ":"
#define PATH_SEP_CHAR ':'
#define PATH_ENV "PATH"
#define DECIMAL_SIZE_OF_BITS(bits) (((bits)*3010 + 9998) / 9999)
#define DECIMAL_SIZE_OF_BYTES(bytes) DECIMAL_SIZE_OF_BITS((bytes)*CHAR_BIT)
#define DECIMAL_SIZE_OF(value) DECIMAL_SIZE_OF_BYTES(sizeof(value))

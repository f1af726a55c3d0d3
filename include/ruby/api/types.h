/* VALUE and ID, and the kinds of value. */
#pragma once

#include "ruby/defines.h"

/* Shinku itself has its own two types, which are passed just as these are. */
#ifndef SHINKU_IMPLEMENTS_API
typedef unsigned long VALUE;
typedef unsigned long ID;
#endif
#define SIGNED_VALUE long

enum ruby_special_consts {
  RUBY_Qfalse = 0x00,
  RUBY_Qnil = 0x04,
  RUBY_Qtrue = 0x14,
  RUBY_Qundef = 0x24,
  RUBY_IMMEDIATE_MASK = 0x07,
  RUBY_FIXNUM_FLAG = 0x01,
  RUBY_FLONUM_MASK = 0x03,
  RUBY_FLONUM_FLAG = 0x02,
  RUBY_SYMBOL_FLAG = 0x0c,
  RUBY_SPECIAL_SHIFT = 8
};

enum ruby_value_type {
  RUBY_T_NONE = 0x00,
  RUBY_T_OBJECT = 0x01,
  RUBY_T_CLASS = 0x02,
  RUBY_T_MODULE = 0x03,
  RUBY_T_FLOAT = 0x04,
  RUBY_T_STRING = 0x05,
  RUBY_T_REGEXP = 0x06,
  RUBY_T_ARRAY = 0x07,
  RUBY_T_HASH = 0x08,
  RUBY_T_STRUCT = 0x09,
  RUBY_T_BIGNUM = 0x0a,
  RUBY_T_FILE = 0x0b,
  RUBY_T_DATA = 0x0c,
  RUBY_T_MATCH = 0x0d,
  RUBY_T_COMPLEX = 0x0e,
  RUBY_T_RATIONAL = 0x0f,
  RUBY_T_NIL = 0x11,
  RUBY_T_TRUE = 0x12,
  RUBY_T_FALSE = 0x13,
  RUBY_T_SYMBOL = 0x14,
  RUBY_T_FIXNUM = 0x15,
  RUBY_T_UNDEF = 0x16,
  RUBY_T_IMEMO = 0x1a,
  RUBY_T_NODE = 0x1b,
  RUBY_T_ICLASS = 0x1c,
  RUBY_T_ZOMBIE = 0x1d,
  RUBY_T_MOVED = 0x1e,
  RUBY_T_MASK = 0x1f
};
#define T_NONE RUBY_T_NONE
#define T_OBJECT RUBY_T_OBJECT
#define T_CLASS RUBY_T_CLASS
#define T_MODULE RUBY_T_MODULE
#define T_FLOAT RUBY_T_FLOAT
#define T_STRING RUBY_T_STRING
#define T_REGEXP RUBY_T_REGEXP
#define T_ARRAY RUBY_T_ARRAY
#define T_HASH RUBY_T_HASH
#define T_STRUCT RUBY_T_STRUCT
#define T_BIGNUM RUBY_T_BIGNUM
#define T_FILE RUBY_T_FILE
#define T_DATA RUBY_T_DATA
#define T_MATCH RUBY_T_MATCH
#define T_COMPLEX RUBY_T_COMPLEX
#define T_RATIONAL RUBY_T_RATIONAL
#define T_NIL RUBY_T_NIL
#define T_TRUE RUBY_T_TRUE
#define T_FALSE RUBY_T_FALSE
#define T_SYMBOL RUBY_T_SYMBOL
#define T_FIXNUM RUBY_T_FIXNUM
#define T_UNDEF RUBY_T_UNDEF
#define T_IMEMO RUBY_T_IMEMO
#define T_NODE RUBY_T_NODE
#define T_ICLASS RUBY_T_ICLASS
#define T_ZOMBIE RUBY_T_ZOMBIE
#define T_MOVED RUBY_T_MOVED
#define T_MASK RUBY_T_MASK

/* Methods take functions of any arity. */
typedef void (*shinku_any_function)(void);
#if defined(__cplusplus) && !defined(SHINKU_IMPLEMENTS_API)
typedef VALUE (*shinku_method_function)(...);
#else
typedef shinku_any_function shinku_method_function;
#endif

enum { RB_NO_KEYWORDS = 0, RB_PASS_KEYWORDS = 1 };
#define RB_NO_KEYWORDS RB_NO_KEYWORDS
#define RB_PASS_KEYWORDS RB_PASS_KEYWORDS
#define RB_PASS_CALLED_KEYWORDS (rb_keyword_given_p() != 0)

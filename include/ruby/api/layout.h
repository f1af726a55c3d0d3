/* How objects lie in memory. It is CRuby's layout, so that one binary serves both. */
#pragma once

#include "ruby/api/types.h"

enum ruby_fl_ushift { RUBY_FL_USHIFT = 12 };
__extension__ enum ruby_fl_type {
  RUBY_FL_TAINT = 0,
  RUBY_FL_UNTRUSTED = 0,
  RUBY_FL_EXIVAR = 0,
  RUBY_FL_WB_PROTECTED = 1 << 5,
  RUBY_FL_PROMOTED = 1 << 5,
  RUBY_FL_USERPRIV0 = 1 << 6,
  RUBY_FL_FINALIZE = 1 << 7,
  RUBY_FL_SHAREABLE = 1 << 8,
  RUBY_FL_FREEZE = 1 << 11,
  /* An object that wraps a C structure keeps these for its extension. */
  RUBY_FL_USER0 = 1 << 12,
  RUBY_FL_USER1 = 1 << 13,
  RUBY_FL_USER2 = 1 << 14,
  RUBY_FL_USER3 = 1 << 15,
  RUBY_FL_USER4 = 1 << 16,
  RUBY_FL_USER5 = 1 << 17,
  RUBY_FL_USER6 = 1 << 18,
  RUBY_FL_USER7 = 1 << 19,
  RUBY_FL_USER8 = 1 << 20,
  RUBY_FL_USER9 = 1 << 21,
  RUBY_FL_USER10 = 1 << 22,
  RUBY_FL_USER11 = 1 << 23,
  RUBY_FL_USER12 = 1 << 24,
  RUBY_FL_USER13 = 1 << 25,
  RUBY_FL_USER14 = 1 << 26,
  RUBY_FL_USER15 = 1 << 27,
  RUBY_FL_USER16 = 1 << 28,
  RUBY_FL_USER17 = 1 << 29,
  RUBY_FL_USER18 = 1 << 30,
  RUBY_FL_USER19 = 1UL << 31,
  RUBY_ELTS_SHARED = RUBY_FL_USER0,
  RUBY_FL_SINGLETON = RUBY_FL_USER1
};

struct RBasic {
  unsigned long flags;
  VALUE klass;
};

/* Only CRuby embeds a String's bytes or an Array's elements in these ways. */
enum ruby_rstring_flags { RSTRING_NOEMBED = RUBY_FL_USER1, RSTRING_FSTR = RUBY_FL_USER17 };
struct RString {
  struct RBasic basic;
  long len;
  union {
    struct {
      char* ptr;
      union {
        long capa;
        VALUE shared;
      } aux;
    } heap;
    struct {
      char ary[1];
    } embed;
  } as;
};

enum ruby_rarray_consts { RARRAY_EMBED_LEN_SHIFT = 15 };
enum ruby_rarray_flags { RARRAY_EMBED_FLAG = RUBY_FL_USER1, RARRAY_EMBED_LEN_MASK = 0x7f << RARRAY_EMBED_LEN_SHIFT };
struct RArray {
  struct RBasic basic;
  union {
    struct {
      long len;
      union {
        long capa;
        VALUE shared_root;
      } aux;
      const VALUE* ptr;
    } heap;
    VALUE ary[1];
  } as;
};

struct RFile {
  struct RBasic basic;
  struct rb_io* fptr;
};

struct RRegexp {
  struct RBasic basic;
  struct re_pattern_buffer* ptr;
  VALUE src;
  unsigned long usecnt;
};

/* Its OnigRegion follows. */
struct RMatch {
  struct RBasic basic;
  VALUE str;
  VALUE regexp;
};

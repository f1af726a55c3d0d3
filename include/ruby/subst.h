/* Functions of the C library that Ruby has its own versions of. In C++ these would break std::snprintf. */
#pragma once
#define RUBY_SUBST_H 1

#include "ruby/ruby.h"

#if !defined(__cplusplus) && !defined(RUBY_DONT_SUBST)
#undef snprintf
#undef vsnprintf
#define snprintf ruby_snprintf
#define vsnprintf ruby_vsnprintf
#endif

/* Extensions include this for what ruby.h has too. */
#pragma once
#define RUBY_SUBST_H 1

#include "ruby/ruby.h"

/* Extensions include this for what ruby.h has too. */
#pragma once
#define RUBY_RUBY_BACKWARD_H 1

#include "ruby/ruby.h"

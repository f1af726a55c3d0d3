/* The options of a Regexp. Shinku has an engine of its own, so Onigmo's functions are absent. */
#pragma once

#include "ruby/api/strings.h"
#include "ruby/encoding.h"

SHINKU_API_BEGIN

#define ONIG_OPTION_NONE 0
#define ONIG_OPTION_IGNORECASE 1
#define ONIG_OPTION_EXTEND 2
#define ONIG_OPTION_MULTILINE 4

void rb_match_busy(VALUE match);
long rb_reg_search(VALUE regexp, VALUE subject, long byte_offset, int is_backward);

SHINKU_API_END

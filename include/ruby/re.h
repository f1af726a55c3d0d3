/* Searching with a Regexp. */
#pragma once
#define RUBY_RE_H 1

#include "ruby/onigmo.h"

SHINKU_API_BEGIN

long rb_reg_search(VALUE regexp, VALUE subject, long byte_offset, int is_backward);
long rb_reg_adjust_startpos(VALUE regexp, VALUE subject, long byte_offset, int is_backward);
VALUE rb_reg_regsub(VALUE replacement, VALUE subject, OnigRegion* region, VALUE regexp);
/* Calls `match` with the pattern made ready for this subject's encoding. */
OnigPosition rb_reg_onig_match(VALUE regexp, VALUE subject,
                               OnigPosition (*match)(OnigRegex pattern, VALUE subject, OnigRegion* region, void* data),
                               void* data, OnigRegion* region);
/* It lasts as long as the Regexp, and must not be freed. */
regex_t* rb_reg_prepare_re(VALUE regexp, VALUE subject);
int rb_reg_region_copy(OnigRegion* target, const OnigRegion* source);

/* Changing it does not change the MatchData. */
#define RMATCH_REGS(match) ((OnigRegion*)(RMATCH(match) + 1))

SHINKU_API_END

/* Searching with a Regexp. */
#pragma once

#include "ruby/onigmo.h"

SHINKU_API_BEGIN

long rb_reg_search(VALUE regexp, VALUE subject, long byte_offset, int is_backward);
/* Calls `match` with the pattern made ready for this subject's encoding. */
OnigPosition rb_reg_onig_match(VALUE regexp, VALUE subject,
                               OnigPosition (*match)(OnigRegex pattern, VALUE subject, OnigRegion* region, void* data),
                               void* data, OnigRegion* region);
int rb_reg_region_copy(OnigRegion* target, const OnigRegion* source);

/* Each lasts as long as its object. Changing the region does not change the MatchData. */
OnigRegex shinku_pattern_of(VALUE regexp);
OnigRegion* shinku_region_of(VALUE match);
#define RREGEXP_PTR shinku_pattern_of
#define RMATCH_REGS shinku_region_of

SHINKU_API_END

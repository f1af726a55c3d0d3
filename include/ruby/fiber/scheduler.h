/* The fiber scheduler. */
#pragma once

#include "ruby/api/types.h"

SHINKU_API_BEGIN

VALUE rb_fiber_scheduler_get(void);
VALUE rb_fiber_scheduler_current(void);
VALUE rb_fiber_scheduler_make_timeout(struct timeval* timeout);
VALUE rb_fiber_scheduler_block(VALUE scheduler, VALUE blocker, VALUE timeout);
VALUE rb_fiber_scheduler_unblock(VALUE scheduler, VALUE blocker, VALUE fiber);

SHINKU_API_END

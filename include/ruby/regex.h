/* Another name for ruby/onigmo.h. */
#pragma once
#define ONIGURUMA_REGEX_H 1

#include "ruby/onigmo.h"

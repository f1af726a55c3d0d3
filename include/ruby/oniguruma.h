/* The earlier name of ruby/onigmo.h. */
#pragma once
#define ONIGURUMA_H 1

#include "ruby/onigmo.h"

/* The earlier name of ruby/onigmo.h. */
#pragma once

#include "ruby/onigmo.h"

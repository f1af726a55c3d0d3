/* Extensions include this for what ruby.h has too. */
#pragma once

#include "ruby/ruby.h"

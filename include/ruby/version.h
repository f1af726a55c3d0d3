/* The version of Ruby that Shinku implements. */
#pragma once

#include "ruby/defines.h"

SHINKU_API_BEGIN

#define RUBY_API_VERSION_MAJOR 4
#define RUBY_API_VERSION_MINOR 0
#define RUBY_API_VERSION_TEENY 0
#define RUBY_API_VERSION_CODE (RUBY_API_VERSION_MAJOR * 10000 + RUBY_API_VERSION_MINOR * 100 + RUBY_API_VERSION_TEENY)

extern const int ruby_api_version[3];
extern const char ruby_version[];
extern const char ruby_engine[];
extern const char ruby_platform[];
extern const int ruby_patchlevel;

SHINKU_API_END

/* The version of Ruby that Shinku implements. */
#pragma once
#define RUBY_VERSION_H 1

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
extern const char ruby_release_date[];
extern const char ruby_copyright[];
extern const char ruby_description[];

SHINKU_API_END

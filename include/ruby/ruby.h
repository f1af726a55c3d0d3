/* All that an extension gets without asking for more. */
#pragma once
#define RUBY_RUBY_H 1

#include "ruby/defines.h"

#include "ruby/api/arrays.h"
#include "ruby/api/calls.h"
#include "ruby/api/classes.h"
#include "ruby/api/data.h"
#include "ruby/api/errors.h"
#include "ruby/api/events.h"
#include "ruby/api/hashes.h"
#include "ruby/api/memory.h"
#include "ruby/api/numbers.h"
#include "ruby/api/objects.h"
#include "ruby/api/strings.h"
#include "ruby/api/system.h"
#include "ruby/api/threads.h"

SHINKU_API_BEGIN
#define SHINKU_SYNONYM(name, original) extern __typeof__(original) name;
#include "ruby/api/synonyms.def"
SHINKU_API_END

#ifndef SHINKU_IMPLEMENTS_API
#include "ruby/api/any_arguments.h"
#include "ruby/api/older_names.h"
#include "ruby/api/shorthands.h"
#include "ruby/assert.h"
#include "ruby/backward.h"
#include "ruby/intern.h"
#include "ruby/missing.h"
#include "ruby/subst.h"

/* `require` looks for this text, to learn that the extension claims what it reads. */
#if __has_attribute(retain)
__attribute__((retain))
#endif
__attribute__((used)) static const char shinku_interface_mark[] = SHINKU_INTERFACE_MARK;
#endif

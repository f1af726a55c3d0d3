// Strings whose bytes a C extension points at.
#pragma once

#include "runtime/string.h"

namespace shinku {

// Among String's flags. The bytes are its own, end in a terminator and are not lent, until Ruby next changes them.
constexpr uint8_t exposed_string_flag = 8;
// Changing it raises. It comes with String::chilled_flag, which makes every change look at the flags.
constexpr uint8_t locked_string_flag = 16;

// Exposes it, with room for `capacity` bytes at least. What C has written past the end stays unless it has to grow.
char* expose_bytes(String* string, size_t capacity = 0);
// These two are for an exposed String. The capacity leaves out the terminator.
size_t exposed_capacity(const String* string);
void set_exposed_size(String* string, size_t size);

}  // namespace shinku

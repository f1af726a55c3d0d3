// Strings whose bytes a C extension points at.
#pragma once

#include "runtime/values/string.h"

namespace shinku {

// CRuby gives each String up to this size bytes of its own, which extensions write to without asking.
constexpr size_t most_unshared_bytes = 615;

// Makes the bytes its own, with room for `capacity` of them. What C has written past the end stays unless it has to
// grow.
char* own_bytes(String* string, size_t capacity = 0);
// It leaves out the terminator.
size_t exposed_capacity(const String* string);
// For bytes that are its own. It keeps what C has written.
void set_exposed_size(String* string, size_t size);
// Makes the terminator as wide as a character of its encoding.
void widen_terminator(String* string);

}  // namespace shinku

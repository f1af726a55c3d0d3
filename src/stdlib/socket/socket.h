// The parts of the socket library's C++ half. They define primitives, and the Ruby files beside them the classes.
// Addresses, options and control messages pass between the two as Strings of the system's own structures.
#pragma once

#include "runtime/values/string.h"

namespace shinku {

void define_socket_calls();
void define_socket_names();
void define_socket_constants();

inline String* bytes_at(const void* start, size_t size) {
  return new_string({static_cast<const char*>(start), size}, EncodingId::binary);
}

}  // namespace shinku

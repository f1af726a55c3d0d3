// What extensions read in place of things that Shinku keeps in other forms. Each is made when one first meets the
// thing.
#pragma once

#include "capi/api.h"
#include "ruby/encoding.h"

namespace shinku::capi {

rb_encoding* describe_encoding(EncodingId id);
// These fill in the object's public fields.
void describe_io(Cell* io);
void describe_regexp(Cell* regexp);
void describe_match(Cell* match);

// Zeroed bytes, which the owner is to point at and trace.
inline void* new_description(Cell* owner, size_t bytes) {
  ByteBuffer* buffer = new_byte_buffer(bytes);
  heap::write_barrier(owner, Value(buffer).bits());
  return buffer->bytes();
}

}  // namespace shinku::capi

/* IO::Buffer. */
#pragma once
#define RUBY_IO_BUFFER_H 1

#include "ruby/ruby.h"

SHINKU_API_BEGIN

#define RUBY_IO_BUFFER_VERSION 2

extern size_t RUBY_IO_BUFFER_PAGE_SIZE;
extern size_t RUBY_IO_BUFFER_DEFAULT_SIZE;

enum rb_io_buffer_flags {
  RB_IO_BUFFER_EXTERNAL = 1,
  RB_IO_BUFFER_INTERNAL = 2,
  RB_IO_BUFFER_MAPPED = 4,
  RB_IO_BUFFER_SHARED = 8,
  RB_IO_BUFFER_LOCKED = 32,
  RB_IO_BUFFER_PRIVATE = 64,
  RB_IO_BUFFER_READONLY = 128
};

/* With no memory given, it allocates some. */
VALUE rb_io_buffer_new(void* memory, size_t size, enum rb_io_buffer_flags flags);
VALUE rb_io_buffer_map(VALUE io, size_t size, off_t offset, enum rb_io_buffer_flags flags);
VALUE rb_io_buffer_lock(VALUE buffer);
VALUE rb_io_buffer_unlock(VALUE buffer);
int rb_io_buffer_try_unlock(VALUE buffer);
VALUE rb_io_buffer_free(VALUE buffer);
VALUE rb_io_buffer_free_locked(VALUE buffer);
VALUE rb_io_buffer_transfer(VALUE buffer);
void rb_io_buffer_resize(VALUE buffer, size_t size);
void rb_io_buffer_clear(VALUE buffer, uint8_t byte, size_t offset, size_t length);

/* The bytes stay where they are until the buffer is resized or freed. */
enum rb_io_buffer_flags rb_io_buffer_get_bytes(VALUE buffer, void** bytes, size_t* size);
void rb_io_buffer_get_bytes_for_reading(VALUE buffer, const void** bytes, size_t* size);
void rb_io_buffer_get_bytes_for_writing(VALUE buffer, void** bytes, size_t* size);

VALUE rb_io_buffer_read(VALUE buffer, VALUE io, size_t length, size_t offset);
VALUE rb_io_buffer_write(VALUE buffer, VALUE io, size_t length, size_t offset);
VALUE rb_io_buffer_pread(VALUE buffer, VALUE io, off_t position, size_t length, size_t offset);
VALUE rb_io_buffer_pwrite(VALUE buffer, VALUE io, off_t position, size_t length, size_t offset);

SHINKU_API_END

// IO::Buffer, whose hidden variables core/io_buffer/buffer.rb describes.
#include "capi/frame.h"
#include "ruby/io/buffer.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

VALUE number(size_t count) { return rb_uint2inum(count); }

int64_t field_of(Value buffer, Symbol name) {
  if (!is_kind_of(buffer, as_module(rb_cIOBuffer))) propagate(raise_wrong_type(buffer, "IO::Buffer"));
  Value field = get_ivar(buffer, name);
  return field.is_fixnum() ? field.as_fixnum() : 0;
}

[[noreturn]] void refuse(Symbol error, const char* message) {
  fail(as_module(rb_const_get(rb_cIOBuffer, error)), message);
}

// False if it was so already.
bool set_locked(VALUE buffer, bool is_locked) {
  int64_t flags = field_of(buffer, "flags"_sym);
  if (((flags & RB_IO_BUFFER_LOCKED) != 0) == is_locked) return false;
  set_ivar(buffer.as_cell(), "flags"_sym, Value::fixnum(flags ^ RB_IO_BUFFER_LOCKED));
  return true;
}

char* start_of(Value memory) {
  auto* string = memory.try_as<String>();
  if (!string) return std::bit_cast<char*>(rb_num2long(primitive("memory_address", {memory})));
  return string->is_frozen() ? string->data : string->writable_bytes();
}

bool is_valid(VALUE buffer) {
  return get_ivar_or_nil(buffer, "source"_sym).is_nil() || call_method(buffer, "valid?").is_truthy();
}

}  // namespace

size_t RUBY_IO_BUFFER_PAGE_SIZE = getpagesize();
size_t RUBY_IO_BUFFER_DEFAULT_SIZE = std::max<size_t>(RUBY_IO_BUFFER_PAGE_SIZE, 64 << 10);

VALUE rb_io_buffer_new(void* memory, size_t size, rb_io_buffer_flags flags) {
  if (!memory) return call_method(rb_cIOBuffer, "new", {number(size), number(flags)});
  VALUE lent = primitive("memory_at", {number(reinterpret_cast<uintptr_t>(memory)), number(size)});
  return primitive("buffer_attach", {rb_obj_alloc(rb_cIOBuffer), lent, number(0), number(size), number(flags), nil});
}
VALUE rb_io_buffer_map(VALUE io, size_t size, off_t offset, rb_io_buffer_flags flags) {
  return call_method(rb_cIOBuffer, "map", {io, number(size), rb_int2inum(offset), number(flags)});
}

VALUE rb_io_buffer_lock(VALUE buffer) {
  if (!set_locked(buffer, true)) refuse("LockedError"_sym, "Buffer is locked!");
  return buffer;
}
int rb_io_buffer_try_unlock(VALUE buffer) { return !set_locked(buffer, false); }
VALUE rb_io_buffer_unlock(VALUE buffer) {
  if (!set_locked(buffer, false)) refuse("LockedError"_sym, "Buffer is unlocked!");
  return buffer;
}
VALUE rb_io_buffer_free(VALUE buffer) { return call_method(buffer, "free"); }
VALUE rb_io_buffer_free_locked(VALUE buffer) { return rb_io_buffer_free(rb_io_buffer_unlock(buffer)); }
VALUE rb_io_buffer_transfer(VALUE buffer) { return call_method(buffer, "transfer"); }
void rb_io_buffer_resize(VALUE buffer, size_t size) { call_method(buffer, "resize", {number(size)}); }
void rb_io_buffer_clear(VALUE buffer, uint8_t byte, size_t offset, size_t length) {
  call_method(buffer, "clear", {number(byte), number(offset), number(length)});
}

rb_io_buffer_flags rb_io_buffer_get_bytes(VALUE buffer, void** bytes, size_t* size) {
  auto flags = static_cast<rb_io_buffer_flags>(field_of(buffer, "flags"_sym));
  Value memory = get_ivar_or_nil(buffer, "memory"_sym);
  bool has_bytes = !memory.is_nil() && is_valid(buffer);
  *bytes = has_bytes ? start_of(memory) + field_of(buffer, "start"_sym) : nullptr;
  *size = has_bytes ? field_of(buffer, "size"_sym) : 0;
  return has_bytes ? flags : rb_io_buffer_flags{};
}
void rb_io_buffer_get_bytes_for_reading(VALUE buffer, const void** bytes, size_t* size) {
  rb_io_buffer_get_bytes(buffer, const_cast<void**>(bytes), size);
  if (!*bytes && !is_valid(buffer)) primitive("raise_buffer_invalidated");
}
void rb_io_buffer_get_bytes_for_writing(VALUE buffer, void** bytes, size_t* size) {
  if ((field_of(buffer, "flags"_sym) & RB_IO_BUFFER_READONLY) != 0 || buffer.is_frozen())
    refuse("AccessError"_sym, "Buffer is not writable!");
  rb_io_buffer_get_bytes_for_reading(buffer, const_cast<const void**>(bytes), size);
}

VALUE rb_io_buffer_read(VALUE buffer, VALUE io, size_t length, size_t offset) {
  return call_method(buffer, "read", {io, number(length), number(offset)});
}
VALUE rb_io_buffer_write(VALUE buffer, VALUE io, size_t length, size_t offset) {
  return call_method(buffer, "write", {io, number(length), number(offset)});
}
VALUE rb_io_buffer_pread(VALUE buffer, VALUE io, off_t position, size_t length, size_t offset) {
  return call_method(buffer, "pread", {io, rb_int2inum(position), number(length), number(offset)});
}
VALUE rb_io_buffer_pwrite(VALUE buffer, VALUE io, off_t position, size_t length, size_t offset) {
  return call_method(buffer, "pwrite", {io, rb_int2inum(position), number(length), number(offset)});
}

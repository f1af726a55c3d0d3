// The bytes behind an IO::Buffer: a String or a mapping. Every access is checked against what the memory is now, so a
// buffer that has gone stale can do no harm.
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <span>

#include "core/io_buffer/numbers.h"
#include "core/system/system_call.h"
#include "runtime/calls/call.h"

namespace shinku {
namespace {

struct Mapping : Native<Mapping> {
  std::span<char> bytes;
  bool is_lent = false;  // By an extension, which frees it.

  ~Mapping() { release(); }
  void release() {
    if (!bytes.empty() && !is_lent) munmap(bytes.data(), bytes.size());
    bytes = {};
  }
};

std::string_view bytes_of(Value memory) {
  if (auto* string = memory.try_as<String>()) return string->bytes();
  auto* mapping = memory.try_as<Mapping>();
  if (mapping) claim(mapping, Access::write);
  return mapping ? std::string_view(mapping->bytes.data(), mapping->bytes.size()) : std::string_view();
}

Status check_range(Value memory, size_t offset, size_t count) {
  size_t size = bytes_of(memory).size();
  if (offset > size || count > size - offset) TRY(call_primitive("raise_buffer_invalidated"_sym));
  return success;
}

// A descriptor of -1 maps zeros.
Value map(ToInt descriptor, ToInt size, ToInt offset, Value is_shared, Value is_writable) {
  int flags = (is_shared.is_truthy() ? MAP_SHARED : MAP_PRIVATE) | (descriptor < 0 ? MAP_ANONYMOUS : 0);
  int protection = PROT_READ | (is_writable.is_truthy() ? PROT_WRITE : 0);
  Mapping* mapping = Mapping::create(classes.object);
  void* start = mmap(nullptr, size, protection, flags, static_cast<int>(descriptor), offset);
  if (start == MAP_FAILED) return result_or_errno(-1);
  mapping->bytes = {static_cast<char*>(start), static_cast<size_t>(size)};
  return mapping;
}

Value borrow(ToInt address, ToInt size) {
  Mapping* mapping = Mapping::create(classes.object);
  mapping->bytes = {std::bit_cast<char*>(address.value), static_cast<size_t>(size)};
  mapping->is_lent = true;
  return mapping;
}

Value release(Value memory) {
  if (auto* mapping = memory.try_as<Mapping>()) {
    claim(mapping, Access::write);
    mapping->release();
  }
  return Value::nil();
}

// While a String is locked, only its buffer can change it.
Value lock(String* string, Value is_locked) {
  claim(string, Access::write);
  if (is_locked.is_truthy() && string->has(String::locked_flag))
    return raise(classes.runtime_error, "temporal locking already locked string");
  if (is_locked.is_truthy()) TRY(check_mutable(string));
  string->set_flag(String::locked_flag, is_locked.is_truthy());
  string->set_mark(String::chilled_mark, is_locked.is_truthy());
  return string;
}

Value address_of(Value memory) { return new_integer(reinterpret_cast<intptr_t>(bytes_of(memory).data())); }

Value read_memory(Value memory, ToInt offset, ToInt count) {
  TRY(check_range(memory, offset, count));
  TRY(check_string_size(count));
  return new_string(bytes_of(memory).substr(offset, count), EncodingId::binary);
}

Status write_bytes(Value memory, size_t offset, std::string_view bytes) {
  if (auto* string = memory.try_as<String>()) {
    claim_unless_frozen(string);
    if (string->is_frozen() || !string->has(String::locked_flag)) TRY(check_mutable(memory));
  }
  TRY(check_range(memory, offset, bytes.size()));
  if (bytes.empty()) return success;
  char* start = memory.is<String>() ? memory.as<String>()->writable_bytes() : memory.as<Mapping>()->bytes.data();
  std::memmove(start + offset, bytes.data(), bytes.size());
  return success;
}

Value write_memory(Value memory, ToInt offset, String* text) {
  TRY(write_bytes(memory, offset, text->bytes()));
  return Value::fixnum(static_cast<int64_t>(text->size()));
}

Value read_number(Value memory, ToInt offset, Value name) {
  NumberType type = TRY(NumberType::named(name));
  TRY(check_range(memory, offset, type.size));
  return type.decode(bytes_of(memory).data() + offset);
}

Value write_number(Value memory, ToInt offset, Value name, Value number) {
  NumberType type = TRY(NumberType::named(name));
  TRY(write_bytes(memory, offset, {type.encode(number).data(), type.size}));
  return number;
}

// The mask repeats as often as it must. The operator is :&, :| or :^.
Value apply_mask(String* text, ToSymbol name, String* mask) {
  std::string_view pattern = mask->bytes();
  char* bytes = text->writable_bytes();
  bool is_and = name.value == "&"_sym;
  bool is_or = name.value == "|"_sym;
  for (size_t start = 0; start < text->size() && !pattern.empty(); start += pattern.size()) {
    for (size_t index = 0; index < std::min(pattern.size(), text->size() - start); index++) {
      char& byte = bytes[start + index];
      byte = static_cast<char>(is_and ? byte & pattern[index] : is_or ? byte | pattern[index] : byte ^ pattern[index]);
    }
  }
  return text;
}

// One read(2), or pread(2) if the position is not nil. Returns a String, or minus errno.
Value read_descriptor(ToInt descriptor, ToInt count, Value position) {
  TRY(check_string_size(count));
  off_t offset = position.is_nil() ? 0 : TRY(coerce_to_int(position));
  String* text = new_blank_string(count, EncodingId::binary);
  char* bytes = text->writable_bytes();
  Value result = TRY(blocking_result_or_errno([&]() -> long {
    return position.is_nil() ? read(descriptor, bytes, count) : pread(descriptor, bytes, count, offset);
  }));
  if (result.as_fixnum() < 0) return result;
  text->resize(result.as_fixnum());
  return text;
}

Value write_descriptor(ToInt descriptor, String* text, Value position) {
  off_t offset = position.is_nil() ? 0 : TRY(coerce_to_int(position));
  std::string_view bytes = text->bytes();
  return blocking_result_or_errno([&]() -> long {
    return position.is_nil() ? write(descriptor, bytes.data(), bytes.size())
                             : pwrite(descriptor, bytes.data(), bytes.size(), offset);
  });
}

}  // namespace

BUILTINS {
  SYSTEM_CALL(getpagesize);
  define_primitive("memory_map", map);
  define_primitive("memory_at", borrow);
  define_primitive("memory_release", release);
  define_primitive("memory_lock", lock);
  define_primitive("memory_address", address_of);
  define_primitive("memory_read", read_memory);
  define_primitive("memory_write", write_memory);
  define_primitive("memory_read_number", read_number);
  define_primitive("memory_write_number", write_number);
  define_primitive("apply_mask", apply_mask);
  define_primitive("read_descriptor", read_descriptor);
  define_primitive("write_descriptor", write_descriptor);
}

}  // namespace shinku

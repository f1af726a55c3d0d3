// String storage.
//
// A String's bytes are inline exactly when `data` is `inline_bytes`. Borrowed bytes never change, nor does their NUL.
#include "runtime/values/string.h"

#include <algorithm>
#include <cstring>

#include <charconv>
#include <limits>
#include "heap/collector.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/values/exposed_string.h"
#include "runtime/values/short_bytes.h"
#include "text/utf8.h"

namespace shinku {
namespace {

constexpr size_t header_bytes = offsetof(String, inline_bytes);
constexpr size_t overhead_bytes = header_bytes + 1;
constexpr size_t least_inline_capacity = sizeof(String) - overhead_bytes;
constexpr size_t most_inline_capacity = 256 - overhead_bytes;
static_assert(heap::size_class_of(overhead_bytes + most_inline_capacity) <= String::size_class_flags);
static_assert(encoding_count <= String::encoding_flags >> String::encoding_shift);
constexpr size_t least_buffer_capacity = 79;
// Copying fewer bytes costs less than sharing does, and keeps no large buffer alive.
constexpr size_t least_shared_size = 96;

bool is_inline(const String* string) { return string->data == string->inline_bytes; }
bool is_borrowed(const String* string) { return string->has_mark(String::borrowed_mark); }
size_t inline_capacity_of(const String* string) {
  return heap::class_sizes[string->flags & String::size_class_flags] - overhead_bytes;
}
size_t capacity_of(const String* string) { return is_inline(string) ? inline_capacity_of(string) : string->capacity; }
bool can_hold(const String* string, size_t size) { return !is_borrowed(string) && size <= capacity_of(string); }

void set_size(String* string, size_t size) {
  string->length = size;
  string->data[size] = '\0';
}

constexpr uint16_t flags_of(EncodingId encoding, CodeRange range) {
  return static_cast<int>(encoding) << String::encoding_shift | static_cast<int>(range) << String::range_shift;
}

void describe_bytes(String* string, EncodingId encoding, CodeRange range) {
  string->flags = (string->flags & ~(String::encoding_flags | String::range_flags)) | flags_of(encoding, range);
}

CodeRange range_of_empty(EncodingId encoding) {
  return is_ascii_compatible(encoding) ? CodeRange::ascii : CodeRange::valid;
}

bool is_sound(CodeRange range) { return range == CodeRange::ascii || range == CodeRange::valid; }

CodeRange range_of_joined(CodeRange left, CodeRange right) {
  return is_sound(left) && is_sound(right) ? std::max(left, right) : CodeRange::unknown;
}

// What can be told cheaply about a part of the String, so that taking a long text apart does not scan it over and over.
inline CodeRange range_of_part(const String* string, size_t offset, size_t count) {
  constexpr size_t most_examined = 512;
  if (string->known_range() == CodeRange::ascii) return CodeRange::ascii;
  if (count < least_shared_size || string->known_range() != CodeRange::valid || !is_utf8(string->known_encoding())) {
    return CodeRange::unknown;
  }
  std::string_view rest = std::string_view(string->data, string->length).substr(offset);
  bool is_whole = !utf8::is_continuation(rest[0]) && (count == rest.size() || !utf8::is_continuation(rest[count]));
  return is_whole && !is_ascii(rest.substr(0, std::min(count, most_examined))) ? CodeRange::valid : CodeRange::unknown;
}

[[gnu::always_inline]] inline String* allocate_inline(size_t capacity, uint16_t flags, uint8_t marks = 0) {
  size_t size_class = heap::size_class_of(overhead_bytes + std::max(capacity, least_inline_capacity));
  auto* string = static_cast<String*>(heap::allocate_in_class(size_class));
  uint64_t header = header_bits(CellType::string, shapes::string, flags | size_class);
  heap::start_cell(string, header | (marks | String::indirect_mark) << 8);
  string->klass = classes.string;
  string->data = string->inline_bytes;
  return string;
}

// It has room for a NUL too. Only the first `size` bytes are in use, so nothing is cleared but the one after them.
ByteBuffer* new_buffer_for(size_t size, size_t capacity) {
  ByteBuffer* buffer = new_uncleared_byte_buffer(capacity + 1);
  buffer->bytes()[size] = '\0';
  return buffer;
}

void point_at(String* string, ByteBuffer* buffer) {
  string->data = buffer->bytes();
  string->capacity = buffer->capacity - 1;
}

// The buffer comes first, so that the String is still young when it takes it.
String* allocate_around(ByteBuffer* buffer, uint16_t flags) {
  String* string = allocate_inline(0, flags);
  point_at(string, buffer);
  return string;
}

// The caller is to write its `size` bytes.
[[gnu::always_inline]] inline String* allocate_unfilled(size_t size, size_t capacity, uint16_t flags) {
  String* string = nullptr;
  if (capacity <= most_inline_capacity) [[likely]] {
    string = allocate_inline(capacity, flags);
  } else {
    string = allocate_around(new_buffer_for(size, capacity), flags);
  }
  string->length = size;
  return string;
}

[[gnu::always_inline]] inline String* borrow(std::string_view bytes, EncodingId encoding, CodeRange range) {
  String* string = allocate_inline(0, flags_of(encoding, range), String::borrowed_mark);
  string->data = const_cast<char*>(bytes.data());
  string->length = bytes.size();
  return string;
}

[[gnu::always_inline]] inline String* copy_of(std::string_view bytes, EncodingId encoding, CodeRange range) {
  String* string = allocate_unfilled(bytes.size(), bytes.size(), flags_of(encoding, range));
  copy_bytes(string->data, bytes);
  return string;
}

// It doubles, or else takes much of the room that is left. Growing by only what is needed would copy at each append.
size_t grown_capacity(size_t length, size_t needed) {
  if (needed <= length) return needed;
  for (size_t extra = std::min(length, String::max_size - length); length + extra > needed; extra /= 4) {
    if (heap::can_allocate(length + extra)) {
      return std::max(length + extra, least_buffer_capacity);
    }
  }
  return std::max(needed, least_buffer_capacity);
}

// Keeps its first `size` bytes, in a place of its own that has this capacity.
void move_bytes(String* string, size_t size, size_t capacity) {
  ByteBuffer* buffer = capacity > inline_capacity_of(string) ? new_buffer_for(size, capacity) : nullptr;
  heap::write_barrier(string, Value(buffer).bits());
  copy_bytes(buffer ? buffer->bytes() : string->inline_bytes, {string->data, size});
  string->data = string->inline_bytes;
  if (buffer) point_at(string, buffer);
  string->set_mark(String::borrowed_mark, false);
  set_size(string, size);
}

// Not if it has lost its front, as a queue does, since moving leaves that behind.
bool try_growing_in_place(String* string, size_t capacity) {
  if (string->length < heap::largest_small_size || is_borrowed(string)) return false;
  auto* buffer = static_cast<ByteBuffer*>(heap::cell_containing(string->data));
  if (string->data != buffer->bytes() || !try_growing_byte_buffer(buffer, capacity + 1)) return false;
  point_at(string, buffer);
  return true;
}

[[gnu::noinline]] void grow(String* string, size_t needed) {
  // One that is lent between appends would double for nothing each time.
  bool is_exact = is_borrowed(string) || needed <= inline_capacity_of(string);
  size_t capacity = is_exact ? needed : grown_capacity(string->length, needed);
  if (!try_growing_in_place(string, capacity)) move_bytes(string, string->length, capacity);
}

// For a change that adds `extra` bytes.
[[gnu::always_inline]] inline void make_room(String* string, size_t extra) {
  claim(string, Access::write);
  size_t needed = string->length + extra;
  if (!can_hold(string, needed)) grow(string, needed);
}

// The bytes, or a copy if they are the String's own and so about to move.
std::string_view apart_from(const String* string, std::string_view bytes) {
  bool overlaps = static_cast<size_t>(bytes.data() - string->data) < string->length;
  return overlaps ? new_string(bytes)->bytes() : bytes;
}

// The range is that of the bytes, or with is_whole_range that of the result.
[[gnu::noinline]] void append_slowly(String* string, std::string_view bytes, CodeRange range, bool is_whole_range) {
  if (is_inline(string)) bytes = apart_from(string, bytes);
  make_room(string, bytes.size());
  copy_bytes(string->data + string->length, bytes);
  set_size(string, string->length + bytes.size());
  string->assume_code_range(is_whole_range ? range : range_of_joined(string->known_range(), range));
}

[[gnu::always_inline]] inline bool try_append_in_place(String* string, std::string_view bytes, CodeRange result) {
  size_t length = string->length;
  if (!can_hold(string, length + bytes.size())) [[unlikely]]
    return false;
  char* end = string->data + length;
  string->length = length + bytes.size();
  string->assume_code_range(result);
  copy_bytes(end, bytes);
  end[bytes.size()] = '\0';
  return true;
}

[[gnu::always_inline]] inline void append_in_range(String* string, std::string_view bytes, CodeRange range) {
  if (!try_append_in_place(string, bytes, range_of_joined(string->known_range(), range))) {
    append_slowly(string, bytes, range, false);
  }
}

// Takes bytes off one end. False if it is some other part.
bool try_trim(String* string, size_t offset, size_t count) {
  if (offset >= string->length) return true;
  if (count >= string->length - offset) {
    string->assume_code_range(range_of_part(string, 0, offset));
    if (is_borrowed(string)) {
      move_bytes(string, offset, offset);
    } else {
      set_size(string, offset);
    }
  } else if (offset == 0 && !is_inline(string)) {
    string->assume_code_range(range_of_part(string, count, string->length - count));
    string->data += count;
    string->length -= count;
    string->capacity -= std::min(count, string->capacity);
  } else {
    return false;
  }
  return true;
}

// Makes sure that the String's bytes stay as they are, so that another may point at them. False if it will not.
bool try_lending(String* string) {
  if (string->is_frozen() || is_borrowed(string)) return true;
  if (string->length <= most_unshared_bytes) return false;
  string->add_mark_as_reader(String::borrowed_mark);
  return true;
}

// Before the String takes the other's bytes.
void run_barrier(String* string, const String* other) {
  if (string->needs_barrier() && heap::contains(other->data)) {
    heap::write_barrier(string, Value(heap::cell_containing(other->data)).bits());
  }
}

// The other is not used again unless its bytes fit inline.
void take_bytes(String* string, String* other) {
  bool fits_inline = other->length <= inline_capacity_of(string);
  if (fits_inline) {
    copy_bytes(string->inline_bytes, {other->data, other->length + 1});
    string->data = string->inline_bytes;
  } else {
    string->data = other->data;
    string->capacity = capacity_of(other);
  }
  string->set_mark(String::borrowed_mark, !fits_inline && is_borrowed(other));
  string->length = other->length;
  describe_bytes(string, other->known_encoding(), other->known_range());
}

Unwind raise_incompatible(EncodingId left, EncodingId right) {
  return raise(classes.compatibility_error, "incompatible character encodings: ", encoding_display_name(left), " and ",
               encoding_display_name(right));
}

}  // namespace

// Readers that meet here store the same thing.
CodeRange String::scan() {
  CodeRange range = scan_code_range(bytes(), encoding());
  __atomic_store_n(&flags, flags | static_cast<int>(range) << range_shift, __ATOMIC_RELAXED);
  return range;
}

void String::set_encoding(EncodingId encoding) {
  if (encoding == this->encoding()) return;
  claim(this, Access::write);
  bool stays_ascii = known_range() == CodeRange::ascii && is_ascii_compatible(encoding);
  describe_bytes(this, encoding, stays_ascii ? CodeRange::ascii : CodeRange::unknown);
}

void String::append(std::string_view bytes) {
  claim(this, Access::write);
  // Scanning only the new bytes keeps a loop of appends and questions linear.
  if (!is_sound(known_range())) return append_in_range(this, bytes, CodeRange::unknown);
  bool is_ascii_byte = bytes.size() == 1 && uint8_t(bytes[0]) < 0x80 && is_ascii_compatible(known_encoding());
  append_in_range(this, bytes, is_ascii_byte ? CodeRange::ascii : scan_code_range(bytes, known_encoding()));
}

void String::append(std::string_view bytes, CodeRange resulting_range) {
  claim(this, Access::write);
  if (!try_append_in_place(this, bytes, resulting_range)) append_slowly(this, bytes, resulting_range, true);
}

void String::splice(size_t byte_offset, size_t byte_count, std::string_view bytes) {
  claim(this, Access::write);
  if (bytes.empty() && try_trim(this, byte_offset, byte_count)) return;
  bytes = apart_from(this, bytes);
  size_t offset = std::min(byte_offset, length);
  size_t count = std::min(byte_count, length - offset);
  make_room(this, bytes.size() - std::min(bytes.size(), count));
  if (count != bytes.size()) std::memmove(data + offset + bytes.size(), data + offset + count, length - offset - count);
  copy_bytes(data + offset, bytes);
  set_size(this, length + bytes.size() - count);
  if (known_range() != CodeRange::ascii || !shinku::is_ascii(bytes)) assume_code_range(CodeRange::unknown);
}

static inline void overwrite_byte(String* string, size_t offset, char byte) {
  if (offset >= string->length) return;
  string->data[offset] = byte;
  if (string->known_range() != CodeRange::ascii || uint8_t(byte) >= 0x80) string->assume_code_range(CodeRange::unknown);
}

[[gnu::noinline]] static void set_byte_slowly(String* string, size_t offset, char byte) {
  make_room(string, 0);
  overwrite_byte(string, offset, byte);
}

void String::set_byte(size_t byte_offset, char byte) {
  if (!may_access(this, Access::write) || is_borrowed(this)) [[unlikely]]
    return set_byte_slowly(this, byte_offset, byte);
  overwrite_byte(this, byte_offset, byte);
}

void String::resize(size_t size) {
  claim(this, Access::write);
  if (size <= length) {
    try_trim(this, size, SIZE_MAX);
    return;
  }
  make_room(this, size - length);
  std::memset(data + length, 0, size - length);
  set_size(this, size);
  assume_code_range(CodeRange::unknown);
}

void String::reserve(size_t size) {
  claim(this, Access::write);
  if (size > length) make_room(this, size - length);
}

void String::replace(String* other) {
  if (other == this) return;
  claim(this, Access::write);
  if (other->size() > inline_capacity_of(this)) {
    other = copy_string(other);  // That settles whether to share the bytes.
    run_barrier(this, other);
  }
  take_bytes(this, other);
}

char* String::writable_bytes() {
  make_room(this, 0);
  assume_code_range(CodeRange::unknown);
  return data;
}

char* String::spare_room(size_t count) {
  make_room(this, count);
  return data + length;
}

void String::commit_spare_room(size_t count) {
  claim(this, Access::write);
  set_size(this, length + count);
  assume_code_range(CodeRange::unknown);
  if (is_inline(this) || capacity < heap::largest_small_size || length > capacity / 2) return;
  auto* buffer = static_cast<ByteBuffer*>(heap::cell_containing(data));
  size_t offset = data - buffer->bytes();
  shrink_byte_buffer(buffer, offset + length + 1);
  capacity = buffer->capacity - offset - 1;
  // A large cell cannot become a small one.
  if (length <= capacity / 2) move_bytes(this, length, length);
}

char* own_bytes(String* string, size_t capacity) {
  size_t wider_by = min_char_length(string->encoding()) - 1;
  make_room(string, capacity - std::min(capacity, string->length) + wider_by);
  return string->data;
}

size_t exposed_capacity(const String* string) {
  size_t wider_by = min_char_length(string->encoding()) - 1;
  return can_hold(string, string->length + wider_by) ? capacity_of(string) - wider_by : string->length;
}

void set_exposed_size(String* string, size_t size) {
  claim(string, Access::write);
  string->length = std::min(size, exposed_capacity(string));
  string->assume_code_range(CodeRange::unknown);
  std::memset(string->data + string->length, 0, min_char_length(string->known_encoding()));
}

void widen_terminator(String* string) {
  size_t width = min_char_length(string->encoding());
  if (width == 1) return;
  if (!string->is_frozen()) {
    std::memset(own_bytes(string) + string->length, 0, width);
    return;
  }
  const char* end = string->data + string->length;
  bool has_room = heap::contains(end) && heap::cell_containing(end) == heap::cell_containing(end + width - 1);
  if (has_room && std::memcmp(end, "\0\0\0", width) == 0) return;
  // Others may be reading its bytes, even inline ones, so those stay as they are.
  ByteBuffer* buffer = new_byte_buffer(string->length + width);
  copy_bytes(buffer->bytes(), string->bytes());
  heap::write_barrier(string, Value(buffer).bits());
  string->add_mark_as_reader(String::borrowed_mark);
  __atomic_store_n(&string->data, buffer->bytes(), __ATOMIC_RELEASE);
}

String* new_blank_string(size_t size, EncodingId encoding, CodeRange range) {
  uint16_t flags = flags_of(encoding, range);
  String* string =
      size <= most_inline_capacity ? allocate_inline(size, flags) : allocate_around(new_byte_buffer(size + 1), flags);
  string->length = size;
  return string;
}

String* new_string_with_capacity(size_t capacity, EncodingId encoding) {
  return allocate_unfilled(0, capacity, flags_of(encoding, range_of_empty(encoding)));
}

String* new_string(std::string_view bytes, EncodingId encoding) {
  return copy_of(bytes, encoding, bytes.empty() ? range_of_empty(encoding) : CodeRange::unknown);
}

String* new_borrowed_string(std::string_view bytes, EncodingId encoding) {
  bool borrows = bytes.size() > least_inline_capacity && *bytes.end() == '\0';
  return borrows ? borrow(bytes, encoding, CodeRange::unknown) : new_string(bytes, encoding);
}

String* copy_string(String* string) {
  std::string_view bytes = string->bytes();
  // A literal is scanned once, rather than each of its copies.
  CodeRange range = string->is_frozen() ? string->code_range() : string->known_range();
  bool borrows = bytes.size() > least_inline_capacity && try_lending(string);
  return borrows ? borrow(bytes, string->known_encoding(), range) : copy_of(bytes, string->known_encoding(), range);
}

String* new_substring(String* string, size_t byte_offset, size_t byte_count) {
  std::string_view whole = string->bytes();
  std::string_view part = whole.substr(std::min(byte_offset, whole.size()), byte_count);
  EncodingId encoding = string->known_encoding();
  CodeRange range = part.empty() ? range_of_empty(encoding) : range_of_part(string, byte_offset, part.size());
  bool borrows = part.size() > least_shared_size && part.end() == whole.end() && try_lending(string);
  return borrows ? borrow(part, encoding, range) : copy_of(part, encoding, range);
}

String* new_char_at(String* string, size_t byte_offset) {
  std::string_view byte(string->bytes().data() + byte_offset, 1);
  return copy_of(byte, string->known_encoding(), range_of_part(string, byte_offset, 1));
}

Value allocate_string(Module* klass) {
  uint32_t shape_id = klass == classes.string ? shapes::string : bare_shape_id(klass);
  String* string = new_string({}, EncodingId::binary);
  change_shape(string, shape_id);
  return string;
}

Status check_string_size(size_t size) {
  if (size < heap::least_checked_bytes) [[likely]]
    return success;
  if (size > INT64_MAX) return raise(classes.argument_error, "string sizes too big");
  if (size > String::max_size || !heap::can_allocate(size)) return raise_no_memory();
  return success;
}

Status check_string_growth(const String* string, size_t size) {
  if (size < heap::least_checked_bytes) [[likely]]
    return success;
  claim(string, Access::read);
  return can_hold(string, size) ? Status(success) : check_string_size(size);
}

std::string_view encoding_display_name(EncodingId id) {
  return id == EncodingId::binary ? "BINARY (ASCII-8BIT)" : encoding_name(id);
}

std::optional<EncodingId> compatible_encoding(String* left, String* right) {
  EncodingId first = left->encoding();
  EncodingId second = right->encoding();
  if (first == second || right->size() == 0) return first;
  if (left->size() == 0) return is_ascii_compatible(first) && right->is_ascii() ? first : second;
  if (!is_ascii_compatible(first) || !is_ascii_compatible(second)) return std::nullopt;
  if (right->is_ascii()) return first;
  if (left->is_ascii()) return second;
  return std::nullopt;
}

Result<EncodingId> check_compatible(String* left, String* right) {
  if (std::optional<EncodingId> encoding = compatible_encoding(left, right)) return *encoding;
  return raise_incompatible(left->encoding(), right->encoding());
}

bool strings_comparable(String* left, String* right) {
  if (left->encoding() == right->encoding() || left->size() == 0 || right->size() == 0) return true;
  return (left->is_ascii() && is_ascii_compatible(right->encoding())) ||
         (right->is_ascii() && is_ascii_compatible(left->encoding()));
}

bool strings_equal(String* left, String* right) {
  return same_bytes(left->bytes(), right->bytes()) && strings_comparable(left, right);
}

[[gnu::noinline]] static Status append_any_string(String* string, String* other) {
  std::string_view bytes = other->bytes();
  if (string->known_encoding() != other->known_encoding()) {
    EncodingId encoding = TRY(check_compatible(string, other));
    if (bytes.empty()) return success;
    string->set_encoding(encoding);
  }
  CodeRange range = is_sound(string->known_range()) ? other->code_range() : CodeRange::unknown;
  if (try_append_in_place(string, bytes, range_of_joined(string->known_range(), range))) return success;
  TRY(check_string_size(string->length + bytes.size()));
  append_slowly(string, bytes, range, false);
  return success;
}

[[gnu::always_inline]] static inline bool try_appending_in_place(String* string, String* other) {
  claim(string, Access::write);
  claim(other, Access::read);
  bool is_known_ascii = other->known_range() == CodeRange::ascii && string->known_range() != CodeRange::unknown;
  bool fits = string->known_encoding() == other->known_encoding()
                  ? other->known_range() != CodeRange::unknown
                  : is_known_ascii && is_ascii_compatible(string->known_encoding());
  return fits && try_append_in_place(string, {other->data, other->length},
                                     range_of_joined(string->known_range(), other->known_range()));
}

Status append_string(String* string, String* other) {
  return try_appending_in_place(string, other) ? success : append_any_string(string, other);
}

[[gnu::noinline]] static bool try_appending_slowly(String* string, String* other) {
  size_t size = string->length + other->length;
  bool has_room = size < heap::least_checked_bytes || can_hold(string, size) ||
                  (size <= String::max_size && heap::can_allocate(size));
  return has_room && compatible_encoding(string, other) && !append_any_string(string, other).failed;
}

bool try_appending(String* string, String* other) {
  return try_appending_in_place(string, other) || try_appending_slowly(string, other);
}

static size_t digit_count(int64_t number) {
  size_t count = number < 0 ? 2 : 1;
  for (uint64_t rest = std::abs(number); rest >= 10; rest /= 10) count++;
  return count;
}

// Joins its code range to that one. False unless it is valid UTF-8 or ASCII.
[[gnu::always_inline]] static inline bool is_utf8_part(String* string, CodeRange& range) {
  if (!string || !may_access(string, Access::read)) return false;
  if (string->known_range() == CodeRange::ascii) return true;
  range = range_of_joined(range, string->code_range());
  return (string->known_encoding() == EncodingId::utf_8 || string->known_range() == CodeRange::ascii) &&
         is_sound(range);
}

[[gnu::always_inline]] static inline String* try_joining(Values parts, String* separator) {
  CodeRange range = CodeRange::ascii;
  if (separator && !is_utf8_part(separator, range)) return nullptr;
  std::string_view between = separator ? std::string_view(separator->data, separator->length) : "";
  size_t size = between.size() * (parts.size() - 1);
  for (Value part : parts) {
    if (!part.is_fixnum() && !is_utf8_part(part.try_as<String>(), range)) return nullptr;
    size += part.is_fixnum() ? digit_count(part.as_fixnum()) : part.as<String>()->length;
  }
  if (size >= heap::least_checked_bytes) return nullptr;
  String* result = allocate_unfilled(size, size, flags_of(EncodingId::utf_8, range));
  char* next = result->data;
  auto add = [&](std::string_view bytes) __attribute__((always_inline)) {
    copy_bytes(next, bytes);
    next += bytes.size();
  };
  for (const Value& part : parts) {
    if (&part != parts.data()) add(between);
    if (part.is_fixnum()) {
      next = std::to_chars(next, result->data + size, part.as_fixnum()).ptr;
    } else {
      add({part.as<String>()->data, part.as<String>()->length});
    }
  }
  return result;
}

String* try_joining_utf8(Values parts, String* separator) {
  return try_joining(parts, parts.size() > 1 ? separator : nullptr);
}

// Compiled code leaves a fixnum as it is.
Value concatenate(Values parts, EncodingId encoding) {
  if (String* result = encoding == EncodingId::utf_8 ? try_joining(parts, nullptr) : nullptr) return result;
  size_t size = 0;
  char digits[std::numeric_limits<int64_t>::digits10 + 2];
  auto digits_of = [&](Value number) {
    size_t count = std::to_chars(digits, std::end(digits), number.as_fixnum()).ptr - digits;
    return std::string_view(digits, sizeof digits).substr(0, count);
  };
  for (Value part : parts) size += part.is_fixnum() ? digits_of(part).size() : part.as<String>()->size();
  TRY(check_string_size(size));
  String* result = new_string_with_capacity(size, encoding);
  for (Value part : parts) {
    if (part.is_fixnum() && is_ascii_compatible(result->known_encoding())) {
      append_in_range(result, digits_of(part), CodeRange::ascii);
      continue;
    }
    String* string = part.is_fixnum() ? new_string(digits_of(part), EncodingId::us_ascii) : part.as<String>();
    if (string->is_ascii() && is_ascii_compatible(result->known_encoding())) [[likely]] {
      append_in_range(result, string->bytes(), CodeRange::ascii);
    } else {
      TRY(append_string(result, string));
    }
    // US-ASCII gives way to any other encoding, as a number's digits should.
    if (result->known_encoding() == EncodingId::us_ascii && result->is_ascii())
      result->set_encoding(string->encoding());
  }
  return result;
}

}  // namespace shinku

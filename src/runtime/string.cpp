// String storage.
//
// A String's bytes are inline exactly when `data` is `inline_bytes`. With borrowed_flag, the first `length` bytes must
// not change, but the one String that had the buffer first keeps its capacity and may still append: no other String
// sees that far. So a buffer that is copied or matched between appends still grows in amortised constant time.
#include "runtime/string.h"

#include <algorithm>
#include <cstring>

#include <charconv>
#include <limits>
#include "heap/collector.h"
#include "runtime/errors.h"
#include "runtime/exposed_string.h"
#include "runtime/module.h"
#include "runtime/short_bytes.h"
#include "text/utf8.h"

namespace shinku {
namespace {

constexpr size_t header_bytes = offsetof(String, inline_bytes);
constexpr size_t least_inline_capacity = sizeof(String) - header_bytes;
constexpr size_t most_inline_capacity = 256 - header_bytes;
constexpr size_t least_buffer_capacity = 80;
// Copying fewer bytes costs less than sharing does, and keeps no large buffer alive.
constexpr size_t least_shared_size = 96;
constexpr size_t least_checked_size = size_t{1} << 20;

bool is_inline(const String* string) { return string->data == string->inline_bytes; }
bool is_borrowed(const String* string) { return string->has(String::borrowed_flag); }
bool is_exposed(const String* string) { return string->has(exposed_string_flag); }
size_t capacity_of(const String* string) { return is_inline(string) ? string->inline_capacity : string->capacity; }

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
  if (string->cached_range == CodeRange::ascii) return CodeRange::ascii;
  if (count < least_shared_size || string->cached_range != CodeRange::valid || !is_utf8(string->encoding_id)) {
    return CodeRange::unknown;
  }
  std::string_view rest = std::string_view(string->data, string->length).substr(offset);
  bool is_whole = !utf8::is_continuation(rest[0]) && (count == rest.size() || !utf8::is_continuation(rest[count]));
  return is_whole && !is_ascii(rest.substr(0, std::min(count, most_examined))) ? CodeRange::valid : CodeRange::unknown;
}

[[gnu::always_inline]] inline String* allocate_inline(size_t capacity, EncodingId encoding) {
  size_t size_class = heap::size_class_of(header_bytes + std::max(capacity, least_inline_capacity));
  auto* string = static_cast<String*>(heap::allocate_in_class(size_class));
  heap::start_cell(string, CellType::string, shapes::string);
  string->data = string->inline_bytes;
  string->encoding_id = encoding;
  string->inline_capacity = heap::class_sizes[size_class] - header_bytes;
  return string;
}

[[gnu::always_inline]] inline String* allocate_with_capacity(size_t capacity, EncodingId encoding) {
  if (capacity <= most_inline_capacity) [[likely]]
    return allocate_inline(capacity, encoding);
  // The buffer comes first, so that the String is still young when it takes it.
  ByteBuffer* buffer = new_byte_buffer(capacity);
  String* string = allocate_inline(0, encoding);
  string->data = buffer->bytes();
  string->capacity = buffer->capacity;
  return string;
}

enum class Change : uint8_t { append, overwrite };

bool can_hold(const String* string, size_t size, Change change) {
  return size <= capacity_of(string) && (change == Change::append || !is_borrowed(string));
}

// It doubles, or else takes much of the room that is left. Growing by only what is needed would copy at each append.
size_t grown_capacity(size_t length, size_t needed) {
  if (needed <= length) return needed;
  for (size_t extra = std::min(length, String::max_size - length); length + extra > needed; extra /= 4) {
    if (length + extra < least_checked_size || heap::can_allocate(length + extra)) {
      return std::max(length + extra, least_buffer_capacity);
    }
  }
  return std::max(needed, least_buffer_capacity);
}

// Moves the bytes to the buffer, or with none into the String itself.
void move_bytes(String* string, ByteBuffer* buffer) {
  char* target = buffer ? buffer->bytes() : string->inline_bytes;
  copy_bytes(target, {string->data, string->length});
  string->data = target;
  if (buffer) string->capacity = buffer->capacity;
  string->set_flag(String::borrowed_flag, false);
}

// For this change, with `extra` more bytes.
[[gnu::always_inline]] inline void make_room(String* string, size_t extra, Change change) {
  claim(string, Access::write);
  size_t needed = string->length + extra;
  if (!can_hold(string, needed, change)) {
    ByteBuffer* buffer =
        needed > string->inline_capacity ? new_byte_buffer(grown_capacity(string->length, needed)) : nullptr;
    heap::write_barrier(string, Value(buffer).bits());
    move_bytes(string, buffer);
  }
  string->set_flag(exposed_string_flag, false);
}

// The bytes, or a copy if they are the String's own and so about to move.
std::string_view apart_from(const String* string, std::string_view bytes) {
  bool overlaps = static_cast<size_t>(bytes.data() - string->data) < string->length;
  return overlaps ? new_string(bytes)->bytes() : bytes;
}

// The range is that of the bytes, or with is_whole_range that of the result.
[[gnu::noinline]] void append_slowly(String* string, std::string_view bytes, CodeRange range, bool is_whole_range) {
  if (is_inline(string)) bytes = apart_from(string, bytes);
  make_room(string, bytes.size(), Change::append);
  copy_bytes(string->data + string->length, bytes);
  string->length += bytes.size();
  string->cached_range = is_whole_range ? range : range_of_joined(string->cached_range, range);
}

[[gnu::always_inline]] inline bool try_append_in_place(String* string, std::string_view bytes, CodeRange result) {
  size_t length = string->length;
  if (length + bytes.size() > capacity_of(string) || is_exposed(string)) [[unlikely]]
    return false;
  string->length = length + bytes.size();
  string->cached_range = result;
  copy_bytes(string->data + length, bytes);
  return true;
}

[[gnu::always_inline]] inline void append_in_range(String* string, std::string_view bytes, CodeRange range) {
  if (!try_append_in_place(string, bytes, range_of_joined(string->cached_range, range))) {
    append_slowly(string, bytes, range, false);
  }
}

// Takes bytes off one end, which needs no copy even if they are borrowed. False if it is some other part.
bool try_trim(String* string, size_t offset, size_t count) {
  if (offset > string->length) return true;
  string->set_flag(exposed_string_flag, false);
  if (count >= string->length - offset) {
    string->cached_range = range_of_part(string, 0, offset);
    string->length = offset;
    if (is_borrowed(string)) string->capacity = 0;
  } else if (offset == 0 && !is_inline(string)) {
    string->cached_range = range_of_part(string, count, string->length - count);
    string->data += count;
    string->length -= count;
    string->capacity -= std::min(count, string->capacity);
  } else {
    return false;
  }
  return true;
}

void mark_as_reader(String* string, uint8_t flag) {
  may_access(string, Access::write) ? string->set_flag(flag) : string->add_flag_as_reader(flag);
}

// Makes sure that the String's bytes stay as they are, so that another may point at them. Empty if it cannot.
std::string_view lend(String* string) {
  if (string->is_frozen()) return {string->data, string->length};
  if (is_inline(string) || is_exposed(string)) return {};
  mark_as_reader(string, String::borrowed_flag);
  return {string->data, string->length};
}

bool is_worth_lending(const String* string, size_t size) {
  return size > (is_borrowed(string) || string->is_frozen() ? least_inline_capacity : least_shared_size);
}

// Before the String takes the other's bytes.
void run_barrier(String* string, const String* other) {
  if (string->barrier != 0 && heap::contains(other->data)) {
    heap::write_barrier(string, Value(heap::cell_containing(other->data)).bits());
  }
}

// The other is not used again unless its bytes fit inline.
void take_bytes(String* string, String* other) {
  bool fits_inline = other->length <= string->inline_capacity;
  if (fits_inline) {
    copy_bytes(string->inline_bytes, other->bytes());
    string->data = string->inline_bytes;
  } else {
    string->data = other->data;
    string->capacity = capacity_of(other);
  }
  string->set_flag(exposed_string_flag, false);
  string->set_flag(String::borrowed_flag, !fits_inline && is_borrowed(other));
  string->length = other->length;
  string->encoding_id = other->encoding_id;
  string->cached_range = other->cached_range;
}

Unwind raise_incompatible(EncodingId left, EncodingId right) {
  return raise(classes.compatibility_error, "incompatible character encodings: ", encoding_display_name(left), " and ",
               encoding_display_name(right));
}

}  // namespace

// Readers that meet here store the same thing, as they do in c_string.
CodeRange String::scan() {
  CodeRange range = scan_code_range(bytes(), encoding_id);
  __atomic_store(&cached_range, &range, __ATOMIC_RELAXED);
  return range;
}

const char* String::c_string() {
  if (size() < capacity_of(this)) {
    if (data[length] != '\0') data[length] = '\0';
    return data;
  }
  std::string_view text = bytes();
  char* copy = new_byte_buffer(text.size() + 1)->bytes();
  copy_bytes(copy, text);
  return copy;
}

void String::set_encoding(EncodingId encoding) {
  if (encoding == this->encoding()) return;
  claim(this, Access::write);
  encoding_id = encoding;
  if (cached_range != CodeRange::ascii || !is_ascii_compatible(encoding)) cached_range = CodeRange::unknown;
}

void String::append(std::string_view bytes) {
  claim(this, Access::write);
  // Scanning only the new bytes keeps a loop of appends and questions linear.
  if (!is_sound(cached_range)) return append_in_range(this, bytes, CodeRange::unknown);
  bool is_ascii_byte = bytes.size() == 1 && uint8_t(bytes[0]) < 0x80 && is_ascii_compatible(encoding_id);
  append_in_range(this, bytes, is_ascii_byte ? CodeRange::ascii : scan_code_range(bytes, encoding_id));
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
  make_room(this, bytes.size() - std::min(bytes.size(), count), Change::overwrite);
  if (count != bytes.size()) std::memmove(data + offset + bytes.size(), data + offset + count, length - offset - count);
  copy_bytes(data + offset, bytes);
  length += bytes.size() - count;
  if (cached_range != CodeRange::ascii || !shinku::is_ascii(bytes)) cached_range = CodeRange::unknown;
}

static inline void overwrite_byte(String* string, size_t offset, char byte) {
  if (offset >= string->length) return;
  string->data[offset] = byte;
  if (string->cached_range != CodeRange::ascii || uint8_t(byte) >= 0x80) string->cached_range = CodeRange::unknown;
}

[[gnu::noinline]] static void set_byte_slowly(String* string, size_t offset, char byte) {
  make_room(string, 0, Change::overwrite);
  overwrite_byte(string, offset, byte);
}

void String::set_byte(size_t byte_offset, char byte) {
  if (!may_access(this, Access::write) || is_borrowed(this) || is_exposed(this)) [[unlikely]]
    return set_byte_slowly(this, byte_offset, byte);
  overwrite_byte(this, byte_offset, byte);
}

void String::resize(size_t size) {
  claim(this, Access::write);
  if (size <= length) {
    try_trim(this, size, SIZE_MAX);
    return;
  }
  make_room(this, size - length, Change::append);
  std::memset(data + length, 0, size - length);
  length = size;
  cached_range = CodeRange::unknown;
}

void String::reserve(size_t size) {
  claim(this, Access::write);
  if (size > length) make_room(this, size - length, Change::append);
}

void String::replace(String* other) {
  if (other == this) return;
  claim(this, Access::write);
  if (other->size() > inline_capacity) {
    other = copy_string(other);  // That settles whether to share the bytes.
    run_barrier(this, other);
  }
  take_bytes(this, other);
}

char* String::writable_bytes() {
  make_room(this, 0, Change::overwrite);
  cached_range = CodeRange::unknown;
  return data;
}

size_t exposed_capacity(const String* string) { return capacity_of(string) - min_char_length(string->encoding_id); }

static void terminate(String* string) {
  for (int index = 0; index < min_char_length(string->encoding_id); index++)
    string->data[string->length + index] = '\0';
}

// Others read a frozen String's bytes with no flag to say so, even inline ones, so those must stay as they are.
static void expose_frozen(String* string) {
  size_t needed = string->length + min_char_length(string->encoding_id);
  ByteBuffer* buffer = can_hold(string, needed, Change::overwrite) ? nullptr : new_byte_buffer(needed);
  if (buffer) heap::write_barrier(string, Value(buffer).bits());
  if (buffer) {
    copy_bytes(buffer->bytes(), {string->data, string->length});
    if (!is_inline(string)) string->capacity = 0;
    __atomic_store_n(&string->data, buffer->bytes(), __ATOMIC_RELEASE);
  }
  terminate(string);
  mark_as_reader(string, exposed_string_flag);
}

char* expose_bytes(String* string, size_t capacity) {
  claim(string, Access::read);
  if (string->is_frozen()) {
    if (!is_exposed(string)) expose_frozen(string);
  } else if (!is_exposed(string) || capacity > exposed_capacity(string)) {
    size_t extra = capacity - std::min(capacity, string->length) + min_char_length(string->encoding_id);
    make_room(string, extra, Change::overwrite);
    terminate(string);
    string->cached_range = CodeRange::unknown;
    string->set_flag(exposed_string_flag);
  }
  return string->data;
}

void set_exposed_size(String* string, size_t size) {
  claim(string, Access::write);
  string->length = std::min(size, exposed_capacity(string));
  string->cached_range = CodeRange::unknown;
  terminate(string);
}

String* new_blank_string(size_t size, EncodingId encoding, CodeRange range) {
  String* string = allocate_with_capacity(size, encoding);
  string->length = size;
  string->cached_range = range;
  return string;
}

String* new_string_with_capacity(size_t capacity, EncodingId encoding) {
  String* string = allocate_with_capacity(capacity, encoding);
  string->cached_range = range_of_empty(encoding);
  return string;
}

String* new_string(std::string_view bytes, EncodingId encoding) {
  String* string = allocate_with_capacity(bytes.size(), encoding);
  string->length = bytes.size();
  if (bytes.empty()) string->cached_range = range_of_empty(encoding);
  copy_bytes(string->data, bytes);
  return string;
}

String* new_borrowed_string(std::string_view bytes, EncodingId encoding) {
  if (bytes.size() <= least_inline_capacity) return new_string(bytes, encoding);
  String* string = allocate_inline(0, encoding);
  string->flags = String::borrowed_flag;
  string->data = const_cast<char*>(bytes.data());
  string->length = bytes.size();
  return string;
}

String* copy_string(String* string) {
  std::string_view lent = is_worth_lending(string, string->size()) ? lend(string) : std::string_view();
  String* copy =
      lent.empty() ? new_string(string->bytes(), string->encoding_id) : new_borrowed_string(lent, string->encoding_id);
  // A literal is scanned once, rather than each of its copies.
  copy->cached_range = string->is_frozen() ? string->code_range() : string->cached_range;
  return copy;
}

String* new_substring(String* string, size_t byte_offset, size_t byte_count) {
  std::string_view whole = string->bytes();
  bool shares =
      byte_count > least_shared_size && (byte_count >= whole.size() / 2 || byte_offset + byte_count >= whole.size());
  std::string_view lent = shares ? lend(string) : std::string_view();
  if (!lent.empty()) whole = lent;
  std::string_view part = whole.substr(std::min(byte_offset, whole.size()), byte_count);
  String* result =
      lent.empty() ? new_string(part, string->encoding_id) : new_borrowed_string(part, string->encoding_id);
  if (!part.empty()) result->cached_range = range_of_part(string, byte_offset, part.size());
  return result;
}

Value allocate_string(Module* klass) {
  uint32_t shape_id = klass == classes.string ? shapes::string : bare_shape_id(klass);
  String* string = new_string({}, EncodingId::binary);
  string->shape_id = shape_id;
  return string;
}

Status check_string_size(size_t size) {
  if (size < least_checked_size) [[likely]]
    return success;
  if (size > INT64_MAX) return raise(classes.argument_error, "string sizes too big");
  if (size > String::max_size || !heap::can_allocate(size)) return raise_no_memory();
  return success;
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
  if (string->encoding_id != other->encoding_id) {
    EncodingId encoding = TRY(check_compatible(string, other));
    if (bytes.empty()) return success;
    string->set_encoding(encoding);
  }
  CodeRange range = is_sound(string->cached_range) ? other->code_range() : CodeRange::unknown;
  if (try_append_in_place(string, bytes, range_of_joined(string->cached_range, range))) return success;
  TRY(check_string_size(string->length + bytes.size()));
  append_slowly(string, bytes, range, false);
  return success;
}

Status append_string(String* string, String* other) {
  claim(string, Access::write);
  claim(other, Access::read);
  bool is_known_ascii = other->cached_range == CodeRange::ascii && string->cached_range != CodeRange::unknown;
  bool fits = string->encoding_id == other->encoding_id ? other->cached_range != CodeRange::unknown
                                                        : is_known_ascii && is_ascii_compatible(string->encoding_id);
  if (fits && try_append_in_place(string, {other->data, other->length},
                                  range_of_joined(string->cached_range, other->cached_range)))
    return success;
  return append_any_string(string, other);
}

// Null unless all the parts are valid UTF-8 or ASCII.
static String* try_concatenating_utf8(Values parts) {
  size_t size = 0;
  CodeRange range = CodeRange::ascii;
  for (Value part : parts) {
    auto* string = part.try_as<String>();
    if (!string || !may_access(string, Access::read)) return nullptr;
    if (string->cached_range != CodeRange::ascii) {
      range = range_of_joined(range, string->code_range());
      if (string->encoding_id != EncodingId::utf_8 || !is_sound(range)) return nullptr;
    }
    size += string->length;
  }
  if (size >= least_checked_size) return nullptr;
  String* result = new_blank_string(size, EncodingId::utf_8, range);
  char* next = result->data;
  for (Value part : parts) {
    std::string_view bytes(part.as<String>()->data, part.as<String>()->length);
    copy_bytes(next, bytes);
    next += bytes.size();
  }
  return result;
}

// Compiled code leaves a fixnum as it is.
Value concatenate(Values parts, EncodingId encoding) {
  if (String* result = encoding == EncodingId::utf_8 ? try_concatenating_utf8(parts) : nullptr) return result;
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
    if (part.is_fixnum() && is_ascii_compatible(result->encoding_id)) {
      append_in_range(result, digits_of(part), CodeRange::ascii);
      continue;
    }
    String* string = part.is_fixnum() ? new_string(digits_of(part), EncodingId::us_ascii) : part.as<String>();
    if (string->is_ascii() && is_ascii_compatible(result->encoding_id)) [[likely]] {
      append_in_range(result, string->bytes(), CodeRange::ascii);
    } else {
      TRY(append_string(result, string));
    }
    // US-ASCII gives way to any other encoding, as a number's digits should.
    if (result->encoding_id == EncodingId::us_ascii && result->is_ascii()) result->set_encoding(string->encoding());
  }
  return result;
}

}  // namespace shinku

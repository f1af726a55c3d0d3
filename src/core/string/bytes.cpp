// A String as bytes.
#include "core/array/array.h"
#include "core/string/edit.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/integer.h"

namespace shinku {

static Value bytesize(String* self) { return Value::fixnum(self->size()); }

// Beyond any size if it counts from the end and lies before the start.
static size_t absolute_offset(int64_t index, size_t size) { return index < 0 ? index + size : index; }

static Value getbyte(String* self, ToInt index) {
  std::string_view bytes = self->bytes();
  size_t offset = absolute_offset(index, bytes.size());
  return offset < bytes.size() ? Value::fixnum(uint8_t(bytes[offset])) : Value::nil();
}

static Value setbyte(String* self, ToInt index, Value byte) {
  claim_unless_frozen(self);
  uint64_t bits = byte.is_fixnum() ? byte.as_fixnum() : integer_low_bits(TRY(coerce_to_integer(byte)));
  size_t offset = absolute_offset(index, self->size());
  if (offset >= self->size()) return raise(classes.index_error, "index ", index.value, " out of string");
  TRY(check_mutable(self));
  self->set_byte(offset, static_cast<char>(bits));
  return byte;
}

static std::optional<ByteSpan> span_at(String* string, int64_t index, int64_t count) {
  size_t size = string->size();
  size_t offset = absolute_offset(index, size);
  if (offset > size || count < 0) return std::nullopt;
  return ByteSpan{offset, std::min<size_t>(count, size - offset)};
}

static Value bytes_at(String* self, Fixnum index, Fixnum count) {
  std::optional<ByteSpan> span = span_at(self, index, count);
  return span ? Value(new_substring(self, *span)) : Value::nil();
}

static Value byteslice(String* self, Value selector, Optional<Value> count) {
  std::optional<ByteSpan> span;
  if (Range* range = count ? nullptr : TRY(try_coerce_to_range(selector))) {
    span = TRY(positions_of_range(range, self->size(), false));
  } else {
    int64_t index = TRY(coerce_to_int(selector));
    span = span_at(self, index, count ? TRY(coerce_to_int(*count)) : 1);
    if (!count && span && span->count == 0) return Value::nil();
  }
  return span ? Value(new_substring(self, *span)) : Value::nil();
}

// From a Range, or from an index and a length.
static Result<ByteSpan> span_to_splice(String* string, Values selector) {
  int64_t index;
  int64_t count;
  if (selector.size() == 1) {
    Range* range = TRY(try_coerce_to_range(selector[0]));
    if (!range) return raise_wrong_type(selector[0], "Range");
    ByteSpan positions = *TRY(positions_of_range(range, string->size(), true));
    index = positions.offset;
    count = positions.count;
  } else {
    index = TRY(coerce_to_int(selector[0]));
    count = TRY(coerce_to_int(selector[1]));
  }
  if (count < 0) return raise(classes.index_error, "negative length ", count);
  std::optional<ByteSpan> span = span_at(string, index, count);
  if (!span) return raise(classes.index_error, "index ", index, " out of string");
  TRY(check_char_boundary(string, span->offset));
  TRY(check_char_boundary(string, span->offset + span->count));
  return *span;
}

static Value bytesplice(String* self, Rest arguments) {
  size_t count = arguments.size();
  if (count < 2 || count > 5) return raise_arity(count, 2, 5);
  if (count == 4) {
    return raise(classes.argument_error, "wrong number of arguments (given ", count, ", expected 2, 3, or 5)");
  }
  size_t selector_size = count == 2 || (count == 3 && !arguments[0].is_integer()) ? 1 : 2;
  String* source = TRY(coerce_to_string(arguments[selector_size]));
  ByteSpan target = TRY(span_to_splice(self, arguments.first(selector_size)));
  EncodingId encoding = TRY(check_compatible(self, source));
  if (count > selector_size + 1) {
    source = new_substring(source, TRY(span_to_splice(source, arguments.last(selector_size))));
  }
  TRY(replace_span(self, target, source));
  self->set_encoding(encoding);
  return self;
}

static Value sum(String* self, Optional<ToInt> bits) {
  int64_t width = bits ? bits->value : 16;
  uint64_t total = 0;
  for (char byte : self->bytes()) total += uint8_t(byte);
  return new_integer(width > 0 && width < 64 ? total & ((uint64_t{1} << width) - 1) : total);
}

BUILTINS {
  define_method(classes.string, "bytesize", inlined<bytesize>(), {Intrinsic::size});
  define_method(classes.string, "getbyte", inlined<getbyte>(), {Intrinsic::string_byte});
  define_method(classes.string, "setbyte", inlined<setbyte>(), {Intrinsic::string_store_byte});
  define_method(classes.string, "byteslice", inlined<byteslice>(),
                {.leaf = reads(bytes_at), .result = types::string | types::nil});
  define_method(classes.string, "bytesplice", bytesplice);
  define_method(classes.string, "sum", sum);
  define_primitive("string_bytesize", inlined<bytesize>(), {Intrinsic::size});
  define_primitive("string_getbyte", inlined<getbyte>());
}

}  // namespace shinku

#include "core/io/reader.h"

#include "core/io/stream.h"
#include "core/string/edit.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"

namespace shinku {

const Reader* string_reader;

static const Reader& reader_of(Value source) {
  return source.is<Stream>() || !string_reader ? stream_reader : *string_reader;
}

// From the arguments of gets: nothing, a separator, a limit, or both.
[[gnu::always_inline]] static inline Result<LineFormat> line_format(Optional<Value> first, Optional<Value> second,
                                                                    bool chomp) {
  if (!first) return LineFormat{TRY(line_separator({})), -1, chomp};
  if (second) {
    String* separator = TRY(line_separator(first));
    return LineFormat{separator, second->is_nil() ? -1 : TRY(coerce_to_int(*second)), chomp};
  }
  String* separator = first->is_nil() ? nullptr : TRY(try_coerce_to_string(*first));
  if (separator || first->is_nil()) return LineFormat{separator, -1, chomp};
  separator = TRY(line_separator({}));
  return LineFormat{separator, TRY(coerce_to_int(*first)), chomp};
}

// The separator and the limit, for a loop, which converts them only once.
static Value line_arguments(Value first, Optional<Value> second) {
  LineFormat format = TRY(line_format(first.is_undefined() ? Optional<Value>() : first, second, false));
  return array_of(Value::cell_or_nil(format.separator), new_integer(format.limit));
}

static Value read_line(Value source, Value separator, ToInt limit, Value chomp) {
  return reader_of(source).line(source, {separator.try_as<String>(), limit, chomp.is_truthy()});
}

// The same with the arguments of gets.
static Value next_line(Value source, Value chomp, Optional<Value> first, Optional<Value> second) {
  LineFormat format = TRY(line_format(first, second, chomp.is_truthy()));
  return reader_of(source).line(source, format);
}

Value read_last_line(Value source, Optional<Value> first, Optional<Value> second, Keywords keywords) {
  Value chomp = keywords ? keywords->find_identical("chomp"_sym) : Value::undefined();
  Value line = TRY(next_line(source, chomp.is_undefined() ? Value::nil() : chomp, first, second));
  set_special(Special::last_line, line);
  return line;
}

static Value read_bytes(Value source, ToInt count, Optional<Value> buffer) {
  return reader_of(source).bytes(source, count, buffer.value_or(Value::nil()));
}

static Value read_byte(Value source) { return reader_of(source).byte(source); }
static Value read_character(Value source) { return reader_of(source).character(source); }
static Value unget_bytes(Value source, Value bytes) { return reader_of(source).unget_bytes(source, bytes); }

BUILTINS {
  define_primitive("line_arguments", line_arguments);
  define_primitive("read_line", read_line);
  define_primitive("next_line", next_line);
  define_primitive("read_bytes", read_bytes);
  define_primitive("read_byte", read_byte);
  define_primitive("read_character", read_character);
  define_primitive("unget_bytes", unget_bytes);
}

}  // namespace shinku

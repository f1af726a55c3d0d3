// What lib/shinku/shinku.gdb calls in a stopped process.
#include <cstdio>

#include "core/exception/backtrace.h"
#include "runtime/errors/errors.h"
#include "runtime/objects/coerce.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

using namespace shinku;

static void print_line(const String* text) {
  std::fwrite(text->data, 1, text->size(), stderr);
  std::fputc('\n', stderr);
}

extern "C" [[gnu::used]] void shinku_print_value(uint64_t bits) {
  Value value = Value::from_bits(bits);
  if (value.is_undefined() || value.is_unwind())
    return print_line(new_string(value.is_unwind() ? "(unwinding)" : "(undefined)"));
  if (value.is_cell() && !is_ruby_type(value.as_cell()->type)) {
    return print_line(format_message({"(a cell of CellType ", static_cast<int>(value.as_cell()->type), ")"}));
  }
  UnwindReason reason = current.unwinding;
  auto describe = [&]() -> Value { return TRY(inspect(value)); };
  Value text = describe();
  print_line(text.is_unwind() ? new_string("(inspect failed)") : text.as<String>());
  current.unwinding = reason;
}

extern "C" [[gnu::used]] void shinku_print_backtrace() {
  for (Value line : format_trace(capture_trace(), BacktraceForm::strings)->elements()) print_line(line.as<String>());
}

extern "C" [[gnu::used]] void shinku_print_self() {
  FrameView frame = user_frame();
  shinku_print_value((frame.function ? frame.self : Value::nil()).bits());
}

// Writing to an IO, and the printing methods, which work on anything that has `write`.
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/io/conversion.h"
#include "core/system/system_call.h"
#include "runtime/calls/call.h"
#include "runtime/calls/function.h"
#include "runtime/modules/variables.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/threads/ractor.h"
#include "runtime/threads/scheduler.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

static bool needs_conversion(Stream* stream, String* text) {
  if (stream->conversion_flags != 0) return true;
  if (!stream->external || stream->external == EncodingId::binary) return false;
  return !is_ascii_compatible(*stream->external) || (stream->external != text->encoding() && !text->is_ascii());
}

static Result<String*> bytes_to_write(Stream* stream, String* text) {
  TRY(stream->prepare_to_write());
  if (!needs_conversion(stream, text)) return text;
  text = TRY(encode_for_writing(stream, text));
  TRY(stream->check_open());
  return text;
}

static Value write_in_turn(Stream* stream, Values objects) {
  size_t total = 0;
  for (Value object : objects) {
    if (object.as<String>()->size() == 0 && objects.size() == 1) {
      if (!stream->is(Stream::initialized)) TRY(stream->check_open());
      return Value::fixnum(0);
    }
    String* text = TRY(bytes_to_write(stream, object.as<String>()));
    total += text->size();
    TRY(stream->write(text->bytes()));
  }
  if (objects.empty()) TRY(stream->prepare_to_write());
  TRY(stream->finish_writing());
  return Value::fixnum(total);
}

static Value write_all(Stream* self, Values objects, bool is_interruptible = true) {
  // It counts as a blocking call, even if the bytes only go into the buffer.
  if (is_interruptible && current_thread()->interrupts) TRY(take_interrupts(true));
  Hold hold(self);
  // `to_s` may do anything, so it runs before the turn is taken.
  if (!std::all_of(objects.begin(), objects.end(), [](Value object) { return object.is<String>(); })) {
    Array* texts = new_array(objects.size());
    for (Value object : objects) texts->push(TRY(stringify(object)));
    objects = texts->elements();
  }
  claim(self, Access::write);
  Stream* stream = self->write_half();
  Hold half(stream);
  while (Fiber* writer = stream->writing_fiber) {
    if (!writer->thread->is_alive()) break;
    // A trap handler, or a fiber that no scheduler can put aside, would wait for ever.
    bool cannot_wait = writer == current.fiber || (writer->thread == current_thread() && !current_scheduler());
    if (cannot_wait) return write_in_turn(stream, objects);
    TRY(stream->next_writers.wait(stream, never));
  }
  stream->writing_fiber.set(stream, current_fiber());
  Value total = write_in_turn(stream, objects);
  stream->writing_fiber.set(stream, nullptr);
  stream->next_writers.wake_all();
  return total;
}

static Value write(Stream* self, Rest objects) { return write_all(self, objects); }

static Value syswrite(Stream* self, Value object) {
  Stream* stream = self->write_half();
  String* text = TRY(stringify(object));
  TRY(stream->prepare_to_write());
  if (stream->output.size() > 0) TRY(warn(WarningLevel::always, {"syswrite for buffered IO"}));
  return Value::fixnum(TRY(stream->write_some(text->bytes(), "rb_io_syswrite")));
}

static Value write_once(Stream* stream, String* text) {
  return result_or_errno(::write(stream->descriptor, text->bytes().data(), text->size()));
}

static Value write_at(Stream* stream, String* text, ToInt offset) {
  return result_or_errno(pwrite(stream->descriptor, text->bytes().data(), text->size(), offset));
}

static Value flush(Stream* self) {
  Stream* stream = self->write_half();
  TRY(stream->check_open());
  TRY(stream->flush());
  stream->unread();
  return self;
}

static Value append(Value self, Value object) {
  TRY(call(self, "write"_sym, object));
  return self;
}

static String* newline() { return new_borrowed_string("\n", EncodingId::us_ascii); }

static bool writes_singly(Value io) {
  Method* method = find_method(dispatch_class_of(io), "write"_sym);
  Function* function = method && !method->is_core() ? method->function() : nullptr;
  return function && function->simple_call == 1;
}

static Status warn_of_single_write(Value io) {
  if (io == standard_stream(STDERR_FILENO) || !verbosity().is_truthy()) return success;
  bool is_own = dispatch_class_of(io) != class_of(io);
  String* owner = TRY(inspect(is_own ? io : class_of(io)));
  return warn(WarningLevel::deprecated, {owner, is_own ? "." : "#", "write is outdated interface"});
}

// In one call if `write` can take that, so that other threads cannot come between the two.
static Status write_line(Value io, String* line) {
  bool is_ended = line->bytes().ends_with('\n');
  if (!is_ascii_compatible(line->encoding())) is_ended = TRY(call_primitive("ends_in_newline?"_sym, line)).is_truthy();
  if (is_ended || line->size() == 0) {
    TRY(call(io, "write"_sym, is_ended ? line : newline()));
  } else if (!writes_singly(io)) {
    TRY(call(io, "write"_sym, line, newline()));
  } else {
    TRY(warn_of_single_write(io));
    TRY(call(io, "write"_sym, line));
    TRY(call(io, "write"_sym, newline()));
  }
  return success;
}

static Status put_lines(Value io, Value object, Hash* enclosing) {
  TRY(check_stack());
  Array* array = object.is<String>() ? nullptr : TRY(try_coerce_to_array(object));
  if (!array) return write_line(io, TRY(stringify(object)));
  if (!enclosing) enclosing = new_identity_hash();
  if (!enclosing->find_identical(object).is_undefined()) return write_line(io, new_string("[...]"));
  enclosing->store_identical(object, Value::nil());
  for (size_t index = 0; index < array->size(); index++) TRY(put_lines(io, array->at(index), enclosing));
  enclosing->remove_identical(object);
  return success;
}

static Value puts(Value io, Rest objects) {
  if (objects.empty()) TRY(call(io, "write"_sym, newline()));
  for (Value object : objects) TRY(put_lines(io, object, nullptr));
  return Value::nil();
}

static Value print(Value io, Rest objects) {
  static Global* field_separator;
  made_once(field_separator, [] { return global_named("$,"_sym); });
  static Global* record_separator;
  made_once(record_separator, [] { return global_named("$\\"_sym); });
  if (objects.empty()) TRY(call(io, "write"_sym, get_special(Special::last_line)));
  if (objects.size() > 1 && field_separator->value->is_truthy()) {
    TRY(warn(WarningLevel::deprecated, {"$, is set to non-nil value"}));
  }
  for (size_t index = 0; index < objects.size(); index++) {
    if (index > 0 && field_separator->value->is_truthy()) TRY(call(io, "write"_sym, field_separator->value.get()));
    TRY(call(io, "write"_sym, objects[index]));
  }
  if (record_separator->value->is_truthy()) TRY(call(io, "write"_sym, record_separator->value.get()));
  return Value::nil();
}

static Value kernel_puts(Value self, Rest objects) {
  Value io = standard_stream(STDOUT_FILENO);
  return io == self ? puts(io, objects) : send(io, "puts"_sym, make_arguments(objects));
}

static Value kernel_print(Value /*self*/, Rest objects) { return print(standard_stream(STDOUT_FILENO), objects); }

static Value kernel_p(Value /*self*/, Rest objects) {
  for (Value object : objects) {
    String* text = TRY(inspect(object));
    Value io = standard_stream(STDOUT_FILENO);
    if (io.is<Stream>() && has_core_method(io, "write"_sym)) {
      TRY(write_all(io.as<Stream>(), std::array<Value, 2>{text, newline()}, false));
    } else {
      TRY(call(io, "write"_sym, text));
      TRY(call(io, "write"_sym, newline()));
    }
  }
  if (auto* stream = standard_stream(STDOUT_FILENO).try_as<Stream>()) TRY(stream->flush());
  return objects.empty() ? Value::nil() : objects.size() == 1 ? objects[0] : new_array(objects);
}

// For the classes that imitate IO.
static Value define_printing(Module* klass) {
  define_method(klass, "<<", append);
  define_method(klass, "puts", puts);
  define_method(klass, "print", print);
  return klass;
}

template <bool IsExiting>
static Value flush_streams(Value /*self*/) {
  TRY(flush_all_streams(IsExiting));
  return Value::nil();
}

BUILTINS {
  (void)define_printing(classes.io);
  define_method(classes.io, "write", write);
  define_method(classes.io, "syswrite", syswrite);
  define_method(classes.io, "flush", flush);
  define_module_function(classes.kernel, "puts", kernel_puts);
  define_module_function(classes.kernel, "print", kernel_print);
  define_module_function(classes.kernel, "p", kernel_p);
  define_primitive("define_printing", define_printing);
  define_primitive("io_write", write);
  define_primitive("io_flush", flush);
  define_primitive("io_write_once", write_once);
  define_primitive("io_write_at", write_at);
  define_primitive("flush_streams", flush_streams<false>);
  define_primitive("finish_streams", flush_streams<true>);
}

}  // namespace shinku

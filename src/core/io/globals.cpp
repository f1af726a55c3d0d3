// The standard streams, and the globals that steer reading and printing.
#include <unistd.h>

#include "core/io/lines.h"
#include "core/io/standard_streams.h"
#include "core/io/stream.h"
#include "core/system/system_call.h"
#include "runtime/calls/call.h"
#include "runtime/calls/frame.h"
#include "runtime/errors/message_text.h"
#include "runtime/modules/variables.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/array.h"

namespace shinku {

static Global* standard_streams[3];
static Global* line_separator;
static int64_t last_line_number = 0;

static constexpr std::string_view stream_constants[] = {"STDIN", "STDOUT", "STDERR"};

Value standard_stream(int descriptor) {
  Ractor* ractor = other_ractor();
  return ractor ? ractor->streams[descriptor] : standard_streams[descriptor]->value;
}

static int descriptor_of(const Global* global) {
  return global == standard_streams[0] ? 0 : global == standard_streams[1] ? 1 : 2;
}

static Value get_stream(Global* global) { return standard_stream(descriptor_of(global)); }

void set_last_line_number(int64_t number) { last_line_number = number; }

static Status set_input(Global* global, Value io) {
  Ractor* ractor = other_ractor();
  ractor ? ractor->streams[descriptor_of(global)].set(ractor, io) : global->value.set(global, io);
  return success;
}

static Status set_output(Global* global, Value io) {
  Symbol name = written_global_name();
  if (TRY(responds_to(io, "write"_sym))) return set_input(global, io);
  return raise(classes.type_error, name, " must have write method, ", class_of(io), " given");
}

static Status check_separator(Value value) {
  if (value.is_nil()) return success;
  if (!value.is<String>()) return raise(classes.type_error, "value of ", written_global_name(), " must be String");
  return warn(WarningLevel::deprecated, {"non-nil '", written_global_name(), "' is deprecated"});
}

static Status set_output_separator(Global* global, Value value) {
  TRY(check_separator(value));
  global->value.set(global, value);
  return success;
}

static Value get_line_separator(Global* /*global*/) { return line_separator->value; }

// For $/ and $-0, which hold one value but complain each in its own name.
static Status set_line_separator(Global* /*global*/, Value value) {
  TRY(check_separator(value));
  auto* text = value.try_as<String>();
  if (text && (!text->is_frozen() || (text->shape_id & ~1U) != shapes::string)) {
    value = copy_string(text);
    value.as_cell()->freeze();
  }
  line_separator->value.set(line_separator, value);
  return success;
}

static Value get_case_setting(Global* /*global*/) {
  TRY(warn(WarningLevel::deprecated, {"variable $= is no longer effective"}));
  return Value::boolean(false);
}

static Status set_case_setting(Global* /*global*/, Value /*value*/) {
  return warn(WarningLevel::deprecated, {"variable $= is no longer effective; ignored"});
}

static Value get_last_line(Global* /*global*/) { return get_special(Special::last_line); }

static Status set_last_line(Global* /*global*/, Value line) {
  set_special(Special::last_line, line);
  return success;
}

static Value get_line_number(Global* /*global*/) { return Value::fixnum(last_line_number); }

static Status set_line_number(Global* /*global*/, Value number) {
  last_line_number = TRY(call_primitive("c_int"_sym, number)).as_fixnum();
  TRY(call_primitive("argf_set_line_number"_sym, Value::fixnum(last_line_number)));
  return success;
}

Cell* new_standard_stream(int descriptor) {
  constexpr uint16_t modes[] = {Stream::readable, Stream::writable, Stream::writable | Stream::sync};
  Stream* stream = Stream::create(classes.io);
  stream->descriptor = descriptor;
  stream->mode = modes[descriptor] | Stream::initialized;
  String* path = format_message({"<", stream_constants[descriptor], ">"});
  path->freeze();
  set_ivar(stream, "path"_sym, path);
  return stream;
}

static void define_standard_stream(int descriptor, std::string_view variable) {
  Cell* stream = new_standard_stream(descriptor);
  define_constant(classes.object, stream_constants[descriptor], stream);
  standard_streams[descriptor] = define_variable(variable, descriptor == STDIN_FILENO ? set_input : set_output, stream);
  standard_streams[descriptor]->getter = get_stream;
}

static Value store_line_number(ToInt number) {
  last_line_number = number;
  return Value::nil();
}

static void define_argf() {
  Module* klass = new_class(classes.object);
  klass->name.set(klass, deduplicate(new_string("ARGF.class", EncodingId::us_ascii)));
  klass->set_flag(Module::permanent_name_flag);
  Value argf = allocate_object(klass);
  define_constant(classes.object, "ARGF", argf);
  define_variable("$<", nullptr, argf);
  Array* argv = new_array();
  define_constant(classes.object, "ARGV", argv);
  define_variable("$*", nullptr, argv);
  define_global(
      "$FILENAME", [](Global*) { return call_primitive("argf_file_name"_sym); }, nullptr);
  define_global(
      "$-i", [](Global*) { return call_primitive("argf_in_place_mode"_sym); },
      [](Global*, Value suffix) -> Status {
        TRY(call_primitive("set_argf_in_place_mode"_sym, suffix));
        return success;
      });
}

BUILTINS {
  define_argf();
  define_standard_stream(STDIN_FILENO, "$stdin");
  define_standard_stream(STDOUT_FILENO, "$stdout");
  define_standard_stream(STDERR_FILENO, "$stderr");
  alias_global("$>"_sym, "$stdout"_sym);

  String* newline = new_borrowed_string("\n", EncodingId::us_ascii);
  newline->freeze();
  line_separator = define_variable("$/", set_line_separator, newline);
  define_global("$-0", get_line_separator, set_line_separator);
  define_variable("$,", set_output_separator, Value::nil());
  define_variable("$\\", set_output_separator, Value::nil());
  define_global("$=", get_case_setting, set_case_setting);
  define_global("$_", get_last_line, set_last_line);
  define_global("$.", get_line_number, set_line_number);
  define_primitive("set_last_line_number", store_line_number);
}

}  // namespace shinku

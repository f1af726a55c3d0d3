// Running a file or the main script. The primitives are:
//
//   run_file(path, real_path, wrap_module_or_nil)      reads the file and runs it, as load does
//   run_main_script(source, path, from_command_line, line_switches, first_line)
//                                                      runs in TOPLEVEL_BINDING. If the source has an __END__ line, it
//                                                      first calls Primitive.define_data(path, byte_offset,
//                                                      encoding_name)
//   check_main_script(the same, selector_or_nil)       only compiles, and returns the listing of that bytecode
#include "bytecode/print.h"
#include "core/binding/evaluate.h"
#include "core/module/scope.h"
#include "loader/coverage.h"
#include "loader/pipeline.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/function.h"
#include "runtime/calls/tracing.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/string.h"
#include "system/file_calls.h"

namespace shinku {

static Value run_file(String* path, String* real_path, Value wrapper) {
  RunningAlone alone;
  Unit* unit = TRY(compile_file(path, real_path));
  TRY(fire_event({.kind = events::script_compiled, .value = Value::nil(), .compiled = unit->function(0)}));
  Context* context = new_top_level_context();
  Value self = main_object;
  if (auto* module = wrapper.try_as<Module>()) {
    Cref* cref = new_cref(context->cref, module);
    cref->default_visibility = Visibility::private_method;
    cref->set_flag(wrapping_cref_flag);
    context->cref.set(context, cref);
    self = TRY(call(self, "clone"_sym));
    include_module(singleton_class_of_cell(self.as_cell()), module);
  }
  return run_function(unit->function(0), self, context);
}

static Result<CompiledSource> compile_main_script(String* source, String* path, Value from_command_line,
                                                  String* line_switches, ToInt first_line) {
  CompileOptions options{.mode = CompileOptions::Mode::main_script,
                         .first_line = static_cast<int32_t>(first_line),
                         .encoding = source->encoding(),
                         .from_command_line = from_command_line.is_truthy(),
                         .line_switches = line_switches->bytes()};
  options.coverage = coverage_options(false);
  return compile_source(source, path, options);
}

static Value check_main_script(String* source, String* path, Value from_command_line, String* line_switches,
                               ToInt first_line, Value selector) {
  Unit* unit = TRY(compile_main_script(source, path, from_command_line, line_switches, first_line)).unit;
  return selector.is_nil() ? Value::nil() : new_string(disassemble(*unit->image, selector.as<String>()->bytes()));
}

static Value run_main_script(String* source, String* path, Value from_command_line, String* line_switches,
                             ToInt first_line) {
  auto [unit, data_offset] = TRY(compile_main_script(source, path, from_command_line, line_switches, first_line));
  unit->set_flag(Unit::main_script_flag);
  if (char* real_path = from_command_line.is_truthy() ? nullptr : file_calls::realpath(path->c_string(), nullptr)) {
    unit->real_path.set(unit, new_string(real_path));
    free(real_path);
  }
  if (data_offset && find_primitive("define_data"_sym)) {
    TRY(call_primitive("define_data"_sym, path, Value::fixnum(static_cast<int64_t>(*data_offset))));
  }
  Function* function = unit->function(0);
  Binding* binding = top_level_binding;
  claim(binding, Access::write);
  binding->env.set(binding, new_env(function, binding->env));
  binding->function.set(binding, function);
  binding->path.set(binding, unit->path);
  TRY(fire_event({.kind = events::script_compiled,
                  .value = from_command_line.is_truthy() ? source : Value::nil(),
                  .compiled = function}));
  return run_function(function, main_object, binding->context, binding->env);
}

BUILTINS {
  define_primitive("run_file", run_file);
  define_primitive("check_main_script", check_main_script);
  define_primitive("run_main_script", run_main_script);
}

}  // namespace shinku

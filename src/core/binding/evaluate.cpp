#include "core/binding/evaluate.h"

#include "bytecode/print.h"
#include "core/binding/compile_source.h"
#include "core/loader/read_source.h"
#include "core/module/scope.h"
#include "core/ractor/isolate.h"
#include "core/system/packed_files.h"
#include "core/tracing/coverage.h"
#include "runtime/array.h"
#include "runtime/block.h"
#include "runtime/builtin.h"
#include "runtime/call.h"
#include "runtime/string.h"
#include "runtime/tracing.h"
#include "runtime/turns.h"
#include "runtime/variables.h"

namespace shinku {

Context* new_top_level_context() {
  Cref* cref = new_cref(nullptr, classes.object);
  cref->default_visibility = Visibility::private_method;
  return new_context(nullptr, cref);
}

static String* name_after_caller() {
  FrameView frame = user_frame();
  if (!frame.function) return new_string("(eval)");
  return format_message({"(eval at ", frame.function->unit->path.get(), ":", frame.line(), ")"});
}

static Value evaluate_in(String* source, Binding* binding, Value self, Context* context, String* path, int32_t line) {
  if (!is_ascii_compatible(source->encoding())) return raise(classes.argument_error, "ASCII incompatible encoding");
  CompileOptions options{.mode = CompileOptions::Mode::eval, .first_line = line, .encoding = source->encoding()};
  for (Env* env = binding->env; env; env = env->parent) {
    options.scopes.push_back({env->function->unit->image, env->function->image});
  }
  options.coverage = coverage_options(true);
  Env* outer = binding->env;
  Unit* unit = TRY(compile_source(source, path ? path : name_after_caller(), options)).unit;
  unit->evaluated_in.set(unit, binding->function);
  TRY(fire_event({.kind = events::script_compiled, .value = source, .compiled = unit->function(0)}));
  Function* function = unit->function(0);
  TRY(check_eval_isolation(function, outer));
  Env* env = new_env(function, outer);
  if (function->image->locals.size() > 0 || !outer) binding->env.set(binding, env);
  return run_function(function, self, context, env);
}

Value evaluate(String* source, Binding* binding, String* path, int32_t line) {
  // What `private` does in the eval ends with it.
  Cref* cref = copy_cref(binding->context->cref);
  if (is_method_body(binding->context)) {
    cref->default_visibility = Visibility::public_method;
    cref->set_flag(Cref::module_function, false);
  }
  Context* context = new_context(binding->context->method, cref);
  Value result = evaluate_in(source, binding, binding->self, context, path, line);
  if (context->cref->refinements != cref->refinements.get()) binding->context.set(binding, context);
  return result;
}

Value evaluate_under(String* source, Value self, Cref* scope, String* path, int32_t line) {
  Binding* binding = binding_of(user_frame());
  Cref* outer = binding->context->cref;
  scope->parent.set(scope, outer);
  scope->refinements.set(scope, outer->refinements);
  return evaluate_in(source, binding, self, new_context(binding->context->method, scope), path, line);
}

static Value run_file(String* path, String* real_path, Value wrapper) {
  RunningAlone alone;
  String* source = TRY(read_source(real_path));
  Unit* unit = TRY(compile_source(source, path, {.coverage = coverage_options(false)})).unit;
  unit->real_path.set(unit, real_path);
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

static Binding* top_level_binding;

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
  if (char* real_path = from_command_line.is_truthy() ? nullptr : realpath(path->c_string(), nullptr)) {
    unit->real_path.set(unit, new_string(real_path));
    free(real_path);
  } else if (packed::is_present()) {
    unit->real_path.set(unit, unit->path);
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

static Value eval(Value self, ToStr source, Optional<Value> scope, Optional<Value> path, Optional<ToInt> line) {
  bool has_binding = scope && !scope->is_nil();
  if (has_binding && !scope->is<Binding>()) return raise_wrong_type(*scope, "binding");
  String* name = path && !path->is_nil() ? TRY(coerce_to_string(*path)) : nullptr;
  Binding* binding = has_binding ? scope->as<Binding>() : binding_of(user_frame());
  claim(binding, Access::write);
  if (!has_binding) binding->self.set(binding, self);
  return evaluate(source, binding, name, line ? static_cast<int32_t>(line->value) : 1);
}

static Value eval_in_binding(Value self, ToStr source, Optional<Value> path, Optional<ToInt> line) {
  return eval(self, source, self, path, line);
}

BUILTINS {
  add_root(&top_level_binding);
  top_level_binding = new_binding(nullptr, main_object, new_top_level_context(), nullptr, 0);
  define_constant(classes.object, "TOPLEVEL_BINDING", top_level_binding);
  define_module_function(classes.kernel, "eval", eval);
  define_method(classes.binding, "eval", eval_in_binding);
  define_primitive("run_file", run_file);
  define_primitive("check_main_script", check_main_script);
  define_primitive("run_main_script", run_main_script);
}

}  // namespace shinku

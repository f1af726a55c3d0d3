#include "core/binding/evaluate.h"

#include "core/module/scope.h"
#include "core/ractor/isolate.h"
#include "loader/coverage.h"
#include "loader/pipeline.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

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

Binding* top_level_binding;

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
}

}  // namespace shinku

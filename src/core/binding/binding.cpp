// Binding, and the local variables that it reaches.
#include "core/binding/evaluate.h"
#include "core/gc/finalizers.h"
#include "core/module/copy.h"
#include "core/module/names.h"
#include "loader/pipeline.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/objects/recent_cells.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

void Binding::trace(Tracer& tracer) {
  tracer.visit(env);
  tracer.visit(self);
  tracer.visit(context);
  tracer.visit(function);
  tracer.visit(path);
}

Binding* new_binding(Env* env, Value self, Context* context, Function* function, int32_t line) {
  auto* binding = Binding::create(classes.binding);
  binding->env.set(binding, env);
  binding->self.set(binding, self);
  binding->context.set(binding, context);
  binding->function.set(binding, function);
  binding->path.set(binding, function ? function->unit->path.get() : new_string("main"));
  binding->line = line;
  return binding;
}

Binding* binding_of(const FrameView& frame) {
  if (!frame.function) return new_binding(nullptr, main_object, new_top_level_context(), nullptr, 0);
  FrameView whole = with_variables(frame);
  return new_binding(whole.env, whole.self, frame.context, frame.function, frame.line());
}

namespace {

bool is_numbered(std::string_view text) {
  return text.size() == 2 && text[0] == '_' && text[1] >= '1' && text[1] <= '9';
}

// What lies around an isolated Proc is not.
bool is_in_sight(const Env* env) { return env && !env->has_mark(Cell::shareable_mark); }

struct Variable {
  Env* env = nullptr;  // Null if there is none.
  size_t slot = 0;
};

const LocalImage* find_local(Function* function, Symbol name) {
  for (const LocalImage& local : function->image->locals) {
    if (function->unit->symbol(local.name) == name) return &local;
  }
  return nullptr;
}

Variable find_variable(Binding* binding, Symbol name) {
  for (Env* env = binding->env; is_in_sight(env); env = env->parent) {
    if (const LocalImage* local = find_local(env->function, name)) return {env, local->index};
  }
  return {};
}

Result<LookupName> variable_name(Binding* binding, Value given) {
  if (!given.is_symbol()) find_variable(binding, Symbol());  // So that all their names are Symbols.
  LookupName name = TRY(coerce_to_lookup_name_of(given, NameKind::local, binding));
  if (!is_numbered(name.text())) return name;
  return raise_name_error(classes.name_error, binding, name.symbol(),
                          {"numbered parameter '", name.symbol(), "' is not a local variable"});
}

// A keyword parameter can have any name, even that of a reserved word.
Result<Function*> block_declaring(Symbol name, String* path) {
  static constinit RecentCells<Function, 128> recent;  // Templates set the same few names on each new Binding.
  Function* known = recent.at(name.id);
  if (known && find_local(known, name)) return known;
  String* source = format_message({"proc { |", name, ":| binding }"});
  Unit* unit = TRY(compile_source(source, path, {.encoding = source->encoding()})).unit;
  return recent.keep(name.id, unit->function(1));
}

Result<Variable> add_variable(Binding* binding, Symbol name) {
  Function* scope = TRY(block_declaring(name, binding->path));
  binding->env.set(binding, new_env(scope, binding->env));
  return find_variable(binding, name);
}

Value local_variable_get(Binding* self, Value given) {
  Symbol name = TRY(variable_name(self, given)).symbol();
  auto [env, slot] = find_variable(self, name);
  if (env) claim(env, Access::read);
  if (env) return env->slots()[slot].is_undefined() ? Value::nil() : env->slots()[slot];
  return raise_name_error(classes.name_error, self, name, {"local variable '", name, "' is not defined for ", self});
}

Value local_variable_set(Binding* self, Value given, Value value) {
  Symbol name = TRY(variable_name(self, given)).symbol();
  TRY(check_mutable(self));
  Variable variable = find_variable(self, name);
  if (!variable.env) variable = TRY(add_variable(self, name));
  claim(variable.env, Access::write);
  variable.env->store(variable.slot, value);
  return value;
}

Value is_local_variable_defined(Binding* self, Value name) {
  return Value::boolean(find_variable(self, TRY(variable_name(self, name)).existing).env != nullptr);
}

Value local_variables(Binding* self) {
  Hash* seen = new_identity_hash();
  Array* names = new_array();
  for (Env* env = self->env; is_in_sight(env); env = env->parent) {
    for (const LocalImage& local : env->function->image->locals) {
      Symbol name = env->function->unit->symbol(local.name);
      if (kind_of_name(name) != NameKind::local || is_numbered(text_of(name)) ||
          !seen->find_identical(name).is_undefined())
        continue;
      seen->store_identical(name, name);
      names->push(name);
    }
  }
  return names;
}

// `it` or the numbered parameters of the block itself, by name.
Value implicit_parameters(Binding* self) {
  Hash* values = new_hash();
  Env* env = self->env;
  while (env && env->function->image->kind == FunctionKind::eval) env = env->parent;
  if (!env) return values;
  claim(env, Access::read);
  const FunctionImage* image = env->function->image;
  for (const LocalImage& local : image->locals) {
    Symbol name = env->function->unit->symbol(local.name);
    if (image->parameters.has(ParametersImage::implicit_it)) {
      values->store_identical("it"_sym, env->slots()[local.index]);
      break;
    }
    if (is_numbered(text_of(name))) values->store_identical(name, env->slots()[local.index]);
  }
  return values;
}

Value binding_of_caller(Value /*self*/) {
  size_t depth = 0;
  bool is_native = false;
  walk_frames([&](const FrameView& frame) {
    is_native = depth == 1 && !frame.is_user_code();
    return depth++ == 0;
  });
  if (is_native) return raise(classes.runtime_error, "Cannot create Binding object for non-Ruby caller");
  return binding_of(user_frame());
}

Value duplicate(Binding* self) {
  Binding* copy = new_binding(self->env, self->self, self->context, self->function, self->line);
  copy_ivars(self, copy);
  TRY(copy_finalizers(self, copy));
  return copy;
}

Value clone(Binding* self) {
  Cell* copy = TRY(duplicate(self)).as_cell();
  copy_singleton_class(self, copy);
  if (self->is_frozen()) copy->freeze();
  return copy;
}

}  // namespace

BUILTINS {
  Module* klass = classes.binding;
  set_allocator(klass, nullptr);
  install_method(singleton_class_of_cell(klass), new_marker_method("new"_sym, MethodKind::undefined));
  define_module_function(classes.kernel, "binding", binding_of_caller);
  define_module_function(
      classes.kernel, "local_variables", +[](Value) { return local_variables(binding_of(user_frame())); });
  define_method(klass, "local_variable_get", local_variable_get);
  define_method(klass, "local_variable_set", local_variable_set);
  define_method(klass, "local_variable_defined?", is_local_variable_defined);
  define_method(klass, "local_variables", local_variables);
  define_method(
      klass, "receiver", +[](Binding* self) -> Value { return self->self; });
  define_method(
      klass, "source_location",
      +[](Binding* self) -> Value { return array_of(self->path.get(), Value::fixnum(self->line)); });
  define_method(klass, "dup", duplicate);
  define_method(klass, "clone", clone);
  define_primitive("implicit_parameters", implicit_parameters);
}

}  // namespace shinku

// Methods and allocators that are written in C.
#include <array>
#include <utility>

#include "capi/frame.h"
#include "core/method/method_object.h"
#include "core/module/definition.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

constexpr int most_arguments = 15;
constexpr int takes_vector = -1;  // (argc, argv, self)
constexpr int takes_array = -2;   // (self, arguments)

template <size_t... Index>
[[gnu::always_inline]] inline VALUE spread(shinku_any_function function, const Value* slots,
                                           std::index_sequence<Index...>) {
  return reinterpret_cast<VALUE (*)(Value, decltype(Index, Value())...)>(function)(slots[0], slots[Index + 1]...);
}

template <int Arity>
[[gnu::always_inline]] inline VALUE call_function(shinku_any_function function, Value* slots, int count) {
  if constexpr (Arity == takes_vector) {
    return reinterpret_cast<VALUE (*)(int, Value*, Value)>(function)(count, slots + 1, slots[0]);
  } else if constexpr (Arity == takes_array) {
    return reinterpret_cast<VALUE (*)(Value, Value)>(function)(slots[0], new_array(Values(slots + 1, count)));
  } else {
    if (count != Arity) rb_error_arity(count, Arity, Arity);
    return spread(function, slots, std::make_index_sequence<Arity>());
  }
}

// One native frame lies between the caller and the extension's function.
template <int Arity>
Value enter_method(Value* slots, CallInfo info, Cell* callee, Block* block) {
  TRY(check_stack());
  auto* method = static_cast<Method*>(callee);
  bool has_keywords = info.has_keywords();
  uint32_t count = has_keywords ? CallArguments{slots, info}.with_keyword_hash().count() : info.count();
  if (method->has(solitary_method_flag)) [[unlikely]]
    run_alone();
  Crossing crossing({.self = slots[0],
                     .method = method,
                     .block = block,
                     .has_keywords = has_keywords,
                     .is_unaware = method->has(unaware_method_flag)},
                    method);
  if (__builtin_setjmp(crossing.landing) != 0) return crossing.abandon();
  present_arguments({slots, count + 1});
  return crossing.leave(call_function<Arity>(method->native, slots, static_cast<int>(count)));
}

constexpr auto entries = []<int... Offset>(std::integer_sequence<int, Offset...>) {
  return std::array<Entry, sizeof...(Offset)>{enter_method<takes_array + Offset>...};
}
(std::make_integer_sequence<int, most_arguments - takes_array + 1>());

void define(Value module, Symbol name, shinku_any_function function, int arity, Visibility visibility) {
  if (arity < takes_array || arity > most_arguments) {
    fail(classes.argument_error, "too many arguments (", arity, " for -2..", most_arguments, ")");
  }
  Method* method = new_marker_method(name, MethodKind::builtin);
  method->set_flag(foreign_method_flag);
  method->set_flag(unaware_method_flag, invocation().is_unaware);
  method->set_flag(unimplemented_method_flag, function == reinterpret_cast<shinku_any_function>(rb_f_notimplement));
  method->entry = entries[arity - takes_array];
  method->native = function;
  method->arity = static_cast<int16_t>(std::max(arity, -1));
  method->visibility = visibility;
  ok(add_method(as_module(module), method));
}

// An Allocator is a bare function, so the extension's is kept in a hidden variable of the class that it was given for.
rb_alloc_func_t extension_allocator(Module* klass) {
  for (; klass; klass = klass->superclass) {
    Value address = get_ivar(klass, "extension_allocator"_sym);
    if (address.is_fixnum()) return reinterpret_cast<rb_alloc_func_t>(address.as_fixnum());
  }
  return nullptr;
}

Value allocate_by_extension(Module* klass) {
  Value object = TRY(run_extension({.self = klass}, [&] { return extension_allocator(klass)(klass); }));
  if (class_of(object) != klass) return raise(classes.type_error, "wrong instance allocation");
  return object;
}

// What rb_get_alloc_func gives for a core class, so that an extension's subclass can build on it.
VALUE allocate_as_core(VALUE klass) {
  Module* base = as_module(klass);
  while (base->allocator == allocate_by_extension || !base->allocator) base = base->superclass;
  return base->allocator(klass.as<Module>());
}

}  // namespace

void rb_define_method_id(VALUE module, ID name, shinku_any_function function, int arity) {
  define(module, name, function, arity, Visibility::public_method);
}
void rb_define_method(VALUE module, const char* name, shinku_any_function function, int arity) {
  define(module, intern(name), function, arity, Visibility::public_method);
}
void rb_define_private_method(VALUE module, const char* name, shinku_any_function function, int arity) {
  define(module, intern(name), function, arity, Visibility::private_method);
}
void rb_define_protected_method(VALUE module, const char* name, shinku_any_function function, int arity) {
  define(module, intern(name), function, arity, Visibility::protected_method);
}
void rb_define_singleton_method(VALUE object, const char* name, shinku_any_function function, int arity) {
  rb_define_method(ok(singleton_class_of(object)), name, function, arity);
}
void rb_define_module_function(VALUE module, const char* name, shinku_any_function function, int arity) {
  rb_define_private_method(module, name, function, arity);
  rb_define_singleton_method(module, name, function, arity);
}
void rb_define_global_function(const char* name, shinku_any_function function, int arity) {
  rb_define_module_function(classes.kernel, name, function, arity);
}
VALUE rb_f_notimplement(int, const VALUE*, VALUE, VALUE) { rb_notimplement(); }

void rb_alias(VALUE module, ID new_name, ID old_name) { ok(alias_method(as_module(module), new_name, old_name)); }
void rb_define_alias(VALUE module, const char* new_name, const char* old_name) {
  rb_alias(module, intern(new_name), intern(old_name));
}

void rb_attr(VALUE module, ID name, int readable, int writable, int /*takes_scope_visibility*/) {
  Symbol variable = intern(format_message({"@", Symbol(name)})->bytes(), encoding_of(name));
  if (readable) ok(add_method(as_module(module), new_attribute_method(name, MethodKind::attr_reader, variable)));
  if (writable)
    ok(add_method(as_module(module), new_attribute_method(rb_id_attrset(name), MethodKind::attr_writer, variable)));
}
void rb_define_attr(VALUE module, const char* name, int readable, int writable) {
  rb_attr(module, intern(name), readable, writable, false);
}

// Unlike undef, it takes any name and calls no hook.
void rb_undef_method(VALUE module, const char* name) {
  ok(check_methods_mutable(as_module(module)));
  install_method(module.as<Module>(), new_marker_method(intern(name), MethodKind::undefined));
}
void rb_undef(VALUE module, ID name) {
  if (module.is_nil()) fail(classes.type_error, "no class to undef method");
  ok(undefine_method(as_module(module), name));
}
void rb_remove_method_id(VALUE module, ID name) { ok(remove_method(as_module(module), name)); }
void rb_remove_method(VALUE module, const char* name) { rb_remove_method_id(module, intern(name)); }

int rb_method_boundp(VALUE module, ID name, int excludes_private) {
  Method* method = find_method(as_module(module), name);
  return method && !(excludes_private && method->visibility == Visibility::private_method);
}
int rb_method_basic_definition_p(VALUE module, ID name) {
  Method* method = find_method(as_module(module), name);
  return method && method->is_core();
}
int rb_mod_method_arity(VALUE module, ID name) {
  Method* method = find_method(as_module(module), name);
  return method ? arity_of(method) : 0;
}
int rb_obj_method_arity(VALUE object, ID name) { return rb_mod_method_arity(dispatch_class_of(object), name); }

void rb_define_alloc_func(VALUE klass, rb_alloc_func_t allocate) {
  set_ivar(as_module(klass), "extension_allocator"_sym, Value::fixnum(reinterpret_cast<intptr_t>(allocate)));
  set_allocator(klass.as<Module>(), allocate ? allocate_by_extension : nullptr);
}
void rb_undef_alloc_func(VALUE klass) { rb_define_alloc_func(klass, nullptr); }

rb_alloc_func_t rb_get_alloc_func(VALUE klass) {
  Allocator allocator = as_module(klass)->allocator;
  if (allocator == allocate_by_extension) return extension_allocator(klass.as<Module>());
  return allocator ? allocate_as_core : nullptr;
}

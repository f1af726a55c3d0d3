// Classes and modules, with their constants and class variables.
#include "capi/api.h"
#include "core/module/copy.h"
#include "core/module/definition.h"
#include "core/module/names.h"
#include "runtime/modules/class_variables.h"
#include "runtime/modules/constants.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// Extensions keep these in C variables that they never register.
VALUE pinned(VALUE object) {
  rb_gc_register_mark_object(object);
  return object;
}

Constant* existing_constant(Module* outer, Symbol name) {
  return ok(load_constant(outer, name, ConstantSearch::own)).constant;
}

VALUE get_constant(Value module, Symbol name, ConstantSearch search) {
  FoundConstant found = ok(load_constant(as_module(module), name, search));
  if (!found.constant) return report_missing_constant(module.as<Module>(), name);
  ok(warn_if_deprecated(found, name));
  return found.constant->value.get();
}

bool has_constant(Value module, Symbol name, ConstantSearch search) {
  return ok(find_constant(as_module(module), name, search)).constant != nullptr;
}

Symbol class_variable_name(Value module, const char* name) {
  return ok(coerce_to_name(intern(name), NameKind::class_variable, module));
}

}  // namespace

VALUE rb_class_new(VALUE superclass) {
  Module* klass = allocate_module(classes.class_class, Module::class_flag);
  ok(set_superclass(klass, superclass));
  return klass;
}
VALUE rb_module_new() { return new_module(); }
VALUE rb_define_class_id(ID /*unused*/, VALUE superclass) {
  return rb_class_new(superclass.is_false() ? VALUE(classes.object) : superclass);
}
VALUE rb_define_module_id(ID /*unused*/) { return rb_module_new(); }
void rb_check_inheritable(VALUE superclass) { rb_class_new(superclass); }

void rb_set_class_path_string(VALUE module, VALUE outer, VALUE name) {
  name_module(as_module(module), as_module(outer), rb_intern_str(name));
}
void rb_set_class_path(VALUE module, VALUE outer, const char* name) {
  rb_set_class_path_string(module, outer, text(name));
}

VALUE rb_define_class_id_under(VALUE outer, ID name, VALUE superclass) {
  String* path = constant_path(as_module(outer), name);
  if (Constant* constant = existing_constant(outer.as<Module>(), name)) {
    auto* klass = constant->value->try_as<Module>();
    if (!klass || !klass->is_class())
      fail(classes.type_error, path, " is not a class (", class_of(constant->value), ")");
    Value actual = klass->superclass.get();
    if (actual == superclass) return pinned(klass);
    if (outer == Value(classes.object)) fail(classes.type_error, "superclass mismatch for class ", path);
    fail(classes.type_error, "superclass mismatch for class ", path, " (", actual, " is given but was ", superclass,
         ")");
  }
  if (superclass.is_false()) fail(classes.argument_error, "no super class for '", path, "'");
  VALUE klass = pinned(rb_class_new(superclass));
  rb_const_set(outer, name, klass);
  call_method(superclass, "inherited", {klass});
  return klass;
}
VALUE rb_define_class_under(VALUE outer, const char* name, VALUE superclass) {
  return rb_define_class_id_under(outer, intern(name), superclass);
}
VALUE rb_define_class(const char* name, VALUE superclass) {
  return rb_define_class_under(classes.object, name, superclass);
}

VALUE rb_define_module_id_under(VALUE outer, ID name) {
  if (Constant* constant = existing_constant(as_module(outer), name)) {
    auto* module = constant->value->try_as<Module>();
    if (module && !module->is_class()) return pinned(module);
    fail(classes.type_error, constant_path(outer.as<Module>(), name), " is not a module (", class_of(constant->value),
         ")");
  }
  VALUE module = pinned(new_module());
  rb_const_set(outer, name, module);
  return module;
}
VALUE rb_define_module_under(VALUE outer, const char* name) { return rb_define_module_id_under(outer, intern(name)); }
VALUE rb_define_module(const char* name) { return rb_define_module_under(classes.object, name); }

VALUE rb_singleton_class(VALUE object) { return ok(exposed_singleton_class_of(object)); }
void rb_include_module(VALUE target, VALUE module) { call_core(classes.module, "append_features", module, {target}); }
void rb_prepend_module(VALUE target, VALUE module) { call_core(classes.module, "prepend_features", module, {target}); }
void rb_extend_object(VALUE object, VALUE module) { call_core(classes.module, "extend_object", module, {object}); }

VALUE rb_class_real(VALUE klass) {
  auto* real = klass.try_as<Module>();
  while (real && real->is_singleton()) real = real->superclass;
  return real;
}
VALUE rb_class_superclass(VALUE klass) {
  if (!as_module(klass)->is_class()) fail(classes.type_error, "uninitialized class");
  return call_core(classes.class_class, "superclass", klass);
}
VALUE rb_class_get_superclass(VALUE klass) { return klass.is_false() ? klass : as_module(klass)->superclass.get(); }
VALUE rb_class_inherited_p(VALUE module, VALUE other) { return call_core(classes.module, "<=", module, {other}); }
VALUE rb_class_subclasses(VALUE klass) { return call_core(classes.class_class, "subclasses", klass); }
VALUE rb_mod_ancestors(VALUE module) { return ancestors_of(as_module(module)); }
VALUE rb_mod_included_modules(VALUE module) { return call_core(classes.module, "included_modules", module); }
VALUE rb_mod_include_p(VALUE module, VALUE other) { return call_core(classes.module, "include?", module, {other}); }
VALUE rb_class_attached_object(VALUE klass) { return call_core(classes.class_class, "attached_object", klass); }
VALUE rb_mod_name(VALUE module) { return call_core(classes.module, "name", module); }
VALUE rb_class_path(VALUE module) { return display_name(as_module(module)); }
VALUE rb_class_name(VALUE module) { return rb_class_path(rb_class_real(module)); }
const char* rb_class2name(VALUE module) { return rb_id2name(rb_intern_str(rb_class_name(module))); }
VALUE rb_path_to_class(VALUE path) { return primitive("extension_path_to_class", {path}); }
VALUE rb_path2class(const char* path) { return rb_path_to_class(rb_utf8_str_new_cstr(path)); }

VALUE rb_class_instance_methods(int argc, const VALUE* argv, VALUE module) {
  return call_core(classes.module, "instance_methods", module, values_of(argc, argv));
}
VALUE rb_class_public_instance_methods(int argc, const VALUE* argv, VALUE module) {
  return call_core(classes.module, "public_instance_methods", module, values_of(argc, argv));
}
VALUE rb_class_protected_instance_methods(int argc, const VALUE* argv, VALUE module) {
  return call_core(classes.module, "protected_instance_methods", module, values_of(argc, argv));
}
VALUE rb_class_private_instance_methods(int argc, const VALUE* argv, VALUE module) {
  return call_core(classes.module, "private_instance_methods", module, values_of(argc, argv));
}

void rb_const_set(VALUE module, ID name, VALUE value) { ok(assign_constant(as_module(module), name, value)); }
void rb_define_const(VALUE module, const char* name, VALUE value) {
  if (!rb_is_const_id(intern(name))) rb_warn("rb_define_const: invalid name '%s' for constant", name);
  rb_const_set(module, intern(name), pinned(value));
}
void rb_define_global_const(const char* name, VALUE value) { rb_define_const(classes.object, name, value); }
VALUE rb_const_get(VALUE module, ID name) { return get_constant(module, name, ConstantSearch::inherited); }
VALUE rb_const_get_at(VALUE module, ID name) { return get_constant(module, name, ConstantSearch::own); }
VALUE rb_const_get_from(VALUE module, ID name) { return get_constant(module, name, ConstantSearch::scoped); }
int rb_const_defined(VALUE module, ID name) { return has_constant(module, name, ConstantSearch::inherited); }
int rb_const_defined_at(VALUE module, ID name) { return has_constant(module, name, ConstantSearch::own); }
int rb_const_defined_from(VALUE module, ID name) { return has_constant(module, name, ConstantSearch::scoped); }
VALUE rb_mod_remove_const(VALUE module, VALUE name) {
  return call_core(classes.module, "remove_const", module, {name});
}
VALUE rb_const_remove(VALUE module, ID name) { return rb_mod_remove_const(module, Symbol(name)); }
VALUE rb_mod_constants(int argc, const VALUE* argv, VALUE module) {
  return call_core(classes.module, "constants", module, values_of(argc, argv));
}
VALUE rb_autoload_p(VALUE module, ID name) { return call_core(classes.module, "autoload?", module, {Symbol(name)}); }
VALUE rb_autoload_load(VALUE module, ID name) {
  Constant* constant = own_constant(as_module(module), name);
  return boolean(constant && constant->autoload->is_truthy() && existing_constant(module.as<Module>(), name));
}
void rb_deprecate_constant(VALUE module, const char* name) {
  call_core(classes.module, "deprecate_constant", module, {intern(name)});
}

VALUE rb_cvar_defined(VALUE module, ID name) {
  return rb_is_instance_id(name) ? rb_ivar_defined(module, name) : boolean(has_class_variable(as_module(module), name));
}
VALUE rb_cvar_get(VALUE module, ID name) { return fetch_class_variable(as_module(module), name); }
void rb_cvar_set(VALUE module, ID name, VALUE value) { ok(set_class_variable(as_module(module), name, value)); }
VALUE rb_cv_get(VALUE module, const char* name) { return rb_cvar_get(module, class_variable_name(module, name)); }
void rb_cv_set(VALUE module, const char* name, VALUE value) {
  rb_cvar_set(module, class_variable_name(module, name), value);
}
void rb_define_class_variable(VALUE module, const char* name, VALUE value) { rb_cv_set(module, name, value); }
VALUE rb_mod_class_variables(int argc, const VALUE* argv, VALUE module) {
  return call_core(classes.module, "class_variables", module, values_of(argc, argv));
}
VALUE rb_mod_remove_cvar(VALUE module, VALUE name) {
  return call_core(classes.module, "remove_class_variable", module, {name});
}

VALUE rb_cvar_find(VALUE module, ID name, VALUE* owner) {
  VALUE value = rb_cvar_get(module, name);
  for (Module* ancestor : Ancestors(as_module(module))) {
    Hash* table = ancestor->class_variables;
    if (!table || table->find_identical(Symbol(name)).is_undefined()) continue;
    *owner = ancestor;
    break;
  }
  return value;
}
VALUE rb_mod_init_copy(VALUE copy, VALUE original) {
  if (copy != original) ok(copy_module(as_module(original), as_module(copy)));
  return copy;
}
void rb_freeze_singleton_class(VALUE object) {
  if (dispatch_class_of(object)->is_singleton() && !object.is<Module>()) freeze_object(dispatch_class_of(object));
}
void rb_clear_constant_cache_for_id(ID name) { invalidate_constant(name); }

VALUE rb_refinement_new() { return call_core(classes.class_class, "allocate", rb_cRefinement); }

static void* add_constant_names(VALUE module, bool with_inherited, void* table) {
  auto* names = table ? static_cast<st_table*>(table) : st_init_numtable();
  for (Value name : as_array(call_core(classes.module, "constants", module, {boolean(with_inherited)}))->elements())
    st_insert(names, rb_sym2id(name).number, 0);
  return names;
}
void* rb_mod_const_at(VALUE module, void* table) { return add_constant_names(module, false, table); }
void* rb_mod_const_of(VALUE module, void* table) { return add_constant_names(module, true, table); }

VALUE rb_const_list(void* table) {
  Array* names = new_array();
  if (!table) return names;
  auto add = [](st_data_t name, st_data_t, st_data_t list) -> int {
    std::bit_cast<Array*>(list)->push(Symbol{static_cast<uint32_t>(name)});
    return ST_CONTINUE;
  };
  st_foreach(static_cast<st_table*>(table), add, std::bit_cast<st_data_t>(names));
  st_free_table(static_cast<st_table*>(table));
  return names;
}

/* Classes and modules: defining them, their methods, constants and class variables. */
#pragma once

#include "ruby/api/types.h"

SHINKU_API_BEGIN

#define SHINKU_CLASS(variable, path) extern VALUE variable;
#include "ruby/api/classes.def"
extern VALUE rb_eFatal;

VALUE rb_define_class(const char* name, VALUE superclass);
VALUE rb_define_class_under(VALUE outer, const char* name, VALUE superclass);
VALUE rb_define_class_id_under(VALUE outer, ID name, VALUE superclass);
VALUE rb_define_module(const char* name);
VALUE rb_define_module_under(VALUE outer, const char* name);
VALUE rb_define_module_id_under(VALUE outer, ID name);
VALUE rb_class_new(VALUE superclass);
VALUE rb_module_new(void);
VALUE rb_define_class_id(ID unused, VALUE superclass);
VALUE rb_define_module_id(ID unused);
void rb_check_inheritable(VALUE superclass);
void rb_set_class_path(VALUE module, VALUE outer, const char* name);
void rb_set_class_path_string(VALUE module, VALUE outer, VALUE name);
VALUE rb_singleton_class(VALUE object);
void rb_include_module(VALUE target, VALUE module);
void rb_prepend_module(VALUE target, VALUE module);
void rb_extend_object(VALUE object, VALUE module);

VALUE rb_class_real(VALUE klass);
VALUE rb_class_superclass(VALUE klass);
VALUE rb_class_get_superclass(VALUE klass);
VALUE rb_class_inherited_p(VALUE module, VALUE other);
VALUE rb_class_subclasses(VALUE klass);
VALUE rb_mod_ancestors(VALUE module);
VALUE rb_mod_included_modules(VALUE module);
VALUE rb_mod_include_p(VALUE module, VALUE other);
VALUE rb_class_attached_object(VALUE klass);
VALUE rb_mod_name(VALUE module);
VALUE rb_class_name(VALUE module);
VALUE rb_class_path(VALUE module);
const char* rb_class2name(VALUE module);
VALUE rb_path2class(const char* path);
VALUE rb_path_to_class(VALUE path);
VALUE rb_class_instance_methods(int argc, const VALUE* argv, VALUE module);
VALUE rb_class_public_instance_methods(int argc, const VALUE* argv, VALUE module);
VALUE rb_class_protected_instance_methods(int argc, const VALUE* argv, VALUE module);
VALUE rb_class_private_instance_methods(int argc, const VALUE* argv, VALUE module);

void rb_define_method(VALUE module, const char* name, shinku_method_function function, int arity);
void rb_define_method_id(VALUE module, ID name, shinku_method_function function, int arity);
void rb_define_private_method(VALUE module, const char* name, shinku_method_function function, int arity);
void rb_define_protected_method(VALUE module, const char* name, shinku_method_function function, int arity);
void rb_define_singleton_method(VALUE object, const char* name, shinku_method_function function, int arity);
void rb_define_module_function(VALUE module, const char* name, shinku_method_function function, int arity);
void rb_define_global_function(const char* name, shinku_method_function function, int arity);
void rb_define_alias(VALUE module, const char* new_name, const char* old_name);
void rb_alias(VALUE module, ID new_name, ID old_name);
void rb_define_attr(VALUE module, const char* name, int readable, int writable);
void rb_attr(VALUE module, ID name, int readable, int writable, int takes_scope_visibility);
void rb_undef_method(VALUE module, const char* name);
void rb_undef(VALUE module, ID name);
void rb_remove_method(VALUE module, const char* name);
void rb_remove_method_id(VALUE module, ID name);
int rb_method_boundp(VALUE module, ID name, int excludes_private);
int rb_method_basic_definition_p(VALUE module, ID name);
int rb_mod_method_arity(VALUE module, ID name);
SHINKU_NORETURN VALUE rb_f_notimplement(int argc, const VALUE* argv, VALUE self, VALUE marker);

typedef VALUE (*rb_alloc_func_t)(VALUE klass);
void rb_define_alloc_func(VALUE klass, rb_alloc_func_t allocate);
void rb_undef_alloc_func(VALUE klass);
rb_alloc_func_t rb_get_alloc_func(VALUE klass);

void rb_define_const(VALUE module, const char* name, VALUE value);
void rb_define_global_const(const char* name, VALUE value);
void rb_const_set(VALUE module, ID name, VALUE value);
VALUE rb_const_get(VALUE module, ID name);
VALUE rb_const_get_at(VALUE module, ID name);
VALUE rb_const_get_from(VALUE module, ID name);
int rb_const_defined(VALUE module, ID name);
int rb_const_defined_at(VALUE module, ID name);
int rb_const_defined_from(VALUE module, ID name);
VALUE rb_const_remove(VALUE module, ID name);
void rb_deprecate_constant(VALUE module, const char* name);
VALUE rb_mod_remove_const(VALUE module, VALUE name);
VALUE rb_mod_constants(int argc, const VALUE* argv, VALUE module);
VALUE rb_autoload_p(VALUE module, ID name);
VALUE rb_autoload_load(VALUE module, ID name);

VALUE rb_cvar_defined(VALUE module, ID name);
VALUE rb_cvar_get(VALUE module, ID name);
void rb_cvar_set(VALUE module, ID name, VALUE value);
VALUE rb_cv_get(VALUE module, const char* name);
void rb_cv_set(VALUE module, const char* name, VALUE value);
void rb_define_class_variable(VALUE module, const char* name, VALUE value);
VALUE rb_mod_class_variables(int argc, const VALUE* argv, VALUE module);
VALUE rb_mod_remove_cvar(VALUE module, VALUE name);

/* The lists of names and values end with a null pointer, except for rb_struct_new's. */
VALUE rb_struct_define(const char* name, ...);
VALUE rb_struct_define_under(VALUE outer, const char* name, ...);
VALUE rb_data_define(VALUE superclass, ...);
VALUE rb_struct_define_without_accessor(const char* name, VALUE superclass, rb_alloc_func_t allocate, ...);
VALUE rb_struct_define_without_accessor_under(VALUE outer, const char* name, VALUE superclass, rb_alloc_func_t allocate,
                                              ...);
VALUE rb_struct_new(VALUE klass, ...);
VALUE rb_struct_alloc(VALUE klass, VALUE values);
VALUE rb_struct_initialize(VALUE record, VALUE values);
VALUE rb_struct_aref(VALUE record, VALUE key);
VALUE rb_struct_aset(VALUE record, VALUE key, VALUE value);
VALUE rb_struct_getmember(VALUE record, ID name);
VALUE rb_struct_s_members(VALUE klass);
VALUE rb_struct_members(VALUE record);
VALUE rb_struct_size(VALUE record);
VALUE rb_cvar_find(VALUE module, ID name, VALUE* owner);
VALUE rb_mod_init_copy(VALUE copy, VALUE original);
void rb_freeze_singleton_class(VALUE object);
void rb_clear_constant_cache_for_id(ID name);
VALUE rb_refinement_new(void);
/* These two add names to a table, which starts as a null pointer. The third makes an Array of it, and frees it. */
void* rb_mod_const_at(VALUE module, void* table);
void* rb_mod_const_of(VALUE module, void* table);
VALUE rb_const_list(void* table);

SHINKU_API_END

/* What every object has, conversions, symbols and global variables. */
#pragma once

#include "ruby/api/types.h"
#include "ruby/st.h"

SHINKU_API_BEGIN

/* While threads run in parallel, a String or an Array is claimed before it is read. CRuby has neither of these. */
#ifndef SHINKU_IMPLEMENTS_API
__attribute__((weak)) extern bool shinku_threads_are_parallel;
__attribute__((weak))
#endif
void shinku_claim(VALUE object);
void rb_check_type(VALUE object, int type);
SHINKU_NORETURN void rb_unexpected_type(VALUE object, int type);
VALUE rb_obj_class(VALUE object);
const char* rb_obj_classname(VALUE object);
VALUE rb_obj_is_kind_of(VALUE object, VALUE module);
VALUE rb_obj_is_instance_of(VALUE object, VALUE klass);
VALUE rb_obj_alloc(VALUE klass);
VALUE rb_obj_dup(VALUE object);
VALUE rb_obj_clone(VALUE object);
VALUE rb_obj_init_copy(VALUE object, VALUE original);
VALUE rb_obj_freeze(VALUE object);
void rb_obj_freeze_inline(VALUE object);
VALUE rb_obj_frozen_p(VALUE object);
void rb_check_frozen(VALUE object);
void rb_check_copyable(VALUE object, VALUE original);
VALUE rb_obj_set_shareable(VALUE object);
VALUE rb_obj_hide(VALUE object);
VALUE rb_obj_reveal(VALUE object, VALUE klass);
VALUE rb_obj_id(VALUE object);
VALUE rb_memory_id(VALUE object);
VALUE rb_equal(VALUE left, VALUE right);
int rb_eql(VALUE left, VALUE right);
VALUE rb_hash(VALUE object);
VALUE rb_inspect(VALUE object);
VALUE rb_any_to_s(VALUE object);
VALUE rb_obj_as_string(VALUE object);
void rb_p(VALUE object);
int rb_respond_to(VALUE object, ID name);
int rb_obj_respond_to(VALUE object, ID name, int includes_private);
VALUE rb_obj_method(VALUE object, VALUE name);
VALUE rb_obj_singleton_methods(int argc, const VALUE* argv, VALUE object);
int rb_obj_method_arity(VALUE object, ID name);
VALUE rb_obj_is_proc(VALUE object);
VALUE rb_obj_is_method(VALUE object);

VALUE rb_convert_type(VALUE object, int type, const char* type_name, const char* method);
VALUE rb_check_convert_type(VALUE object, int type, const char* type_name, const char* method);
VALUE rb_String(VALUE object);
VALUE rb_Array(VALUE object);
VALUE rb_Hash(VALUE object);

VALUE rb_ivar_get(VALUE object, ID name);
VALUE rb_attr_get(VALUE object, ID name);
VALUE rb_ivar_set(VALUE object, ID name, VALUE value);
VALUE rb_ivar_defined(VALUE object, ID name);
VALUE rb_iv_get(VALUE object, const char* name);
VALUE rb_iv_set(VALUE object, const char* name, VALUE value);
st_index_t rb_ivar_count(VALUE object);
void rb_ivar_foreach(VALUE object, int (*visit)(ID name, VALUE value, st_data_t data), st_data_t data);
VALUE rb_obj_instance_variables(VALUE object);
VALUE rb_obj_remove_instance_variable(VALUE object, VALUE name);
void rb_copy_generic_ivar(VALUE copy, VALUE original);
void rb_free_generic_ivar(VALUE object);

/* The ID of a name that is one punctuation character is that character. */
ID rb_intern(const char* name);
ID rb_intern2(const char* name, long length);
ID rb_intern_str(VALUE name);
ID rb_to_id(VALUE name);
ID rb_check_id(volatile VALUE* name);
VALUE rb_check_symbol(volatile VALUE* name);
ID rb_sym2id(VALUE symbol);
VALUE rb_id2sym(ID name);
const char* rb_id2name(ID name);
VALUE rb_id2str(ID name);
ID rb_id_attrset(ID name);
VALUE rb_sym2str(VALUE symbol);
VALUE rb_sym_to_s(VALUE symbol);
VALUE rb_to_symbol(VALUE name);
int rb_is_const_id(ID name);
int rb_is_instance_id(ID name);
int rb_is_class_id(ID name);
int rb_is_local_id(ID name);
int rb_is_global_id(ID name);
int rb_is_attrset_id(ID name);
int rb_symname_p(const char* name);
VALUE rb_sym_all_symbols(void);

typedef VALUE rb_gvar_getter_t(ID name, VALUE* place);
typedef void rb_gvar_setter_t(VALUE value, ID name, VALUE* place);
void rb_define_variable(const char* name, VALUE* place);
void rb_define_readonly_variable(const char* name, const VALUE* place);
void rb_define_virtual_variable(const char* name, rb_gvar_getter_t* getter, rb_gvar_setter_t* setter);
void rb_define_hooked_variable(const char* name, VALUE* place, rb_gvar_getter_t* getter, rb_gvar_setter_t* setter);
SHINKU_NORETURN void rb_gvar_readonly_setter(VALUE value, ID name, VALUE* place);
rb_gvar_getter_t rb_gvar_var_getter;
rb_gvar_setter_t rb_gvar_var_setter, rb_gvar_val_setter, rb_gvar_undef_setter;
rb_gvar_getter_t rb_gvar_undef_getter;
typedef void rb_gvar_marker_t(VALUE* place);
rb_gvar_marker_t rb_gvar_var_marker, rb_gvar_val_marker, rb_gvar_undef_marker;
void rb_alias_variable(ID new_name, ID old_name);
VALUE rb_gv_get(const char* name);
VALUE rb_gv_set(const char* name, VALUE value);
VALUE rb_f_global_variables(void);
VALUE rb_lastline_get(void);
void rb_lastline_set(VALUE line);
VALUE* rb_ruby_verbose_ptr(void);
VALUE* rb_ruby_debug_ptr(void);
VALUE rb_get_argv(void);
extern VALUE rb_default_rs;
/* These follow their global variables. Assigning to them changes nothing for Ruby. */
extern VALUE rb_stdin, rb_stdout, rb_stderr, rb_fs, rb_rs, rb_output_fs, rb_output_rs;

VALUE rb_marshal_dump(VALUE object, VALUE port);
VALUE rb_marshal_load(VALUE source);
VALUE rb_f_trace_var(int argc, const VALUE* argv);
VALUE rb_f_untrace_var(int argc, const VALUE* argv);
rb_gvar_getter_t rb_gvar_val_getter;
rb_gvar_setter_t rb_str_setter;
int rb_is_junk_id(ID name);
int rb_feature_provided(const char* feature, const char** loading);
extern VALUE rb_argv0;

SHINKU_API_END

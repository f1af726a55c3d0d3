/* Calls into Ruby, blocks and Procs, and reading a method's arguments. */
#pragma once

#include "ruby/api/types.h"

SHINKU_API_BEGIN

VALUE rb_funcall(VALUE receiver, ID name, int argc, ...);
VALUE rb_funcallv(VALUE receiver, ID name, int argc, const VALUE* argv);
VALUE rb_funcallv_kw(VALUE receiver, ID name, int argc, const VALUE* argv, int keywords);
VALUE rb_funcallv_public(VALUE receiver, ID name, int argc, const VALUE* argv);
VALUE rb_funcallv_public_kw(VALUE receiver, ID name, int argc, const VALUE* argv, int keywords);
VALUE rb_funcall_passing_block(VALUE receiver, ID name, int argc, const VALUE* argv);
VALUE rb_funcall_passing_block_kw(VALUE receiver, ID name, int argc, const VALUE* argv, int keywords);
VALUE rb_funcall_with_block(VALUE receiver, ID name, int argc, const VALUE* argv, VALUE block);
VALUE rb_funcall_with_block_kw(VALUE receiver, ID name, int argc, const VALUE* argv, VALUE block, int keywords);
VALUE rb_check_funcall(VALUE receiver, ID name, int argc, const VALUE* argv);
VALUE rb_check_funcall_kw(VALUE receiver, ID name, int argc, const VALUE* argv, int keywords);
VALUE rb_apply(VALUE receiver, ID name, VALUE arguments);
VALUE rb_call_super(int argc, const VALUE* argv);
VALUE rb_call_super_kw(int argc, const VALUE* argv, int keywords);
VALUE rb_class_new_instance(int argc, const VALUE* argv, VALUE klass);
VALUE rb_class_new_instance_kw(int argc, const VALUE* argv, VALUE klass, int keywords);
VALUE rb_class_new_instance_pass_kw(int argc, const VALUE* argv, VALUE klass);
void rb_obj_call_init(VALUE object, int argc, const VALUE* argv);
void rb_obj_call_init_kw(VALUE object, int argc, const VALUE* argv, int keywords);
VALUE rb_obj_instance_eval(int argc, const VALUE* argv, VALUE object);
VALUE rb_obj_instance_exec(int argc, const VALUE* argv, VALUE object);
VALUE rb_mod_module_eval(int argc, const VALUE* argv, VALUE module);
VALUE rb_mod_module_exec(int argc, const VALUE* argv, VALUE module);
VALUE rb_method_call(int argc, const VALUE* argv, VALUE method);
VALUE rb_method_call_kw(int argc, const VALUE* argv, VALUE method, int keywords);
VALUE rb_method_call_with_block(int argc, const VALUE* argv, VALUE method, VALUE block);
VALUE rb_method_call_with_block_kw(int argc, const VALUE* argv, VALUE method, VALUE block, int keywords);
VALUE rb_eval_string(const char* source);
VALUE rb_eval_string_protect(const char* source, int* state);
VALUE rb_eval_cmd_kw(VALUE command, VALUE arguments, int keywords);
VALUE rb_require(const char* feature);
VALUE rb_require_string(VALUE feature);
VALUE rb_f_require(VALUE self, VALUE feature);
void rb_load(VALUE path, int wraps);
void rb_load_protect(VALUE path, int wraps, int* state);
void rb_provide(const char* feature);
int rb_provided(const char* feature);
void* rb_ext_resolve_symbol(const char* feature, const char* symbol);
void rb_ext_ractor_safe(bool is_safe);

VALUE rb_current_receiver(void);
ID rb_frame_this_func(void);
ID rb_frame_callee(void);
int rb_frame_method_id_and_class(ID* name, VALUE* owner);
VALUE rb_binding_new(void);
const char* rb_sourcefile(void);
int rb_sourceline(void);
VALUE rb_make_backtrace(void);
void rb_backtrace(void);
int ruby_stack_check(void);

#define RB_BLOCK_CALL_FUNC_ARGLIST(first, data) VALUE first, VALUE data, int argc, const VALUE *argv, VALUE blockarg
typedef VALUE rb_block_call_func(RB_BLOCK_CALL_FUNC_ARGLIST(first, data));
typedef rb_block_call_func* rb_block_call_func_t;
int rb_block_given_p(void);
void rb_need_block(void);
VALUE rb_block_proc(void);
VALUE rb_block_lambda(void);
VALUE rb_yield(VALUE value);
VALUE rb_yield_values(int count, ...);
VALUE rb_yield_values2(int argc, const VALUE* argv);
VALUE rb_yield_values_kw(int argc, const VALUE* argv, int keywords);
VALUE rb_yield_splat(VALUE values);
VALUE rb_yield_splat_kw(VALUE values, int keywords);
VALUE rb_yield_block(RB_BLOCK_CALL_FUNC_ARGLIST(first, data));
VALUE rb_each(VALUE collection);
VALUE rb_enum_values_pack(int argc, const VALUE* argv);
VALUE rb_block_call(VALUE receiver, ID name, int argc, const VALUE* argv, rb_block_call_func_t block, VALUE data);
VALUE rb_block_call_kw(VALUE receiver, ID name, int argc, const VALUE* argv, rb_block_call_func_t block, VALUE data,
                       int keywords);
VALUE rb_iterate(VALUE (*iterator)(VALUE), VALUE argument, rb_block_call_func_t block, VALUE data);
SHINKU_NORETURN void rb_iter_break(void);
SHINKU_NORETURN void rb_iter_break_value(VALUE value);
VALUE rb_catch(const char* tag, rb_block_call_func_t body, VALUE data);
VALUE rb_catch_obj(VALUE tag, rb_block_call_func_t body, VALUE data);
SHINKU_NORETURN void rb_throw(const char* tag, VALUE value);
SHINKU_NORETURN void rb_throw_obj(VALUE tag, VALUE value);
VALUE rb_exec_recursive(VALUE (*body)(VALUE object, VALUE data, int is_recursive), VALUE object, VALUE data);
VALUE rb_exec_recursive_paired(VALUE (*body)(VALUE object, VALUE data, int is_recursive), VALUE object, VALUE other,
                               VALUE data);
/* Where these find recursion, they go back to the outermost call and tell its body. */
VALUE rb_exec_recursive_outer(VALUE (*body)(VALUE object, VALUE data, int is_recursive), VALUE object, VALUE data);
VALUE rb_exec_recursive_paired_outer(VALUE (*body)(VALUE object, VALUE data, int is_recursive), VALUE object,
                                     VALUE other, VALUE data);
void rb_set_end_proc(void (*function)(VALUE data), VALUE data);

VALUE rb_proc_new(rb_block_call_func_t body, VALUE data);
int rb_proc_arity(VALUE proc);
VALUE rb_proc_lambda_p(VALUE proc);
VALUE rb_proc_call(VALUE proc, VALUE arguments);
VALUE rb_proc_call_kw(VALUE proc, VALUE arguments, int keywords);
VALUE rb_proc_call_with_block(VALUE proc, int argc, const VALUE* argv, VALUE block);
VALUE rb_proc_call_with_block_kw(VALUE proc, int argc, const VALUE* argv, VALUE block, int keywords);

typedef VALUE rb_enumerator_size_func(VALUE receiver, VALUE arguments, VALUE enumerator);
VALUE rb_enumeratorize(VALUE receiver, VALUE name, int argc, const VALUE* argv);
VALUE rb_enumeratorize_with_size(VALUE receiver, VALUE name, int argc, const VALUE* argv,
                                 rb_enumerator_size_func* size);
VALUE rb_enumeratorize_with_size_kw(VALUE receiver, VALUE name, int argc, const VALUE* argv,
                                    rb_enumerator_size_func* size, int keywords);

#define UNLIMITED_ARGUMENTS (-1)
#define RB_SCAN_ARGS_PASS_CALLED_KEYWORDS 0
#define RB_SCAN_ARGS_KEYWORDS 1
#define RB_SCAN_ARGS_LAST_HASH_KEYWORDS 3
int rb_keyword_given_p(void);
int rb_scan_args(int argc, const VALUE* argv, const char* format, ...);
int rb_scan_args_kw(int keywords, int argc, const VALUE* argv, const char* format, ...);
int rb_get_kwargs(VALUE keywords, const ID* names, int required, int optional, VALUE* values);
/* The value of the keyword `exception`. */
int rb_opts_exception_p(VALUE keywords, int fallback);
VALUE rb_extract_keywords(VALUE* hash);
VALUE rb_eval_string_wrap(const char* source, int* state);

SHINKU_API_END

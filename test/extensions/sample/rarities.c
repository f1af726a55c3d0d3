// Functions of the API that few extensions use.
#include <ruby.h>
#include <ruby/debug.h>
#include <ruby/encoding.h>
#include <ruby/re.h>
#include <ruby/util.h>

static VALUE name_parts(VALUE self, VALUE path) {
  long stem_length;
  long length = RSTRING_LEN(path);
  const char* name = ruby_enc_find_basename(RSTRING_PTR(path), &stem_length, &length, rb_enc_get(path));
  long ending_length = RSTRING_LEN(path);
  const char* ending = ruby_enc_find_extname(RSTRING_PTR(path), &ending_length, rb_enc_get(path));
  return rb_assoc_new(rb_str_new(name, stem_length), rb_str_new(ending, ending_length));
}

static VALUE constant_names(VALUE self, VALUE module) { return rb_const_list(rb_mod_const_at(module, NULL)); }

static VALUE fill_in(VALUE self, VALUE replacement, VALUE match) {
  return rb_reg_regsub(replacement, RMATCH(match)->str, RMATCH_REGS(match), RMATCH(match)->regexp);
}

static VALUE character_start(VALUE self, VALUE text, VALUE offset, VALUE is_backward) {
  return LONG2NUM(rb_reg_adjust_startpos(rb_reg_regcomp(text), text, NUM2LONG(offset), RTEST(is_backward)));
}

static VALUE digit_of(VALUE self, VALUE byte) { return INT2NUM(ruby_digit36_to_number_table[NUM2INT(byte)]); }

static VALUE evaluate_apart(VALUE self, VALUE source) {
  int state;
  return rb_eval_string_wrap(StringValueCStr(source), &state);
}

static VALUE own_binding(VALUE self) { return rb_funcall(self, rb_intern("binding"), 0); }

static void note_event(VALUE names, rb_trace_arg_t* event) { rb_ary_push(names, rb_tracearg_method_id(event)); }
static VALUE raw_calls_in(VALUE self) {
  VALUE names = rb_ary_new();
  rb_event_hook_func_t hook = (rb_event_hook_func_t)(void (*)(void))note_event;
  rb_add_event_hook2(hook, RUBY_EVENT_CALL, names, RUBY_EVENT_HOOK_FLAG_SAFE | RUBY_EVENT_HOOK_FLAG_RAW_ARG);
  rb_yield(Qnil);
  rb_remove_event_hook(hook);
  return names;
}

static VALUE new_span(VALUE self, VALUE first) {
  VALUE span = rb_obj_alloc(rb_const_get(self, rb_intern("Span")));
  RSTRUCT_SET(span, 1, first);
  return RSTRUCT_GET(span, 1);
}

void define_rarities(VALUE sample) {
#define DEFINE(name, arity) rb_define_singleton_method(sample, #name, name, arity)
  DEFINE(name_parts, 1);
  DEFINE(constant_names, 1);
  DEFINE(fill_in, 2);
  DEFINE(character_start, 3);
  DEFINE(digit_of, 1);
  DEFINE(evaluate_apart, 1);
  DEFINE(own_binding, 0);
  DEFINE(raw_calls_in, 0);
  DEFINE(new_span, 1);
  rb_define_singleton_method(sample, "unbuilt", rb_f_notimplement, -1);
  rb_struct_define_without_accessor_under(sample, "Span", rb_cObject, NULL, "first", "last", NULL);
  rb_define_virtual_variable("$sample_later", rb_gvar_undef_getter, rb_gvar_undef_setter);
}

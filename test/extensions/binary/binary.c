/* It reads objects as a binary for CRuby 4.0 does, with no header of Shinku's: by CRuby's offsets and bits. */
#include <stdint.h>
#include <string.h>

typedef uintptr_t VALUE;
enum {
  nil = 4,
  type_mask = 0x1f,
  typed_bit = 1 << 6,
  frozen_bit = 1 << 11,
  user_bit = 1 << 12,
  second_user_bit = 1 << 13
};

VALUE rb_define_module(const char* name);
void rb_define_module_function(VALUE module, const char* name, VALUE (*function)(), int arity);
VALUE rb_str_new(const char* bytes, long length);
VALUE rb_ary_new_from_args(long count, ...);
VALUE rb_ary_new_from_values(long count, const VALUE* values);
VALUE rb_data_typed_object_zalloc(VALUE klass, size_t bytes, const void* type);
VALUE rb_data_object_wrap(VALUE klass, void* data, void (*mark)(void*), void (*release)(void*));
VALUE rb_intern(const char* name);
VALUE rb_yield(VALUE value);
void* rb_enc_get(VALUE object);
void rb_gc_mark(VALUE object);
void rb_global_variable(VALUE* place);
extern VALUE rb_cObject;

static VALUE* words(VALUE object) { return (VALUE*)object; }
static VALUE number(long value) { return (VALUE)value << 1 | 1; }
static VALUE truth(int condition) { return condition ? 0x14 : 0; }
static long length_of(VALUE string) { return (long)words(string)[2]; }
static char* bytes_of(VALUE string) {
  return words(string)[0] & second_user_bit ? (char*)words(string)[3] : (char*)&words(string)[3];
}
static int is_embedded(VALUE array) { return (words(array)[0] & second_user_bit) != 0; }
static long size_of(VALUE array) { return (long)(is_embedded(array) ? words(array)[0] >> 15 & 0x7f : words(array)[2]); }
static VALUE* elements_of(VALUE array) { return is_embedded(array) ? &words(array)[2] : (VALUE*)words(array)[4]; }

static VALUE type(VALUE self, VALUE object) { return number((long)(words(object)[0] & type_mask)); }
static VALUE klass(VALUE self, VALUE object) { return words(object)[1]; }
static VALUE is_frozen(VALUE self, VALUE object) { return truth((words(object)[0] & frozen_bit) != 0); }
static VALUE is_singleton(VALUE self, VALUE module) { return truth((words(module)[0] & second_user_bit) != 0); }
static VALUE encoding_index(VALUE self, VALUE string) { return number((long)(words(string)[0] >> 22 & 0x7f)); }
static VALUE code_range(VALUE self, VALUE string) { return number((long)(words(string)[0] >> 20 & 3)); }
static VALUE elements(VALUE self, VALUE array) { return rb_ary_new_from_values(size_of(array), elements_of(array)); }

static VALUE utf8(VALUE self, VALUE bytes) {
  VALUE string = rb_str_new(bytes_of(bytes), length_of(bytes));
  words(string)[0] = (words(string)[0] & ~(0x1ffUL << 20)) | 1UL << 22;
  return string;
}

static VALUE first_as_c_string(VALUE self, VALUE array) {
  const char* text = bytes_of(elements_of(array)[0]);
  return rb_str_new(text, (long)strlen(text));
}

static VALUE scribble(VALUE self, VALUE string) {
  bytes_of(string)[0] = '#';
  return string;
}

/* Whether it holds one byte over and over. */
static int is_uniform(VALUE string) {
  return length_of(string) == 0 || memcmp(bytes_of(string), bytes_of(string) + 1, (size_t)length_of(string) - 1) == 0;
}

/* Whether each String is so, before and after the block has let other threads run. */
static VALUE are_uniform(VALUE self, VALUE strings) {
  for (int round = 0; round < 2; round++) {
    for (long index = 0; index < size_of(strings); index++) {
      if (!is_uniform(elements_of(strings)[index])) return truth(0);
    }
    rb_yield(nil);
  }
  return truth(1);
}

/* Three ways to have a String that is no argument: a global, a structure within a structure, and a local. */
static VALUE kept = nil;
static VALUE keep(VALUE self, VALUE string) { return kept = string; }
static VALUE is_kept_uniform(VALUE self) { return truth(is_uniform(kept)); }

static void mark_box(void* content) { rb_gc_mark((VALUE)content); }
static VALUE box(VALUE self, VALUE content) { return rb_data_object_wrap(rb_cObject, (void*)content, mark_box, NULL); }
static VALUE is_boxed_uniform(VALUE self, VALUE outer) { return truth(is_uniform(words(words(outer)[4])[4])); }

static VALUE is_yielded_uniform(VALUE self) {
  VALUE string = rb_yield(truth(1));
  rb_yield(truth(0));
  return truth(is_uniform(string));
}

/* Rust turns Symbols and IDs into each other by itself. */
static VALUE symbol_named(VALUE self, VALUE name) { return rb_intern(bytes_of(name)) << 8 | 0xc; }

static VALUE encoding_name(VALUE self, VALUE string) {
  const char* name = ((const char**)rb_enc_get(string))[1];
  return rb_str_new(name, (long)strlen(name));
}

static VALUE is_letter(VALUE self, VALUE string, VALUE code) {
  void* encoding = rb_enc_get(string);
  int (*has_type)(unsigned, unsigned, void*) = ((int (**)(unsigned, unsigned, void*))encoding)[11];
  return truth(has_type((unsigned)(code >> 1), 1, encoding));
}

static VALUE descriptor(VALUE self, VALUE io) { return number(((int*)words(io)[2])[4]); }
static VALUE source(VALUE self, VALUE regexp) { return words(regexp)[3]; }

static VALUE group(VALUE self, VALUE match, VALUE index) {
  long begin = ((long*)words(match)[5])[index >> 1];
  return rb_str_new(bytes_of(words(match)[2]) + begin, ((long*)words(match)[6])[index >> 1] - begin);
}

/* A name, four functions, one reserved word, a parent, data and flags. */
static const VALUE separate_type[9] = {(VALUE) "separate", 0, (VALUE)-1};
static const VALUE embedded_type[9] = {(VALUE) "embedded", 0, (VALUE)-1, 0, 0, 0, 0, 0, 3};

static long* structure_of(VALUE object) {
  int embeds = (words(object)[0] & typed_bit) != 0 && (words(object)[3] & 1) != 0;
  return embeds ? (long*)&words(object)[4] : (long*)words(object)[4];
}

static VALUE wrap(VALUE self, VALUE kind, VALUE value) {
  static long untyped;
  VALUE object = kind == number(0) ? rb_data_object_wrap(rb_cObject, &untyped, NULL, NULL)
                                   : rb_data_typed_object_zalloc(rb_cObject, sizeof(long),
                                                                 kind == number(1) ? separate_type : embedded_type);
  *structure_of(object) = (long)value;
  words(object)[0] |= 0xfffffUL * user_bit;
  return object;
}

static VALUE unwrap(VALUE self, VALUE object) {
  VALUE flags = words(object)[0];
  return rb_ary_new_from_args(3, (VALUE)*structure_of(object), truth((flags & typed_bit) != 0),
                              number((long)(flags / user_bit & 0xfffff)));
}

void Init_binary(void) {
  VALUE module = rb_define_module("Binary");
  rb_global_variable(&kept);
#define DEFINE(name, arity) rb_define_module_function(module, #name, name, arity)
  DEFINE(type, 1);
  DEFINE(klass, 1);
  DEFINE(is_frozen, 1);
  DEFINE(is_singleton, 1);
  DEFINE(encoding_index, 1);
  DEFINE(code_range, 1);
  DEFINE(elements, 1);
  DEFINE(utf8, 1);
  DEFINE(first_as_c_string, 1);
  DEFINE(scribble, 1);
  DEFINE(are_uniform, 1);
  DEFINE(keep, 1);
  DEFINE(is_kept_uniform, 0);
  DEFINE(box, 1);
  DEFINE(is_boxed_uniform, 1);
  DEFINE(is_yielded_uniform, 0);
  DEFINE(encoding_name, 1);
  DEFINE(is_letter, 2);
  DEFINE(descriptor, 1);
  DEFINE(source, 1);
  DEFINE(symbol_named, 1);
  DEFINE(group, 2);
  DEFINE(wrap, 2);
  DEFINE(unwrap, 1);
}

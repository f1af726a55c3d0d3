#include <ruby.h>
#include <ruby/encoding.h>

static VALUE define(VALUE self, VALUE name) { return INT2FIX(rb_define_dummy_encoding(StringValueCStr(name))); }
static VALUE label(VALUE self, VALUE object, VALUE encoding) {
  return rb_enc_associate(object, rb_to_encoding(encoding));
}

// Gives what was converted, and the bytes that were read past the first error.
static VALUE escape(VALUE self, VALUE text) {
  rb_econv_t* converter = rb_econv_open("UTF-8", "EUC-JP", ECONV_CRLF_NEWLINE_DECORATOR);
  rb_econv_binmode(converter);
  rb_econv_decorate_at_last(converter, "xml_text_escape");
  unsigned char converted[64], again[4];
  unsigned char* end = converted;
  const unsigned char* input = (unsigned char*)RSTRING_PTR(text);
  rb_econv_convert(converter, &input, input + RSTRING_LEN(text), &end, converted + sizeof converted, 0);
  int count = rb_econv_putbackable(converter);
  rb_econv_putback(converter, again, count);
  rb_econv_close(converter);
  return rb_assoc_new(rb_str_new((char*)converted, end - converted), rb_str_new((char*)again, count));
}

void Init_encodings(void) {
  VALUE module = rb_define_module("Encodings");
  rb_define_singleton_method(module, "define", define, 1);
  rb_define_singleton_method(module, "label", label, 2);
  rb_define_singleton_method(module, "escape", escape, 1);
}

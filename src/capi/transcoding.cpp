// Converting text between encodings, by String#encode and Encoding::Converter.
#include "capi/api.h"
#include "capi/frame.h"
#include "ruby/encoding.h"
#include "runtime/array.h"
#include "runtime/string.h"

using namespace shinku;
using namespace shinku::capi;

struct rb_econv_t {
  VALUE converter;
};

VALUE rb_str_encode(VALUE string, VALUE target, int flags, VALUE options) {
  return primitive("extension_encode", {string, target, rb_obj_encoding(string), Value::fixnum(flags), options});
}

// It gives the String itself if that cannot be converted.
VALUE rb_str_conv_enc_opts(VALUE string, rb_encoding* source, rb_encoding* target, int flags, VALUE options) {
  if (!source) source = rb_enc_get(string);
  if (!target || source == target) return string;
  if (target == rb_ascii8bit_encoding() || (rb_enc_asciicompat(target) && rb_enc_str_asciionly_p(string))) {
    return rb_enc_get(string) == target ? string : rb_enc_associate(rb_str_dup(string), target);
  }
  return primitive("extension_encode_if_possible",
                   {string, rb_enc_from_encoding(target), rb_enc_from_encoding(source), Value::fixnum(flags), options});
}
VALUE rb_str_conv_enc(VALUE string, rb_encoding* source, rb_encoding* target) {
  return rb_str_conv_enc_opts(string, source, target, 0, nil);
}
VALUE rb_str_export_to_enc(VALUE string, rb_encoding* target) { return rb_str_conv_enc(string, nullptr, target); }
VALUE rb_str_export(VALUE string) { return rb_str_export_to_enc(string, rb_default_external_encoding()); }
VALUE rb_str_export_locale(VALUE string) { return rb_str_export_to_enc(string, rb_locale_encoding()); }

int rb_econv_prepare_opts(VALUE given, VALUE* options) {
  *options = nil;
  if (given.is_nil()) return 0;
  *options = rb_obj_freeze(call_method(given, "slice", {"replace"_sym, "fallback"_sym}));
  return static_cast<int>(primitive("conversion_flags", {given}).as_fixnum());
}

rb_econv_t* rb_econv_open_opts(const char* source, const char* target, int flags, VALUE options) {
  VALUE converter = primitive("extension_converter", {text(source), text(target), Value::fixnum(flags), options});
  if (converter.is_nil()) return nullptr;
  auto* opened = new rb_econv_t{converter};
  rb_gc_register_address(&opened->converter);
  return opened;
}
rb_econv_t* rb_econv_open(const char* source, const char* target, int flags) {
  return rb_econv_open_opts(source, target, flags, nil);
}

void rb_econv_close(rb_econv_t* converter) {
  rb_gc_unregister_address(&converter->converter);
  delete converter;
}

rb_econv_result_t rb_econv_convert(rb_econv_t* converter, const unsigned char** source, const unsigned char* source_end,
                                   unsigned char** target, unsigned char* target_end, int flags) {
  VALUE input =
      source ? rb_str_new(reinterpret_cast<const char*>(*source), source_end - *source) : rb_str_new(nullptr, 0);
  String* output = new_string();
  VALUE room = Value::fixnum(target ? target_end - *target : 0);
  VALUE outcome =
      call_method(converter->converter, "primitive_convert", {input, output, nil, room, Value::fixnum(flags)});
  if (source) *source = source_end - input.as<String>()->size();
  if (target) *target += output->bytes().copy(reinterpret_cast<char*>(*target), output->size());
  int result = 0;
  for (const char* name : {"invalid_byte_sequence", "undefined_conversion", "destination_buffer_full",
                           "source_buffer_empty", "finished", "after_output"}) {
    if (outcome == Value(intern(name))) break;
    result++;
  }
  return static_cast<rb_econv_result_t>(result);
}

VALUE rb_econv_make_exception(rb_econv_t* converter) { return call_method(converter->converter, "last_error"); }
void rb_econv_check_error(rb_econv_t* converter) {
  VALUE error = rb_econv_make_exception(converter);
  if (!error.is_nil()) rb_exc_raise(error);
}

VALUE rb_econv_append(rb_econv_t* converter, const char* bytes, long length, VALUE target, int flags) {
  if (target.is_nil()) target = new_string();
  call_method(converter->converter, "primitive_convert",
              {rb_str_new(bytes, length), target, nil, nil, Value::fixnum(flags)});
  rb_econv_check_error(converter);
  return target;
}
VALUE rb_econv_str_append(rb_econv_t* converter, VALUE source, VALUE target, int flags) {
  std::string_view bytes = as_string(source)->bytes();
  return rb_econv_append(converter, bytes.data(), static_cast<long>(bytes.size()), target, flags);
}
VALUE rb_econv_str_convert(rb_econv_t* converter, VALUE source, int flags) {
  return rb_econv_str_append(converter, source, nil, flags);
}
VALUE rb_econv_substr_convert(rb_econv_t* converter, VALUE source, long byte_offset, long byte_count, int flags) {
  return rb_econv_str_convert(converter, rb_str_subseq(source, byte_offset, byte_count), flags);
}

int rb_econv_set_replacement(rb_econv_t* converter, const unsigned char* bytes, size_t length,
                             const char* encoding_name) {
  VALUE replacement =
      rb_enc_str_new(reinterpret_cast<const char*>(bytes), static_cast<long>(length), rb_enc_find(encoding_name));
  return primitive("extension_set_replacement", {converter->converter, replacement}).is_truthy() ? 0 : -1;
}
int rb_econv_has_convpath_p(const char* source, const char* target) {
  return !primitive("extension_converter", {text(source), text(target), Value::fixnum(0), nil}).is_nil();
}
const char* rb_econv_asciicompat_encoding(const char* name) {
  VALUE found = call_method(rb_path2class("Encoding::Converter"), "asciicompat_encoding", {text(name)});
  return found.is_nil() ? nullptr : rb_enc_name(rb_to_encoding(found));
}

VALUE rb_econv_substr_append(rb_econv_t* converter, VALUE source, long byte_offset, long byte_count, VALUE target,
                             int flags) {
  return rb_econv_str_append(converter, rb_str_subseq(source, byte_offset, byte_count), target, flags);
}
int rb_econv_insert_output(rb_econv_t* converter, const unsigned char* bytes, size_t length,
                           const char* encoding_name) {
  VALUE inserted =
      rb_enc_str_new(reinterpret_cast<const char*>(bytes), static_cast<long>(length), rb_enc_find(encoding_name));
  return guarded([&] { return call_method(converter->converter, "insert_output", {inserted}); }).is_unwind() ? -1 : 0;
}
VALUE rb_econv_open_exc(const char* source, const char* target, int /*flags*/) {
  return rb_exc_new_str(rb_path2class("Encoding::ConverterNotFoundError"),
                        format_message({"code converter not found (", source, " to ", target, ")"}));
}

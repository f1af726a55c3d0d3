// Converting text between encodings.
#include "capi/api.h"
#include "capi/frame.h"
#include "core/encoding/conversion.h"
#include "core/encoding/encoding.h"
#include "ruby/encoding.h"
#include "runtime/objects/coerce.h"

using namespace shinku;
using namespace shinku::capi;

struct rb_econv_t {
  std::unique_ptr<Transcoder> transcoder;
};

namespace {

EncodingId id_of(rb_encoding* encoding) { return static_cast<EncodingId>(rb_enc_to_index(encoding)); }

std::string_view as_text(const unsigned char* bytes, size_t length) {
  return {reinterpret_cast<const char*>(bytes), length};
}

// The Hash is one that rb_econv_prepare_options has made.
ConversionOptions prepared_options(int flags, VALUE options) {
  if (options.is_nil()) return {static_cast<uint32_t>(flags)};
  if (!options.is<Hash>() || !options.as_cell()->is_frozen()) {
    fail(classes.argument_error, "rb_econv_open_opts called with invalid opthash");
  }
  ConversionOptions parsed = ok(parse_conversion_options(options.as<Hash>()));
  parsed.flags = flags;
  return parsed;
}

}  // namespace

VALUE rb_str_encode(VALUE string, VALUE target, int flags, VALUE options) {
  ConversionEnd destination = ok(coerce_to_conversion_end(target));
  String* text = as_string(string);
  return copy_string(ok(encode_string(text, text->encoding(), destination, prepared_options(flags, options))));
}

// It gives the String itself if that cannot be converted.
VALUE rb_str_conv_enc_opts(VALUE string, rb_encoding* source, rb_encoding* target, int flags, VALUE options) {
  if (!source) source = rb_enc_get(string);
  if (!target || source == target) return string;
  if (target == rb_ascii8bit_encoding() || (rb_enc_asciicompat(target) && rb_enc_str_asciionly_p(string))) {
    return rb_enc_get(string) == target ? string : rb_enc_associate(rb_str_dup(string), target);
  }
  Result<String*> text =
      encode_string(as_string(string), id_of(source), id_of(target), prepared_options(flags, options));
  return text.failed && !rescue(classes.encoding_error).is_undefined() ? string : ok(text);
}
VALUE rb_str_conv_enc(VALUE string, rb_encoding* source, rb_encoding* target) {
  return rb_str_conv_enc_opts(string, source, target, 0, nil);
}
VALUE rb_str_export_to_enc(VALUE string, rb_encoding* target) { return rb_str_conv_enc(string, nullptr, target); }
VALUE rb_str_export(VALUE string) { return rb_str_export_to_enc(string, rb_default_external_encoding()); }
VALUE rb_str_export_locale(VALUE string) { return rb_str_export_to_enc(string, rb_locale_encoding()); }

int rb_econv_prepare_options(VALUE given, VALUE* options, int flags) {
  *options = nil;
  if (given.is_nil()) return flags;
  ConversionOptions parsed = ok(parse_conversion_options(ok(coerce_to_hash(given)), flags));
  if (parsed.replacement || !parsed.fallback.is_nil()) {
    *options = rb_hash_new();
    if (parsed.replacement) rb_hash_aset(*options, "replace"_sym, rb_obj_freeze(parsed.replacement));
    if (!parsed.fallback.is_nil()) rb_hash_aset(*options, "fallback"_sym, parsed.fallback);
    rb_obj_freeze(*options);
  }
  return static_cast<int>(parsed.flags);
}
int rb_econv_prepare_opts(VALUE given, VALUE* options) { return rb_econv_prepare_options(given, options, 0); }

rb_econv_t* rb_econv_open_opts(const char* source, const char* target, int flags, VALUE options) {
  ConversionOptions parsed = prepared_options(flags, options);
  std::unique_ptr<Transcoder> transcoder = open_conversion(ConversionEnd(source), ConversionEnd(target), parsed);
  return transcoder ? new rb_econv_t{std::move(transcoder)} : nullptr;
}
rb_econv_t* rb_econv_open(const char* source, const char* target, int flags) {
  return rb_econv_open_opts(source, target, flags, nil);
}
VALUE rb_econv_open_exc(const char* source, const char* target, int flags) {
  return ok(no_converter_error(ConversionEnd(source), ConversionEnd(target), flags));
}
void rb_econv_close(rb_econv_t* converter) { delete converter; }

int rb_econv_has_convpath_p(const char* source, const char* target) {
  return *target && open_conversion(ConversionEnd(source), ConversionEnd(target), {});
}
const char* rb_econv_asciicompat_encoding(const char* name) {
  std::optional<EncodingId> id = resolve_encoding_name(name);
  return id && (id = ascii_compatible_form(*id)) ? encoding_name(*id).data() : nullptr;
}

int rb_econv_decorate_at_first(rb_econv_t* converter, const char* name) {
  return converter->transcoder->add_decorator(name, Transcoder::Place::first) ? 0 : -1;
}
int rb_econv_decorate_at_last(rb_econv_t* converter, const char* name) {
  return converter->transcoder->add_decorator(name, Transcoder::Place::beside_text) ? 0 : -1;
}
void rb_econv_binmode(rb_econv_t* converter) { converter->transcoder->remove_newline_decorators(); }

rb_econv_result_t rb_econv_convert(rb_econv_t* converter, const unsigned char** source, const unsigned char* source_end,
                                   unsigned char** target, unsigned char* target_end, int flags) {
  std::string_view input = source ? as_text(*source, source_end - *source) : "";
  std::string output;
  Transcoder::Status status = converter->transcoder->convert(input, output, flags, target ? target_end - *target : 0);
  if (source) *source = source_end - input.size();
  if (target) *target = std::copy(output.begin(), output.end(), *target);
  return static_cast<rb_econv_result_t>(status);
}

VALUE rb_econv_make_exception(rb_econv_t* converter) { return ok(conversion_error(*converter->transcoder)); }
void rb_econv_check_error(rb_econv_t* converter) { ok(check_conversion(*converter->transcoder)); }

VALUE rb_econv_append(rb_econv_t* converter, const char* bytes, long length, VALUE target, int flags) {
  if (target.is_nil()) target = new_string({}, converter->transcoder->destination().value_or(EncodingId::binary));
  ok(check_mutable(target));
  std::string_view input(bytes, length);
  ok(convert_onto(as_string(target), *converter->transcoder, input, flags));
  rb_econv_check_error(converter);
  return target;
}
VALUE rb_econv_str_append(rb_econv_t* converter, VALUE source, VALUE target, int flags) {
  std::string_view bytes = as_string(source)->bytes();
  return rb_econv_append(converter, bytes.data(), static_cast<long>(bytes.size()), target, flags);
}
VALUE rb_econv_substr_append(rb_econv_t* converter, VALUE source, long byte_offset, long byte_count, VALUE target,
                             int flags) {
  return rb_econv_str_append(converter, rb_str_subseq(source, byte_offset, byte_count), target, flags);
}
VALUE rb_econv_str_convert(rb_econv_t* converter, VALUE source, int flags) {
  return rb_econv_str_append(converter, source, nil, flags);
}
VALUE rb_econv_substr_convert(rb_econv_t* converter, VALUE source, long byte_offset, long byte_count, int flags) {
  return rb_econv_substr_append(converter, source, byte_offset, byte_count, nil, flags);
}

int rb_econv_set_replacement(rb_econv_t* converter, const unsigned char* bytes, size_t length, const char* name) {
  return converter->transcoder->set_replacement(as_text(bytes, length), id_of(rb_enc_find(name))) ? 0 : -1;
}
int rb_econv_insert_output(rb_econv_t* converter, const unsigned char* bytes, size_t length, const char* name) {
  return converter->transcoder->insert_output(as_text(bytes, length), id_of(rb_enc_find(name))) ? 0 : -1;
}
const char* rb_econv_encoding_to_insert_output(rb_econv_t* converter) {
  std::optional<EncodingId> id = converter->transcoder->insertion_encoding();
  return id ? encoding_name(*id).data() : "";
}

int rb_econv_putbackable(rb_econv_t* converter) {
  return static_cast<int>(converter->transcoder->bytes_to_read_again());
}
void rb_econv_putback(rb_econv_t* converter, unsigned char* bytes, int count) {
  converter->transcoder->put_back(count).copy(reinterpret_cast<char*>(bytes), count);
}

// String#encode.
#include "core/encoding/conversion.h"
#include "core/encoding/encoding.h"
#include "runtime/calls/builtin.h"

namespace shinku {

static Result<String*> encoded(String* self, Optional<Value> destination, Optional<Value> source, Hash* keywords) {
  ConversionOptions options = TRY(parse_conversion_options(keywords));
  if (!destination) {
    EncodingId target = default_internal_encoding().value_or(self->encoding());
    if (target != self->encoding() || (options.flags & Transcoder::decorators))
      options.flags |= Transcoder::invalid_replace | Transcoder::undefined_replace;
    return encode_string(self, self->encoding(), target, options);
  }
  ConversionEnd to = TRY(coerce_to_conversion_end(*destination));
  ConversionEnd from = source && !source->is_nil() ? TRY(coerce_to_conversion_end(*source)) : self->encoding();
  return encode_string(self, from, to, options);
}

static Value encode(String* self, Optional<Value> destination, Optional<Value> source, Keywords keywords) {
  String* text = TRY(encoded(self, destination, source, keywords));
  if (class_of(self) == classes.string) return text == self ? copy_string(self) : text;
  auto* instance = TRY(allocate_string(class_of(self))).as<String>();
  instance->replace(text);
  return instance;
}

static Value encode_bang(Mutable<String> self, Optional<Value> destination, Optional<Value> source, Keywords keywords) {
  String* text = TRY(encoded(self, destination, source, keywords));
  TRY(check_mutable(self.value()));
  if (text != self) self->replace(text);
  return self.value();
}

BUILTINS {
  define_method(classes.string, "encode", encode);
  define_method(classes.string, "encode!", encode_bang);
}

}  // namespace shinku

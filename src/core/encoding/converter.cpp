// Encoding::Converter.
#include <algorithm>

#include "core/encoding/conversion.h"
#include "core/encoding/encoding.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"

namespace shinku {
namespace {

struct Converter : Native<Converter> {
  std::unique_ptr<Transcoder> transcoder;  // Set once.
};

Result<Transcoder*> transcoder_of(Converter* self) {
  claim(self, Access::write);
  if (!self->transcoder) return raise(classes.type_error, "uninitialized encoding converter");
  return self->transcoder.get();
}

Value encoding_or_nil(std::optional<EncodingId> id) { return id ? encoding_object(*id) : Value::nil(); }
String* binary(std::string_view bytes) { return new_string(bytes, EncodingId::binary); }

Symbol status_name(Transcoder::Status status) {
  static constexpr char names[][24] = {
      "invalid_byte_sequence", "undefined_conversion", "destination_buffer_full", "source_buffer_empty", "finished",
      "after_output",          "incomplete_input"};
  return intern(names[static_cast<size_t>(status)]);
}

// Flags may come as a number, in place of keywords.
Result<std::optional<uint32_t>> flags_given(Optional<Value> flags, Hash* keywords, int least, int most) {
  if (!flags || flags->is_nil()) return std::optional<uint32_t>();
  if (keywords) return raise_arity(most + 1, least, most);
  return std::optional(static_cast<uint32_t>(TRY(coerce_to_int(*flags))) & ~Transcoder::reads_ahead);
}

struct Request {
  ConversionEnd source;
  ConversionEnd destination;
  ConversionOptions options;
};

Result<Request> parse_request(Value source, Value destination, Optional<Value> flags, Hash* keywords) {
  Request request;
  request.options = TRY(parse_conversion_options(keywords, TRY(flags_given(flags, keywords, 2, 3)).value_or(0)));
  request.source = TRY(coerce_to_conversion_end(source));
  request.destination = TRY(coerce_to_conversion_end(destination));
  return request;
}

Status add_step(Transcoder& transcoder, Value step) {
  Array* pair = TRY(try_coerce_to_array(step));
  if (!pair) {
    String* name = TRY(coerce_to_string(step));
    if (transcoder.add_decorator(name->bytes(), Transcoder::Place::last)) return success;
    return raise(classes.argument_error, "decoration failed: ", name);
  }
  if (pair->size() != 2) return raise(classes.argument_error, "not a 2-element array");
  Value second = pair->at(1);
  ConversionEnd source = TRY(coerce_to_conversion_end(pair->at(0)));
  ConversionEnd destination = TRY(coerce_to_conversion_end(second));
  if (source.id && destination.id && transcoder.add_route(*source.id, *destination.id)) return success;
  return raise(classes.argument_error, "adding conversion failed: ", source.name, " to ", destination.name);
}

Value initialize(Converter* self, Value source, Optional<Value> destination, Optional<Value> flags, Keywords keywords) {
  std::unique_ptr<Transcoder> transcoder;
  if (destination) {
    Request request = TRY(parse_request(source, *destination, flags, keywords));
    transcoder = open_conversion(request.source, request.destination, request.options);
    if (!transcoder) return raise_no_converter(request.source, request.destination, request.options.flags);
    if (!request.destination.id) set_ivar(self, "decorator"_sym, binary(request.destination.name));
  } else {
    Array* steps = keywords ? nullptr : TRY(try_coerce_to_array(source));
    if (!steps) return raise_arity(1, 2, 3);
    transcoder = std::make_unique<Transcoder>();
    for (size_t index = 0; index < steps->size(); index++) TRY(add_step(*transcoder, steps->at(index)));
  }
  claim(self, Access::write);
  if (self->transcoder) return raise(classes.type_error, "already initialized");
  self->transcoder = std::move(transcoder);
  return self;
}

Array* path_of(const Transcoder& transcoder) {
  Array* path = new_array();
  for (const Transcoder::StepName& step : transcoder.steps()) {
    path->push(step.source ? Value(array_of(encoding_object(*step.source), encoding_object(*step.destination)))
                           : binary(step.destination_name));
  }
  return path;
}

Value search_convpath(Value, Value source, Value destination, Optional<Value> flags, Keywords keywords) {
  Request request = TRY(parse_request(source, destination, flags, keywords));
  std::unique_ptr<Transcoder> transcoder =
      open_conversion(request.source, request.destination, {request.options.flags});
  if (transcoder && !request.destination.name.empty()) return path_of(*transcoder);
  return raise_no_converter(request.source, request.destination, request.options.flags);
}

Value asciicompat_encoding(Value, Value encoding) {
  std::optional<EncodingId> id = TRY(coerce_to_conversion_end(encoding)).id;
  return encoding_or_nil(id ? ascii_compatible_form(*id) : id);
}

Value convpath(Converter* self) { return path_of(*TRY(transcoder_of(self))); }
Value source_encoding(Converter* self) { return encoding_or_nil(TRY(transcoder_of(self))->source()); }
Value destination_encoding(Converter* self) { return encoding_or_nil(TRY(transcoder_of(self))->destination()); }
Value last_error(Converter* self) { return conversion_error(*TRY(transcoder_of(self))); }

Value inspect_converter(Converter* self) {
  std::string text = "uninitialized";
  if (const Transcoder* transcoder = self->transcoder.get(); transcoder && transcoder->source()) {
    text = describe_conversion(*transcoder->source(), *transcoder->destination(), transcoder->flags());
  } else if (transcoder) {
    auto* name = get_ivar(self, "decorator"_sym).try_as<String>();
    text = describe_conversion({}, ConversionEnd(name ? name->bytes() : ""), transcoder->flags());
  }
  return format_message({"#<", class_of(self), ": ", std::string_view(text), ">"});
}

Value equals(Converter* self, Value value) {
  const Transcoder* left = TRY(transcoder_of(self));
  if (!value.is<Converter>()) return Value::nil();
  claim(value.as_cell(), Access::read);
  const Transcoder* right = value.as<Converter>()->transcoder.get();
  return Value::boolean(right && left->flags() == right->flags() && left->replacement() == right->replacement() &&
                        left->steps() == right->steps());
}

Value replacement(Converter* self) {
  auto [text, encoding] = TRY(transcoder_of(self))->replacement();
  return new_string(text, encoding);
}

Value set_replacement(Converter* self, Value value) {
  Hash* keywords = new_hash();
  TRY(keywords->store("replace"_sym, TRY(coerce_to_string(value))));
  String* text = TRY(parse_conversion_options(keywords)).replacement;
  if (TRY(transcoder_of(self))->set_replacement(text->bytes(), text->encoding())) return value;
  return call_primitive("raise_unusable_replacement"_sym);
}

Value primitive_convert(Converter* self, Value source, Value destination, Optional<Value> offset_given,
                        Optional<Value> room_given, Optional<Value> flags_or_nil, Keywords keywords) {
  TRY(transcoder_of(self));
  std::optional<int64_t> offset;
  std::optional<int64_t> room;
  if (offset_given && !offset_given->is_nil()) offset = TRY(coerce_to_int(*offset_given));
  if (room_given && !room_given->is_nil()) room = TRY(coerce_to_int(*room_given));
  uint32_t flags = TRY(flags_given(flags_or_nil, keywords, 2, 5)).value_or(0);
  auto is_on = [&](Symbol name) {
    Value value = keywords ? keywords->find_identical(name) : Value::nil();
    return !value.is_undefined() && value.is_truthy();
  };
  if (is_on("partial_input"_sym)) flags |= Transcoder::partial_input;
  if (is_on("after_output"_sym)) flags |= Transcoder::stop_after_output;

  String* output = TRY(coerce_to_string(destination));
  String* input = source.is_nil() ? new_string() : TRY(coerce_to_string(source));
  TRY(check_mutable(output));
  TRY(check_mutable(input));
  if (offset.value_or(0) < 0) return raise(classes.argument_error, "negative output_byteoffset");
  if (offset > int64_t(output->size())) return raise(classes.argument_error, "output_byteoffset too big");
  if (room.value_or(0) < 0) return raise(classes.argument_error, "negative output_bytesize");
  if (room.value_or(0) > INT64_MAX - offset.value_or(output->size())) {
    return raise(classes.argument_error, "output_byteoffset+output_bytesize too big");
  }
  Transcoder* transcoder = TRY(transcoder_of(self));
  if (offset) output->resize(*offset);
  std::string_view rest = (input == output ? copy_string(input) : input)->bytes();
  size_t size = rest.size();
  TRY(convert_onto(output, *transcoder, rest, flags, room ? *room : SIZE_MAX));
  input->splice(0, size - rest.size(), {});
  if (transcoder->destination()) output->set_encoding(*transcoder->destination());
  return status_name(transcoder->status());
}

Result<String*> convert_or_raise(Transcoder& transcoder, std::string_view input, uint32_t flags) {
  String* output = new_string({}, transcoder.destination().value_or(EncodingId::binary));
  TRY(convert_onto(output, transcoder, input, flags));
  TRY(check_conversion(transcoder));
  return output;
}

Value convert_part(Converter* self, ToStr text) {
  Transcoder* transcoder = TRY(transcoder_of(self));
  String* output = TRY(convert_or_raise(*transcoder, text->bytes(), Transcoder::partial_input));
  if (transcoder->status() != Transcoder::Status::finished) return output;
  return raise(classes.argument_error, "converter already finished");
}

Value finish(Converter* self) { return TRY(convert_or_raise(*TRY(transcoder_of(self)), {}, 0)); }

Value primitive_errinfo(Converter* self) {
  const Transcoder* transcoder = TRY(transcoder_of(self));
  Value status = status_name(transcoder->status());
  if (!transcoder->has_failed()) return array_of(status, Value::nil(), Value::nil(), Value::nil(), Value::nil());
  const auto& [step, bytes, read_again] = transcoder->error();
  return array_of(status, binary(step.source_name), binary(step.destination_name), binary(bytes), binary(read_again));
}

Value insert_output(Converter* self, ToStr given) {
  Transcoder* transcoder = TRY(transcoder_of(self));
  String* text = TRY(transcode(given, transcoder->insertion_encoding().value_or(given->encoding())));
  if (transcoder->insert_output(text->bytes(), text->encoding())) return Value::nil();
  return raise(classes.argument_error, "too big string");
}

Value putback(Converter* self, Optional<Value> most) {
  int64_t limit = most && !most->is_nil() ? TRY(coerce_to_int(*most)) : INT64_MAX;
  if (limit < 0) return raise(classes.argument_error, "negative string size (or size too big)");
  Transcoder* transcoder = TRY(transcoder_of(self));
  return new_string(transcoder->put_back(limit), transcoder->source().value_or(EncodingId::binary));
}

}  // namespace

BUILTINS {
  Module* converter = define_class(classes.encoding, "Converter", classes.object);
  set_allocator(converter, Converter::allocate);
  auto define_flag = [&](std::string_view name, uint32_t flag) {
    define_constant(converter, name, Value::fixnum(flag));
  };
  define_flag("INVALID_MASK", Transcoder::invalid_mask);
  define_flag("INVALID_REPLACE", Transcoder::invalid_replace);
  define_flag("UNDEF_MASK", Transcoder::undefined_mask);
  define_flag("UNDEF_REPLACE", Transcoder::undefined_replace);
  define_flag("UNDEF_HEX_CHARREF", Transcoder::undefined_reference);
  define_flag("PARTIAL_INPUT", Transcoder::partial_input);
  define_flag("AFTER_OUTPUT", Transcoder::stop_after_output);
  define_flag("UNIVERSAL_NEWLINE_DECORATOR", Transcoder::universal_newline);
  define_flag("CRLF_NEWLINE_DECORATOR", Transcoder::crlf_newline);
  define_flag("CR_NEWLINE_DECORATOR", Transcoder::cr_newline);
  define_flag("LF_NEWLINE_DECORATOR", Transcoder::lf_newline);
  define_flag("XML_TEXT_DECORATOR", Transcoder::xml_text);
  define_flag("XML_ATTR_CONTENT_DECORATOR", Transcoder::xml_attribute_content);
  define_flag("XML_ATTR_QUOTE_DECORATOR", Transcoder::xml_attribute_quote);
  define_singleton_method(converter, "asciicompat_encoding", asciicompat_encoding);
  define_singleton_method(converter, "search_convpath", search_convpath);
  define_private_method(converter, "initialize", initialize);
  define_method(converter, "inspect", inspect_converter);
  define_method(converter, "==", equals);
  define_method(converter, "convpath", convpath);
  define_method(converter, "source_encoding", source_encoding);
  define_method(converter, "destination_encoding", destination_encoding);
  define_method(converter, "replacement", replacement);
  define_method(converter, "replacement=", set_replacement);
  define_method(converter, "primitive_convert", primitive_convert);
  define_method(converter, "convert", convert_part);
  define_method(converter, "finish", finish);
  define_method(converter, "primitive_errinfo", primitive_errinfo);
  define_method(converter, "last_error", last_error);
  define_method(converter, "insert_output", insert_output);
  define_method(converter, "putback", putback);
}

}  // namespace shinku

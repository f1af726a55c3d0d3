#include "core/encoding/conversion.h"

#include <utility>

#include "core/encoding/encoding.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "text/ascii.h"

namespace shinku {
namespace {

// However much a text grows, only a piece of it is ever outside the heap.
constexpr size_t piece_bytes = 1 << 20;

struct DecoratorName {
  Transcoder::Flag flag;
  char name[20];
};
constexpr DecoratorName decorator_names[] = {
    {Transcoder::universal_newline, "universal_newline"},
    {Transcoder::crlf_newline, "crlf_newline"},
    {Transcoder::cr_newline, "cr_newline"},
    {Transcoder::lf_newline, "lf_newline"},
    {Transcoder::xml_text, "xml_text"},
    {Transcoder::xml_attribute_content, "xml_attr_content"},
    {Transcoder::xml_attribute_quote, "xml_attr_quote"},
};

Value option(Hash* keywords, Symbol name) {
  Value value = TRY(keywords->find(name));
  return value.is_undefined() ? Value::nil() : value;
}

Unwind raise_unexpected(const char* name, Value value) {
  if (!value.is_symbol()) return raise(classes.argument_error, "unexpected value for ", name, " option");
  return raise(classes.argument_error, "unexpected value for ", name, " option: ", value);
}

Result<bool> asks_to_replace(Value value, const char* subject) {
  if (value.is_nil() || value == "replace"_sym) return !value.is_nil();
  return raise(classes.argument_error, "unknown value for ", subject, " character option");
}

Result<uint32_t> xml_flags(Value value) {
  if (value.is_nil()) return 0;
  if (value == "text"_sym) return Transcoder::undefined_reference | Transcoder::xml_text;
  if (value != "attr"_sym) return raise_unexpected("xml", value);
  return Transcoder::undefined_reference | Transcoder::xml_attribute_content | Transcoder::xml_attribute_quote;
}

// Any option for newlines takes the place of the flags that were there.
Result<uint32_t> with_newline_flags(Hash* keywords, uint32_t flags) {
  struct Style {
    Symbol name;
    Symbol option;
    uint32_t flag;
  };
  Value chosen = TRY(option(keywords, "newline"_sym));
  uint32_t chosen_flag = 0;
  std::optional<uint32_t> switched;
  for (Style style : {Style{"universal"_sym, "universal_newline"_sym, Transcoder::universal_newline},
                      Style{"crlf"_sym, "crlf_newline"_sym, Transcoder::crlf_newline},
                      Style{"cr"_sym, "cr_newline"_sym, Transcoder::cr_newline},
                      Style{"lf"_sym, "lf_newline"_sym, Transcoder::lf_newline}}) {
    if (chosen == style.name) chosen_flag = style.flag;
    Value on = TRY(option(keywords, style.option));
    if (!on.is_nil()) switched = switched.value_or(0) | (on.is_truthy() ? style.flag : 0);
  }
  if (chosen.is_nil()) return switched ? (flags & ~Transcoder::newline_decorators) | *switched : flags;
  if (!chosen_flag) return raise_unexpected("newline", chosen);
  if (switched) TRY(warn(WarningLevel::verbose, {":newline option precedes other newline options"}));
  return (flags & ~Transcoder::newline_decorators) | chosen_flag;
}

Result<String*> checked_replacement(Value value) {
  if (value.is_nil()) return nullptr;
  String* text = copy_string(TRY(coerce_to_string(value)));
  if (text->code_range() != CodeRange::broken) return text;
  return raise(classes.argument_error, "replacement string is broken: ", TRY(call(text, "dump"_sym)), " as ",
               encoding_name(text->encoding()));
}

// nil for what cannot be asked.
Value checked_fallback(Value value) {
  if (value.is_nil()) return value;
  if (Hash* hash = TRY(try_coerce_to_hash(value))) return hash;
  return TRY(responds_to(value, "[]"_sym)) ? value : Value::nil();
}

String* relabelled(String* string, EncodingId encoding) {
  if (string->encoding() == encoding) return string;
  String* copy = copy_string(string);
  copy->set_encoding(encoding);
  return copy;
}

// Inserts what the fallback gives for the character that could not be converted, or else raises the error.
Status apply_fallback(Transcoder& transcoder, Value fallback) {
  if (fallback.is_nil() || transcoder.status() != Transcoder::Status::undefined_conversion) {
    return check_conversion(transcoder);
  }
  String* character = new_string(transcoder.error().bytes, *transcoder.error().step.source);
  Value found = TRY(call(fallback, "[]"_sym, character));
  if (found.is_nil()) return check_conversion(transcoder);
  String* text = TRY(coerce_to_string(found));
  if (transcoder.insert_output(text->bytes(), text->encoding())) return success;
  return raise(classes.argument_error, "too big fallback string");
}

// Null if any error stands in the way.
String* try_transcode(String* string, EncodingId target) {
  if (string->encoding() == target || (string->is_ascii() && is_ascii_compatible(target))) {
    return relabelled(string, target);
  }
  std::optional<std::string> text = convert_text(string->bytes(), string->encoding(), target);
  return text ? new_string(*text, target) : nullptr;
}

Value try_transcode_primitive(String* string, Value target) {
  EncodingId encoding = TRY(coerce_to_encoding(target));
  string = copy_string(string);
  bool is_long = string->size() >= piece_bytes && string->encoding() != encoding;
  std::unique_ptr<Transcoder> transcoder = is_long ? open_conversion(string->encoding(), encoding, {}) : nullptr;
  if (!transcoder) return Value::cell_or_nil(try_transcode(string, encoding));
  // Piece by piece, so that a lack of memory raises.
  std::string_view input = string->bytes();
  String* result = new_string({}, encoding);
  TRY(convert_onto(result, *transcoder, input, Transcoder::reads_ahead));
  return transcoder->has_failed() ? Value::nil() : Value(result);
}

}  // namespace

Result<ConversionOptions> parse_conversion_options(Hash* keywords, uint32_t flags) {
  if (!keywords) return ConversionOptions{flags};
  if (TRY(asks_to_replace(TRY(option(keywords, "invalid"_sym)), "invalid"))) flags |= Transcoder::invalid_replace;
  if (TRY(asks_to_replace(TRY(option(keywords, "undef"_sym)), "undefined"))) flags |= Transcoder::undefined_replace;
  Value replacement = TRY(option(keywords, "replace"_sym));
  if (!replacement.is_nil() && !(flags & Transcoder::invalid_replace)) flags |= Transcoder::undefined_replace;
  flags |= TRY(xml_flags(TRY(option(keywords, "xml"_sym))));
  flags = TRY(with_newline_flags(keywords, flags));
  String* text = TRY(checked_replacement(replacement));
  Value fallback = TRY(checked_fallback(TRY(option(keywords, "fallback"_sym))));
  return ConversionOptions{flags, text, fallback};
}

ConversionEnd::ConversionEnd(std::string_view name)
    : id(resolve_encoding_name(name)), name(id ? encoding_name(*id) : name) {}

Result<ConversionEnd> coerce_to_conversion_end(Value value) {
  if (std::optional<EncodingId> id = try_as_encoding(value)) return ConversionEnd(*id);
  std::string_view name = copy_string(TRY(coerce_to_string(value)))->bytes();
  if (name.find('\0') != std::string_view::npos) return raise(classes.argument_error, "string contains null byte");
  return ConversionEnd(name);
}

std::unique_ptr<Transcoder> open_conversion(ConversionEnd source, ConversionEnd destination,
                                            const ConversionOptions& options) {
  bool only_decorates = source.name.empty();
  if (!only_decorates && !source.id) return nullptr;
  std::unique_ptr<Transcoder> transcoder = Transcoder::open(source.id, destination.id, options.flags);
  if (!transcoder) return nullptr;
  if (only_decorates && !destination.name.empty() &&
      !transcoder->add_decorator(destination.name, Transcoder::Place::first)) {
    return nullptr;
  }
  String* text = options.replacement;
  return !text || transcoder->set_replacement(text->bytes(), text->encoding()) ? std::move(transcoder) : nullptr;
}

std::string describe_conversion(ConversionEnd source, ConversionEnd destination, uint32_t flags) {
  std::string text(source.name);
  if (!text.empty() && !destination.name.empty()) text += " to ";
  text += destination.name;
  const char* separator = text.empty() ? "" : " with ";
  for (const DecoratorName& decorator : decorator_names) {
    if (flags & decorator.flag) text.append(std::exchange(separator, ",")).append(decorator.name);
  }
  return text.empty() ? "no-conversion" : text;
}

Value no_converter_error(ConversionEnd source, ConversionEnd destination, uint32_t flags) {
  return call_primitive("no_converter_error"_sym, new_string(describe_conversion(source, destination, flags)));
}

Unwind raise_no_converter(ConversionEnd source, ConversionEnd destination, uint32_t flags) {
  return raise_exception(TRY(no_converter_error(source, destination, flags)));
}

Value conversion_error(const Transcoder& transcoder) {
  if (!transcoder.has_failed()) return Value::nil();
  auto binary = [](std::string_view bytes) { return new_string(bytes, EncodingId::binary); };
  const auto& [step, bytes, read_again] = transcoder.error();
  Array* names = array_of(binary(step.source_name), binary(step.destination_name));
  if (transcoder.status() != Transcoder::Status::undefined_conversion) {
    Value is_incomplete = Value::boolean(transcoder.status() == Transcoder::Status::incomplete_input);
    return call_primitive("invalid_bytes_error"_sym, names, binary(bytes), binary(read_again), is_incomplete);
  }
  std::string route(encoding_name(*transcoder.source()));
  bool is_all = step.source_name == route && step.destination_name == encoding_name(*transcoder.destination());
  for (const Transcoder::StepName& each : transcoder.steps()) {
    if (each.source) route.append(" to ").append(each.destination_name);
  }
  return call_primitive("undefined_conversion_error"_sym, names, new_string(bytes, *step.source),
                        is_all ? Value::nil() : binary(route));
}

Status check_conversion(const Transcoder& transcoder) {
  return transcoder.has_failed() ? Status(raise_exception(TRY(conversion_error(transcoder)))) : success;
}

Status convert_onto(String* target, Transcoder& transcoder, std::string_view& input, uint32_t flags, size_t room) {
  std::string output;
  do {
    output.clear();
    transcoder.convert(input, output, flags, std::min(room, piece_bytes));
    room -= output.size();
    TRY(check_string_growth(target, target->size() + output.size()));
    target->append(output, CodeRange::unknown);
  } while (transcoder.status() == Transcoder::Status::destination_buffer_full && room > 0);
  return success;
}

Result<String*> encode_string(String* string, ConversionEnd source, ConversionEnd destination,
                              const ConversionOptions& options) {
  bool is_same = source.id ? source.id == destination.id : ascii::equal_ignoring_case(source.name, destination.name);
  EncodingId label = destination.id.value_or(EncodingId::binary);
  bool are_known = source.id && destination.id;
  if (!(options.flags & Transcoder::decorators)) {
    if (is_same && are_known && (options.flags & Transcoder::invalid_mask)) {
      return scrub_string(relabelled(string, label), options.replacement);
    }
    bool keeps_ascii = are_known && is_ascii_compatible(*source.id) && is_ascii_compatible(label);
    if (is_same || (keeps_ascii && string->is_ascii())) return relabelled(string, label);
    // Most short text has no errors, and so needs no Transcoder.
    if (source.id == string->encoding() && are_known && string->size() < piece_bytes && options.flags == 0) {
      if (String* converted = try_transcode(string, label)) return converted;
    }
  } else if (are_known && !is_ascii_compatible(*source.id) && !is_ascii_compatible(label)) {
    string = transcode_if_possible(relabelled(string, *source.id), EncodingId::utf_8);
    source = EncodingId::utf_8;
  } else if (is_same) {
    source = destination = {};
  }
  std::unique_ptr<Transcoder> transcoder = open_conversion(source, destination, options);
  if (!transcoder) return raise_no_converter(source, destination, options.flags);
  std::string_view input = (options.fallback.is_nil() ? string : copy_string(string))->bytes();
  String* result = new_string({}, label);
  while (true) {
    TRY(convert_onto(result, *transcoder, input, Transcoder::reads_ahead));
    if (!transcoder->has_failed()) return result;
    TRY(apply_fallback(*transcoder, options.fallback));
  }
}

String* transcode_if_possible(String* string, EncodingId target) {
  String* converted = try_transcode(string, target);
  return converted ? converted : string;
}

Result<String*> transcode(String* string, EncodingId target) {
  return encode_string(string, string->encoding(), target);
}

BUILTINS { define_primitive("try_transcode", try_transcode_primitive); }

}  // namespace shinku

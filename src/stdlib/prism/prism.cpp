// The primitives behind the prism gem's extension. Kinds arrive as the numbers of their enumerators.
#include "compiler/serialize.h"
#include "loader/parser_stack.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"

namespace shinku {

static Value serialize(String* source, String* options, ToInt output) {
  std::string serialized;
  TRY(call_with_parser_stack(source->size(), [&](uintptr_t) {
    serialized = serialize_source(source->bytes(), options->data, static_cast<PrismOutput>(output.value));
  }));
  TRY(check_string_size(serialized.size()));
  return new_string(serialized, EncodingId::binary);
}

static Value is_valid(String* source, Optional<String*> options) {
  bool valid = false;
  TRY(call_with_parser_stack(source->size(), [&](uintptr_t) {
    valid = is_valid_source(source->bytes(), options ? (*options)->data : nullptr);
  }));
  return Value::boolean(valid);
}

static Value is_name(String* name, ToInt kind) {
  auto answer =
      is_valid_name(name->bytes(), encoding_name(name->encoding()).data(), static_cast<PrismName>(kind.value));
  return answer ? Value::boolean(*answer) : raise(classes.argument_error, "Invalid or non ascii-compatible encoding");
}

BUILTINS {
  define_primitive("prism_serialize", serialize);
  define_primitive("prism_valid?", is_valid);
  define_primitive("prism_name?", is_name);
  define_primitive(
      "prism_version", +[](Value) -> Value { return new_string(prism_version()); });
}

}  // namespace shinku

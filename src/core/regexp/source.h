// Showing a Regexp's source.
#pragma once

#include "core/regexp/regexp.h"

namespace shinku {

// As /source/flags.
String* describe_regexp(String* source, uint32_t options);

// A String or Symbol that a Regexp method takes as text.
Result<String*> coerce_to_operand(Value value);
Result<String*> try_coerce_to_operand(Value value);  // Null if it is no text.
// Null if the value is no Regexp and has no to_regexp.
Result<Regexp*> try_coerce_to_regexp(Value value);

}  // namespace shinku

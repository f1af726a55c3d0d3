// What other classes need of String's methods. None of these dispatch to a method that a program could redefine.
#pragma once

#include "runtime/values/string.h"

namespace shinku {

String* inspect_string(String* string);
String* inspect_symbol(Symbol symbol);
// Whether `name: value` can show it without quotes.
bool is_simple_hash_key(Symbol symbol);

// As String#to_sym, which raises for broken text.
Value string_to_symbol(String* string);
// A new, unfrozen String.
String* symbol_to_string(Symbol symbol);

// As String#<=>: -1, 0 or 1.
int compare_strings(String* left, String* right);
// As String#succ.
String* string_successor(String* string);
// As Integer#chr with an encoding: raises RangeError if it has no such character.
Result<String*> string_from_code_point(int64_t code, EncodingId encoding);
// As Kernel#format.
Value format_string(String* format, Values arguments);

}  // namespace shinku

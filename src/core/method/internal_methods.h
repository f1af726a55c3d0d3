// The core methods that CRuby has in Ruby. They are in a file such as <internal:kernel>, with `call` and `return`
// events.
#pragma once

#include <string_view>

#include "runtime/modules/method.h"

namespace shinku {

// The likes of "kernel". Empty for any other method.
std::string_view internal_file_of(const Method* method);
// Each word of the list lies between spaces.
bool lists_word(std::string_view list, std::string_view word);
String* internal_path(std::string_view file);

}  // namespace shinku

// File names as text.
#pragma once

#include <string>
#include <string_view>

namespace shinku {

size_t leading_slash_count(std::string_view path);
// Resolves "." and ".." in an absolute path. Slashes at the start stay as they are.
std::string without_dots(std::string_view path);

}  // namespace shinku

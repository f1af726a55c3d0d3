// Unicode's normalization forms, as UAX #15 defines them.
#pragma once

#include <string>
#include <string_view>

namespace shinku::unicode {

struct NormalForm {
  bool is_composed;
  bool is_compatibility;
};

// The text is valid UTF-8.
std::string normalize(std::string_view text, NormalForm form);

}  // namespace shinku::unicode

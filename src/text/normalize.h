// Unicode's normalization forms, as UAX #15 defines them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shinku::unicode {

struct NormalForm {
  bool is_composed;
  bool is_compatibility;
};

// The text is valid UTF-8.
std::string normalize(std::string_view text, NormalForm form);
// Zero if they do not compose.
uint32_t compose_pair(uint32_t first, uint32_t second);

}  // namespace shinku::unicode

// Prism's own results, in the binary form that the prism gem reads.
#pragma once

#include <optional>
#include <string>

namespace shinku {

enum class PrismOutput : uint8_t { tree, tokens, tree_and_tokens, comments };

// options is in Prism's binary form too.
std::string serialize_source(std::string_view source, const char* options, PrismOutput output);
bool is_valid_source(std::string_view source, const char* options);

enum class PrismName : uint8_t { local, constant, method };
// None if Prism does not know the encoding.
std::optional<bool> is_valid_name(std::string_view name, const char* encoding_name, PrismName kind);

const char* prism_version();

}  // namespace shinku

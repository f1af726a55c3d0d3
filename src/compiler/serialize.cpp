#include "compiler/serialize.h"

#include <array>

#include "compiler/tree.h"

namespace shinku {

static const uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.empty() ? "" : text.data());
}

std::string serialize_source(std::string_view source, const char* options, PrismOutput output) {
  constexpr std::array serializers = {pm_serialize_parse, pm_serialize_lex, pm_serialize_parse_lex,
                                      pm_serialize_parse_comments};
  pm_buffer_t buffer{};
  serializers[static_cast<size_t>(output)](&buffer, bytes_of(source), source.size(), options);
  std::string serialized(buffer.value, buffer.length);
  pm_buffer_free(&buffer);
  return serialized;
}

bool is_valid_source(std::string_view source, const char* options) {
  return pm_parse_success_p(bytes_of(source), source.size(), options);
}

std::optional<bool> is_valid_name(std::string_view name, const char* encoding_name, PrismName kind) {
  constexpr std::array queries = {pm_string_query_local, pm_string_query_constant, pm_string_query_method_name};
  pm_string_query_t answer = queries[static_cast<size_t>(kind)](bytes_of(name), name.size(), encoding_name);
  return answer == PM_STRING_QUERY_ERROR ? std::nullopt : std::optional(answer == PM_STRING_QUERY_TRUE);
}

const char* prism_version() { return pm_version(); }

}  // namespace shinku

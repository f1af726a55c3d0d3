// The names of the encodings. They lie in one run of text, because a table of pointers would be relocated at start-up.
#include "text/encoding.h"

#include <array>

#include "text/ascii.h"
#include "text/codec.h"

namespace shinku {
namespace {

enum Column { name_column, aliases_column, iconv_column, column_count };

constexpr char names[] =
#define ENCODING(id, name, aliases, family, kind, iconv) name "\0" aliases "\0" iconv "\0"
#include "text/encodings.def"
    ;

constexpr auto name_offsets = [] {
  std::array<uint16_t, encoding_count * column_count + 1> offsets{};
  for (size_t index = 1, at = 0; index < offsets.size(); at++) {
    if (names[at] == '\0') offsets[index++] = uint16_t(at + 1);
  }
  return offsets;
}();

std::string_view cell(EncodingId id, Column column) {
  size_t index = size_t(id) * column_count + column;
  return {names + name_offsets[index], size_t(name_offsets[index + 1] - name_offsets[index] - 1)};
}

bool has_alias(EncodingId id, std::string_view name) {
  std::string_view aliases = encoding_aliases(id);
  while (!aliases.empty()) {
    size_t space = aliases.find(' ');
    if (ascii::equal_ignoring_case(aliases.substr(0, space), name)) return true;
    if (space == std::string_view::npos) break;
    aliases.remove_prefix(space + 1);
  }
  return false;
}

}  // namespace

std::string_view encoding_name(EncodingId id) { return cell(id, name_column); }
std::string_view encoding_aliases(EncodingId id) { return cell(id, aliases_column); }
std::string_view iconv_name(EncodingId id) { return cell(id, iconv_column); }

std::optional<EncodingId> find_encoding(std::string_view name) {
  for (size_t index = 0; index < encoding_count; index++) {
    auto id = EncodingId(index);
    if (ascii::equal_ignoring_case(encoding_name(id), name) || has_alias(id, name)) return id;
  }
  return std::nullopt;
}

}  // namespace shinku

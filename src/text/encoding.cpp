// The names of the encodings. They lie in one run of text, because a table of pointers would be relocated at start-up.
#include "text/encoding.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <string>

#include "text/ascii.h"

namespace shinku {
namespace {

enum Column { name_column, aliases_column, column_count };

constexpr char names[] =
#define ENCODING(id, name, aliases, family, kind) name "\0" aliases "\0"
#include "text/encodings.def"
    ;

constexpr auto name_offsets = [] {
  std::array<uint16_t, encoding_count * column_count + 1> offsets{};
  for (size_t index = 1, at = 0; index < offsets.size(); at++) {
    if (names[at] == '\0') offsets[index++] = uint16_t(at + 1);
  }
  return offsets;
}();

const std::string* added_names[most_encodings - encoding_count];
constinit std::atomic<size_t> added_count = 0;

std::string_view cell(EncodingId id, Column column) {
  if (size_t(id) >= encoding_count) {
    return column == name_column ? added_names[size_t(id) - encoding_count]->c_str() : "";
  }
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
size_t known_encoding_count() { return encoding_count + added_count; }

std::optional<EncodingId> find_encoding(std::string_view name) {
  for (size_t index = 0; index < std::min(known_encoding_count(), most_text_encodings); index++) {
    auto id = EncodingId(index);
    if (ascii::equal_ignoring_case(encoding_name(id), name) || has_alias(id, name)) return id;
  }
  return std::nullopt;
}

std::optional<EncodingId> add_dummy_encoding(std::string_view name) {
  if (known_encoding_count() == most_encodings) return std::nullopt;
  added_names[added_count] = new std::string(name);
  return EncodingId(encoding_count + added_count++);
}

}  // namespace shinku

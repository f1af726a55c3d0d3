// The parts of an interpolated literal, which Ruby checks one by one before it joins them.
#include "regexp/reader.h"

namespace shinku::regexp {
namespace {

// Whether what follows a backslash may stand for more than ASCII, or be cut short.
template <class View>
bool needs_reading(View rest) {
  if (rest.empty() || rest[0] == 'x' || rest[0] == 'u' || rest[0] == 'c' || rest[0] == 'C' || rest[0] == 'M')
    return true;
  return rest.size() >= 3 && uint32_t(rest[0] - '2') < 6 && uint32_t(rest[1] - '0') < 8 && uint32_t(rest[2] - '0') < 8;
}

class PartReader : Reader {
 public:
  PartReader(std::string_view source, EncodingId encoding, Tree& tree, Diagnostics& diagnostics)
      : Reader(source, encoding, tree, diagnostics) {}

  void run() {
    std::u32string ignored;
    for (bool may_be_comment = false; !at_end();) {
      uint32_t code = next();
      may_be_comment |= code == '#';
      if (code != '\\') continue;
      if (needs_reading(std::u32string_view(codes_).substr(position_))) {
        read_literal_escape(ignored);
      } else {
        next();
      }
      // Only the parser knows where comments are, and it will find the same fault elsewhere.
      if (may_be_comment) diagnostics_.error.clear();
    }
  }
};

bool is_plain(std::string_view source) {
  for (size_t at = 0; at < source.size(); at++) {
    if (source[at] == '\\' && needs_reading(source.substr(++at))) return false;
    if (uint8_t(source[at]) >= 0x80) return false;
  }
  return true;
}

}  // namespace

std::optional<EncodingId> check_part(std::string_view source, EncodingId encoding, Diagnostics& diagnostics) {
  if (is_dummy(encoding)) return encoding;
  if (is_ascii_compatible(encoding) && is_plain(source)) return std::nullopt;
  Tree tree;
  PartReader(source, encoding, tree, diagnostics).run();
  return tree.required_encoding;
}

}  // namespace shinku::regexp

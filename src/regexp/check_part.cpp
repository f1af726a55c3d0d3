// The parts of an interpolated literal, which Ruby checks one by one before it joins them.
#include "regexp/reader.h"

namespace shinku::regexp {
namespace {

// Whether what follows a backslash may stand for more than ASCII, or be cut short.
bool needs_reading(std::u32string_view rest) {
  if (rest.empty() || std::u32string_view(U"xucCM").find(rest[0]) != std::u32string_view::npos) return true;
  return rest.size() >= 3 && rest[0] - '2' < 6 && rest[1] - '0' < 8 && rest[2] - '0' < 8;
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
      needs_reading(std::u32string_view(codes_).substr(position_)) ? read_literal_escape(ignored) : void(next());
      // Only the parser knows where comments are, and it will find the same fault elsewhere.
      if (may_be_comment) diagnostics_.error.clear();
    }
  }
};

bool is_plain(std::string_view source) {
  for (size_t at = source.find('\\'); at != std::string_view::npos; at = source.find('\\', at + 2)) {
    std::string_view rest = source.substr(at + 1, 3);
    if (needs_reading(std::u32string(rest.begin(), rest.end()))) return false;
  }
  return true;
}

}  // namespace

std::optional<EncodingId> check_part(std::string_view source, EncodingId encoding, Diagnostics& diagnostics) {
  if (is_dummy(encoding)) return encoding;
  if (is_ascii_compatible(encoding) && is_ascii(source) && is_plain(source)) return std::nullopt;
  Tree tree;
  PartReader(source, encoding, tree, diagnostics).run();
  return tree.required_encoding;
}

}  // namespace shinku::regexp

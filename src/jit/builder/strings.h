// Reading a String that has been claimed.
#pragma once

#include "jit/builder/graph_writer.h"

namespace shinku::jit {

inline Node* byte_at(GraphWriter& writer, Node* string, Node* index) {
  return writer.add(Op::load_byte, types::fixnum, {writer.load(string, places::string_data), index});
}

// One that has not been scanned yet may be ASCII too.
inline Condition is_known_ascii(GraphWriter& writer, Node* string) {
  return is_equal(masked(writer, writer.load(string, places::string_flags), String::range_flags),
                  writer.fixnum(String::ascii_utf8_flags & String::range_flags));
}

// Null unless the node is a frozen String that is known already.
inline String* constant_text(const Node* node) {
  return node->is_constant() && node->type == types::string && value_of(node).is_frozen() ? value_of(node).as<String>()
                                                                                          : nullptr;
}

}  // namespace shinku::jit

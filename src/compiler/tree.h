// A light view of Prism's tree and of the source that it came from.
#pragma once

#include <span>
#include <string_view>
#include <type_traits>

extern "C" {
#include "prism.h"
}

#include "bytecode/image.h"

namespace shinku::compiler {

// Any node, or none.
class Node {
 public:
  Node() = default;
  Node(std::nullptr_t) {}
  template <class T>
  Node(const T* node) : node_(reinterpret_cast<const pm_node_t*>(node)) {}

  explicit operator bool() const { return node_ != nullptr; }
  const pm_node_t* operator->() const { return node_; }
  [[nodiscard]] const pm_node_t* get() const { return node_; }
  [[nodiscard]] pm_node_type type() const { return static_cast<pm_node_type>(node_->type); }
  [[nodiscard]] bool is(pm_node_type wanted) const { return node_ != nullptr && node_->type == wanted; }
  [[nodiscard]] bool has(pm_node_flags_t flag) const { return (node_->flags & flag) != 0; }
  template <class T>
  [[nodiscard]] const T& as() const {
    return *reinterpret_cast<const T*>(node_);
  }

 private:
  const pm_node_t* node_ = nullptr;
};

using Nodes = std::span<pm_node_t* const>;
inline Nodes nodes_of(const pm_node_list_t& list) { return {list.nodes, list.size}; }
inline Nodes nodes_of(const pm_arguments_node_t* arguments) {
  return arguments ? nodes_of(arguments->arguments) : Nodes();
}

inline std::string_view text_of(const pm_string_t& string) {
  return {reinterpret_cast<const char*>(pm_string_source(&string)), pm_string_length(&string)};
}

// Calls visit(child) for each child. It goes on into that child's own children if visit returns true.
template <class Visit>
void visit_descendants(Node node, Visit visit) {
  auto callback = [](const pm_node_t* child, void* data) -> bool { return (*static_cast<Visit*>(data))(Node(child)); };
  pm_visit_child_nodes(node.get(), callback, &visit);
}

// The expression inside any parentheses that hold exactly one.
inline Node without_parentheses(Node node) {
  while (node.is(PM_PARENTHESES_NODE)) {
    Node body = node.as<pm_parentheses_node_t>().body;
    if (!body.is(PM_STATEMENTS_NODE) || body.as<pm_statements_node_t>().body.size != 1) break;
    node = body.as<pm_statements_node_t>().body.nodes[0];
  }
  return node;
}

class Source {
 public:
  explicit Source(const pm_parser_t& parser)
      : parser_(parser), encoding_(find_encoding(parser.encoding->name).value_or(EncodingId::binary)) {}

  [[nodiscard]] EncodingId encoding() const { return encoding_; }
  [[nodiscard]] std::string_view name(pm_constant_id_t id) const {
    const pm_constant_t* constant = pm_constant_pool_id_to_constant(&parser_.constant_pool, id);
    return {reinterpret_cast<const char*>(constant->start), constant->length};
  }
  [[nodiscard]] SourcePoint point(const uint8_t* position) const {
    pm_line_column_t found = pm_newline_list_line_column(&parser_.newline_list, position, parser_.start_line);
    return {found.line, found.column};
  }
  [[nodiscard]] bool has_magic_comment(std::string_view key) const {
    for (const pm_list_node_t* each = parser_.magic_comment_list.head; each; each = each->next) {
      const auto* comment = reinterpret_cast<const pm_magic_comment_t*>(each);
      if (std::string_view(reinterpret_cast<const char*>(comment->key_start), comment->key_length) == key) return true;
    }
    return false;
  }
  [[nodiscard]] int32_t line(Node node) const { return point(node->location.start).line; }

 private:
  const pm_parser_t& parser_;
  EncodingId encoding_;
};

}  // namespace shinku::compiler

#include "compiler/function/shareable_constants.h"

#include <utility>

#include "compiler/compilation.h"
#include "text/ascii.h"

namespace shinku::compiler {

// Null unless the assignment is a plain one, `||=` or `&&=`.
static Node assigned_value(Node write) {
  switch (write.type()) {
    case PM_CONSTANT_WRITE_NODE: return write.as<pm_constant_write_node_t>().value;
    case PM_CONSTANT_OR_WRITE_NODE: return write.as<pm_constant_or_write_node_t>().value;
    case PM_CONSTANT_AND_WRITE_NODE: return write.as<pm_constant_and_write_node_t>().value;
    case PM_CONSTANT_PATH_WRITE_NODE: return write.as<pm_constant_path_write_node_t>().value;
    case PM_CONSTANT_PATH_OR_WRITE_NODE: return write.as<pm_constant_path_or_write_node_t>().value;
    case PM_CONSTANT_PATH_AND_WRITE_NODE: return write.as<pm_constant_path_and_write_node_t>().value;
    default: return nullptr;
  }
}

static bool is_freezable_literal(Node node) {
  return node.is(PM_STRING_NODE) || node.is(PM_INTERPOLATED_STRING_NODE) || node.is(PM_SOURCE_FILE_NODE) ||
         node.is(PM_ARRAY_NODE) || node.is(PM_HASH_NODE);
}

// As it is written, up to the operator. What is no constant shows as dots.
static std::string target_text(Node write) {
  std::string_view text(reinterpret_cast<const char*>(write->location.start),
                        write->location.end - write->location.start);
  text = text.substr(0, text.find_first_of(" \t\n=|&+-*/%<>^"));
  bool starts_with_expression = !text.empty() && (ascii::is_lower(text[0]) || text[0] == '@' || text[0] == '(');
  size_t path = starts_with_expression ? text.find("::") : std::string_view::npos;
  return path == std::string_view::npos ? std::string(text) : "..." + std::string(text.substr(path));
}

Node ShareableConstants::enter(Node node) {
  Node write = node.as<pm_shareable_constant_node_t>().write;
  if (Node value = assigned_value(write);
      is_freezable_literal(value) && node.has(PM_SHAREABLE_CONSTANT_NODE_FLAGS_LITERAL)) {
    demand_parts(value, unit_.literals.symbol(target_text(write)));
  }
  return std::exchange(assignment_, node);
}

// Only what the literal itself makes may be frozen.
void ShareableConstants::demand_parts(Node literal, uint32_t name) {
  if (!literal.is(PM_ARRAY_NODE) && !literal.is(PM_HASH_NODE)) return;
  visit_descendants(literal, [&](Node part) {
    if (part.is(PM_ARRAY_NODE) || part.is(PM_HASH_NODE) || part.is(PM_ASSOC_NODE) || part.is(PM_SPLAT_NODE) ||
        part.is(PM_ASSOC_SPLAT_NODE)) {
      return true;
    }
    if (!is_freezable_literal(part) && !unit_.literals.of(part)) demanded_[part.get()] = name;
    return false;
  });
}

Reg ShareableConstants::value_for(Node target, Reg value) {
  if (!assignment_) return value;
  Node write = assignment_.as<pm_shareable_constant_node_t>().write;
  if (target.get() != write.get()) return value;
  if (assignment_.has(PM_SHAREABLE_CONSTANT_NODE_FLAGS_EXPERIMENTAL_COPY)) {
    return code_.primitive_of("make_shareable_copy", {value});
  }
  if (!assignment_.has(PM_SHAREABLE_CONSTANT_NODE_FLAGS_LITERAL) || is_freezable_literal(assigned_value(write))) {
    return code_.primitive_of("make_shareable", {value});
  }
  return code_.primitive_of("syntax_ensure_shareable", {value, code_.push_symbol(target_text(write))});
}

}  // namespace shinku::compiler

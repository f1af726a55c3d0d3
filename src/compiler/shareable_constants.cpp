// The comment `# shareable_constant_value`, under which a constant's value is made shareable before it is assigned.
#include <utility>

#include "compiler/function_compiler.h"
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

void FunctionCompiler::compile_shareable_constant(Node node, Destination to) {
  Node write = node.as<pm_shareable_constant_node_t>().write;
  if (Node value = assigned_value(write);
      is_freezable_literal(value) && node.has(PM_SHAREABLE_CONSTANT_NODE_FLAGS_LITERAL)) {
    demand_shareable_parts(value, symbol_literal(target_text(write)));
  }
  Node outer = std::exchange(shareable_constant_, node);
  compile(write, to);
  shareable_constant_ = outer;
}

// Only what the literal itself makes may be frozen.
void FunctionCompiler::demand_shareable_parts(Node literal, uint32_t name) {
  if (!literal.is(PM_ARRAY_NODE) && !literal.is(PM_HASH_NODE)) return;
  visit_descendants(literal, [&](Node part) {
    if (part.is(PM_ARRAY_NODE) || part.is(PM_HASH_NODE) || part.is(PM_ASSOC_NODE) || part.is(PM_SPLAT_NODE) ||
        part.is(PM_ASSOC_SPLAT_NODE)) {
      return true;
    }
    if (!is_freezable_literal(part) && !literal_of(part)) demanded_[part.get()] = name;
    return false;
  });
}

bool FunctionCompiler::compile_demanded(Node node, Destination to) {
  auto demand = demanded_.extract(node.get());
  if (!demand) return false;
  TemporaryScope temporaries(this);
  Reg scratch = temporary();
  push(node);
  push_literal(demand.mapped());
  emit_primitive(to, scratch, "syntax_ensure_shareable");
  return true;
}

Reg FunctionCompiler::shareable_value(const Place& place, Reg value) {
  Node write = shareable_constant_.as<pm_shareable_constant_node_t>().write;
  if (place.node.get() != write.get()) return value;
  if (shareable_constant_.has(PM_SHAREABLE_CONSTANT_NODE_FLAGS_EXPERIMENTAL_COPY)) {
    return primitive_of("make_shareable_copy", {value});
  }
  if (!shareable_constant_.has(PM_SHAREABLE_CONSTANT_NODE_FLAGS_LITERAL) ||
      is_freezable_literal(assigned_value(write))) {
    return primitive_of("make_shareable", {value});
  }
  return primitive_of("syntax_ensure_shareable", {value, push_symbol(target_text(write))});
}

}  // namespace shinku::compiler

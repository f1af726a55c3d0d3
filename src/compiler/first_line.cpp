#include "compiler/first_line.h"

#include <algorithm>

namespace shinku::compiler {

static Node first_of(Nodes nodes) { return nodes.empty() ? nullptr : nodes.front(); }
static Node first_of(const pm_node_list_t& list) { return first_of(nodes_of(list)); }

static bool are_inert(const pm_node_list_t& list) { return std::ranges::all_of(nodes_of(list), is_inert); }

bool is_inert(Node node) {
  if (node.is(PM_REGULAR_EXPRESSION_NODE)) return false;  // It has to be checked.
  if (!node || node.has(PM_NODE_FLAG_STATIC_LITERAL)) return true;
  switch (node.type()) {
    case PM_SELF_NODE:
    case PM_STRING_NODE:
    case PM_SOURCE_FILE_NODE:
    case PM_DEFINED_NODE:
    case PM_PRE_EXECUTION_NODE:
    case PM_LOCAL_VARIABLE_READ_NODE:
    case PM_IT_LOCAL_VARIABLE_READ_NODE:
    case PM_INSTANCE_VARIABLE_READ_NODE:
    case PM_CLASS_VARIABLE_READ_NODE:
    case PM_BACK_REFERENCE_READ_NODE:
    case PM_NUMBERED_REFERENCE_READ_NODE: return true;
    case PM_BEGIN_NODE: {
      const auto& begin = node.as<pm_begin_node_t>();
      return !begin.statements && !begin.rescue_clause && !begin.ensure_clause;
    }
    case PM_ELSE_NODE: return is_inert(node.as<pm_else_node_t>().statements);
    case PM_STATEMENTS_NODE: return are_inert(node.as<pm_statements_node_t>().body);
    case PM_ARRAY_NODE: return are_inert(node.as<pm_array_node_t>().elements);
    case PM_HASH_NODE: return are_inert(node.as<pm_hash_node_t>().elements);
    case PM_ASSOC_NODE: return is_inert(node.as<pm_assoc_node_t>().key) && is_inert(node.as<pm_assoc_node_t>().value);
    case PM_LOCAL_VARIABLE_WRITE_NODE: {
      const auto& write = node.as<pm_local_variable_write_node_t>();
      Node value = write.value;
      return value.is(PM_LOCAL_VARIABLE_READ_NODE) && value.as<pm_local_variable_read_node_t>().name == write.name;
    }
    default: return false;
  }
}

bool is_constant_condition(Node node) {
  return node.is(PM_NIL_NODE) || node.is(PM_FALSE_NODE) || node.is(PM_TRUE_NODE) || node.is(PM_INTEGER_NODE) ||
         node.is(PM_SYMBOL_NODE);
}

static Node leading_string_part(const pm_node_list_t& parts) {
  Node part = first_of(parts);
  return part.is(PM_STRING_NODE) || parts.size == 1 ? nullptr : part;
}

// For `["a", "b"].include?(x)` CRuby makes no Array, if the elements are all frozen literals.
static Node leading_part_of_call(const Source& source, const pm_call_node_t& call) {
  Node receiver = call.receiver;
  bool tests_literals = receiver.is(PM_ARRAY_NODE) && receiver.has(PM_NODE_FLAG_STATIC_LITERAL) &&
                        source.name(call.name) == "include?" && !call.block;
  Node argument = first_of(nodes_of(call.arguments));
  return tests_literals && argument ? argument : receiver;
}

// None if the node starts with work of its own.
static Node leading_part(const Source& source, Node node) {
  if (node.has(PM_NODE_FLAG_STATIC_LITERAL)) return nullptr;
  switch (node.type()) {
    case PM_IF_NODE: return node.as<pm_if_node_t>().predicate;
    case PM_UNLESS_NODE: return node.as<pm_unless_node_t>().predicate;
    case PM_AND_NODE: return node.as<pm_and_node_t>().left;
    case PM_OR_NODE: return node.as<pm_or_node_t>().left;
    case PM_FOR_NODE: return node.as<pm_for_node_t>().collection;
    case PM_RANGE_NODE: return node.as<pm_range_node_t>().left;
    case PM_SPLAT_NODE: return node.as<pm_splat_node_t>().expression;
    case PM_ASSOC_NODE: return node.as<pm_assoc_node_t>().key;
    case PM_PARENTHESES_NODE: return node.as<pm_parentheses_node_t>().body;
    case PM_EMBEDDED_STATEMENTS_NODE: return node.as<pm_embedded_statements_node_t>().statements;
    case PM_RESCUE_MODIFIER_NODE: return node.as<pm_rescue_modifier_node_t>().expression;
    case PM_ELSE_NODE: return node.as<pm_else_node_t>().statements;
    case PM_BEGIN_NODE: return node.as<pm_begin_node_t>().statements;
    case PM_DEF_NODE: return node.as<pm_def_node_t>().receiver;
    case PM_SINGLETON_CLASS_NODE: return node.as<pm_singleton_class_node_t>().expression;
    case PM_MATCH_WRITE_NODE: return node.as<pm_match_write_node_t>().call;
    case PM_SHAREABLE_CONSTANT_NODE: return node.as<pm_shareable_constant_node_t>().write;
    case PM_LOCAL_VARIABLE_WRITE_NODE: return node.as<pm_local_variable_write_node_t>().value;
    case PM_INSTANCE_VARIABLE_WRITE_NODE: return node.as<pm_instance_variable_write_node_t>().value;
    case PM_CLASS_VARIABLE_WRITE_NODE: return node.as<pm_class_variable_write_node_t>().value;
    case PM_GLOBAL_VARIABLE_WRITE_NODE: return node.as<pm_global_variable_write_node_t>().value;
    case PM_CONSTANT_WRITE_NODE: return node.as<pm_constant_write_node_t>().value;
    case PM_CALL_OPERATOR_WRITE_NODE: return node.as<pm_call_operator_write_node_t>().receiver;
    case PM_CALL_OR_WRITE_NODE: return node.as<pm_call_or_write_node_t>().receiver;
    case PM_CALL_AND_WRITE_NODE: return node.as<pm_call_and_write_node_t>().receiver;
    case PM_STATEMENTS_NODE: return first_of(nodes_of(node.as<pm_statements_node_t>().body));
    case PM_ARRAY_NODE: return first_of(nodes_of(node.as<pm_array_node_t>().elements));
    case PM_WHEN_NODE: return first_of(nodes_of(node.as<pm_when_node_t>().conditions));
    case PM_RETURN_NODE: return first_of(nodes_of(node.as<pm_return_node_t>().arguments));
    case PM_BREAK_NODE: return first_of(nodes_of(node.as<pm_break_node_t>().arguments));
    case PM_NEXT_NODE: return first_of(nodes_of(node.as<pm_next_node_t>().arguments));
    case PM_YIELD_NODE: return first_of(nodes_of(node.as<pm_yield_node_t>().arguments));
    case PM_CALL_NODE: return leading_part_of_call(source, node.as<pm_call_node_t>());
    case PM_CASE_NODE: {
      const auto& selection = node.as<pm_case_node_t>();
      return selection.predicate ? Node(selection.predicate) : first_of(selection.conditions);
    }
    case PM_MULTI_WRITE_NODE: {
      const auto& write = node.as<pm_multi_write_node_t>();
      auto has_receiver = [](Node target) { return target.is(PM_CALL_TARGET_NODE) || target.is(PM_INDEX_TARGET_NODE); };
      auto found = std::ranges::find_if(nodes_of(write.lefts), has_receiver);
      return found == nodes_of(write.lefts).end() ? write.value : *found;
    }
    case PM_KEYWORD_HASH_NODE: {
      Node pair = first_of(node.as<pm_keyword_hash_node_t>().elements);
      return pair.is(PM_ASSOC_NODE) ? pair.as<pm_assoc_node_t>().value : nullptr;
    }
    case PM_HASH_NODE: {
      // The literal pairs that it starts with are copied as one.
      Node pair = first_of(node.as<pm_hash_node_t>().elements);
      return pair.is(PM_ASSOC_NODE) && !pair.has(PM_NODE_FLAG_STATIC_LITERAL) ? pair : nullptr;
    }
    case PM_INTERPOLATED_STRING_NODE: {
      const auto& string = node.as<pm_interpolated_string_node_t>();
      return string.opening_loc.start ? leading_string_part(string.parts) : first_of(string.parts);
    }
    case PM_INTERPOLATED_SYMBOL_NODE: return leading_string_part(node.as<pm_interpolated_symbol_node_t>().parts);
    default: return nullptr;
  }
}

// A collection whose value is not used is never made, so only its parts that do something are left.
static Node first_effect(Node node) {
  auto first_in = [](const pm_node_list_t& list) {
    return first_effect(*std::ranges::find_if_not(nodes_of(list), is_inert));
  };
  if (node.is(PM_ARRAY_NODE)) return first_in(node.as<pm_array_node_t>().elements);
  if (node.is(PM_HASH_NODE)) return first_in(node.as<pm_hash_node_t>().elements);
  if (!node.is(PM_ASSOC_NODE)) return node;
  const auto& pair = node.as<pm_assoc_node_t>();
  return first_effect(is_inert(pair.key) ? pair.value : pair.key);
}

static int32_t own_line(const Source& source, Node node) {
  if (node.is(PM_BEGIN_NODE) && node.as<pm_begin_node_t>().rescue_clause)
    return source.line(node.as<pm_begin_node_t>().rescue_clause);
  const uint8_t* message = node.is(PM_CALL_NODE) ? node.as<pm_call_node_t>().message_loc.start : nullptr;
  return source.point(message ? message : node->location.start).line;
}

std::optional<int32_t> first_line(const Source& source, Node node, bool is_void) {
  if (is_void && is_inert(node)) return std::nullopt;
  if (is_void) node = first_effect(node);
  while (Node part = leading_part(source, node)) {
    // An assignment through a call first makes room for its value.
    if (!is_void && node.is(PM_CALL_NODE) && node.has(PM_CALL_NODE_FLAGS_ATTRIBUTE_WRITE)) break;
    bool is_condition = node.is(PM_IF_NODE) || node.is(PM_UNLESS_NODE);
    if (part.has(PM_NODE_FLAG_NEWLINE) || (is_condition && is_constant_condition(part))) return std::nullopt;
    node = part;
    is_void = false;
  }
  return own_line(source, node);
}

}  // namespace shinku::compiler

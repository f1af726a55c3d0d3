#include "compiler/first_to_run.h"

namespace shinku::compiler {

static Node first_of(const pm_node_list_t& list) { return list.size > 0 ? nodes_of(list).front() : nullptr; }

// None if the node starts with work of its own.
static Node leading_part(Node node) {
  if (node.has(PM_NODE_FLAG_STATIC_LITERAL)) return nullptr;
  switch (node.type()) {
    case PM_IF_NODE: return node.as<pm_if_node_t>().predicate;
    case PM_UNLESS_NODE: return node.as<pm_unless_node_t>().predicate;
    case PM_CASE_NODE: {
      const auto& selection = node.as<pm_case_node_t>();
      return selection.predicate ? Node(selection.predicate) : first_of(selection.conditions);
    }
    case PM_AND_NODE: return node.as<pm_and_node_t>().left;
    case PM_OR_NODE: return node.as<pm_or_node_t>().left;
    case PM_CALL_NODE: return node.as<pm_call_node_t>().receiver;
    case PM_LOCAL_VARIABLE_WRITE_NODE: return node.as<pm_local_variable_write_node_t>().value;
    case PM_INSTANCE_VARIABLE_WRITE_NODE: return node.as<pm_instance_variable_write_node_t>().value;
    case PM_CLASS_VARIABLE_WRITE_NODE: return node.as<pm_class_variable_write_node_t>().value;
    case PM_GLOBAL_VARIABLE_WRITE_NODE: return node.as<pm_global_variable_write_node_t>().value;
    case PM_CONSTANT_WRITE_NODE: return node.as<pm_constant_write_node_t>().value;
    case PM_MULTI_WRITE_NODE: return node.as<pm_multi_write_node_t>().value;
    case PM_ARRAY_NODE: return first_of(node.as<pm_array_node_t>().elements);
    case PM_HASH_NODE: return first_of(node.as<pm_hash_node_t>().elements);
    case PM_INTERPOLATED_STRING_NODE: {
      const auto& string = node.as<pm_interpolated_string_node_t>();
      Node part = first_of(string.parts);
      return string.opening_loc.start && part.is(PM_STRING_NODE) ? nullptr : part;
    }
    default: return nullptr;
  }
}

Node first_to_run(Node statement) {
  Node first = statement;
  while (Node part = leading_part(first)) first = part;
  return first.is(PM_BEGIN_NODE) ? nullptr : first;
}

}  // namespace shinku::compiler

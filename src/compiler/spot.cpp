#include "compiler/spot.h"

#include <algorithm>

namespace shinku::compiler {

namespace {

using Location = pm_location_t;

Location from_to(Location first, Location last) { return {first.start, last.end}; }

// With the dot before it, if that is on the same line.
Location with_operator(Location dot, Location name) {
  if (!dot.start || !name.start || std::find(dot.start, name.start, '\n') != name.start) return name;
  return from_to(dot, name);
}

// Of `+=`, only the `+`.
Location operator_of(Location assignment) { return {assignment.start, assignment.end - 1}; }

Location call_name(const pm_call_node_t& call) {
  Location name = with_operator(call.call_operator_loc, call.message_loc);
  return call.equal_loc.start && name.start ? from_to(name, call.equal_loc) : name;
}

Location name_of(Origin origin) {
  Node node = origin.node;
  switch (node.type()) {
    case PM_CALL_NODE: return call_name(node.as<pm_call_node_t>());
    case PM_CONSTANT_READ_NODE: return node->location;
    case PM_CONSTANT_PATH_NODE: {
      const auto& path = node.as<pm_constant_path_node_t>();
      return with_operator(path.delimiter_loc, path.name_loc);
    }
    case PM_CONSTANT_PATH_OPERATOR_WRITE_NODE: {
      const auto& write = node.as<pm_constant_path_operator_write_node_t>();
      return origin.is_read ? name_of({write.target}) : operator_of(write.binary_operator_loc);
    }
    case PM_LOCAL_VARIABLE_OPERATOR_WRITE_NODE:
      return operator_of(node.as<pm_local_variable_operator_write_node_t>().binary_operator_loc);
    case PM_CALL_OPERATOR_WRITE_NODE: {
      const auto& write = node.as<pm_call_operator_write_node_t>();
      Location name = with_operator(write.call_operator_loc, write.message_loc);
      return origin.is_read ? name : from_to(name, operator_of(write.binary_operator_loc));
    }
    case PM_INDEX_OPERATOR_WRITE_NODE: {
      const auto& write = node.as<pm_index_operator_write_node_t>();
      return from_to(write.opening_loc, origin.is_read ? write.closing_loc : operator_of(write.binary_operator_loc));
    }
    case PM_DEF_NODE: return with_operator(node.as<pm_def_node_t>().operator_loc, node.as<pm_def_node_t>().name_loc);
    case PM_LAMBDA_NODE: return node.as<pm_lambda_node_t>().operator_loc;
    case PM_BLOCK_NODE: return node.as<pm_block_node_t>().opening_loc;
    default: return {};
  }
}

Location arguments_of(Node node) {
  switch (node.type()) {
    case PM_CALL_NODE: {
      Node arguments = node.as<pm_call_node_t>().arguments;
      return arguments ? arguments->location : Location{};
    }
    case PM_LOCAL_VARIABLE_OPERATOR_WRITE_NODE:
      return node.as<pm_local_variable_operator_write_node_t>().value->location;
    case PM_CALL_OPERATOR_WRITE_NODE: return node.as<pm_call_operator_write_node_t>().value->location;
    case PM_INDEX_OPERATOR_WRITE_NODE: {
      const auto& write = node.as<pm_index_operator_write_node_t>();
      return {write.opening_loc.end, write.value->location.end};
    }
    default: return {};
  }
}

}  // namespace

std::optional<SourceSpan> spot_of(Origin origin, bool wants_arguments, const Source& source) {
  if (!origin.node) return std::nullopt;
  Location location = wants_arguments ? arguments_of(origin.node) : name_of(origin);
  if (!location.start) return std::nullopt;
  return SourceSpan{source.point(location.start), source.point(location.end)};
}

}  // namespace shinku::compiler

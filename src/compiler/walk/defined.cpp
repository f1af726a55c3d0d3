#include "compiler/walk/defined.h"

#include "compiler/walk/arguments.h"
#include "compiler/walk/calls.h"
#include "compiler/walk/conditions.h"
#include "compiler/walk/expressions.h"
#include "compiler/walk/operands.h"
#include "compiler/walk/places.h"

namespace shinku::compiler {

static void check_defined(FunctionBuilder& out, Node node, Label undefined, std::optional<Reg> value = {});

// `(x)` and `begin x end` are as defined as x.
static Node unwrapped(Node node) {
  while (true) {
    if (node.is(PM_PARENTHESES_NODE) && node.has(PM_PARENTHESES_NODE_FLAGS_MULTIPLE_STATEMENTS)) return node;
    node = without_parentheses(node);
    if (node.is(PM_IMPLICIT_NODE)) node = node.as<pm_implicit_node_t>().value;
    if (!node.is(PM_BEGIN_NODE)) return node;
    const auto& begin = node.as<pm_begin_node_t>();
    if (begin.rescue_clause || begin.else_clause || begin.ensure_clause) return node;
    if (!begin.statements || begin.statements->body.size != 1) return node;
    node = begin.statements->body.nodes[0];
  }
}

static std::string_view description_of(Node node) {
  switch (node.type()) {
    case PM_NIL_NODE: return "nil";
    case PM_SELF_NODE: return "self";
    case PM_TRUE_NODE: return "true";
    case PM_FALSE_NODE: return "false";
    case PM_LOCAL_VARIABLE_READ_NODE:
    case PM_IT_LOCAL_VARIABLE_READ_NODE: return "local-variable";
    case PM_INSTANCE_VARIABLE_READ_NODE: return "instance-variable";
    case PM_CLASS_VARIABLE_READ_NODE: return "class variable";
    case PM_GLOBAL_VARIABLE_READ_NODE:
    case PM_BACK_REFERENCE_READ_NODE:
    case PM_NUMBERED_REFERENCE_READ_NODE: return "global-variable";
    case PM_CONSTANT_READ_NODE:
    case PM_CONSTANT_PATH_NODE: return "constant";
    case PM_YIELD_NODE: return "yield";
    case PM_SUPER_NODE:
    case PM_FORWARDING_SUPER_NODE: return "super";
    case PM_MATCH_WRITE_NODE: return "method";
    case PM_CALL_NODE: return Node(node.as<pm_call_node_t>().block).is(PM_BLOCK_NODE) ? "expression" : "method";
    case PM_PARENTHESES_NODE: return node.as<pm_parentheses_node_t>().body ? "expression" : "nil";
    case PM_BEGIN_NODE: {
      const auto& begin = node.as<pm_begin_node_t>();
      return begin.statements || begin.rescue_clause || begin.ensure_clause ? "expression" : "nil";
    }
    default:
      return std::string_view(pm_node_type_to_str(node->type)).ends_with("_WRITE_NODE") ? "assignment" : "expression";
  }
}

void compile_defined(FunctionBuilder& out, Node node, Destination to) {
  Node expression = unwrapped(node.as<pm_defined_node_t>().value);
  if (to.is_discarded()) return;
  Label undefined = out.new_label();
  branch_on_defined(out, expression, undefined);
  out.deliver_literal(to, out.literals.string(description_of(expression), EncodingId::us_ascii));
  finish_skip(out, undefined, to);
}

static void check_call_defined(FunctionBuilder& out, Node node, Label undefined, std::optional<Reg> value) {
  const auto& source = node.as<pm_call_node_t>();
  std::string_view name = out.source.name(source.name);
  for (Node argument : nodes_of(source.arguments)) check_defined(out, argument, undefined);
  CallSetup call{out.registers.temporary()};
  if (source.receiver) {
    call.receiver = call.scratch;
    check_defined(out, source.receiver, undefined, call.receiver);
  }
  if (!source.receiver || Node(source.receiver).is(PM_SELF_NODE)) call.flags = CallFlags::allows_private;

  Reg result = out.registers.temporary();
  out.push_context();
  out.push_copy(call.receiver);
  out.push_symbol(name);
  if (source.receiver) {
    out.push_copy(self_register);
  } else {
    out.push_immediate(immediate::undefined_bits);
  }
  out.locator.point_at_call(node);
  out.emit_primitive(result, result, "syntax_method_defined?");
  out.emit(Opcode::branch_truthy, result, false, undefined);
  if (!value) return;
  out.registers.set_top(result);
  push_arguments(out, call, nodes_of(source.arguments), source.block);
  out.emit_call(call, name, *value);
}

// If `value` is given, it also evaluates the node into that temporary, running each part only once.
static void check_defined(FunctionBuilder& out, Node node, Label undefined, std::optional<Reg> value) {
  if (!node) return;
  if (is_out_of_stack(out.unit.options)) return out.unit.fail(node, "nesting too deep");
  TemporaryScope temporaries(out.registers);
  node = unwrapped(node);
  auto check_all = [&](const pm_node_list_t& list) {
    for (Node element : nodes_of(list)) check_defined(out, element, undefined);
  };
  switch (node.type()) {
    case PM_CALL_NODE:
      if (description_of(node) == "expression") break;
      return check_call_defined(out, node, undefined, value);
    case PM_CONSTANT_PATH_NODE: {
      const auto& path = node.as<pm_constant_path_node_t>();
      Place place{.kind = Place::scoped_constant, .node = node, .name = out.source.name(path.name)};
      place.receiver =
          path.parent ? out.registers.temporary() : constant_scope(out, nullptr, nullptr, Destination::discarded);
      check_defined(out, path.parent, undefined, place.receiver);
      check_place_defined(out, place, undefined);
      if (value) load_place(out, place, *value);
      return;
    }
    case PM_INSTANCE_VARIABLE_READ_NODE:
    case PM_CLASS_VARIABLE_READ_NODE:
    case PM_GLOBAL_VARIABLE_READ_NODE:
    case PM_CONSTANT_READ_NODE: check_place_defined(out, prepare_place(out, node, nullptr), undefined); break;
    case PM_BACK_REFERENCE_READ_NODE:
    case PM_NUMBERED_REFERENCE_READ_NODE: branch(out, node, false, undefined); break;
    case PM_YIELD_NODE: branch_on_block(out, false, undefined); break;
    case PM_SUPER_NODE:
    case PM_FORWARDING_SUPER_NODE: {
      Reg result = out.registers.temporary();
      out.push_context();
      out.push_copy(self_register);
      out.emit_primitive(result, result, "syntax_super_defined?");
      out.emit(Opcode::branch_truthy, result, false, undefined);
      break;
    }
    case PM_ARRAY_NODE: check_all(node.as<pm_array_node_t>().elements); break;
    case PM_HASH_NODE: check_all(node.as<pm_hash_node_t>().elements); break;
    case PM_KEYWORD_HASH_NODE: check_all(node.as<pm_keyword_hash_node_t>().elements); break;
    case PM_SPLAT_NODE: check_defined(out, node.as<pm_splat_node_t>().expression, undefined); break;
    case PM_ASSOC_SPLAT_NODE: check_defined(out, node.as<pm_assoc_splat_node_t>().value, undefined); break;
    case PM_ASSOC_NODE:
      check_defined(out, node.as<pm_assoc_node_t>().key, undefined);
      check_defined(out, node.as<pm_assoc_node_t>().value, undefined);
      break;
    default: break;
  }
  if (value) compile(out, node, *value);
}

void branch_on_defined(FunctionBuilder& out, Node expression, Label undefined) {
  TemporaryScope temporaries(out.registers);
  expression = unwrapped(expression);
  bool evaluates = expression.is(PM_CALL_NODE) || expression.is(PM_CONSTANT_PATH_NODE) ||
                   expression.is(PM_ARRAY_NODE) || expression.is(PM_HASH_NODE);
  if (!evaluates) return check_defined(out, expression, undefined);

  // An exception from evaluating a receiver means that the whole is undefined.
  Reg exception = out.registers.temporary(2);
  Label defined = out.new_label();
  out.regions.open_handler(Region::rescue, exception);
  check_defined(out, expression, undefined);
  Region region = out.regions.close();
  out.emit(Opcode::jump, defined);
  out.regions.start_handler(region);
  out.regions.finish_error_scope();
  out.emit(Opcode::restore_error, exception + 1);
  out.emit(Opcode::jump, undefined);
  out.bind(defined);
}

void check_place_defined(FunctionBuilder& out, const Place& place, Label undefined) {
  TemporaryScope temporaries(out.registers);
  Reg result = out.registers.temporary();
  std::string_view name = place.name;
  std::string_view primitive = "syntax_global_defined?";
  if (place.kind == Place::ivar) {
    primitive = "syntax_ivar_defined?";
    out.push_copy(self_register);
    if (out.unit.is_core()) name.remove_prefix(1);  // The core library's variables are hidden.
  } else if (place.kind == Place::scoped_constant) {
    primitive = "syntax_scoped_constant_defined?";
    out.push_copy(place.receiver);
  } else if (place.kind != Place::global) {
    primitive = place.kind == Place::constant ? "syntax_constant_defined?" : "syntax_class_variable_defined?";
    out.push_context();
  }
  out.push_symbol(name);
  out.locator.point_at(place.node);
  out.emit_primitive(result, result, primitive);
  out.emit(Opcode::branch_truthy, result, false, undefined);
}

}  // namespace shinku::compiler

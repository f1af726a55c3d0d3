// `defined?`. What it answers depends on the syntax alone; whether it answers may take tests at run time.
#include "compiler/function_compiler.h"

namespace shinku::compiler {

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

void FunctionCompiler::compile_defined(Node node, Destination to) {
  Node expression = unwrapped(node.as<pm_defined_node_t>().value);
  if (to.is_discarded()) return;
  Label undefined = new_label();
  branch_on_defined(expression, undefined);
  deliver_literal(to, string_literal(description_of(expression), EncodingId::us_ascii));
  finish_skip(undefined, to);
}

void FunctionCompiler::branch_on_defined(Node expression, Label undefined) {
  TemporaryScope temporaries(this);
  expression = unwrapped(expression);
  bool evaluates = expression.is(PM_CALL_NODE) || expression.is(PM_CONSTANT_PATH_NODE) ||
                   expression.is(PM_ARRAY_NODE) || expression.is(PM_HASH_NODE);
  if (!evaluates) return check_defined(expression, undefined);

  // An exception from evaluating a receiver means that the whole is undefined.
  Reg exception = temporary(2);
  Label defined = new_label();
  open_handler(Region::rescue, exception);
  check_defined(expression, undefined);
  Region region = close_handler();
  emit(Opcode::jump, defined);
  start_handler(region);
  finish_error_scope();
  emit(Opcode::restore_error, exception + 1);
  emit(Opcode::jump, undefined);
  bind(defined);
}

// If `value` is given, it also evaluates the node into that temporary, running each part only once.
void FunctionCompiler::check_defined(Node node, Label undefined, std::optional<Reg> value) {
  if (!node) return;
  if (is_out_of_stack(unit_.options)) return unit_.fail(node, "nesting too deep");
  TemporaryScope temporaries(this);
  node = unwrapped(node);
  auto check_all = [&](const pm_node_list_t& list) {
    for (Node element : nodes_of(list)) check_defined(element, undefined);
  };
  switch (node.type()) {
    case PM_CALL_NODE:
      if (description_of(node) == "expression") break;
      return check_call_defined(node, undefined, value);
    case PM_CONSTANT_PATH_NODE: {
      const auto& path = node.as<pm_constant_path_node_t>();
      Place place{.kind = Place::scoped_constant, .node = node, .name = source_.name(path.name)};
      place.receiver = path.parent ? temporary() : constant_scope(nullptr, nullptr, Destination::discarded);
      check_defined(path.parent, undefined, place.receiver);
      check_place_defined(place, undefined);
      if (value) load(place, *value);
      return;
    }
    case PM_INSTANCE_VARIABLE_READ_NODE:
    case PM_CLASS_VARIABLE_READ_NODE:
    case PM_GLOBAL_VARIABLE_READ_NODE:
    case PM_CONSTANT_READ_NODE: check_place_defined(prepare(node, nullptr), undefined); break;
    case PM_BACK_REFERENCE_READ_NODE:
    case PM_NUMBERED_REFERENCE_READ_NODE: branch(node, false, undefined); break;
    case PM_YIELD_NODE: branch_on_block(false, undefined); break;
    case PM_SUPER_NODE:
    case PM_FORWARDING_SUPER_NODE: {
      Reg result = temporary();
      push_context();
      push_copy(self_register);
      emit_primitive(result, result, "syntax_super_defined?");
      emit(Opcode::branch_truthy, result, false, undefined);
      break;
    }
    case PM_ARRAY_NODE: check_all(node.as<pm_array_node_t>().elements); break;
    case PM_HASH_NODE: check_all(node.as<pm_hash_node_t>().elements); break;
    case PM_KEYWORD_HASH_NODE: check_all(node.as<pm_keyword_hash_node_t>().elements); break;
    case PM_SPLAT_NODE: check_defined(node.as<pm_splat_node_t>().expression, undefined); break;
    case PM_ASSOC_SPLAT_NODE: check_defined(node.as<pm_assoc_splat_node_t>().value, undefined); break;
    case PM_ASSOC_NODE:
      check_defined(node.as<pm_assoc_node_t>().key, undefined);
      check_defined(node.as<pm_assoc_node_t>().value, undefined);
      break;
    default: break;
  }
  if (value) compile(node, *value);
}

void FunctionCompiler::check_call_defined(Node node, Label undefined, std::optional<Reg> value) {
  const auto& source = node.as<pm_call_node_t>();
  std::string_view name = source_.name(source.name);
  for (Node argument : nodes_of(source.arguments)) check_defined(argument, undefined);
  CallSetup call{temporary()};
  if (source.receiver) {
    call.receiver = call.scratch;
    check_defined(source.receiver, undefined, call.receiver);
  }
  if (!source.receiver || Node(source.receiver).is(PM_SELF_NODE)) call.flags = CallFlags::allows_private;

  Reg result = temporary();
  push_context();
  push_copy(call.receiver);
  push_symbol(name);
  source.receiver ? push_copy(self_register) : push_immediate(immediate::undefined_bits);
  locate_call(node);
  emit_primitive(result, result, "syntax_method_defined?");
  emit(Opcode::branch_truthy, result, false, undefined);
  if (!value) return;
  top_ = result;
  push_arguments(call, nodes_of(source.arguments), source.block);
  emit_call(call, name, *value);
}

void FunctionCompiler::check_place_defined(const Place& place, Label undefined) {
  TemporaryScope temporaries(this);
  Reg result = temporary();
  std::string_view name = place.name;
  std::string_view primitive = "syntax_global_defined?";
  if (place.kind == Place::ivar) {
    primitive = "syntax_ivar_defined?";
    push_copy(self_register);
    if (unit_.is_core()) name.remove_prefix(1);  // The core library's variables are hidden.
  } else if (place.kind == Place::scoped_constant) {
    primitive = "syntax_scoped_constant_defined?";
    push_copy(place.receiver);
  } else if (place.kind != Place::global) {
    primitive = place.kind == Place::constant ? "syntax_constant_defined?" : "syntax_class_variable_defined?";
    push_context();
  }
  push_symbol(name);
  locate(place.node);
  emit_primitive(result, result, primitive);
  emit(Opcode::branch_truthy, result, false, undefined);
}

}  // namespace shinku::compiler

// Dispatch on the kind of node.
#include "compiler/first_line.h"
#include "compiler/function_compiler.h"

namespace shinku::compiler {

// The four ways to assign each kind of variable.
#define VARIABLE_ASSIGNMENTS(TYPE, type)                                            \
  case PM_##TYPE##_WRITE_NODE:                                                      \
    return compile_assignment(node, node.as<pm_##type##_write_node_t>().value, to); \
    COMPOUND_ASSIGNMENTS(TYPE, type)
#define COMPOUND_ASSIGNMENTS(TYPE, type)                                                               \
  case PM_##TYPE##_AND_WRITE_NODE:                                                                     \
    return compile_logical_assignment(node, node.as<pm_##type##_and_write_node_t>().value, false, to); \
  case PM_##TYPE##_OR_WRITE_NODE:                                                                      \
    return compile_logical_assignment(node, node.as<pm_##type##_or_write_node_t>().value, true, to);   \
  case PM_##TYPE##_OPERATOR_WRITE_NODE:                                                                \
    return compile_operator_assignment(node, node.as<pm_##type##_operator_write_node_t>().value,       \
                                       node.as<pm_##type##_operator_write_node_t>().binary_operator, to);

void FunctionCompiler::compile_statements(Nodes statements, Destination to) {
  if (statements.empty()) return deliver_immediate(to, immediate::nil_bits);
  for (Node statement : statements.first(statements.size() - 1)) compile(statement, Destination::discarded);
  compile(statements.back(), to);
  end_statements();
}

// A missing node is nil.
void FunctionCompiler::compile(Node node, Destination to) {
  if (!node) return deliver_immediate(to, immediate::nil_bits);
  if (!demanded_.empty() && compile_demanded(node, to)) return;
  if (!begin_node(node, to.is_void())) return;
  bool has_parts = node.is(PM_ARRAY_NODE) || node.is(PM_HASH_NODE) || node.is(PM_LOCAL_VARIABLE_WRITE_NODE);
  if (has_parts && to.is_void() && is_inert(node)) return;
  TemporaryScope temporaries(this);
  Node outer = std::exchange(innermost_node_, node);
  compile_node(node, to);
  innermost_node_ = outer;
}

void FunctionCompiler::compile_node(Node node, Destination to) {
  switch (node.type()) {
    case PM_STATEMENTS_NODE: return compile_statements(nodes_of(node.as<pm_statements_node_t>().body), to);
    case PM_PARENTHESES_NODE: return compile(node.as<pm_parentheses_node_t>().body, to);
    case PM_ELSE_NODE: return compile(node.as<pm_else_node_t>().statements, to);
    case PM_IMPLICIT_NODE: return compile(node.as<pm_implicit_node_t>().value, to);
    case PM_EMBEDDED_STATEMENTS_NODE: return compile(node.as<pm_embedded_statements_node_t>().statements, to);
    case PM_EMBEDDED_VARIABLE_NODE: return compile(node.as<pm_embedded_variable_node_t>().variable, to);
    case PM_PINNED_EXPRESSION_NODE: return compile(node.as<pm_pinned_expression_node_t>().expression, to);
    case PM_PINNED_VARIABLE_NODE: return compile(node.as<pm_pinned_variable_node_t>().variable, to);
    case PM_SHAREABLE_CONSTANT_NODE: return compile_shareable_constant(node, to);
    case PM_PRE_EXECUTION_NODE:
      return deliver_immediate(to, immediate::nil_bits);  // compile_begin_blocks ran it first.

      VARIABLE_ASSIGNMENTS(LOCAL_VARIABLE, local_variable)
      VARIABLE_ASSIGNMENTS(INSTANCE_VARIABLE, instance_variable)
      VARIABLE_ASSIGNMENTS(CLASS_VARIABLE, class_variable)
      VARIABLE_ASSIGNMENTS(GLOBAL_VARIABLE, global_variable)
      VARIABLE_ASSIGNMENTS(CONSTANT, constant)
      VARIABLE_ASSIGNMENTS(CONSTANT_PATH, constant_path)
      COMPOUND_ASSIGNMENTS(CALL, call)
      COMPOUND_ASSIGNMENTS(INDEX, index)
    case PM_MULTI_WRITE_NODE: return compile_multiple_assignment(node, to);
    case PM_MATCH_WRITE_NODE: return compile_match_assignment(node, to);

    case PM_CALL_NODE: return compile_call(node, to);
    case PM_YIELD_NODE: return compile_yield(node, nodes_of(node.as<pm_yield_node_t>().arguments), to);
    case PM_SUPER_NODE:
    case PM_FORWARDING_SUPER_NODE: return compile_super(node, to);
    case PM_LAMBDA_NODE: return compile_block_primitive(node, "lambda", to);
    case PM_X_STRING_NODE:
    case PM_INTERPOLATED_X_STRING_NODE: return compile_command(node, to);
    case PM_FOR_NODE: {
      CallSetup call{window_for(to)};
      call.receiver = operand(node.as<pm_for_node_t>().collection, nullptr, call.scratch);
      push_block(call, node);
      locate(node);
      return emit_call(call, "each", to);
    }

    case PM_AND_NODE: return compile_logical(node.as<pm_and_node_t>().left, node.as<pm_and_node_t>().right, false, to);
    case PM_OR_NODE: return compile_logical(node.as<pm_or_node_t>().left, node.as<pm_or_node_t>().right, true, to);
    case PM_IF_NODE: {
      const auto& conditional = node.as<pm_if_node_t>();
      return compile_conditional(node, conditional.predicate, true, conditional.statements, conditional.subsequent, to);
    }
    case PM_UNLESS_NODE: {
      const auto& conditional = node.as<pm_unless_node_t>();
      return compile_conditional(node, conditional.predicate, false, conditional.statements, conditional.else_clause,
                                 to);
    }
    case PM_CASE_NODE: return compile_case(node, to);
    case PM_CASE_MATCH_NODE: return compile_case_match(node, to);
    case PM_MATCH_REQUIRED_NODE: return compile_required_match(node, to);
    case PM_MATCH_PREDICATE_NODE:
    case PM_FLIP_FLOP_NODE: return compile_boolean(node, to);
    case PM_DEFINED_NODE: return compile_defined(node, to);

    case PM_WHILE_NODE:
      return compile_loop(node, node.as<pm_while_node_t>().predicate, true, node.as<pm_while_node_t>().statements, to);
    case PM_UNTIL_NODE:
      return compile_loop(node, node.as<pm_until_node_t>().predicate, false, node.as<pm_until_node_t>().statements, to);
    case PM_BREAK_NODE: return compile_break(node);
    case PM_NEXT_NODE: return compile_next(node);
    case PM_REDO_NODE: return compile_restart(node, Region::loop);
    case PM_RETRY_NODE: return compile_restart(node, Region::retry);
    case PM_RETURN_NODE: return compile_return(node);
    case PM_BEGIN_NODE: return compile_begin(node, to);
    case PM_RESCUE_MODIFIER_NODE: return compile_rescue(node, to);

    case PM_DEF_NODE: return compile_method_definition(node, to);
    case PM_CLASS_NODE:
      return compile_module_definition(node, node.as<pm_class_node_t>().constant_path,
                                       node.as<pm_class_node_t>().superclass, to);
    case PM_MODULE_NODE: return compile_module_definition(node, node.as<pm_module_node_t>().constant_path, nullptr, to);
    case PM_SINGLETON_CLASS_NODE: return compile_singleton_class(node, to);
    case PM_ALIAS_METHOD_NODE:
    case PM_ALIAS_GLOBAL_VARIABLE_NODE: return compile_alias(node, to);
    case PM_UNDEF_NODE: return compile_undef(node, to);
    case PM_POST_EXECUTION_NODE: return compile_end_block(node, to);
    default: return compile_value(node, to);
  }
}

// Literals and variables.
void FunctionCompiler::compile_value(Node node, Destination to) {
  if (auto held = register_of(node)) return deliver(to, *held);
  if (auto bits = immediate_of(node)) return deliver_immediate(to, *bits);
  if (auto literal = literal_of(node)) return deliver_literal(to, *literal);
  if (to.is_discarded() && (variable_read_by(node) || node.is(PM_STRING_NODE))) return;

  Reg result = register_for(to);
  switch (node.type()) {
    case PM_LOCAL_VARIABLE_READ_NODE:
    case PM_IT_LOCAL_VARIABLE_READ_NODE: load_variable(*variable_read_by(node), result); break;
    case PM_CONSTANT_READ_NODE:
    case PM_INSTANCE_VARIABLE_READ_NODE:
    case PM_CLASS_VARIABLE_READ_NODE:
    case PM_GLOBAL_VARIABLE_READ_NODE:
    case PM_BACK_REFERENCE_READ_NODE: load(prepare(node, nullptr), result); break;
    case PM_CONSTANT_PATH_NODE: {
      const auto& path = node.as<pm_constant_path_node_t>();
      Reg scope = constant_scope(path.parent, nullptr, result);
      locate(node);
      emit(Opcode::get_scoped_constant, result, scope, name_index(source_.name(path.name)));
      break;
    }
    case PM_NUMBERED_REFERENCE_READ_NODE: {
      Reg scratch = window_for(result);
      push_literal(immediate_literal(int64_t{node.as<pm_numbered_reference_read_node_t>().number} * 2 + 1));
      emit_primitive(result, scratch, "syntax_numbered_reference");
      break;
    }

    case PM_STRING_NODE:
    case PM_SOURCE_FILE_NODE:
    case PM_INTERPOLATED_STRING_NODE: compile_string(node, result); break;
    case PM_INTERPOLATED_SYMBOL_NODE: {
      Reg scratch = window_for(result);
      compile_interpolation(nodes_of(node.as<pm_interpolated_symbol_node_t>().parts), source_.encoding(), temporary());
      emit_primitive(result, scratch, "to_symbol");
      break;
    }
    case PM_INTERPOLATED_REGULAR_EXPRESSION_NODE:
      compile_dynamic_regexp(node, nodes_of(node.as<pm_interpolated_regular_expression_node_t>().parts), result);
      break;
    case PM_MATCH_LAST_LINE_NODE:
    case PM_INTERPOLATED_MATCH_LAST_LINE_NODE: {
      CallSetup call{.scratch = window_for(result), .count = 1};
      call.receiver = call.scratch;
      if (node.is(PM_MATCH_LAST_LINE_NODE)) {
        deliver_literal(call.receiver, regexp_literal(node, node.as<pm_match_last_line_node_t>().unescaped));
      } else {
        compile_dynamic_regexp(node, nodes_of(node.as<pm_interpolated_match_last_line_node_t>().parts), call.receiver);
      }
      locate(node);
      emit(Opcode::get_global, temporary(), name_index("$_"));
      emit_call(call, "=~", result);
      break;
    }
    case PM_RANGE_NODE: compile_range(node, result); break;
    case PM_ARRAY_NODE: compile_array(nodes_of(node.as<pm_array_node_t>().elements), result); break;
    case PM_HASH_NODE: compile_hash(nodes_of(node.as<pm_hash_node_t>().elements), result); break;
    case PM_KEYWORD_HASH_NODE: compile_hash(nodes_of(node.as<pm_keyword_hash_node_t>().elements), result); break;
    default: unit_.fail(node, std::string("unexpected ") + pm_node_type_to_str(node->type));
  }
  deliver(to, result);
}

void FunctionCompiler::compile_to_local(Node node, Reg local) {
  if (writes_result_last(node)) return compile(node, local);
  TemporaryScope temporaries(this);
  deliver(local, push(node));
}

// False if code that may raise, jump or read a variable can run after the destination has been written.
bool FunctionCompiler::writes_result_last(Node node) {
  while (node) {
    switch (node.type()) {
      case PM_STATEMENTS_NODE: {
        Nodes statements = nodes_of(node.as<pm_statements_node_t>().body);
        node = statements.empty() ? nullptr : statements.back();
        break;
      }
      case PM_PARENTHESES_NODE: node = node.as<pm_parentheses_node_t>().body; break;
      case PM_ELSE_NODE: node = node.as<pm_else_node_t>().statements; break;
      case PM_AND_NODE: node = node.as<pm_and_node_t>().right; break;
      case PM_OR_NODE: node = node.as<pm_or_node_t>().right; break;
      case PM_IF_NODE:
        if (!writes_result_last(node.as<pm_if_node_t>().statements)) return false;
        node = node.as<pm_if_node_t>().subsequent;
        break;
      case PM_UNLESS_NODE:
      case PM_CASE_NODE:
      case PM_CASE_MATCH_NODE:
      case PM_WHILE_NODE:
      case PM_UNTIL_NODE:
      case PM_BEGIN_NODE:
      case PM_RESCUE_MODIFIER_NODE: return false;
      default: return true;
    }
  }
  return true;
}

}  // namespace shinku::compiler

#include "compiler/walk/expressions.h"

#include "compiler/first_line.h"
#include "compiler/walk/arguments.h"
#include "compiler/walk/assignment.h"
#include "compiler/walk/calls.h"
#include "compiler/walk/conditions.h"
#include "compiler/walk/defined.h"
#include "compiler/walk/definitions.h"
#include "compiler/walk/exceptions.h"
#include "compiler/walk/jumps.h"
#include "compiler/walk/literals.h"
#include "compiler/walk/operands.h"
#include "compiler/walk/patterns.h"
#include "compiler/walk/places.h"

namespace shinku::compiler {

bool begin_node(FunctionBuilder& out, Node node, bool is_void) {
  if (is_out_of_stack(out.unit.options)) out.unit.fail(node, "nesting too deep");
  if (out.unit.error) return false;
  out.lines.begin_node(node, is_void);
  return true;
}

// The four ways to assign each kind of variable.
#define VARIABLE_ASSIGNMENTS(TYPE, type)                                                 \
  case PM_##TYPE##_WRITE_NODE:                                                           \
    return compile_assignment(out, node, node.as<pm_##type##_write_node_t>().value, to); \
    COMPOUND_ASSIGNMENTS(TYPE, type)
#define COMPOUND_ASSIGNMENTS(TYPE, type)                                                                    \
  case PM_##TYPE##_AND_WRITE_NODE:                                                                          \
    return compile_logical_assignment(out, node, node.as<pm_##type##_and_write_node_t>().value, false, to); \
  case PM_##TYPE##_OR_WRITE_NODE:                                                                           \
    return compile_logical_assignment(out, node, node.as<pm_##type##_or_write_node_t>().value, true, to);   \
  case PM_##TYPE##_OPERATOR_WRITE_NODE:                                                                     \
    return compile_operator_assignment(out, node, node.as<pm_##type##_operator_write_node_t>().value,       \
                                       node.as<pm_##type##_operator_write_node_t>().binary_operator, to);

static void compile_statements(FunctionBuilder& out, Nodes statements, Destination to) {
  if (statements.empty()) return out.deliver_immediate(to, immediate::nil_bits);
  for (Node statement : statements.first(statements.size() - 1)) compile(out, statement, Destination::discarded);
  compile(out, statements.back(), to);
  out.lines.end_statements();
}

// Literals and variables.
static void compile_value(FunctionBuilder& out, Node node, Destination to) {
  if (auto held = out.variables.register_of(node)) return out.deliver(to, *held);
  if (auto bits = immediate_of(node)) return out.deliver_immediate(to, *bits);
  if (auto literal = out.literals.of(node)) return out.deliver_literal(to, *literal);
  if (to.is_discarded() && (out.variables.read_by(node) || node.is(PM_STRING_NODE))) return;

  Reg result = out.registers.register_for(to);
  switch (node.type()) {
    case PM_LOCAL_VARIABLE_READ_NODE:
    case PM_IT_LOCAL_VARIABLE_READ_NODE: out.variables.load(*out.variables.read_by(node), result); break;
    case PM_CONSTANT_READ_NODE:
    case PM_INSTANCE_VARIABLE_READ_NODE:
    case PM_CLASS_VARIABLE_READ_NODE:
    case PM_GLOBAL_VARIABLE_READ_NODE:
    case PM_BACK_REFERENCE_READ_NODE: load_place(out, prepare_place(out, node, nullptr), result); break;
    case PM_CONSTANT_PATH_NODE: {
      const auto& path = node.as<pm_constant_path_node_t>();
      Reg scope = constant_scope(out, path.parent, nullptr, result);
      out.locator.point_at(node);
      out.emit(Opcode::get_scoped_constant, result, scope, out.literals.name(out.source.name(path.name)));
      break;
    }
    case PM_NUMBERED_REFERENCE_READ_NODE: {
      Reg scratch = out.registers.window_for(result);
      out.push_literal(out.literals.immediate(int64_t{node.as<pm_numbered_reference_read_node_t>().number} * 2 + 1));
      out.emit_primitive(result, scratch, "syntax_numbered_reference");
      break;
    }

    case PM_STRING_NODE:
    case PM_SOURCE_FILE_NODE:
    case PM_INTERPOLATED_STRING_NODE: compile_string(out, node, result); break;
    case PM_INTERPOLATED_SYMBOL_NODE: {
      Reg scratch = out.registers.window_for(result);
      compile_interpolation(out, nodes_of(node.as<pm_interpolated_symbol_node_t>().parts), out.source.encoding(),
                            out.registers.temporary());
      out.emit_primitive(result, scratch, "to_symbol");
      break;
    }
    case PM_INTERPOLATED_REGULAR_EXPRESSION_NODE:
      compile_dynamic_regexp(out, node, nodes_of(node.as<pm_interpolated_regular_expression_node_t>().parts), result);
      break;
    case PM_MATCH_LAST_LINE_NODE:
    case PM_INTERPOLATED_MATCH_LAST_LINE_NODE: {
      CallSetup call{.scratch = out.registers.window_for(result), .count = 1};
      call.receiver = call.scratch;
      if (node.is(PM_MATCH_LAST_LINE_NODE)) {
        out.deliver_literal(call.receiver, out.literals.regexp(node, node.as<pm_match_last_line_node_t>().unescaped));
      } else {
        compile_dynamic_regexp(out, node, nodes_of(node.as<pm_interpolated_match_last_line_node_t>().parts),
                               call.receiver);
      }
      out.locator.point_at(node);
      out.emit(Opcode::get_global, out.registers.temporary(), out.literals.name("$_"));
      out.emit_call(call, "=~", result);
      break;
    }
    case PM_RANGE_NODE: compile_range(out, node, result); break;
    case PM_ARRAY_NODE: compile_array(out, nodes_of(node.as<pm_array_node_t>().elements), result); break;
    case PM_HASH_NODE: compile_hash(out, nodes_of(node.as<pm_hash_node_t>().elements), result); break;
    case PM_KEYWORD_HASH_NODE: compile_hash(out, nodes_of(node.as<pm_keyword_hash_node_t>().elements), result); break;
    default: out.unit.fail(node, std::string("unexpected ") + pm_node_type_to_str(node->type));
  }
  out.deliver(to, result);
}

static void compile_node(FunctionBuilder& out, Node node, Destination to) {
  switch (node.type()) {
    case PM_STATEMENTS_NODE: return compile_statements(out, nodes_of(node.as<pm_statements_node_t>().body), to);
    case PM_PARENTHESES_NODE: return compile(out, node.as<pm_parentheses_node_t>().body, to);
    case PM_ELSE_NODE: return compile(out, node.as<pm_else_node_t>().statements, to);
    case PM_IMPLICIT_NODE: return compile(out, node.as<pm_implicit_node_t>().value, to);
    case PM_EMBEDDED_STATEMENTS_NODE: return compile(out, node.as<pm_embedded_statements_node_t>().statements, to);
    case PM_EMBEDDED_VARIABLE_NODE: return compile(out, node.as<pm_embedded_variable_node_t>().variable, to);
    case PM_PINNED_EXPRESSION_NODE: return compile(out, node.as<pm_pinned_expression_node_t>().expression, to);
    case PM_PINNED_VARIABLE_NODE: return compile(out, node.as<pm_pinned_variable_node_t>().variable, to);
    case PM_SHAREABLE_CONSTANT_NODE: return compile_shareable_constant(out, node, to);
    case PM_PRE_EXECUTION_NODE:
      return out.deliver_immediate(to, immediate::nil_bits);  // compile_begin_blocks ran it first.

      VARIABLE_ASSIGNMENTS(LOCAL_VARIABLE, local_variable)
      VARIABLE_ASSIGNMENTS(INSTANCE_VARIABLE, instance_variable)
      VARIABLE_ASSIGNMENTS(CLASS_VARIABLE, class_variable)
      VARIABLE_ASSIGNMENTS(GLOBAL_VARIABLE, global_variable)
      VARIABLE_ASSIGNMENTS(CONSTANT, constant)
      VARIABLE_ASSIGNMENTS(CONSTANT_PATH, constant_path)
      COMPOUND_ASSIGNMENTS(CALL, call)
      COMPOUND_ASSIGNMENTS(INDEX, index)
    case PM_MULTI_WRITE_NODE: return compile_multiple_assignment(out, node, to);
    case PM_MATCH_WRITE_NODE: return compile_match_assignment(out, node, to);

    case PM_CALL_NODE: return compile_call(out, node, to);
    case PM_YIELD_NODE: return compile_yield(out, node, nodes_of(node.as<pm_yield_node_t>().arguments), to);
    case PM_SUPER_NODE:
    case PM_FORWARDING_SUPER_NODE: return compile_super(out, node, to);
    case PM_LAMBDA_NODE: return compile_block_primitive(out, node, "lambda", to);
    case PM_X_STRING_NODE:
    case PM_INTERPOLATED_X_STRING_NODE: return compile_command(out, node, to);
    case PM_FOR_NODE: {
      CallSetup call{out.registers.window_for(to)};
      call.receiver = operand(out, node.as<pm_for_node_t>().collection, nullptr, call.scratch);
      push_block(out, call, node);
      out.locator.point_at(node);
      return out.emit_call(call, "each", to);
    }

    case PM_AND_NODE:
      return compile_logical(out, node.as<pm_and_node_t>().left, node.as<pm_and_node_t>().right, false, to);
    case PM_OR_NODE: return compile_logical(out, node.as<pm_or_node_t>().left, node.as<pm_or_node_t>().right, true, to);
    case PM_IF_NODE: {
      const auto& conditional = node.as<pm_if_node_t>();
      return compile_conditional(out, node, conditional.predicate, true, conditional.statements, conditional.subsequent,
                                 to);
    }
    case PM_UNLESS_NODE: {
      const auto& conditional = node.as<pm_unless_node_t>();
      return compile_conditional(out, node, conditional.predicate, false, conditional.statements,
                                 conditional.else_clause, to);
    }
    case PM_CASE_NODE: return compile_case(out, node, to);
    case PM_CASE_MATCH_NODE: return compile_case_match(out, node, to);
    case PM_MATCH_REQUIRED_NODE: return compile_required_match(out, node, to);
    case PM_MATCH_PREDICATE_NODE:
    case PM_FLIP_FLOP_NODE: return compile_boolean(out, node, to);
    case PM_DEFINED_NODE: return compile_defined(out, node, to);

    case PM_WHILE_NODE:
      return compile_loop(out, node, node.as<pm_while_node_t>().predicate, true, node.as<pm_while_node_t>().statements,
                          to);
    case PM_UNTIL_NODE:
      return compile_loop(out, node, node.as<pm_until_node_t>().predicate, false, node.as<pm_until_node_t>().statements,
                          to);
    case PM_BREAK_NODE: return compile_break(out, node);
    case PM_NEXT_NODE: return compile_next(out, node);
    case PM_REDO_NODE: return compile_restart(out, node, Region::loop);
    case PM_RETRY_NODE: return compile_restart(out, node, Region::retry);
    case PM_RETURN_NODE: return compile_return(out, node);
    case PM_BEGIN_NODE: return compile_begin(out, node, to);
    case PM_RESCUE_MODIFIER_NODE: return compile_rescue(out, node, to);

    case PM_DEF_NODE: return compile_method_definition(out, node, to);
    case PM_CLASS_NODE:
      return compile_module_definition(out, node, node.as<pm_class_node_t>().constant_path,
                                       node.as<pm_class_node_t>().superclass, to);
    case PM_MODULE_NODE:
      return compile_module_definition(out, node, node.as<pm_module_node_t>().constant_path, nullptr, to);
    case PM_SINGLETON_CLASS_NODE: return compile_singleton_class(out, node, to);
    case PM_ALIAS_METHOD_NODE:
    case PM_ALIAS_GLOBAL_VARIABLE_NODE: return compile_alias(out, node, to);
    case PM_UNDEF_NODE: return compile_undef(out, node, to);
    case PM_POST_EXECUTION_NODE: return compile_end_block(out, node, to);
    default: return compile_value(out, node, to);
  }
}

void compile(FunctionBuilder& out, Node node, Destination to) {
  if (!node) return out.deliver_immediate(to, immediate::nil_bits);
  if (auto name = out.shareable.take_demand(node)) return compile_demanded(out, node, *name, to);
  if (!begin_node(out, node, to.is_void())) return;
  bool has_parts = node.is(PM_ARRAY_NODE) || node.is(PM_HASH_NODE) || node.is(PM_LOCAL_VARIABLE_WRITE_NODE);
  if (has_parts && to.is_void() && is_inert(node)) return;
  TemporaryScope temporaries(out.registers);
  Node outer = out.locator.enter(node);
  compile_node(out, node, to);
  out.locator.leave(outer);
}

}  // namespace shinku::compiler

#include "compiler/walk/functions.h"

#include "compiler/walk/calls.h"
#include "compiler/walk/expressions.h"
#include "compiler/walk/jumps.h"
#include "compiler/walk/operands.h"
#include "compiler/walk/places.h"

namespace shinku::compiler {

static void compile_function_body(FunctionBuilder& out, Node body) {
  if (out.scope.returns) {
    // The code around it tells a `return` from the end of the body by the size of this Array.
    Reg result = push(out, body);
    out.emit(Opcode::new_array, result, result, 1);
    return out.emit(Opcode::leave, result);
  }
  if (!out.unit.scopes.is_restarted(out.node)) return compile(out, body, Destination::returned);
  Label header = out.bind_loop_header();
  Label redo = out.new_label();
  out.regions.set_block_redo(redo);
  compile(out, body, Destination::returned);
  close_loop(out, redo, header);
}

static void describe_function(FunctionBuilder& out, uint32_t parent_index) {
  FunctionImage& image = out.draft.image;
  image.name = no_index;
  image.parent = parent_index;
  image.kind = out.scope.kind;
  image.flags = out.scope.flags;
  image.local_count = out.scope.local_register_count;
  image.env_slot_count = out.scope.env_slot_count;
  image.parameters = out.scope.parameters;
  image.start = out.source.point(out.node->location.start);
  if (out.node.is(PM_LAMBDA_NODE)) {
    // It starts after the arrow, but is said to be on the line where its body opens.
    const auto& lambda = out.node.as<pm_lambda_node_t>();
    bool has_list = Node(lambda.parameters).is(PM_BLOCK_PARAMETERS_NODE);
    image.start = out.source.point(has_list ? lambda.parameters->location.start : lambda.operator_loc.end);
    if (SourcePoint opening = out.source.point(lambda.opening_loc.start); opening.line != image.start.line)
      image.start = opening;
  }
  image.end = out.source.point(out.node->location.end);
  for (const Keyword& keyword : out.scope.keywords)
    out.draft.keywords.push_back({out.literals.name(keyword.name), keyword.required});
  for (std::string_view name : out.scope.parameter_names) {
    out.draft.parameter_names.push_back(name.empty() ? no_index : out.literals.name(name));
  }
  for (const Local& local : out.scope.locals) {
    if (!out.unit.is_core())
      out.draft.locals.push_back({out.literals.name(local.name), static_cast<uint16_t>(local.index)});
  }
  std::unordered_set<std::string_view> seen;
  for (std::string_view name : out.scope.assigned_ivars) {
    if (seen.insert(name).second) out.draft.assigned_ivars.push_back(out.literals.name(name));
  }
}

static void compile_default(FunctionBuilder& out, uint32_t position, Node value) {
  const Local& local = out.scope.locals[position];
  Reg parameter = position + 1;
  bool stays_undefined = value.is(PM_CALL_NODE) && is_primitive_receiver(out, value.as<pm_call_node_t>().receiver) &&
                         out.source.name(value.as<pm_call_node_t>().name) == "undefined";
  if (!stays_undefined) {
    Label passed = out.new_label();
    out.emit(Opcode::branch_immediate, parameter, immediate::undefined_bits, false, passed);
    // A default that is not a literal may read its own parameter.
    if (!value.has(PM_NODE_FLAG_STATIC_LITERAL)) out.deliver_immediate(parameter, immediate::nil_bits);
    compile_to_local(out, value, parameter);
    out.bind(passed);
  }
  out.variables.store({&out.scope, &local}, parameter);
}

static void compile_parameters(FunctionBuilder& out, Node parameters) {
  const pm_parameters_node_t* list = written_parameters(parameters);
  uint32_t count = out.scope.parameter_registers();
  const ParametersImage& shape = out.scope.parameters;
  std::vector<Node> defaults(count);
  std::vector<std::pair<uint32_t, Node>> patterns;
  if (list) {
    auto find_patterns = [&](const pm_node_list_t& required, uint32_t position) {
      for (Node each : nodes_of(required)) {
        if (each.is(PM_MULTI_TARGET_NODE)) patterns.emplace_back(position, each);
        position++;
      }
    };
    find_patterns(list->requireds, 0);
    find_patterns(list->posts, shape.positional_registers() - shape.post);
    uint32_t position = shape.required;
    for (Node each : nodes_of(list->optionals)) defaults[position++] = each.as<pm_optional_parameter_node_t>().value;
    position = shape.positional_registers();
    for (Node each : nodes_of(list->keywords)) {
      if (each.is(PM_OPTIONAL_KEYWORD_PARAMETER_NODE)) {
        defaults[position] = each.as<pm_optional_keyword_parameter_node_t>().value;
      }
      position++;
    }
  }

  for (uint32_t position = 0; position < count; position++) {
    if (!defaults[position]) out.variables.store({&out.scope, &out.scope.locals[position]}, position + 1);
  }
  if (const Local* block = out.scope.block_parameter(); block && !block->lazy_block) {
    TemporaryScope temporaries(out.registers);
    Reg proc = out.registers.temporary();
    out.emit(Opcode::load_passed_block, proc);
    out.emit(Opcode::to_proc, proc, proc);
    out.variables.store({&out.scope, block}, proc);
  }
  for (uint32_t position = 0; position < count; position++) {
    if (defaults[position]) compile_default(out, position, defaults[position]);
  }
  for (auto [position, pattern] : patterns) store_place(out, prepare_place(out, pattern, nullptr), position + 1);
  for (uint32_t position = 0; position < count && out.scope.has(FunctionImage::walks_objects); position++) {
    if (out.scope.locals[position].in_env) out.deliver_immediate(position + 1, immediate::nil_bits);
  }
}

static void compile_loop_parameters(FunctionBuilder& out, Node index) {
  TemporaryScope temporaries(out.registers);
  Place place = prepare_place(out, index, nullptr);
  if (place.kind != Place::multiple) return store_place(out, place, 1);
  if (out.scope.parameters.positional_registers() == 1 && place.rest_index == 0) {
    // A block with only a rest parameter does not spread a lone Array, but `for *all in` does.
    Label spread = out.new_label();
    Reg first = out.push_integer(0);
    out.emit(Opcode::array_size, out.registers.temporary(), 1);
    out.emit(Opcode::branch_equal_int, first + 1, 1, false, spread);
    out.emit(Opcode::array_at, 1, 1, first);
    out.bind(spread);
    return store_place(out, place, 1);
  }
  for (size_t position = 0; position < place.parts.size(); position++)
    store_place(out, place.parts[position], position + 1);
}

static void compile_begin_blocks(FunctionBuilder& out, Node statements) {
  if (!statements) return;
  for (Node statement : nodes_of(statements.as<pm_statements_node_t>().body)) {
    if (statement.is(PM_WHILE_NODE)) compile_begin_blocks(out, statement.as<pm_while_node_t>().statements);  // From -n.
    if (!statement.is(PM_PRE_EXECUTION_NODE)) continue;
    compile_begin_blocks(out, statement.as<pm_pre_execution_node_t>().statements);
    out.lines.set_statement_line(out.source.line(statement));
    compile(out, statement.as<pm_pre_execution_node_t>().statements, Destination::discarded);
  }
}

static void build_function(FunctionBuilder& out, uint32_t parent_index) {
  describe_function(out, parent_index);
  out.set_line(out.draft.image.start.line);
  out.locator.note_origin({out.node});
  auto named = [&](const auto& definition) {
    out.draft.image.name = out.literals.name(out.source.name(definition.name));
    return Node(definition.body);
  };
  auto with_parameters = [&](const auto& function) {
    compile_parameters(out, function.parameters);
    return Node(function.body);
  };
  Node body;
  switch (out.node.type()) {
    case PM_DEF_NODE:
      named(out.node.as<pm_def_node_t>());
      body = with_parameters(out.node.as<pm_def_node_t>());
      break;
    case PM_BLOCK_NODE: body = with_parameters(out.node.as<pm_block_node_t>()); break;
    case PM_LAMBDA_NODE: body = with_parameters(out.node.as<pm_lambda_node_t>()); break;
    case PM_CLASS_NODE: body = named(out.node.as<pm_class_node_t>()); break;
    case PM_MODULE_NODE: body = named(out.node.as<pm_module_node_t>()); break;
    case PM_SINGLETON_CLASS_NODE: body = out.node.as<pm_singleton_class_node_t>().body; break;
    case PM_POST_EXECUTION_NODE: body = out.node.as<pm_post_execution_node_t>().statements; break;
    case PM_FOR_NODE:
      compile_loop_parameters(out, out.node.as<pm_for_node_t>().index);
      body = out.node.as<pm_for_node_t>().statements;
      break;
    default: body = out.node.as<pm_program_node_t>().statements;
  }
  if (out.node.is(PM_PROGRAM_NODE)) {
    compile_begin_blocks(out, body);
  } else {
    out.coverage.count_call(out, out.scope);
    out.add_entry_event();
  }
  compile_function_body(out, body);
  if (out.registers.count() > UINT16_MAX || out.scope.env_slot_count > UINT16_MAX)
    out.unit.fail(out.node, "too many local variables");
  out.draft.image.register_count = out.registers.count();
}

uint32_t compile_function(Compilation& unit, Node node, uint32_t parent_index) {
  Scope& scope = unit.scopes.of(node);
  if (scope.function_index == no_index) {
    scope.function_index = unit.writer.add_function();
    FunctionBuilder out(unit, node, scope);
    build_function(out, parent_index);
  }
  return scope.function_index;
}

}  // namespace shinku::compiler

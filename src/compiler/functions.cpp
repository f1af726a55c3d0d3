// Whole functions with their parameters, and the definitions that hold them.
#include "compiler/function_compiler.h"

namespace shinku::compiler {

void Compilation::fail(Node node, std::string_view message) {
  if (error) return;
  std::string place = std::string(options.path) + ":" + std::to_string(source.line(node)) + ": ";
  error = CompileError{CompileError::Kind::syntax, place.append(message)};
}

uint32_t compile_function(Compilation& unit, Node node, uint32_t parent_index) {
  Scope& scope = unit.scopes.of(node);
  if (scope.function_index == no_index) {
    scope.function_index = unit.writer.add_function();
    FunctionCompiler(unit, node, scope).run(parent_index);
  }
  return scope.function_index;
}

FunctionCompiler::FunctionCompiler(Compilation& unit, Node node, Scope& scope)
    : Assembler(unit.writer.function(scope.function_index)),
      unit_(unit),
      source_(unit.source),
      node_(node),
      scope_(scope),
      function_(unit.writer.function(scope.function_index)),
      top_(scope.local_register_count),
      register_count_(top_) {}

void FunctionCompiler::run(uint32_t parent_index) {
  describe(parent_index);
  set_line(function_.image.start.line);
  note_origin({node_});
  auto named = [&](const auto& definition) {
    function_.image.name = name_index(source_.name(definition.name));
    return Node(definition.body);
  };
  auto with_parameters = [&](const auto& function) {
    compile_parameters(function.parameters);
    return Node(function.body);
  };
  Node body;
  switch (node_.type()) {
    case PM_DEF_NODE:
      named(node_.as<pm_def_node_t>());
      body = with_parameters(node_.as<pm_def_node_t>());
      break;
    case PM_BLOCK_NODE: body = with_parameters(node_.as<pm_block_node_t>()); break;
    case PM_LAMBDA_NODE: body = with_parameters(node_.as<pm_lambda_node_t>()); break;
    case PM_CLASS_NODE: body = named(node_.as<pm_class_node_t>()); break;
    case PM_MODULE_NODE: body = named(node_.as<pm_module_node_t>()); break;
    case PM_SINGLETON_CLASS_NODE: body = node_.as<pm_singleton_class_node_t>().body; break;
    case PM_POST_EXECUTION_NODE: body = node_.as<pm_post_execution_node_t>().statements; break;
    case PM_FOR_NODE:
      compile_loop_parameters(node_.as<pm_for_node_t>().index);
      body = node_.as<pm_for_node_t>().statements;
      break;
    default: body = node_.as<pm_program_node_t>().statements;
  }
  if (node_.is(PM_PROGRAM_NODE)) {
    compile_begin_blocks(body);
  } else {
    count_call();
    add_entry_event();
  }
  compile_function_body(body);
  if (register_count_ > UINT16_MAX || scope_.env_slot_count > UINT16_MAX) unit_.fail(node_, "too many local variables");
  function_.image.register_count = register_count_;
}

void FunctionCompiler::describe(uint32_t parent_index) {
  FunctionImage& image = function_.image;
  image.name = no_index;
  image.parent = parent_index;
  image.kind = scope_.kind;
  image.flags = scope_.flags;
  image.local_count = scope_.local_register_count;
  image.env_slot_count = scope_.env_slot_count;
  image.parameters = scope_.parameters;
  image.start = source_.point(node_->location.start);
  if (node_.is(PM_LAMBDA_NODE)) {
    // It starts after the arrow, but is said to be on the line where its body opens.
    const auto& lambda = node_.as<pm_lambda_node_t>();
    bool has_list = Node(lambda.parameters).is(PM_BLOCK_PARAMETERS_NODE);
    image.start = source_.point(has_list ? lambda.parameters->location.start : lambda.operator_loc.end);
    if (SourcePoint opening = source_.point(lambda.opening_loc.start); opening.line != image.start.line)
      image.start = opening;
  }
  image.end = source_.point(node_->location.end);
  for (const Keyword& keyword : scope_.keywords)
    function_.keywords.push_back({name_index(keyword.name), keyword.required});
  for (std::string_view name : scope_.parameter_names) {
    function_.parameter_names.push_back(name.empty() ? no_index : name_index(name));
  }
  for (const Local& local : scope_.locals) {
    if (!unit_.is_core()) function_.locals.push_back({name_index(local.name), static_cast<uint16_t>(local.index)});
  }
  std::unordered_set<std::string_view> seen;
  for (std::string_view name : scope_.assigned_ivars) {
    if (seen.insert(name).second) function_.assigned_ivars.push_back(name_index(name));
  }
}

void FunctionCompiler::compile_parameters(Node parameters) {
  const pm_parameters_node_t* list = written_parameters(parameters);
  uint32_t count = scope_.parameter_registers();
  const ParametersImage& shape = scope_.parameters;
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
    if (!defaults[position]) store_variable({&scope_, &scope_.locals[position]}, position + 1);
  }
  if (const Local* block = scope_.block_parameter(); block && !block->lazy_block) {
    TemporaryScope temporaries(this);
    Reg proc = temporary();
    emit(Opcode::load_passed_block, proc);
    emit(Opcode::to_proc, proc, proc);
    store_variable({&scope_, block}, proc);
  }
  for (uint32_t position = 0; position < count; position++) {
    if (defaults[position]) compile_default(position, defaults[position]);
  }
  for (auto [position, pattern] : patterns) store(prepare(pattern, nullptr), position + 1);
  for (uint32_t position = 0; position < count && scope_.has(FunctionImage::walks_objects); position++) {
    if (scope_.locals[position].in_env) deliver_immediate(position + 1, immediate::nil_bits);
  }
}

void FunctionCompiler::compile_default(uint32_t position, Node value) {
  const Local& local = scope_.locals[position];
  Reg parameter = position + 1;
  bool stays_undefined = value.is(PM_CALL_NODE) && is_primitive_receiver(value.as<pm_call_node_t>().receiver) &&
                         source_.name(value.as<pm_call_node_t>().name) == "undefined";
  if (!stays_undefined) {
    Label passed = new_label();
    emit(Opcode::branch_immediate, parameter, immediate::undefined_bits, false, passed);
    // A default that is not a literal may read its own parameter.
    if (!value.has(PM_NODE_FLAG_STATIC_LITERAL)) deliver_immediate(parameter, immediate::nil_bits);
    compile_to_local(value, parameter);
    bind(passed);
  }
  store_variable({&scope_, &local}, parameter);
}

void FunctionCompiler::compile_loop_parameters(Node index) {
  TemporaryScope temporaries(this);
  Place place = prepare(index, nullptr);
  if (place.kind != Place::multiple) return store(place, 1);
  if (scope_.parameters.positional_registers() == 1 && place.rest_index == 0) {
    // A block with only a rest parameter does not spread a lone Array, but `for *all in` does.
    Label spread = new_label();
    Reg first = push_integer(0);
    emit(Opcode::array_size, temporary(), 1);
    emit(Opcode::branch_equal_int, first + 1, 1, false, spread);
    emit(Opcode::array_at, 1, 1, first);
    bind(spread);
    return store(place, 1);
  }
  for (size_t position = 0; position < place.parts.size(); position++) store(place.parts[position], position + 1);
}

void FunctionCompiler::compile_begin_blocks(Node statements) {
  if (!statements) return;
  for (Node statement : nodes_of(statements.as<pm_statements_node_t>().body)) {
    if (statement.is(PM_WHILE_NODE)) compile_begin_blocks(statement.as<pm_while_node_t>().statements);  // From -n.
    if (!statement.is(PM_PRE_EXECUTION_NODE)) continue;
    compile_begin_blocks(statement.as<pm_pre_execution_node_t>().statements);
    statement_line_ = source_.line(statement);
    compile(statement.as<pm_pre_execution_node_t>().statements, Destination::discarded);
  }
}

Reg FunctionCompiler::push_function(Node node) {
  emit(Opcode::load_function, top_, compile_function(unit_, node, scope_.function_index));
  return temporary();
}

void FunctionCompiler::compile_method_definition(Node node, Destination to) {
  Node receiver = node.as<pm_def_node_t>().receiver;
  Reg scratch = window_for(to);
  if (is_primitive_receiver(receiver)) {
    push_function(node);
    return emit_primitive(to, scratch, "define_primitive");
  }
  push_context();
  push_function(node);
  if (receiver) push(receiver);
  locate(node);
  emit_primitive(to, scratch, receiver ? "syntax_def_singleton" : "syntax_def");
}

void FunctionCompiler::compile_module_definition(Node node, Node path, Node superclass, Destination to) {
  Reg scratch = window_for(to);
  push_context();
  push_function(node);
  if (path.is(PM_CONSTANT_PATH_NODE)) {
    Reg slot = temporary();
    deliver(slot, constant_scope(path.as<pm_constant_path_node_t>().parent, nullptr, slot));
  } else if (superclass) {
    push_immediate(immediate::undefined_bits);
  }
  if (superclass) push(superclass);
  locate(node);
  emit_primitive(to, scratch, node.is(PM_CLASS_NODE) ? "syntax_class" : "syntax_module");
}

void FunctionCompiler::compile_singleton_class(Node node, Destination to) {
  Reg scratch = window_for(to);
  push_context();
  push_function(node);
  push(node.as<pm_singleton_class_node_t>().expression);
  locate(node);
  bool returns = unit_.scopes.of(node).returns;
  emit_primitive(returns ? scratch : to, scratch, "syntax_singleton_class");
  if (!returns) return;
  // See compile_function_body.
  Label ended = new_label();
  Reg size = temporary();
  emit(Opcode::array_size, size, scratch);
  emit(Opcode::array_at, scratch, scratch, push_integer(0));
  emit(Opcode::branch_equal_int, size, 1, true, ended);
  emit_return(scratch);
  bind(ended);
  deliver(to, scratch);
}

void FunctionCompiler::compile_alias(Node node, Destination to) {
  Reg scratch = window_for(to);
  if (node.is(PM_ALIAS_METHOD_NODE)) {
    push_context();
    push(node.as<pm_alias_method_node_t>().new_name);
    push(node.as<pm_alias_method_node_t>().old_name);
  } else {
    const auto& alias = node.as<pm_alias_global_variable_node_t>();
    for (Node name : {alias.new_name, alias.old_name}) push_symbol(prepare(name, nullptr).name);
  }
  locate(node);
  emit_primitive(to, scratch, node.is(PM_ALIAS_METHOD_NODE) ? "syntax_alias" : "syntax_alias_global");
}

void FunctionCompiler::compile_undef(Node node, Destination to) {
  Reg scratch = window_for(to);
  for (Node name : nodes_of(node.as<pm_undef_node_t>().names)) {
    push_context();
    push(name);
    locate(node);
    emit_primitive(Destination::discarded, scratch, "syntax_undef");
  }
  deliver_immediate(to, immediate::nil_bits);
}

void FunctionCompiler::compile_end_block(Node node, Destination to) {
  Label registered = new_label();
  Reg flag = temporary();
  uint32_t site = function_.image.site_word_count;
  emit(Opcode::load_once, flag, registered);
  compile_block_primitive(node, "syntax_end_block", flag);
  emit_at_site(site, Opcode::store_once, flag);
  bind(registered);
  deliver_immediate(to, immediate::nil_bits);
}

}  // namespace shinku::compiler

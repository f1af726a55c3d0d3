// Calls: operators, arguments and blocks, yield, super and primitives.
#include <algorithm>

#include "compiler/function_compiler.h"

namespace shinku::compiler {

constexpr OperatorOpcodes operator_table[] = {
#define ARITHMETIC(op, method) {method, Opcode::op, Opcode::op##_int},
#define COMPARISON(op, method) {method, Opcode::op, {}, Opcode::branch_##op, Opcode::branch_##op##_int},
#include "bytecode/operators.def"
};

// A call with more arguments than this passes them in an Array.
constexpr size_t most_register_arguments = 1024;

static bool is_plain_argument(Node node) {
  return !node.is(PM_SPLAT_NODE) && !node.is(PM_KEYWORD_HASH_NODE) && !node.is(PM_FORWARDING_ARGUMENTS_NODE);
}

const OperatorOpcodes* FunctionCompiler::operator_named(std::string_view name) {
  // The instruction for === is that of `when`, which may call a private method.
  if (name.size() > 3 || name == "===") return nullptr;
  const auto* found = std::find_if(std::begin(operator_table), std::end(operator_table),
                                   [&](const OperatorOpcodes& each) { return each.method == name; });
  return found == std::end(operator_table) ? nullptr : found;
}

const OperatorOpcodes* FunctionCompiler::operator_of(Node node) {
  const auto& call = node.as<pm_call_node_t>();
  Nodes arguments = nodes_of(call.arguments);
  if (!call.receiver || call.block || arguments.size() != 1 || !is_plain_argument(arguments[0])) return nullptr;
  if (node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION) || is_primitive_receiver(call.receiver)) return nullptr;
  if (Node(call.receiver).is(PM_SELF_NODE) && !unit_.is_core()) return nullptr;  // The method may be private.
  return operator_named(source_.name(call.name));
}

void FunctionCompiler::locate_call(Node node) {
  const uint8_t* message = node.is(PM_CALL_NODE) ? node.as<pm_call_node_t>().message_loc.start : nullptr;
  set_line(source_.point(message ? message : node->location.start).line);
  note_origin({node});
}

void FunctionCompiler::emit_operator(std::string_view name, Reg to, Reg left, Node right, Node located) {
  TemporaryScope temporaries(this);
  const OperatorOpcodes* opcodes = operator_named(name);
  if (!opcodes) {
    CallSetup call{.scratch = temporary(), .receiver = left, .count = 1};
    push(right);
    locate_call(located);
    return emit_call(call, name, to);
  }
  auto integer = opcodes->value_int ? small_integer_of(right) : std::nullopt;
  uint32_t second = integer ? *integer : operand(right, nullptr, left == to ? Destination::discarded : Destination(to));
  locate_call(located);
  emit(integer ? *opcodes->value_int : opcodes->value, to, left, second);
}

// The core library's self may be any object, for which a program may have given these names another meaning.
static bool is_kernel_function(std::string_view name) {
  constexpr std::string_view names[] = {"raise",   "proc",    "lambda", "loop",  "catch",  "throw",    "format",
                                        "sprintf", "Integer", "Float",  "Array", "String", "Rational", "Complex"};
  return std::ranges::find(names, name) != std::end(names);
}

void FunctionCompiler::compile_call(Node node, Destination to) {
  const auto& source = node.as<pm_call_node_t>();
  std::string_view name = source_.name(source.name);
  Node receiver = source.receiver;
  Nodes arguments = nodes_of(source.arguments);
  if (is_primitive_receiver(receiver)) return compile_primitive_call(node, to);
  if (node.has(PM_CALL_NODE_FLAGS_ATTRIBUTE_WRITE) && (!to.is_discarded() || name == "[]=")) {
    return compile_assignment(node, arguments.back(), to);
  }
  if (operator_of(node)) {
    Reg result = register_for(to);
    emit_operator(name, result, operand(receiver, arguments[0], result), arguments[0], node);
    return deliver(to, result);
  }
  bool is_bare = arguments.empty() && !source.block && !node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION);
  if (is_bare && name == "nil?" && receiver && unit_.calls_originals) return compile_boolean(node, to);
  if (is_bare && name == "!" && receiver && !receiver.is(PM_SELF_NODE)) {
    Reg result = register_for(to);
    Reg value = operand(receiver, nullptr, result);
    locate_call(node);
    emit(Opcode::logical_not, result, value);
    return deliver(to, result);
  }
  if (unit_.is_core()) {
    if (is_bare && !receiver && name == "block_given?") return compile_boolean(node, to);
    auto variable = variable_read_by(receiver);
    if (variable && variable->local->lazy_block && name == "call" && !source.block &&
        !node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)) {
      return compile_yield(node, arguments, to, variable);
    }
  }

  CallSetup call{window_for(to)};
  if (!receiver || receiver.is(PM_SELF_NODE)) call.flags |= CallFlags::allows_private;
  if (node.has(PM_CALL_NODE_FLAGS_VARIABLE_CALL)) call.flags |= CallFlags::variable_call;
  if (is_bare && receiver.is(PM_STRING_NODE) && (name == "freeze" || name == "-@")) {
    call.receiver = call.scratch;
    deliver_literal(call.receiver, string_literal(receiver));
  } else if (receiver) {
    call.receiver = operand(receiver, source.block ? node : Node(source.arguments), call.scratch);
  } else if (unit_.is_core() && is_kernel_function(name)) {
    call.receiver = call.scratch;
    emit_primitive(call.scratch, call.scratch, "syntax_kernel_module");
  }
  auto skipped = skip_if_nil(node, call.receiver);
  push_arguments(call, arguments, source.block);
  locate_call(node);
  emit_call(call, name, to);
  finish_skip(skipped, to);
}

// Whether evaluating it could change an Array that was splatted before it.
static bool may_have_effects(Node node) {
  if (!node || node.has(PM_NODE_FLAG_STATIC_LITERAL)) return false;
  switch (node.type()) {
    case PM_BLOCK_NODE:
    case PM_LOCAL_VARIABLE_READ_NODE:
    case PM_INSTANCE_VARIABLE_READ_NODE:
    case PM_FORWARDING_ARGUMENTS_NODE: return false;
    case PM_BLOCK_ARGUMENT_NODE: return may_have_effects(node.as<pm_block_argument_node_t>().expression);
    default: return true;
  }
}

void FunctionCompiler::push_arguments(CallSetup& call, Nodes arguments, Node block) {
  Node last = arguments.empty() ? nullptr : arguments.back();
  bool forwards = last.is(PM_FORWARDING_ARGUMENTS_NODE);
  Node keywords = last.is(PM_KEYWORD_HASH_NODE) ? last : nullptr;
  Nodes positional = keywords ? arguments.first(arguments.size() - 1) : arguments;
  bool is_plain = std::all_of(positional.begin(), positional.end(), is_plain_argument);
  if (is_plain && positional.size() <= most_register_arguments && (call.flags & CallFlags::splat) == 0) {
    for (Node argument : positional) push(argument);
  } else {
    call.flags |= CallFlags::splat;
    if (last.is(PM_SPLAT_NODE)) call.flags |= CallFlags::ends_in_splat;
    Reg array = temporary();
    if (!is_plain && positional.size() == 1 && !may_have_effects(keywords) && !may_have_effects(block)) {
      push_splatted(positional[0]);
      emit_primitive(array, array, "syntax_splat");
    } else {
      compile_array(positional, array);
    }
  }
  if (keywords) push_keywords(call, nodes_of(keywords.as<pm_keyword_hash_node_t>().elements));
  if (forwards) push_keywords(call, arguments.last(1));
  call.count = top_ - call.scratch - 1;
  if ((call.flags & CallFlags::keyword_names) != 0) temporary();
  if (forwards && !block) {
    push_passed_block(call, nullptr);
  } else {
    push_block(call, block);
  }
}

void FunctionCompiler::push_keywords(CallSetup& call, Nodes elements) {
  if (Node lone = elements[0]; elements.size() == 1 && !lone.is(PM_ASSOC_NODE)) {
    call.flags |= CallFlags::keyword_hash;
    Reg keywords = temporary();
    push_double_splatted(lone);
    return emit_primitive(keywords, keywords, "syntax_keywords");
  }
  std::vector<uint32_t> names;
  bool may_name = (call.flags & CallFlags::splat) == 0 && elements.size() <= longest_window;
  for (Node element : elements) {
    Node key = element.is(PM_ASSOC_NODE) ? element.as<pm_assoc_node_t>().key : nullptr;
    if (!may_name || !key.is(PM_SYMBOL_NODE)) break;
    uint32_t name = *literal_of(key);
    if (std::find(names.begin(), names.end(), name) != names.end()) break;
    names.push_back(name);
  }
  if (names.size() != elements.size()) {
    call.flags |= CallFlags::keyword_hash;
    return compile_hash(elements, temporary());
  }
  for (Node element : elements) push(element.as<pm_assoc_node_t>().value);
  call.flags |= CallFlags::keyword_names;
  call.keywords = array_literal(std::move(names));
}

// block is an argument with &, any node that opens a block's scope, or none.
void FunctionCompiler::push_block(CallSetup& call, Node block) {
  if (!block) return;
  if (block.is(PM_BLOCK_ARGUMENT_NODE)) return push_passed_block(call, block.as<pm_block_argument_node_t>().expression);
  call.flags |= CallFlags::has_block;
  if (unit_.scopes.of(block).breaks) call.flags |= CallFlags::catches_break;
  call.block = temporary();
  emit(Opcode::make_block, call.block, temporary(block_storage_registers),
       compile_function(unit_, block, scope_.function_index));
}

// With no expression it passes the anonymous block parameter.
void FunctionCompiler::push_passed_block(CallSetup& call, Node expression) {
  call.flags |= CallFlags::has_block;
  call.block = temporary();
  auto variable = expression ? variable_read_by(expression) : variable_named(block_name);
  if (variable && variable->local->lazy_block) {
    load_lazy_block(*variable, call.block);
    return;
  }
  Reg value = call.block;
  if (expression) {
    value = operand(expression, nullptr, call.block);
    locate_part(expression);
  } else {
    load_variable(*variable, value);
  }
  emit(Opcode::to_block, call.block, value);
}

// CRuby's C makes real calls of these, so a program that patches a core class's changes what the rest of it does.
static bool is_dispatched_by_cruby(std::string_view name, bool is_on_self) {
  constexpr std::string_view names[] = {
      "<=>",  "===",     "_fork", "backtrace", "close", "coerce",  "detailed_message", "eql?", "exception", "gem",
      "hash", "inspect", "irb",   "message",   "pp",    "require", "respond_to?",      "succ", "warn",      "write"};
  return (is_on_self && name == "each") || std::ranges::find(names, name) != std::end(names);
}

void FunctionCompiler::emit_call(CallSetup call, std::string_view name, Destination to) {
  if (unit_.calls_originals && (call.flags & (CallFlags::yield_call | CallFlags::super_call)) == 0 &&
      !is_dispatched_by_cruby(name, (call.flags & CallFlags::allows_private) != 0))
    call.flags |= CallFlags::original;
  constexpr uint16_t simple_flags = CallFlags::allows_private | CallFlags::variable_call | CallFlags::has_block |
                                    CallFlags::catches_break | CallFlags::original;
  Reg result = to.kind == Destination::in_register ? to.index : call.scratch;
  Reg first = call.scratch + 1;
  if (call.flags == CallFlags::yield_call) {
    emit(Opcode::yield, result, call.receiver, first, call.count);
  } else if ((call.flags & ~simple_flags) != 0) {
    emit(Opcode::call_general, result, call.receiver, first, call.count, call.block, name_index(name), call.flags,
         call.keywords);
  } else if ((call.flags & CallFlags::has_block) != 0) {
    emit(Opcode::call_with_block, result, call.receiver, first, call.count, call.block, name_index(name), call.flags);
  } else {
    emit(Opcode::call, result, call.receiver, first, call.count, name_index(name), call.flags);
  }
  top_ = first;
  deliver(to, result);
}

// The result is in a new temporary.
Reg FunctionCompiler::call_on(Reg receiver, std::string_view name, std::initializer_list<Reg> arguments) {
  CallSetup call{.scratch = temporary(), .receiver = receiver, .count = static_cast<uint32_t>(arguments.size())};
  for (Reg argument : arguments) push_copy(argument);
  emit_call(call, name, call.scratch);
  return call.scratch;
}

void FunctionCompiler::compile_yield(Node node, Nodes arguments, Destination to, std::optional<Variable> block) {
  if (!block && scope_.outermost()->kind != FunctionKind::method) unit_.fail(node, "Invalid yield");
  CallSetup call{.scratch = window_for(to), .flags = CallFlags::yield_call};
  push_arguments(call, arguments, nullptr);
  call.receiver = call.scratch;
  if (block) {
    load_lazy_block(*block, call.receiver);
  } else {
    emit(Opcode::load_block, call.receiver);
  }
  locate(node);
  emit_call(call, "yield", to);
}

// The arguments of a bare `super`: the present values of the method's parameters.
void FunctionCompiler::push_method_parameters(CallSetup& call) {
  Scope* method = scope_.outermost();
  if (method->kind != FunctionKind::method) return;
  const ParametersImage& shape = method->parameters;
  uint32_t position = 0;
  auto push_next = [&](uint32_t count) {
    while (count-- > 0) push_variable({method, &method->locals[position++]});
  };
  // Makes `collection` from the registers above it, and leaves it as the first argument of the next step.
  auto collect = [&](Opcode opcode, Reg collection) {
    emit(opcode, collection, collection, top_ - collection);
    top_ = collection;
    temporary();
  };
  auto apply = [&](Reg scratch, std::string_view primitive, bool is_last) {
    emit_primitive(is_last ? scratch : scratch + 1, scratch, primitive);
    if (!is_last) temporary();
  };

  if (shape.has(ParametersImage::has_rest)) {
    call.flags |= CallFlags::splat | (shape.post == 0 ? CallFlags::ends_in_splat : 0);
    Reg scratch = temporary();
    push_next(shape.required + shape.optional);
    collect(Opcode::new_array, scratch + 1);
    push_next(1);
    apply(scratch, "syntax_splat_append", shape.post == 0);
    push_next(shape.post);
    if (shape.post > 0) apply(scratch, "syntax_array_append", true);
  } else {
    push_next(shape.positional_registers());
  }

  bool has_keyword_rest = shape.has(ParametersImage::has_keyword_rest);
  if (has_keyword_rest && method->keywords.empty()) {
    call.flags = (call.flags | CallFlags::keyword_hash) & ~CallFlags::ends_in_splat;
    Reg scratch = temporary();
    push_next(1);
    apply(scratch, "syntax_keywords", true);
  } else if (!method->keywords.empty()) {
    call.flags = (call.flags | CallFlags::keyword_hash) & ~CallFlags::ends_in_splat;
    Reg scratch = temporary();
    collect(Opcode::new_hash, scratch + 1);
    if (has_keyword_rest) {
      push_variable({method, &method->locals[position + method->keywords.size()]});
      apply(scratch, "syntax_hash_splat", false);
    }
    for (const Keyword& keyword : method->keywords) {
      push_symbol(keyword.name);
      push_next(1);
    }
    apply(scratch, "syntax_hash_append", true);
  }
  call.count = top_ - call.scratch - 1;
}

void FunctionCompiler::compile_super(Node node, Destination to) {
  CallSetup call{.scratch = window_for(to), .flags = CallFlags::super_call | CallFlags::allows_private};
  if (node.is(PM_SUPER_NODE)) {
    push_arguments(call, nodes_of(node.as<pm_super_node_t>().arguments), node.as<pm_super_node_t>().block);
  } else {
    call.flags |= CallFlags::implicit_super;
    push_method_parameters(call);
    push_block(call, node.as<pm_forwarding_super_node_t>().block);
  }
  if ((call.flags & CallFlags::has_block) == 0) {
    call.flags |= CallFlags::has_block;
    call.block = temporary();
    emit(Opcode::load_block, call.block);
  }
  locate(node);
  emit_call(call, "super", to);
}

void FunctionCompiler::emit_primitive_call(const CallSetup& call, std::string_view name, Destination to) {
  if ((call.flags & CallFlags::has_block) == 0) return emit_primitive(to, call.scratch, name);
  Reg result = to.kind == Destination::in_register ? to.index : call.scratch;
  emit(Opcode::primitive_with_block, result, call.scratch + 1, call.count, call.block, name_index(name));
  deliver(to, result);
}

void FunctionCompiler::compile_block_primitive(Node block, std::string_view name, Destination to) {
  CallSetup call{window_for(to)};
  push_block(call, block);
  locate(block);
  emit_primitive_call(call, name, to);
}

bool FunctionCompiler::is_primitive_receiver(Node receiver) {
  return unit_.is_core() && receiver.is(PM_CONSTANT_READ_NODE) &&
         source_.name(receiver.as<pm_constant_read_node_t>().name) == "Primitive";
}

void FunctionCompiler::compile_primitive_call(Node node, Destination to) {
  const auto& source = node.as<pm_call_node_t>();
  std::string_view name = source_.name(source.name);
  Nodes arguments = nodes_of(source.arguments);
  bool is_plain = std::all_of(arguments.begin(), arguments.end(), is_plain_argument);
  if (name == "undefined") return deliver_immediate(to, immediate::undefined_bits);
  if (name == "keyword") {
    Node pair = nodes_of(Node(arguments[0]).as<pm_keyword_hash_node_t>().elements)[0];
    return compile(pair.as<pm_assoc_node_t>().value, to);
  }
  if ((name == "undefined?" || name == "nil?") && arguments.size() == 1) return compile_boolean(node, to);
  if (is_plain && ((name == "array_size" && arguments.size() == 1) || (name == "array_at" && arguments.size() == 2))) {
    Reg result = register_for(to);
    Reg array = operand(arguments[0], arguments.back(), result);
    if (arguments.size() == 1) {
      emit(Opcode::array_size, result, array);
    } else {
      emit(Opcode::array_at, result, array, operand(arguments[1]));
    }
    return deliver(to, result);
  }

  CallSetup call{window_for(to)};
  // The instructions take only plain arguments and never catch a break. For more, another primitive calls this one.
  std::vector<std::string_view> chain;
  if (Node(source.block).is(PM_BLOCK_NODE) && unit_.scopes.of(source.block).breaks)
    chain.push_back("syntax_catch_break");
  if (!is_plain) {
    chain.push_back("syntax_apply");
    call.flags |= CallFlags::splat;
  }
  chain.push_back(name);
  for (std::string_view callee : std::span(chain).subspan(1)) push_symbol(callee);
  push_arguments(call, arguments, source.block);
  locate_call(node);
  emit_primitive_call(call, chain[0], to);
}

// The tests that the core library makes without a call. False if this is not one.
bool FunctionCompiler::branch_on_core_call(Node node, bool sense, Label target) {
  const auto& call = node.as<pm_call_node_t>();
  std::string_view name = source_.name(call.name);
  Nodes arguments = nodes_of(call.arguments);
  auto branch_on_value = [&](Node value) {
    auto variable = variable_read_by(value);
    if (name == "nil?" && variable && variable->local->lazy_block) {
      branch(value, !sense, target);
    } else {
      int32_t bits = name == "nil?" ? immediate::nil_bits : immediate::undefined_bits;
      emit(Opcode::branch_immediate, operand(value), bits, sense, target);
    }
    return true;
  };
  if (is_primitive_receiver(call.receiver)) {
    return (name == "undefined?" || name == "nil?") && arguments.size() == 1 && branch_on_value(arguments[0]);
  }
  if (!arguments.empty() || call.block || node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)) return false;
  if (name == "nil?" && call.receiver && unit_.calls_originals) return branch_on_value(call.receiver);
  if (name == "!" && call.receiver) {
    branch(call.receiver, !sense, target);
    return true;
  }
  if (name != "block_given?" || call.receiver) return false;
  branch_on_block(sense, target);
  return true;
}

}  // namespace shinku::compiler

#include "compiler/walk/calls.h"

#include <algorithm>

#include "compiler/walk/arguments.h"
#include "compiler/walk/assignment.h"
#include "compiler/walk/conditions.h"
#include "compiler/walk/expressions.h"
#include "compiler/walk/operands.h"

namespace shinku::compiler {

std::optional<Label> skip_if_nil(FunctionBuilder& out, Node call, Reg receiver) {
  if (!call.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)) return std::nullopt;
  Label skipped = out.new_label();
  if (out.unit.options.coverage.branches && call.is(PM_CALL_NODE)) {
    Label present = out.new_label();
    out.emit(Opcode::branch_immediate, receiver, immediate::nil_bits, false, present);
    out.coverage.count_branch(out, call, "else", nullptr);
    out.emit(Opcode::jump, skipped);
    out.bind(present);
    out.coverage.count_branch(out, call, "then", nullptr);
  } else {
    out.emit(Opcode::branch_immediate, receiver, immediate::nil_bits, true, skipped);
  }
  return skipped;
}

void finish_skip(FunctionBuilder& out, std::optional<Label> skipped, Destination to) {
  if (!skipped) return;
  Label done = out.new_label();
  if (!to.is_discarded()) out.emit(Opcode::jump, done);
  out.bind(*skipped);
  out.deliver_immediate(to, immediate::nil_bits);
  out.bind(done);
}

constexpr OperatorOpcodes operator_table[] = {
#define ARITHMETIC(op, method) {method, Opcode::op, Opcode::op##_int},
#define COMPARISON(op, method) {method, Opcode::op, {}, Opcode::branch_##op, Opcode::branch_##op##_int},
#include "bytecode/operators.def"
};

static const OperatorOpcodes* operator_named(std::string_view name) {
  // The instruction for === is that of `when`, which may call a private method.
  if (name.size() > 3 || name == "===") return nullptr;
  const auto* found = std::find_if(std::begin(operator_table), std::end(operator_table),
                                   [&](const OperatorOpcodes& each) { return each.method == name; });
  return found == std::end(operator_table) ? nullptr : found;
}

const OperatorOpcodes* operator_of(FunctionBuilder& out, Node node) {
  const auto& call = node.as<pm_call_node_t>();
  Nodes arguments = nodes_of(call.arguments);
  if (!call.receiver || call.block || arguments.size() != 1 || !is_plain_argument(arguments[0])) return nullptr;
  if (node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION) || is_primitive_receiver(out, call.receiver)) return nullptr;
  if (Node(call.receiver).is(PM_SELF_NODE) && !out.unit.is_core()) return nullptr;  // The method may be private.
  return operator_named(out.source.name(call.name));
}

void emit_operator(FunctionBuilder& out, std::string_view name, Reg to, Reg left, Node right, Node located) {
  TemporaryScope temporaries(out.registers);
  const OperatorOpcodes* opcodes = operator_named(name);
  if (!opcodes) {
    CallSetup call{.scratch = out.registers.temporary(), .receiver = left, .count = 1};
    push(out, right);
    out.locator.point_at_call(located);
    return out.emit_call(call, name, to);
  }
  auto integer = opcodes->value_int ? small_integer_of(right) : std::nullopt;
  uint32_t second =
      integer ? *integer : operand(out, right, nullptr, left == to ? Destination::discarded : Destination(to));
  out.locator.point_at_call(located);
  out.emit(integer ? *opcodes->value_int : opcodes->value, to, left, second);
}

// The core library's self may be any object, for which a program may have given these names another meaning.
static bool is_kernel_function(std::string_view name) {
  constexpr std::string_view names[] = {"raise",   "proc",    "lambda", "loop",  "catch",  "throw",    "format",
                                        "sprintf", "Integer", "Float",  "Array", "String", "Rational", "Complex"};
  return std::ranges::find(names, name) != std::end(names);
}

static void compile_primitive_call(FunctionBuilder& out, Node node, Destination to) {
  const auto& source = node.as<pm_call_node_t>();
  std::string_view name = out.source.name(source.name);
  Nodes arguments = nodes_of(source.arguments);
  bool is_plain = std::all_of(arguments.begin(), arguments.end(), is_plain_argument);
  if (name == "undefined") return out.deliver_immediate(to, immediate::undefined_bits);
  if (name == "keyword") {
    Node pair = nodes_of(Node(arguments[0]).as<pm_keyword_hash_node_t>().elements)[0];
    return compile(out, pair.as<pm_assoc_node_t>().value, to);
  }
  if ((name == "undefined?" || name == "nil?") && arguments.size() == 1) return compile_boolean(out, node, to);
  if (is_plain && ((name == "array_size" && arguments.size() == 1) || (name == "array_at" && arguments.size() == 2))) {
    Reg result = out.registers.register_for(to);
    Reg array = operand(out, arguments[0], arguments.back(), result);
    if (arguments.size() == 1) {
      out.emit(Opcode::array_size, result, array);
    } else {
      out.emit(Opcode::array_at, result, array, operand(out, arguments[1]));
    }
    return out.deliver(to, result);
  }

  CallSetup call{out.registers.window_for(to)};
  // The instructions take only plain arguments and never catch a break. For more, another primitive calls this one.
  std::vector<std::string_view> chain;
  if (Node(source.block).is(PM_BLOCK_NODE) && out.unit.scopes.of(source.block).breaks)
    chain.push_back("syntax_catch_break");
  if (!is_plain) {
    chain.push_back("syntax_apply");
    call.flags |= CallFlags::splat;
  }
  chain.push_back(name);
  for (std::string_view callee : std::span(chain).subspan(1)) out.push_symbol(callee);
  push_arguments(out, call, arguments, source.block);
  out.locator.point_at_call(node);
  out.emit_primitive_call(call, chain[0], to);
}

void compile_call(FunctionBuilder& out, Node node, Destination to) {
  const auto& source = node.as<pm_call_node_t>();
  std::string_view name = out.source.name(source.name);
  Node receiver = source.receiver;
  Nodes arguments = nodes_of(source.arguments);
  if (is_primitive_receiver(out, receiver)) return compile_primitive_call(out, node, to);
  if (node.has(PM_CALL_NODE_FLAGS_ATTRIBUTE_WRITE) && (!to.is_discarded() || name == "[]=")) {
    return compile_assignment(out, node, arguments.back(), to);
  }
  if (operator_of(out, node)) {
    Reg result = out.registers.register_for(to);
    emit_operator(out, name, result, operand(out, receiver, arguments[0], result), arguments[0], node);
    return out.deliver(to, result);
  }
  bool is_bare = arguments.empty() && !source.block && !node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION);
  if (is_bare && name == "nil?" && receiver && out.unit.calls_originals) return compile_boolean(out, node, to);
  if (is_bare && name == "!" && receiver && !receiver.is(PM_SELF_NODE)) {
    Reg result = out.registers.register_for(to);
    Reg value = operand(out, receiver, nullptr, result);
    out.locator.point_at_call(node);
    out.emit(Opcode::logical_not, result, value);
    return out.deliver(to, result);
  }
  if (out.unit.is_core()) {
    if (is_bare && !receiver && name == "block_given?") return compile_boolean(out, node, to);
    auto variable = out.variables.read_by(receiver);
    if (variable && variable->local->lazy_block && name == "call" && !source.block &&
        !node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)) {
      return compile_yield(out, node, arguments, to, variable);
    }
  }

  CallSetup call{out.registers.window_for(to)};
  if (!receiver || receiver.is(PM_SELF_NODE)) call.flags |= CallFlags::allows_private;
  if (node.has(PM_CALL_NODE_FLAGS_VARIABLE_CALL)) call.flags |= CallFlags::variable_call;
  if (is_bare && receiver.is(PM_STRING_NODE) && (name == "freeze" || name == "-@")) {
    call.receiver = call.scratch;
    out.deliver_literal(call.receiver, out.literals.string(receiver));
  } else if (receiver) {
    call.receiver = operand(out, receiver, source.block ? node : Node(source.arguments), call.scratch);
  } else if (out.unit.is_core() && is_kernel_function(name)) {
    call.receiver = call.scratch;
    out.emit_primitive(call.scratch, call.scratch, "syntax_kernel_module");
  }
  auto skipped = skip_if_nil(out, node, call.receiver);
  push_arguments(out, call, arguments, source.block);
  out.locator.point_at_call(node);
  out.emit_call(call, name, to);
  finish_skip(out, skipped, to);
}

void compile_yield(FunctionBuilder& out, Node node, Nodes arguments, Destination to, std::optional<Variable> block) {
  if (!block && out.scope.outermost()->kind != FunctionKind::method) out.unit.fail(node, "Invalid yield");
  CallSetup call{.scratch = out.registers.window_for(to), .flags = CallFlags::yield_call};
  push_arguments(out, call, arguments, nullptr);
  call.receiver = call.scratch;
  if (block) {
    out.variables.load_lazy_block(*block, call.receiver);
  } else {
    out.emit(Opcode::load_block, call.receiver);
  }
  out.locator.point_at(node);
  out.emit_call(call, "yield", to);
}

void compile_super(FunctionBuilder& out, Node node, Destination to) {
  CallSetup call{.scratch = out.registers.window_for(to), .flags = CallFlags::super_call | CallFlags::allows_private};
  if (node.is(PM_SUPER_NODE)) {
    push_arguments(out, call, nodes_of(node.as<pm_super_node_t>().arguments), node.as<pm_super_node_t>().block);
  } else {
    call.flags |= CallFlags::implicit_super;
    push_method_parameters(out, call);
    push_block(out, call, node.as<pm_forwarding_super_node_t>().block);
  }
  if ((call.flags & CallFlags::has_block) == 0) {
    call.flags |= CallFlags::has_block;
    call.block = out.registers.temporary();
    out.emit(Opcode::load_block, call.block);
  }
  out.locator.point_at(node);
  out.emit_call(call, "super", to);
}

void compile_block_primitive(FunctionBuilder& out, Node block, std::string_view name, Destination to) {
  CallSetup call{out.registers.window_for(to)};
  push_block(out, call, block);
  out.locator.point_at(block);
  out.emit_primitive_call(call, name, to);
}

bool is_primitive_receiver(FunctionBuilder& out, Node receiver) {
  return out.unit.is_core() && receiver.is(PM_CONSTANT_READ_NODE) &&
         out.source.name(receiver.as<pm_constant_read_node_t>().name) == "Primitive";
}

bool branch_on_core_call(FunctionBuilder& out, Node node, bool sense, Label target) {
  const auto& call = node.as<pm_call_node_t>();
  std::string_view name = out.source.name(call.name);
  Nodes arguments = nodes_of(call.arguments);
  auto branch_on_value = [&](Node value) {
    auto variable = out.variables.read_by(value);
    if (name == "nil?" && variable && variable->local->lazy_block) {
      branch(out, value, !sense, target);
    } else {
      int32_t bits = name == "nil?" ? immediate::nil_bits : immediate::undefined_bits;
      out.emit(Opcode::branch_immediate, operand(out, value), bits, sense, target);
    }
    return true;
  };
  if (is_primitive_receiver(out, call.receiver)) {
    return (name == "undefined?" || name == "nil?") && arguments.size() == 1 && branch_on_value(arguments[0]);
  }
  if (!arguments.empty() || call.block || node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)) return false;
  if (name == "nil?" && call.receiver && out.unit.calls_originals) return branch_on_value(call.receiver);
  if (name == "!" && call.receiver) {
    branch(out, call.receiver, !sense, target);
    return true;
  }
  if (name != "block_given?" || call.receiver) return false;
  branch_on_block(out, sense, target);
  return true;
}

}  // namespace shinku::compiler

#include "compiler/walk/definitions.h"

#include "compiler/walk/calls.h"
#include "compiler/walk/functions.h"
#include "compiler/walk/jumps.h"
#include "compiler/walk/operands.h"
#include "compiler/walk/places.h"

namespace shinku::compiler {

static Reg push_definition(FunctionBuilder& out, Node node) {
  return out.push_function(compile_function(out.unit, node, out.scope.function_index));
}

void compile_method_definition(FunctionBuilder& out, Node node, Destination to) {
  Node receiver = node.as<pm_def_node_t>().receiver;
  Reg scratch = out.registers.window_for(to);
  if (is_primitive_receiver(out, receiver)) {
    push_definition(out, node);
    return out.emit_primitive(to, scratch, "define_primitive");
  }
  out.push_context();
  push_definition(out, node);
  if (receiver) push(out, receiver);
  out.locator.point_at(node);
  out.emit_primitive(to, scratch, receiver ? "syntax_def_singleton" : "syntax_def");
}

void compile_module_definition(FunctionBuilder& out, Node node, Node path, Node superclass, Destination to) {
  Reg scratch = out.registers.window_for(to);
  out.push_context();
  push_definition(out, node);
  if (path.is(PM_CONSTANT_PATH_NODE)) {
    Reg slot = out.registers.temporary();
    out.deliver(slot, constant_scope(out, path.as<pm_constant_path_node_t>().parent, nullptr, slot));
  } else if (superclass) {
    out.push_immediate(immediate::undefined_bits);
  }
  if (superclass) push(out, superclass);
  out.locator.point_at(node);
  out.emit_primitive(to, scratch, node.is(PM_CLASS_NODE) ? "syntax_class" : "syntax_module");
}

void compile_singleton_class(FunctionBuilder& out, Node node, Destination to) {
  Reg scratch = out.registers.window_for(to);
  out.push_context();
  push_definition(out, node);
  push(out, node.as<pm_singleton_class_node_t>().expression);
  out.locator.point_at(node);
  bool returns = out.unit.scopes.of(node).returns;
  out.emit_primitive(returns ? scratch : to, scratch, "syntax_singleton_class");
  if (!returns) return;
  // See compile_function_body in functions.cpp.
  Label ended = out.new_label();
  Reg size = out.registers.temporary();
  out.emit(Opcode::array_size, size, scratch);
  out.emit(Opcode::array_at, scratch, scratch, out.push_integer(0));
  out.emit(Opcode::branch_equal_int, size, 1, true, ended);
  emit_return(out, scratch);
  out.bind(ended);
  out.deliver(to, scratch);
}

void compile_alias(FunctionBuilder& out, Node node, Destination to) {
  Reg scratch = out.registers.window_for(to);
  if (node.is(PM_ALIAS_METHOD_NODE)) {
    out.push_context();
    push(out, node.as<pm_alias_method_node_t>().new_name);
    push(out, node.as<pm_alias_method_node_t>().old_name);
  } else {
    const auto& alias = node.as<pm_alias_global_variable_node_t>();
    for (Node name : {alias.new_name, alias.old_name}) out.push_symbol(prepare_place(out, name, nullptr).name);
  }
  out.locator.point_at(node);
  out.emit_primitive(to, scratch, node.is(PM_ALIAS_METHOD_NODE) ? "syntax_alias" : "syntax_alias_global");
}

void compile_undef(FunctionBuilder& out, Node node, Destination to) {
  Reg scratch = out.registers.window_for(to);
  for (Node name : nodes_of(node.as<pm_undef_node_t>().names)) {
    out.push_context();
    push(out, name);
    out.locator.point_at(node);
    out.emit_primitive(Destination::discarded, scratch, "syntax_undef");
  }
  out.deliver_immediate(to, immediate::nil_bits);
}

void compile_end_block(FunctionBuilder& out, Node node, Destination to) {
  Label registered = out.new_label();
  Reg flag = out.registers.temporary();
  uint32_t site = out.next_site();
  out.emit(Opcode::load_once, flag, registered);
  compile_block_primitive(out, node, "syntax_end_block", flag);
  out.emit_at_site(site, Opcode::store_once, flag);
  out.bind(registered);
  out.deliver_immediate(to, immediate::nil_bits);
}

}  // namespace shinku::compiler

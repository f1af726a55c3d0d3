// Calls: methods, operators, yield, super and primitives.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

struct OperatorOpcodes {
  std::string_view method;
  Opcode value;
  std::optional<Opcode> value_int = {};
  std::optional<Opcode> branch = {};
  std::optional<Opcode> branch_int = {};
};

// For `&.`: jumps past the rest of the expression if the receiver is nil.
std::optional<Label> skip_if_nil(FunctionBuilder& out, Node call, Reg receiver);
void finish_skip(FunctionBuilder& out, std::optional<Label> skipped, Destination to);
const OperatorOpcodes* operator_of(FunctionBuilder& out, Node node);
void emit_operator(FunctionBuilder& out, std::string_view name, Reg to, Reg left, Node right, Node located);
void compile_call(FunctionBuilder& out, Node node, Destination to);
void compile_yield(FunctionBuilder& out, Node node, Nodes arguments, Destination to,
                   std::optional<Variable> block = {});
void compile_super(FunctionBuilder& out, Node node, Destination to);
void compile_block_primitive(FunctionBuilder& out, Node block, std::string_view name, Destination to);
bool is_primitive_receiver(FunctionBuilder& out, Node receiver);
// The tests that the core library makes without a call. False if this is not one.
bool branch_on_core_call(FunctionBuilder& out, Node node, bool sense, Label target);

}  // namespace shinku::compiler

#include "compiler/walk/assignment.h"

#include <algorithm>

#include "compiler/walk/calls.h"
#include "compiler/walk/defined.h"
#include "compiler/walk/expressions.h"
#include "compiler/walk/operands.h"
#include "compiler/walk/places.h"

namespace shinku::compiler {

void compile_assignment(FunctionBuilder& out, Node node, Node value, Destination to) {
  Place place = prepare_place(out, node, node.is(PM_CALL_NODE) ? Node(node.as<pm_call_node_t>().arguments) : value);
  if (auto local = register_of_place(place)) {
    compile_to_local(out, value, *local);
    return out.deliver(to, *local);
  }
  auto skipped = place.is_safe_navigation ? skip_if_nil(out, node, place.receiver) : std::nullopt;
  Reg result = operand(out, value, nullptr, to);
  store_place(out, place, result);
  out.deliver(to, result);
  finish_skip(out, skipped, to);
}

void compile_operator_assignment(FunctionBuilder& out, Node node, Node value, pm_constant_id_t operator_name,
                                 Destination to) {
  Place place = prepare_place(out, node, node);
  std::string_view name = out.source.name(operator_name);
  if (auto local = register_of_place(place)) {
    emit_operator(out, name, *local, out.variables.may_assign(value, *local) ? out.push_copy(*local) : *local, value,
                  node);
    return out.deliver(to, *local);
  }
  auto skipped = place.is_safe_navigation ? skip_if_nil(out, node, place.receiver) : std::nullopt;
  bool passes_in_place = to.is_discarded() && place.kind == Place::call && place.arguments.empty();
  if (passes_in_place) out.registers.temporary();
  Reg result = out.registers.scratch_for(to);
  load_place(out, place, result);
  emit_operator(out, name, result, result, value, node);
  if (passes_in_place) {
    out.emit_call({.scratch = result - 1, .receiver = place.receiver, .count = 1, .flags = place.flags}, place.name,
                  to);
  } else {
    store_place(out, place, result);
    out.deliver(to, result);
  }
  finish_skip(out, skipped, to);
}

void compile_logical_assignment(FunctionBuilder& out, Node node, Node value, bool keeps_truthy, Destination to) {
  Place place = prepare_place(out, node, node);
  Label done = out.new_label();
  if (auto local = register_of_place(place)) {
    out.emit(Opcode::branch_truthy, *local, keeps_truthy, done);
    compile_to_local(out, value, *local);
    out.bind(done);
    return out.deliver(to, *local);
  }
  auto skipped = place.is_safe_navigation ? skip_if_nil(out, node, place.receiver) : std::nullopt;
  Reg result = out.registers.scratch_for(to);
  Label assign = out.new_label();
  bool may_be_undefined = place.kind != Place::local && place.kind != Place::ivar && place.kind != Place::call;
  if (keeps_truthy && may_be_undefined) check_place_defined(out, place, assign);
  load_place(out, place, result);
  out.emit(Opcode::branch_truthy, result, keeps_truthy, done);
  out.bind(assign);
  compile(out, value, result);
  store_place(out, place, result);
  out.bind(done);
  out.deliver(to, result);
  finish_skip(out, skipped, to);
}

void compile_multiple_assignment(FunctionBuilder& out, Node node, Destination to) {
  Node value = node.as<pm_multi_write_node_t>().value;
  Place place = prepare_place(out, node, node);
  Nodes values = value.is(PM_ARRAY_NODE) ? nodes_of(value.as<pm_array_node_t>().elements) : Nodes();
  bool pairs_up = place.rest_index < 0 && values.size() == place.parts.size() && values.size() <= longest_window &&
                  !value.has(PM_ARRAY_NODE_FLAGS_CONTAINS_SPLAT);
  if (!pairs_up) {
    Reg result = operand(out, value, to.is_discarded() ? nullptr : node, to);
    store_place(out, place, result);
    return out.deliver(to, result);
  }
  // Between distinct registers the order of the stores cannot be seen, so the last value needs no temporary.
  std::optional<Reg> last = to.is_discarded() ? register_of_place(place.parts.back()) : std::nullopt;
  bool stores_last_first = last && std::all_of(place.parts.begin(), place.parts.end() - 1, [&](const Place& part) {
                             return register_of_place(part) && register_of_place(part) != last;
                           });
  std::vector<Reg> sources;
  for (Node each : values.first(values.size() - (stores_last_first ? 1 : 0))) {
    sources.push_back(to.is_discarded() ? operand(out, each, node) : push(out, each));
  }
  if (stores_last_first) compile_to_local(out, values.back(), *last);
  for (size_t index = 0; index < sources.size(); index++) store_place(out, place.parts[index], sources[index]);
  if (to.is_discarded()) return;
  Reg result = out.registers.register_for(to);
  out.emit(Opcode::new_array, result, sources[0], sources.size());
  out.deliver(to, result);
}

void compile_match_assignment(FunctionBuilder& out, Node node, Destination to) {
  const auto& write = node.as<pm_match_write_node_t>();
  Reg result = out.registers.scratch_for(to);
  compile(out, write.call, result);
  for (Node target : nodes_of(write.targets)) {
    TemporaryScope temporaries(out.registers);
    Reg capture = out.registers.temporary();
    out.push_symbol(out.source.name(target.as<pm_local_variable_target_node_t>().name));
    out.emit_primitive(capture, capture, "syntax_named_capture");
    store_place(out, prepare_place(out, target, nullptr), capture);
  }
  out.deliver(to, result);
}

void compile_shareable_constant(FunctionBuilder& out, Node node, Destination to) {
  Node outer = out.shareable.enter(node);
  compile(out, node.as<pm_shareable_constant_node_t>().write, to);
  out.shareable.leave(outer);
}

void compile_demanded(FunctionBuilder& out, Node node, uint32_t name, Destination to) {
  TemporaryScope temporaries(out.registers);
  Reg scratch = out.registers.temporary();
  push(out, node);
  out.push_literal(name);
  out.emit_primitive(to, scratch, "syntax_ensure_shareable");
}

}  // namespace shinku::compiler

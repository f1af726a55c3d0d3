#include "compiler/walk/places.h"

#include <algorithm>

#include "compiler/walk/calls.h"
#include "compiler/walk/literals.h"
#include "compiler/walk/operands.h"

namespace shinku::compiler {

#define COMPOUND_TARGETS(TYPE, type, action)                                               \
  case PM_##TYPE##_AND_WRITE_NODE: return action(node.as<pm_##type##_and_write_node_t>()); \
  case PM_##TYPE##_OR_WRITE_NODE: return action(node.as<pm_##type##_or_write_node_t>());   \
  case PM_##TYPE##_OPERATOR_WRITE_NODE:                                                    \
    return action(node.as<pm_##type##_operator_write_node_t>());
#define VARIABLE_TARGETS(TYPE, type, action)                                       \
  case PM_##TYPE##_READ_NODE: return action(node.as<pm_##type##_read_node_t>());   \
  case PM_##TYPE##_WRITE_NODE: return action(node.as<pm_##type##_write_node_t>()); \
  case PM_##TYPE##_TARGET_NODE:                                                    \
    return action(node.as<pm_##type##_target_node_t>());                           \
    COMPOUND_TARGETS(TYPE, type, action)

static Place prepare_attribute(FunctionBuilder& out, Node node, Node receiver, Node whole, pm_constant_id_t reader,
                               pm_constant_id_t writer) {
  return {.kind = Place::call,
          .node = node,
          .name = out.source.name(writer),
          .reader = out.source.name(reader),
          .receiver = operand(out, receiver, whole),
          .flags = receiver.is(PM_SELF_NODE) ? uint16_t{CallFlags::allows_private} : uint16_t{0},
          .is_safe_navigation = node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)};
}

static Place prepare_index(FunctionBuilder& out, Node node, Node receiver, Nodes arguments, Node whole) {
  Place place{
      .kind = Place::call, .node = node, .name = "[]=", .reader = "[]", .receiver = operand(out, receiver, whole)};
  if (receiver.is(PM_SELF_NODE) && !out.unit.is_core()) place.flags = CallFlags::allows_private;
  if (std::any_of(arguments.begin(), arguments.end(), [](Node each) { return each.is(PM_SPLAT_NODE); })) {
    place.flags |= CallFlags::splat;
    place.arguments.push_back(out.registers.temporary());
    compile_array(out, arguments, place.arguments[0]);
    return place;
  }
  for (Node argument : arguments) place.arguments.push_back(operand(out, argument, whole));
  return place;
}

static Place prepare_multiple(FunctionBuilder& out, Node node, Nodes lefts, Node rest, Nodes rights, Node whole) {
  Place place{Place::multiple, node};
  for (Node target : lefts) place.parts.push_back(prepare_place(out, target, whole));
  if (rest.is(PM_SPLAT_NODE) && (rest.as<pm_splat_node_t>().expression || !rights.empty() || lefts.empty())) {
    place.rest_index = static_cast<int32_t>(lefts.size());
    place.parts.push_back(prepare_place(out, rest, whole));
  }
  for (Node target : rights) place.parts.push_back(prepare_place(out, target, whole));
  return place;
}

Place prepare_place(FunctionBuilder& out, Node node, Node whole) {
  auto local = [&](const auto& target) {
    return Place{Place::local, node, out.variables.at(target.depth, target.name)};
  };
  auto named = [&](Place::Kind kind) {
    return [&, kind](const auto& target) {
      return Place{.kind = kind, .node = node, .name = out.source.name(target.name)};
    };
  };
  auto path = [&](const auto& target) {
    Place place = named(Place::scoped_constant)(target);
    place.receiver = constant_scope(out, target.parent, whole, Destination::discarded);
    return place;
  };
  auto written_path = [&](const auto& write) { return path(*write.target); };
  auto attribute = [&](const auto& write) {
    return prepare_attribute(out, node, write.receiver, whole, write.read_name, write.write_name);
  };
  auto index = [&](const auto& write) {
    return prepare_index(out, node, write.receiver, nodes_of(write.arguments), whole);
  };
  auto multiple = [&](const auto& targets) {
    return prepare_multiple(out, node, nodes_of(targets.lefts), targets.rest, nodes_of(targets.rights), whole);
  };

  if (!node) return {};
  switch (node.type()) {
    VARIABLE_TARGETS(LOCAL_VARIABLE, local_variable, local)
    VARIABLE_TARGETS(INSTANCE_VARIABLE, instance_variable, named(Place::ivar))
    VARIABLE_TARGETS(CLASS_VARIABLE, class_variable, named(Place::class_variable))
    VARIABLE_TARGETS(GLOBAL_VARIABLE, global_variable, named(Place::global))
    VARIABLE_TARGETS(CONSTANT, constant, named(Place::constant))
    COMPOUND_TARGETS(CONSTANT_PATH, constant_path, written_path)
    COMPOUND_TARGETS(CALL, call, attribute)
    COMPOUND_TARGETS(INDEX, index, index)
    case PM_BACK_REFERENCE_READ_NODE: return named(Place::global)(node.as<pm_back_reference_read_node_t>());
    case PM_CONSTANT_PATH_NODE: return path(node.as<pm_constant_path_node_t>());
    case PM_CONSTANT_PATH_TARGET_NODE: return path(node.as<pm_constant_path_target_node_t>());
    case PM_CONSTANT_PATH_WRITE_NODE: return written_path(node.as<pm_constant_path_write_node_t>());
    case PM_INDEX_TARGET_NODE: return index(node.as<pm_index_target_node_t>());
    case PM_CALL_TARGET_NODE: {
      const auto& target = node.as<pm_call_target_node_t>();
      return prepare_attribute(out, node, target.receiver, whole, target.name, target.name);
    }
    case PM_CALL_NODE: {
      const auto& call = node.as<pm_call_node_t>();
      Nodes arguments = nodes_of(call.arguments);
      if (out.source.name(call.name) != "[]=")
        return prepare_attribute(out, node, call.receiver, whole, call.name, call.name);
      return prepare_index(out, node, call.receiver, arguments.first(arguments.size() - 1), whole);
    }
    case PM_MULTI_TARGET_NODE: return multiple(node.as<pm_multi_target_node_t>());
    case PM_MULTI_WRITE_NODE: return multiple(node.as<pm_multi_write_node_t>());
    case PM_SPLAT_NODE: return prepare_place(out, node.as<pm_splat_node_t>().expression, whole);
    case PM_REQUIRED_PARAMETER_NODE:
      if (node.has(PM_PARAMETER_FLAGS_REPEATED_PARAMETER)) return {};
      return {Place::local, node, out.variables.at(0, node.as<pm_required_parameter_node_t>().name)};
    default: out.unit.fail(node, "unexpected write target"); return {};
  }
}

static bool has_index_instructions(const Place& place) { return place.flags == 0 && place.arguments.size() == 1; }

static void call_accessor(FunctionBuilder& out, const Place& place, std::string_view name, std::optional<Reg> value,
                          Destination to) {
  CallSetup call{.scratch = out.registers.temporary(), .receiver = place.receiver, .flags = place.flags};
  if (value && (place.flags & CallFlags::splat) != 0) {
    out.primitive_of("syntax_array_append", {out.primitive_of("syntax_splat_copy", {place.arguments[0]}), *value});
    out.deliver(call.scratch + 1, out.registers.top() - 1);
    out.registers.set_top(call.scratch + 2);
  } else {
    for (Reg argument : place.arguments) out.push_copy(argument);
    if (value) out.push_copy(*value);
  }
  call.count = out.registers.top() - call.scratch - 1;
  out.emit_call(call, name, to);
}

void load_place(FunctionBuilder& out, const Place& place, Reg to) {
  TemporaryScope temporaries(out.registers);
  if (place.kind != Place::local && place.kind != Place::ivar) out.locator.point_at(place.node);
  switch (place.kind) {
    case Place::local: return out.variables.load(place.variable, to);
    case Place::ivar: return out.emit(Opcode::get_ivar, to, out.literals.name(place.name));
    case Place::global: return out.emit(Opcode::get_global, to, out.literals.name(place.name));
    case Place::constant: return out.emit(Opcode::get_constant, to, out.literals.name(place.name));
    case Place::scoped_constant:
      return out.emit(Opcode::get_scoped_constant, to, place.receiver, out.literals.name(place.name));
    case Place::class_variable: {
      Reg scratch = out.registers.window_for(to);
      out.push_context();
      out.push_symbol(place.name);
      return out.emit_primitive(to, scratch, "syntax_get_class_variable");
    }
    case Place::call:
      if (has_index_instructions(place)) return out.emit(Opcode::index, to, place.receiver, place.arguments[0]);
      return call_accessor(out, place, place.reader, std::nullopt, to);
    case Place::nothing:
    case Place::multiple: return;
  }
}

static void store_multiple(FunctionBuilder& out, const Place& place, Reg from) {
  const std::vector<Place>& parts = place.parts;
  std::optional<Reg> first = register_of_place(parts[0]);
  // The source must stay intact while its elements are read.
  bool in_place = first && (from < *first || from >= *first + parts.size());
  for (size_t index = 1; in_place && index < parts.size(); index++) {
    in_place = register_of_place(parts[index]) == *first + index;
  }
  Reg targets = in_place ? *first : out.registers.temporary(parts.size());
  out.emit(Opcode::destructure, targets, parts.size(), from, place.rest_index);
  for (size_t index = 0; index < parts.size(); index++) store_place(out, parts[index], targets + index);
}

void store_place(FunctionBuilder& out, const Place& place, Reg from) {
  TemporaryScope temporaries(out.registers);
  if (place.kind != Place::local && place.kind != Place::nothing) out.locator.point_at_call(place.node);
  from = out.shareable.value_for(place.node, from);
  auto call_primitive = [&](std::string_view name) {
    Reg scratch = out.registers.temporary();
    if (place.kind == Place::scoped_constant) {
      out.push_copy(place.receiver);
    } else {
      out.push_context();
    }
    out.push_symbol(place.name);
    out.push_copy(from);
    out.emit_primitive(Destination::discarded, scratch, name);
  };
  switch (place.kind) {
    case Place::nothing: return;
    case Place::local: return out.variables.store(place.variable, from);
    case Place::ivar: return out.emit(Opcode::set_ivar, out.literals.name(place.name), from);
    case Place::global: return out.emit(Opcode::set_global, out.literals.name(place.name), from);
    case Place::class_variable: return call_primitive("syntax_set_class_variable");
    case Place::constant: return call_primitive("syntax_set_constant");
    case Place::scoped_constant: return call_primitive("syntax_set_scoped_constant");
    case Place::multiple: return store_multiple(out, place, from);
    case Place::call: {
      if (has_index_instructions(place)) return out.emit(Opcode::index_set, place.receiver, place.arguments[0], from);
      // Only a target of `for` or `rescue` is left to test its receiver here.
      bool tests_receiver = place.node.is(PM_CALL_TARGET_NODE);
      std::optional<Label> skipped = tests_receiver ? skip_if_nil(out, place.node, place.receiver) : std::nullopt;
      call_accessor(out, place, place.name, from, Destination::discarded);
      return finish_skip(out, skipped, Destination::discarded);
    }
  }
}

std::optional<Reg> register_of_place(const Place& place) {
  if (place.kind != Place::local || !place.variable.is_register()) return std::nullopt;
  return place.variable.local->index;
}

}  // namespace shinku::compiler

// Assignment in all its forms. A target first becomes a Place, which can then be read and written.
#include <algorithm>

#include "compiler/function_compiler.h"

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

// Evaluates what the target needs, into registers that nothing in `whole` assigns.
Place FunctionCompiler::prepare(Node node, Node whole) {
  auto local = [&](const auto& target) { return Place{Place::local, node, variable_at(target.depth, target.name)}; };
  auto named = [&](Place::Kind kind) {
    return
        [=, this](const auto& target) { return Place{.kind = kind, .node = node, .name = source_.name(target.name)}; };
  };
  auto path = [&](const auto& target) {
    Place place = named(Place::scoped_constant)(target);
    place.receiver = constant_scope(target.parent, whole, Destination::discarded);
    return place;
  };
  auto written_path = [&](const auto& write) { return path(*write.target); };
  auto attribute = [&](const auto& write) {
    return prepare_attribute(node, write.receiver, whole, write.read_name, write.write_name);
  };
  auto index = [&](const auto& write) { return prepare_index(node, write.receiver, nodes_of(write.arguments), whole); };
  auto multiple = [&](const auto& targets) {
    return prepare_multiple(node, nodes_of(targets.lefts), targets.rest, nodes_of(targets.rights), whole);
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
      return prepare_attribute(node, target.receiver, whole, target.name, target.name);
    }
    case PM_CALL_NODE: {
      const auto& call = node.as<pm_call_node_t>();
      Nodes arguments = nodes_of(call.arguments);
      if (source_.name(call.name) != "[]=") return prepare_attribute(node, call.receiver, whole, call.name, call.name);
      return prepare_index(node, call.receiver, arguments.first(arguments.size() - 1), whole);
    }
    case PM_MULTI_TARGET_NODE: return multiple(node.as<pm_multi_target_node_t>());
    case PM_MULTI_WRITE_NODE: return multiple(node.as<pm_multi_write_node_t>());
    case PM_SPLAT_NODE: return prepare(node.as<pm_splat_node_t>().expression, whole);
    case PM_REQUIRED_PARAMETER_NODE:
      if (node.has(PM_PARAMETER_FLAGS_REPEATED_PARAMETER)) return {};
      return {Place::local, node, variable_at(0, node.as<pm_required_parameter_node_t>().name)};
    default: unit_.fail(node, "unexpected write target"); return {};
  }
}

Place FunctionCompiler::prepare_attribute(Node node, Node receiver, Node whole, pm_constant_id_t reader,
                                          pm_constant_id_t writer) {
  return {.kind = Place::call,
          .node = node,
          .name = source_.name(writer),
          .reader = source_.name(reader),
          .receiver = operand(receiver, whole),
          .flags = receiver.is(PM_SELF_NODE) ? uint16_t{CallFlags::allows_private} : uint16_t{0},
          .is_safe_navigation = node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)};
}

Place FunctionCompiler::prepare_index(Node node, Node receiver, Nodes arguments, Node whole) {
  Place place{.kind = Place::call, .node = node, .name = "[]=", .reader = "[]", .receiver = operand(receiver, whole)};
  if (receiver.is(PM_SELF_NODE) && !unit_.is_core()) place.flags = CallFlags::allows_private;
  if (std::any_of(arguments.begin(), arguments.end(), [](Node each) { return each.is(PM_SPLAT_NODE); })) {
    place.flags |= CallFlags::splat;
    place.arguments.push_back(temporary());
    compile_array(arguments, place.arguments[0]);
    return place;
  }
  for (Node argument : arguments) place.arguments.push_back(operand(argument, whole));
  return place;
}

Place FunctionCompiler::prepare_multiple(Node node, Nodes lefts, Node rest, Nodes rights, Node whole) {
  Place place{Place::multiple, node};
  for (Node target : lefts) place.parts.push_back(prepare(target, whole));
  if (rest.is(PM_SPLAT_NODE) && (rest.as<pm_splat_node_t>().expression || !rights.empty() || lefts.empty())) {
    place.rest_index = static_cast<int32_t>(lefts.size());
    place.parts.push_back(prepare(rest, whole));
  }
  for (Node target : rights) place.parts.push_back(prepare(target, whole));
  return place;
}

static bool has_index_instructions(const Place& place) { return place.flags == 0 && place.arguments.size() == 1; }

void FunctionCompiler::call_accessor(const Place& place, std::string_view name, std::optional<Reg> value,
                                     Destination to) {
  CallSetup call{.scratch = temporary(), .receiver = place.receiver, .flags = place.flags};
  if (value && (place.flags & CallFlags::splat) != 0) {
    primitive_of("syntax_array_append", {primitive_of("syntax_splat_copy", {place.arguments[0]}), *value});
    deliver(call.scratch + 1, top_ - 1);
    top_ = call.scratch + 2;
  } else {
    for (Reg argument : place.arguments) push_copy(argument);
    if (value) push_copy(*value);
  }
  call.count = top_ - call.scratch - 1;
  emit_call(call, name, to);
}

void FunctionCompiler::load(const Place& place, Reg to) {
  TemporaryScope temporaries(this);
  if (place.kind != Place::local && place.kind != Place::ivar) locate(place.node);
  switch (place.kind) {
    case Place::local: return load_variable(place.variable, to);
    case Place::ivar: return emit(Opcode::get_ivar, to, name_index(place.name));
    case Place::global: return emit(Opcode::get_global, to, name_index(place.name));
    case Place::constant: return emit(Opcode::get_constant, to, name_index(place.name));
    case Place::scoped_constant: return emit(Opcode::get_scoped_constant, to, place.receiver, name_index(place.name));
    case Place::class_variable: {
      Reg scratch = window_for(to);
      push_context();
      push_symbol(place.name);
      return emit_primitive(to, scratch, "syntax_get_class_variable");
    }
    case Place::call:
      if (has_index_instructions(place)) return emit(Opcode::index, to, place.receiver, place.arguments[0]);
      return call_accessor(place, place.reader, std::nullopt, to);
    case Place::nothing:
    case Place::multiple: return;
  }
}

void FunctionCompiler::store(const Place& place, Reg from) {
  TemporaryScope temporaries(this);
  if (place.kind != Place::local && place.kind != Place::nothing) locate_call(place.node);
  if (shareable_constant_) from = shareable_value(place, from);
  auto call_primitive = [&](std::string_view name) {
    Reg scratch = temporary();
    place.kind == Place::scoped_constant ? push_copy(place.receiver) : push_context();
    push_symbol(place.name);
    push_copy(from);
    emit_primitive(Destination::discarded, scratch, name);
  };
  switch (place.kind) {
    case Place::nothing: return;
    case Place::local: return store_variable(place.variable, from);
    case Place::ivar: return emit(Opcode::set_ivar, name_index(place.name), from);
    case Place::global: return emit(Opcode::set_global, name_index(place.name), from);
    case Place::class_variable: return call_primitive("syntax_set_class_variable");
    case Place::constant: return call_primitive("syntax_set_constant");
    case Place::scoped_constant: return call_primitive("syntax_set_scoped_constant");
    case Place::multiple: return store_multiple(place, from);
    case Place::call: {
      if (has_index_instructions(place)) return emit(Opcode::index_set, place.receiver, place.arguments[0], from);
      // Only a target of `for` or `rescue` is left to test its receiver here.
      bool tests_receiver = place.node.is(PM_CALL_TARGET_NODE);
      std::optional<Label> skipped = tests_receiver ? skip_if_nil(place.node, place.receiver) : std::nullopt;
      call_accessor(place, place.name, from, Destination::discarded);
      return finish_skip(skipped, Destination::discarded);
    }
  }
}

static std::optional<Reg> register_of_place(const Place& place) {
  if (place.kind != Place::local || !place.variable.is_register()) return std::nullopt;
  return place.variable.local->index;
}

void FunctionCompiler::store_multiple(const Place& place, Reg from) {
  const std::vector<Place>& parts = place.parts;
  std::optional<Reg> first = register_of_place(parts[0]);
  // The source must stay intact while its elements are read.
  bool in_place = first && (from < *first || from >= *first + parts.size());
  for (size_t index = 1; in_place && index < parts.size(); index++) {
    in_place = register_of_place(parts[index]) == *first + index;
  }
  Reg targets = in_place ? *first : temporary(parts.size());
  emit(Opcode::destructure, targets, parts.size(), from, place.rest_index);
  for (size_t index = 0; index < parts.size(); index++) store(parts[index], targets + index);
}

// For `&.`: jumps past the rest of the expression if the receiver is nil.
std::optional<Label> FunctionCompiler::skip_if_nil(Node call, Reg receiver) {
  if (!call.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)) return std::nullopt;
  Label skipped = new_label();
  if (unit_.options.coverage.branches && call.is(PM_CALL_NODE)) {
    Label present = new_label();
    emit(Opcode::branch_immediate, receiver, immediate::nil_bits, false, present);
    count_branch(call, "else", nullptr);
    emit(Opcode::jump, skipped);
    bind(present);
    count_branch(call, "then", nullptr);
  } else {
    emit(Opcode::branch_immediate, receiver, immediate::nil_bits, true, skipped);
  }
  return skipped;
}

void FunctionCompiler::finish_skip(std::optional<Label> skipped, Destination to) {
  if (!skipped) return;
  Label done = new_label();
  if (!to.is_discarded()) emit(Opcode::jump, done);
  bind(*skipped);
  deliver_immediate(to, immediate::nil_bits);
  bind(done);
}

void FunctionCompiler::compile_assignment(Node node, Node value, Destination to) {
  Place place = prepare(node, node.is(PM_CALL_NODE) ? Node(node.as<pm_call_node_t>().arguments) : value);
  if (auto local = register_of_place(place)) {
    compile_to_local(value, *local);
    return deliver(to, *local);
  }
  auto skipped = place.is_safe_navigation ? skip_if_nil(node, place.receiver) : std::nullopt;
  Reg result = operand(value, nullptr, to);
  store(place, result);
  deliver(to, result);
  finish_skip(skipped, to);
}

void FunctionCompiler::compile_operator_assignment(Node node, Node value, pm_constant_id_t operator_name,
                                                   Destination to) {
  Place place = prepare(node, node);
  std::string_view name = source_.name(operator_name);
  if (auto local = register_of_place(place)) {
    emit_operator(name, *local, may_assign(value, *local) ? push_copy(*local) : *local, value, node);
    return deliver(to, *local);
  }
  auto skipped = place.is_safe_navigation ? skip_if_nil(node, place.receiver) : std::nullopt;
  bool passes_in_place = to.is_discarded() && place.kind == Place::call && place.arguments.empty();
  if (passes_in_place) temporary();
  Reg result = scratch_for(to);
  load(place, result);
  emit_operator(name, result, result, value, node);
  if (passes_in_place) {
    emit_call({.scratch = result - 1, .receiver = place.receiver, .count = 1, .flags = place.flags}, place.name, to);
  } else {
    store(place, result);
    deliver(to, result);
  }
  finish_skip(skipped, to);
}

// `||=` keeps a truthy value, and `&&=` a falsy one.
void FunctionCompiler::compile_logical_assignment(Node node, Node value, bool keeps_truthy, Destination to) {
  Place place = prepare(node, node);
  Label done = new_label();
  if (auto local = register_of_place(place)) {
    emit(Opcode::branch_truthy, *local, keeps_truthy, done);
    compile_to_local(value, *local);
    bind(done);
    return deliver(to, *local);
  }
  auto skipped = place.is_safe_navigation ? skip_if_nil(node, place.receiver) : std::nullopt;
  Reg result = scratch_for(to);
  Label assign = new_label();
  bool may_be_undefined = place.kind != Place::local && place.kind != Place::ivar && place.kind != Place::call;
  if (keeps_truthy && may_be_undefined) check_place_defined(place, assign);
  load(place, result);
  emit(Opcode::branch_truthy, result, keeps_truthy, done);
  bind(assign);
  compile(value, result);
  store(place, result);
  bind(done);
  deliver(to, result);
  finish_skip(skipped, to);
}

void FunctionCompiler::compile_multiple_assignment(Node node, Destination to) {
  Node value = node.as<pm_multi_write_node_t>().value;
  Place place = prepare(node, node);
  Nodes values = value.is(PM_ARRAY_NODE) ? nodes_of(value.as<pm_array_node_t>().elements) : Nodes();
  bool pairs_up = place.rest_index < 0 && values.size() == place.parts.size() && values.size() <= longest_window &&
                  !value.has(PM_ARRAY_NODE_FLAGS_CONTAINS_SPLAT);
  if (!pairs_up) {
    Reg result = operand(value, to.is_discarded() ? nullptr : node, to);
    store(place, result);
    return deliver(to, result);
  }
  // Between distinct registers the order of the stores cannot be seen, so the last value needs no temporary.
  std::optional<Reg> last = to.is_discarded() ? register_of_place(place.parts.back()) : std::nullopt;
  bool stores_last_first = last && std::all_of(place.parts.begin(), place.parts.end() - 1, [&](const Place& part) {
                             return register_of_place(part) && register_of_place(part) != last;
                           });
  std::vector<Reg> sources;
  for (Node each : values.first(values.size() - (stores_last_first ? 1 : 0))) {
    sources.push_back(to.is_discarded() ? operand(each, node) : push(each));
  }
  if (stores_last_first) compile_to_local(values.back(), *last);
  for (size_t index = 0; index < sources.size(); index++) store(place.parts[index], sources[index]);
  if (to.is_discarded()) return;
  Reg result = register_for(to);
  emit(Opcode::new_array, result, sources[0], sources.size());
  deliver(to, result);
}

// /(?<name>.)/ =~ text
void FunctionCompiler::compile_match_assignment(Node node, Destination to) {
  const auto& write = node.as<pm_match_write_node_t>();
  Reg result = scratch_for(to);
  compile(write.call, result);
  for (Node target : nodes_of(write.targets)) {
    TemporaryScope temporaries(this);
    Reg capture = temporary();
    push_symbol(source_.name(target.as<pm_local_variable_target_node_t>().name));
    emit_primitive(capture, capture, "syntax_named_capture");
    store(prepare(target, nullptr), capture);
  }
  deliver(to, result);
}

}  // namespace shinku::compiler

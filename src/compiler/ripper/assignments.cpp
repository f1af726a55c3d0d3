// Assignments and their targets.
#include "compiler/ripper/grammar.h"

namespace shinku::ripper {

Ref Grammar::constant_field(Ref field) {
  return is_in_method_ ? emit(Event::assign_error, {string("dynamic constant assignment"), field}) : field;
}

Ref Grammar::variable_field() {
  const Token& token = next();
  Ref field = reduce(Event::var_field, {shift()});
  if (token.event == Event::const_) return constant_field(field);
  if (token.event != Event::kw && token.event != Event::backref) return field;
  std::string message = token.event == Event::backref         ? "Can't set variable "
                        : token.type == PM_TOKEN_KEYWORD_SELF ? "Can't change the value of "
                                                              : "Can't assign to ";
  return emit(Event::assign_error, {string(message.append(token.text())), field});
}

Ref Grammar::target(Node node, bool is_multiple) {
  if (!enter(node)) return Ref::nil;
  auto path = [&](const auto& constant) {
    if (!constant.parent) return constant_field(reduce(Event::top_const_field, {take(constant.name_loc)}));
    return constant_field(reduce(Event::const_path_field, {expression(constant.parent), take(constant.name_loc)}));
  };
  switch (node.type()) {
    case PM_CONSTANT_PATH_NODE: return path(node.as<pm_constant_path_node_t>());
    case PM_CONSTANT_PATH_TARGET_NODE: return path(node.as<pm_constant_path_target_node_t>());
    case PM_CALL_TARGET_NODE: {
      const auto& call = node.as<pm_call_target_node_t>();
      Ref receiver = expression(call.receiver);
      if (is_multiple && at(PM_TOKEN_COLON_COLON))
        return reduce(Event::const_path_field, {receiver, take(call.message_loc)});
      return reduce(Event::field, {receiver, take(call.call_operator_loc), take(call.message_loc)});
    }
    case PM_INDEX_TARGET_NODE: {
      const auto& index = node.as<pm_index_target_node_t>();
      return reduce(Event::aref_field,
                    {expression(index.receiver),
                     index_arguments(index.opening_loc, nodes_of(index.arguments), index.block, index.closing_loc)});
    }
    case PM_SPLAT_NODE: return targets({}, node, {}, {});
    case PM_MULTI_TARGET_NODE: {
      const auto& many = node.as<pm_multi_target_node_t>();
      return targets(nodes_of(many.lefts), many.rest, nodes_of(many.rights), many.rparen_loc);
    }
    default: return variable_field();
  }
}

Ref Grammar::targets(Nodes lefts, Node rest, Nodes rights, pm_location_t closing) {
  auto list_of = [&](Nodes nodes, bool takes_commas) {
    std::optional<Ref> list;
    for (Node node : nodes) {
      Ref item = target(node, true);
      if (takes_commas && !accept(PM_TOKEN_COMMA)) peek();
      list = emit(Event::mlhs_add, {list ? *list : emit(Event::mlhs_new), item});
    }
    return list;
  };
  // After a comma, parentheses can only be one of several targets.
  bool follows_comma = previous().type == PM_TOKEN_COMMA;
  bool is_nested = lefts.size() == 1 && !rest && Node(lefts[0]).is(PM_MULTI_TARGET_NODE);
  std::optional<Ref> list = is_nested ? target(lefts[0]) : list_of(lefts, true);
  if (rest.is(PM_SPLAT_NODE)) {
    take(rest.as<pm_splat_node_t>().operator_loc);
    Ref others = target(rest.as<pm_splat_node_t>().expression, true);
    std::optional<Ref> last = list_of(rights, false);
    peek();
    list = emit(Event::mlhs_add_star, {list ? *list : emit(Event::mlhs_new), others});
    if (last) list = emit(Event::mlhs_add_post, {*list, *last});
  }
  Ref made = list.value_or(Ref::nil);
  // Prism keeps only the outermost of several pairs of parentheses.
  while (closing.start && next().start <= closing.start && !at(PM_TOKEN_EOF)) {
    bool closes = at(PM_TOKEN_PARENTHESIS_RIGHT);
    shift();
    if (closes) made = follows_comma ? emit(Event::mlhs_paren, {made}) : reduce(Event::mlhs_paren, {made});
  }
  return made;
}

Ref Grammar::values(Nodes nodes) {
  Ref first = nodes.size() > 1 ? argument_list(nodes.first(nodes.size() - 1), nullptr, false) : Ref::nil;
  Node last = nodes.back();
  bool is_splat = last.is(PM_SPLAT_NODE);
  Ref value = expression(is_splat ? last.as<pm_splat_node_t>().expression : last);
  Ref list = nodes.size() > 1 ? reduce(Event::mrhs_new_from_args, {first}) : reduce(Event::mrhs_new);
  return emit(is_splat ? Event::mrhs_add_star : Event::mrhs_add, {list, value});
}

Ref Grammar::assigned_value(Node node) {
  if (node.is(PM_RESCUE_MODIFIER_NODE)) {
    const auto& rescue = node.as<pm_rescue_modifier_node_t>();
    bool is_statement = is_command(rescue.expression) || Node(rescue.expression).is(PM_ARRAY_NODE);
    Ref value = assigned_value(rescue.expression);
    return reduce(Event::rescue_mod,
                  {value, is_statement ? expression(rescue.rescue_expression) : operand(rescue.rescue_expression)});
  }
  if (!node.is(PM_ARRAY_NODE)) return expression(node);
  const auto& list = node.as<pm_array_node_t>();
  return list.opening_loc.start || list.elements.size == 0 ? expression(node) : values(nodes_of(list.elements));
}

Ref Grammar::operator_assignment(Node node) {
  if (next().event != Event::backref) return reduce(Event::opassign, {variable_field(), shift(), expression(node)});
  std::string message = "Can't set variable " + std::string(next().text());
  Ref name = shift();
  Ref sign = shift();
  Ref value = expression(node);
  return emit(Event::assign_error,
              {string(message), emit(Event::opassign, {reduce(Event::var_field, {name}), sign, value})});
}

// Except for a variable, the target of an operator becomes a field only after the value.
template <class Write>
Ref Grammar::attribute_operator_assignment(const Write& node) {
  Ref receiver = expression(node.receiver);
  Ref dot = take(node.call_operator_loc);
  Ref name = take(node.message_loc);
  Ref sign = shift();
  Ref value = expression(node.value);
  return emit(Event::opassign, {reduce(Event::field, {receiver, dot, name}), sign, value});
}

template <class Write>
Ref Grammar::index_operator_assignment(const Write& node) {
  Ref receiver = expression(node.receiver);
  Ref index = index_arguments(node.opening_loc, nodes_of(node.arguments), node.block, node.closing_loc);
  Ref sign = shift();
  Ref value = expression(node.value);
  return emit(Event::opassign, {reduce(Event::aref_field, {receiver, index}), sign, value});
}

template <class Write>
Ref Grammar::constant_operator_assignment(const Write& node) {
  Ref parent = expression(node.target->parent);
  Ref name = take(node.target->name_loc);
  Ref sign = shift();
  Ref value = expression(node.value);
  Ref field =
      node.target->parent ? reduce(Event::const_path_field, {parent, name}) : reduce(Event::top_const_field, {name});
  return emit(Event::opassign, {field, sign, value});
}

#define OPERATOR_WRITE_CASES(UPPER, lower, handle)                                           \
  case PM_##UPPER##_AND_WRITE_NODE: return handle(node.as<pm_##lower##_and_write_node_t>()); \
  case PM_##UPPER##_OR_WRITE_NODE: return handle(node.as<pm_##lower##_or_write_node_t>());   \
  case PM_##UPPER##_OPERATOR_WRITE_NODE:                                                     \
    return handle(node.as<pm_##lower##_operator_write_node_t>())
#define VARIABLE_WRITE_CASES(UPPER, lower)              \
  case PM_##UPPER##_WRITE_NODE:                         \
    return write(node.as<pm_##lower##_write_node_t>()); \
    OPERATOR_WRITE_CASES(UPPER, lower, update)

Ref Grammar::assignment(Node node) {
  auto write = [&](const auto& parts) {
    return reduce(Event::assign, {variable_field(), assigned_value(parts.value)});
  };
  auto update = [&](const auto& parts) { return operator_assignment(parts.value); };
  switch (node.type()) {
    VARIABLE_WRITE_CASES(LOCAL_VARIABLE, local_variable);
    VARIABLE_WRITE_CASES(INSTANCE_VARIABLE, instance_variable);
    VARIABLE_WRITE_CASES(CLASS_VARIABLE, class_variable);
    VARIABLE_WRITE_CASES(GLOBAL_VARIABLE, global_variable);
    VARIABLE_WRITE_CASES(CONSTANT, constant);
    OPERATOR_WRITE_CASES(CONSTANT_PATH, constant_path, constant_operator_assignment);
    OPERATOR_WRITE_CASES(CALL, call, attribute_operator_assignment);
    OPERATOR_WRITE_CASES(INDEX, index, index_operator_assignment);
    case PM_CONSTANT_PATH_WRITE_NODE: {
      const auto& parts = node.as<pm_constant_path_write_node_t>();
      return reduce(Event::assign, {target(parts.target), assigned_value(parts.value)});
    }
    case PM_MULTI_WRITE_NODE: {
      const auto& many = node.as<pm_multi_write_node_t>();
      return reduce(Event::massign, {targets(nodes_of(many.lefts), many.rest, nodes_of(many.rights), many.rparen_loc),
                                     assigned_value(many.value)});
    }
    default:
      // Only a source with an error has other nodes here, so read on to that.
      while (!at(PM_TOKEN_EOF)) shift();
      return Ref::nil;
  }
}

}  // namespace shinku::ripper

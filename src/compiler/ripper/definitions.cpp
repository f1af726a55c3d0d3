// Methods, classes, blocks, and their parameters.
#include <utility>

#include "compiler/ripper/grammar.h"

namespace shinku::ripper {

Ref Grammar::method_definition(const pm_def_node_t& node) {
  shift();
  Ref receiver = Ref::nil;
  Ref dot = Ref::nil;
  if (node.receiver) {
    if (accept(PM_TOKEN_PARENTHESIS_LEFT)) {
      set_state(PM_LEX_STATE_BEG);
      Node inside = node.receiver;
      if (inside.is(PM_PARENTHESES_NODE)) inside = inside.as<pm_parentheses_node_t>().body;
      receiver = expression(inside);
      accept(PM_TOKEN_NEWLINE);
      shift();
      receiver = emit(Event::paren, {receiver});
    } else if (next().event == Event::ivar || next().event == Event::gvar || next().event == Event::cvar) {
      receiver = emit(Event::var_ref, {shift()});
    } else {
      receiver = reduce(Node(node.receiver).is(PM_CALL_NODE) ? Event::vcall : Event::var_ref, {shift()});
    }
    dot = take(node.operator_loc);
    set_state(PM_LEX_STATE_FNAME);
  }
  bool is_operator = next().event == Event::op || next().event == Event::backtick;
  Ref name = take(node.name_loc);
  if (is_operator) set_state(PM_LEX_STATE_ENDFN);
  if (node.receiver) set_state(PM_LEX_STATE_ENDFN | PM_LEX_STATE_LABEL);
  bool was_in_method = std::exchange(is_in_method_, true);

  Ref list = Ref::nil;
  if (node.lparen_loc.start) {
    shift();
    list = closed(Event::paren, {parameters(node.parameters)}, node.rparen_loc);
    set_state(PM_LEX_STATE_BEG);
  } else {
    peek();
    if (!node.equal_loc.start) set_state(state() | PM_LEX_STATE_LABEL);
    list = parameters(node.parameters);
    if (!node.equal_loc.start) shift();
    set_state(PM_LEX_STATE_BEG);
  }

  Ref inside = Ref::nil;
  if (node.equal_loc.start) {
    Node value = node.body;
    if (value.is(PM_STATEMENTS_NODE) && value.as<pm_statements_node_t>().body.size != 0)
      value = value.as<pm_statements_node_t>().body.nodes[0];
    inside = reduce(Event::bodystmt, {expression(value), Ref::nil, Ref::nil, Ref::nil});
  } else {
    inside = body(node.body);
  }
  is_in_method_ = was_in_method;
  if (!node.receiver) return closed(Event::def, {name, list, inside}, node.end_keyword_loc);
  return closed(Event::defs, {receiver, dot, name, list, inside}, node.end_keyword_loc);
}

Ref Grammar::class_path(Node node) {
  if (!enter(node)) return Ref::nil;
  primary_start_ = next().start;
  auto last_name = [&] {
    bool is_constant = at(PM_TOKEN_CONSTANT);
    Ref name = shift();
    return is_constant ? name : reduce(Event::class_name_error, {string("class/module name must be CONSTANT"), name});
  };
  Node parent;
  if (node.is(PM_CONSTANT_PATH_NODE)) parent = node.as<pm_constant_path_node_t>().parent;
  if (node.is(PM_CALL_NODE)) parent = node.as<pm_call_node_t>().receiver;
  if (parent) {
    Ref outer = expression(parent);
    shift();
    return reduce(Event::const_path_ref, {outer, last_name()});
  }
  return accept(PM_TOKEN_UCOLON_COLON) ? reduce(Event::top_const_ref, {last_name()})
                                       : reduce(Event::const_ref, {last_name()});
}

Ref Grammar::class_body(Node node) {
  bool was_in_method = std::exchange(is_in_method_, false);
  Ref inside = body(node);
  is_in_method_ = was_in_method;
  return inside;
}

// What `alias` and `undef` take.
Ref Grammar::method_name(Node node) {
  if (!enter(node)) return Ref::nil;
  if (at(PM_TOKEN_SYMBOL_BEGIN)) return symbol_literal(node);
  bool is_operator = next().event == Event::op || next().event == Event::backtick;
  Ref name = shift();
  if (is_operator) set_state(PM_LEX_STATE_ENDFN);
  return emit(Event::symbol_literal, {name});
}

Ref Grammar::parameter_name() {
  const char* kind = nullptr;
  switch (next().event) {
    case Event::const_: kind = "a constant"; break;
    case Event::ivar: kind = "an instance variable"; break;
    case Event::gvar: kind = "a global variable"; break;
    case Event::cvar: kind = "a class variable"; break;
    case Event::label:
      if (isupper(*next().start)) kind = "a constant";
      break;
    default: break;
  }
  bool is_method_label = next().text().ends_with("?:") || next().text().ends_with("!:");
  Ref name = shift();
  if (is_method_label) emit(Event::param_error, {string("formal argument must be local variable"), name});
  return kind ? emit(Event::param_error, {string(std::string("formal argument cannot be ") + kind), name}) : name;
}

Ref Grammar::default_value(Node node) {
  if (!enter(node)) return Ref::nil;
  if (is_between_bars_) primary_start_ = next().start;
  bool outer = std::exchange(is_between_bars_, false);
  Ref value = expression(node);
  is_between_bars_ = outer;
  return value;
}

Ref Grammar::parameter(Node node) {
  if (!enter(node)) return Ref::nil;
  auto prefixed = [&](Event event, pm_location_t name) {
    shift();
    return name.start ? emit(event, {shift()}) : reduce(event, {Ref::nil});
  };
  switch (node.type()) {
    case PM_MULTI_TARGET_NODE: return destructuring(node.as<pm_multi_target_node_t>());
    case PM_OPTIONAL_PARAMETER_NODE:
      return array({{parameter_name(), default_value(node.as<pm_optional_parameter_node_t>().value)}});
    case PM_REQUIRED_KEYWORD_PARAMETER_NODE: return array({{parameter_name(), Ref::no}});
    case PM_OPTIONAL_KEYWORD_PARAMETER_NODE:
      return array({{parameter_name(), default_value(node.as<pm_optional_keyword_parameter_node_t>().value)}});
    case PM_REST_PARAMETER_NODE: return prefixed(Event::rest_param, node.as<pm_rest_parameter_node_t>().name_loc);
    case PM_KEYWORD_REST_PARAMETER_NODE:
      return prefixed(Event::kwrest_param, node.as<pm_keyword_rest_parameter_node_t>().name_loc);
    case PM_BLOCK_PARAMETER_NODE: return prefixed(Event::blockarg, node.as<pm_block_parameter_node_t>().name_loc);
    case PM_NO_KEYWORDS_PARAMETER_NODE:
      closed(Event::nokw_param, {Ref::nil}, node.as<pm_no_keywords_parameter_node_t>().keyword_loc);
      return symbol("nil");
    case PM_FORWARDING_PARAMETER_NODE: return closed(Event::args_forward, {}, node->location);
    case PM_IMPLICIT_REST_NODE: shift(); return reduce(Event::excessed_comma);
    default: return parameter_name();
  }
}

Ref Grammar::parameters(const pm_parameters_node_t* node) {
  constexpr Ref nil = Ref::nil;
  if (!node) return reduce(Event::params, {nil, nil, nil, nil, nil, nil, nil});
  auto each = [&](const pm_node_list_t& nodes) {
    std::vector<Ref> made;
    for (Node one : nodes_of(nodes)) made.push_back(parameter(one));
    return array_or_nil(made);
  };
  auto parts = {each(node->requireds), each(node->optionals),         parameter(node->rest), each(node->posts),
                each(node->keywords),  parameter(node->keyword_rest), parameter(node->block)};
  bool is_complete = node->block || Node(node->keyword_rest).is(PM_FORWARDING_PARAMETER_NODE);
  return is_complete ? emit(Event::params, parts) : reduce(Event::params, parts);
}

Ref Grammar::destructuring(const pm_multi_target_node_t& node) {
  auto list_of = [&](const pm_node_list_t& nodes) {
    std::optional<Ref> list;
    for (Node one : nodes_of(nodes)) {
      Ref item = parameter(one);
      list = emit(Event::mlhs_add, {list ? *list : emit(Event::mlhs_new), item});
    }
    return list;
  };
  shift();
  std::optional<Ref> list = list_of(node.lefts);
  if (Node(node.rest).is(PM_SPLAT_NODE)) {
    take(Node(node.rest).as<pm_splat_node_t>().operator_loc);
    Ref rest = parameter(Node(node.rest).as<pm_splat_node_t>().expression);
    std::optional<Ref> last = list_of(node.rights);
    peek();
    list = emit(Event::mlhs_add_star, {list ? *list : emit(Event::mlhs_new), rest});
    if (last) list = emit(Event::mlhs_add_post, {*list, *last});
  }
  return closed(Event::mlhs_paren, {list.value_or(Ref::nil)}, node.rparen_loc);
}

Ref Grammar::block_locals(const pm_block_parameters_node_t& node) {
  std::vector<Ref> names;
  for (Node name : nodes_of(node.locals)) names.push_back(parameter(name));
  return names.empty() ? Ref::no : array(names);
}

Ref Grammar::block(const pm_block_node_t& node) {
  take(node.opening_loc);
  Ref list = Ref::nil;
  if (Node(node.parameters).is(PM_BLOCK_PARAMETERS_NODE)) {
    const auto& given = Node(node.parameters).as<pm_block_parameters_node_t>();
    take(given.opening_loc);
    is_between_bars_ = true;
    list = closed(Event::block_var, {parameters(given.parameters), block_locals(given)}, given.closing_loc);
    is_between_bars_ = false;
  }
  if (*node.opening_loc.start == '{')
    return closed(Event::brace_block, {list, statements(node.body)}, node.closing_loc);
  return closed(Event::do_block, {list, body(node.body)}, node.closing_loc);
}

Ref Grammar::lambda(const pm_lambda_node_t& node) {
  shift();
  Ref list = Ref::nil;
  if (Node(node.parameters).is(PM_BLOCK_PARAMETERS_NODE)) {
    const auto& given = Node(node.parameters).as<pm_block_parameters_node_t>();
    take(given.opening_loc);
    list = parameters(given.parameters);
    block_locals(given);
    if (given.opening_loc.start) list = closed(Event::paren, {list}, given.closing_loc);
  } else {
    list = parameters(nullptr);
  }
  bool has_braces = at(PM_TOKEN_LAMBDA_BEGIN);
  take(node.opening_loc);
  return closed(Event::lambda, {list, has_braces ? statements(node.body) : body(node.body)}, node.closing_loc);
}

}  // namespace shinku::ripper

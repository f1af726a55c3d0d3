// Calls and their arguments.
#include <utility>

#include "compiler/ripper/grammar.h"

namespace shinku::ripper {

static bool is_operator_call(const pm_call_node_t& node) { return node.receiver && !node.call_operator_loc.start; }

static bool has_arguments(const pm_call_node_t& node) {
  return node.arguments || Node(node.block).is(PM_BLOCK_ARGUMENT_NODE);
}

static bool has_braces(Node block) { return block.is(PM_BLOCK_NODE) && *block->location.start == '{'; }

bool is_command(Node node) {
  if (node.is(PM_SUPER_NODE)) return !node.as<pm_super_node_t>().lparen_loc.start;
  if (node.is(PM_YIELD_NODE))
    return node.as<pm_yield_node_t>().arguments && !node.as<pm_yield_node_t>().lparen_loc.start;
  if (!node.is(PM_CALL_NODE)) return false;
  const auto& call = node.as<pm_call_node_t>();
  return has_arguments(call) && !call.opening_loc.start && !is_operator_call(call) && !call.equal_loc.start;
}

Ref Grammar::with_block(Ref call, Node node) {
  if (!node.is(PM_BLOCK_NODE) || node.get() == withheld_block_.get()) return call;
  return emit(Event::method_add_block, {call, block(node.as<pm_block_node_t>())});
}

Ref Grammar::negation(const pm_call_node_t& node) {
  shift();
  Ref name = symbol("not");
  bool is_empty = Node(node.receiver).is(PM_PARENTHESES_NODE) && at(PM_TOKEN_PARENTHESIS_LEFT) &&
                  !Node(node.receiver).as<pm_parentheses_node_t>().body;
  if (!node.closing_loc.start && !is_empty) return reduce(Event::unary, {name, expression(node.receiver)});
  pm_location_t closing = is_empty ? Node(node.receiver).as<pm_parentheses_node_t>().closing_loc : node.closing_loc;
  return closed(Event::unary, {name, is_empty ? Ref::nil : expression(node.receiver)}, closing);
}

Ref Grammar::operator_call(const pm_call_node_t& node) {
  if (node.message_loc.start == next().start) {
    if (at(PM_TOKEN_KEYWORD_NOT)) return negation(node);
    std::string_view sign = next().text();
    Ref name = symbol(sign == "-" ? "-@" : sign == "+" ? "+@" : sign);
    shift();
    return reduce(Event::unary, {name, expression(node.receiver)});
  }
  Nodes nodes = nodes_of(node.arguments);
  if (!node.opening_loc.start) return binary(node.receiver, nodes.empty() ? nullptr : nodes[0]);

  bool assigns = node.equal_loc.start && !nodes.empty();
  Ref receiver = expression(node.receiver);
  Ref index = index_arguments(node.opening_loc, nodes.first(nodes.size() - assigns), node.block, node.closing_loc);
  if (!assigns) return with_block(reduce(Event::aref, {receiver, index}), node.block);
  return reduce(Event::assign, {reduce(Event::aref_field, {receiver, index}), assigned_value(nodes.back())});
}

Ref Grammar::call(const pm_call_node_t& node) {
  if (is_operator_call(node)) return operator_call(node);
  Ref receiver = expression(node.receiver);
  bool follows_block = node.receiver && node.receiver == block_call_.get();
  Ref made = named_call(node, receiver, follows_block);
  if (follows_block || (is_command(&node) && Node(node.block).is(PM_BLOCK_NODE) && !has_braces(node.block)))
    block_call_ = &node;
  return made;
}

Ref Grammar::named_call(const pm_call_node_t& node, Ref receiver, bool follows_block) {
  Nodes nodes = nodes_of(node.arguments);
  Ref dot = take(node.call_operator_loc);
  bool may_be_variable = at(PM_TOKEN_IDENTIFIER);
  bool may_be_constant = at(PM_TOKEN_CONSTANT) && previous().type == PM_TOKEN_COLON_COLON && !node.opening_loc.start;
  Ref name = node.message_loc.start ? take(node.message_loc) : symbol("call");
  if (node.equal_loc.start && !nodes.empty())
    return reduce(Event::assign, {reduce(Event::field, {receiver, dot, name}), assigned_value(nodes.back())});

  bool has_block = Node(node.block).is(PM_BLOCK_NODE);
  auto add_block = [&](Ref call, Ref made) { return emit(Event::method_add_block, {call, made}); };
  auto read_block = [&] { return block(Node(node.block).as<pm_block_node_t>()); };
  auto command = [&](Ref list) {
    return node.receiver ? emit(Event::command_call, {receiver, dot, name, list}) : emit(Event::command, {name, list});
  };
  Ref list = Ref::nil;
  if (node.opening_loc.start)
    list = parenthesized_arguments(nodes, node.block, node.closing_loc);
  else if (has_arguments(node))
    list = call_arguments(nodes, node.block);
  else
    peek();

  if (has_block && (((is_command(&node) || may_be_constant) && has_braces(node.block)) || follows_block)) {
    Ref made = read_block();
    return add_block(command(list), made);
  }
  if (is_command(&node) && !follows_block) return with_block(command(list), node.block);
  if (node.receiver) {
    if (follows_block) peek();
    Ref call = emit(Event::call, {receiver, dot, name});
    return with_block(list != Ref::nil ? emit(Event::method_add_arg, {call, list}) : call, node.block);
  }
  if (node.opening_loc.start)
    return with_block(emit(Event::method_add_arg, {emit(Event::fcall, {name}), list}), node.block);
  if (!has_block && may_be_variable) return emit(Event::vcall, {name});
  Ref made = has_block ? read_block() : Ref::nil;
  Ref call = emit(Event::method_add_arg, {emit(Event::fcall, {name}), emit(Event::args_new)});
  return has_block ? add_block(call, made) : call;
}

Ref Grammar::super_call(const pm_super_node_t& node) {
  shift();
  Nodes nodes = nodes_of(node.arguments);
  Ref list = node.lparen_loc.start ? parenthesized_arguments(nodes, node.block, node.rparen_loc)
                                   : call_arguments(nodes, node.block);
  return with_block(emit(Event::super, {list}), node.block);
}

Ref Grammar::yield(const pm_yield_node_t& node) {
  shift();
  Nodes nodes = nodes_of(node.arguments);
  if (!node.lparen_loc.start)
    return nodes.empty() ? reduce(Event::yield0) : emit(Event::yield, {call_arguments(nodes, nullptr)});
  shift();
  Ref list = nodes.empty() ? closed(Event::args_new, {}, node.rparen_loc) : call_arguments(nodes, nullptr);
  return emit(Event::yield, {closed(Event::paren, {list}, node.rparen_loc)});
}

Ref Grammar::jump(Event event, const pm_arguments_node_t* arguments) {
  shift();
  Nodes nodes = nodes_of(arguments);
  if (nodes.empty()) return event == Event::return_ ? reduce(Event::return0) : emit(event, {reduce(Event::args_new)});
  Node block;
  if (Node(nodes[0]).is(PM_CALL_NODE) && is_command(nodes[0])) block = Node(nodes[0]).as<pm_call_node_t>().block;
  Node outer = std::exchange(withheld_block_, has_braces(block) ? nullptr : block);
  Ref made = emit(event, {call_arguments(nodes, nullptr)});
  return with_block(made, std::exchange(withheld_block_, outer));
}

Ref Grammar::associations(Nodes nodes) {
  std::vector<Ref> pairs;
  for (Node node : nodes) {
    if (!enter(node)) break;
    if (node.is(PM_ASSOC_SPLAT_NODE)) {
      shift();
      pairs.push_back(reduce(Event::assoc_splat, {expression(node.as<pm_assoc_splat_node_t>().value)}));
    } else if (node.is(PM_ASSOC_NODE)) {
      const auto& pair = node.as<pm_assoc_node_t>();
      bool is_quoted = !pair.operator_loc.start && !at(PM_TOKEN_LABEL);
      Ref key = pair.operator_loc.start ? expression(pair.key) : is_quoted ? quoted_label(pair.key) : shift();
      Ref value = Node(pair.value).is(PM_IMPLICIT_NODE) ? Ref::nil : expression(pair.value);
      peek();
      pairs.push_back(emit(Event::assoc_new, {is_quoted ? emit(Event::dyna_symbol, {key}) : key, value}));
    }
  }
  return array(pairs);
}

void Grammar::skip_trailer() {
  if (accept(PM_TOKEN_COMMA))
    peek();
  else
    accept(PM_TOKEN_NEWLINE);
}

Ref Grammar::add_argument(Ref list, bool is_first, Node node) {
  bool is_splat = node.is(PM_SPLAT_NODE);
  if (is_splat) take(node.as<pm_splat_node_t>().operator_loc);
  Ref value = expression(is_splat ? node.as<pm_splat_node_t>().expression : node);
  peek();
  return emit(is_splat ? Event::args_add_star : Event::args_add, {is_first ? emit(Event::args_new) : list, value});
}

// Keywords join the list only after the block argument, or after the comma or newline that may end it.
Ref Grammar::argument_list(Nodes nodes, Node block, bool takes_trailer) {
  Ref list = Ref::nil;
  std::optional<Ref> keywords;
  size_t count = 0;
  for (Node node : nodes) {
    if (node.is(PM_KEYWORD_HASH_NODE))
      keywords = associations(nodes_of(node.as<pm_keyword_hash_node_t>().elements));
    else
      list = add_argument(list, count++ == 0, node);
  }
  Ref passed = Ref::no;
  if (block.is(PM_BLOCK_ARGUMENT_NODE)) {
    take(block.as<pm_block_argument_node_t>().operator_loc);
    passed = expression(block.as<pm_block_argument_node_t>().expression);
    peek();
  }
  if (takes_trailer) skip_trailer();
  if (count == 0) list = emit(Event::args_new);
  if (keywords) list = emit(Event::args_add, {list, emit(Event::bare_assoc_hash, {*keywords})});
  return passed == Ref::no ? list : emit(Event::args_add_block, {list, passed});
}

Ref Grammar::call_arguments(Nodes nodes, Node block) {
  if (!nodes.empty() && Node(nodes.back()).is(PM_FORWARDING_ARGUMENTS_NODE)) {
    Ref list = nodes.size() == 1 ? Ref::nil : argument_list(nodes.first(nodes.size() - 1), nullptr, false);
    take(nodes.back()->location);
    Ref forward = reduce(Event::args_forward);
    if (nodes.size() == 1) return forward;
    accept(PM_TOKEN_NEWLINE);
    return reduce(Event::args_add, {list, forward});
  }
  if (block.is(PM_BLOCK_ARGUMENT_NODE) || (nodes.size() == 1 && is_command(nodes[0])))
    return argument_list(nodes, block, false);

  bool has_keywords = !nodes.empty() && Node(nodes.back()).is(PM_KEYWORD_HASH_NODE);
  Ref list = nodes.size() > size_t(has_keywords)
                 ? argument_list(nodes.first(nodes.size() - has_keywords), nullptr, false)
                 : Ref::nil;
  Ref keywords =
      has_keywords ? associations(nodes_of(Node(nodes.back()).as<pm_keyword_hash_node_t>().elements)) : Ref::nil;
  bool ends_with_comma = accept(PM_TOKEN_COMMA);
  if (has_keywords)
    list = emit(Event::args_add,
                {nodes.size() == 1 ? reduce(Event::args_new) : list, reduce(Event::bare_assoc_hash, {keywords})});
  return ends_with_comma ? list : emit(Event::args_add_block, {list, Ref::no});
}

Ref Grammar::index_arguments(pm_location_t opening, Nodes nodes, Node block, pm_location_t closing) {
  take(opening);
  Ref list = nodes.empty() && !block.is(PM_BLOCK_ARGUMENT_NODE) ? Ref::nil : call_arguments(nodes, block);
  take(closing);
  return list;
}

Ref Grammar::parenthesized_arguments(Nodes nodes, Node block, pm_location_t closing) {
  return emit(Event::arg_paren, {index_arguments({next().start, next().end}, nodes, block, closing)});
}

}  // namespace shinku::ripper

// The patterns of `in` and `=>`.
#include "compiler/ripper/grammar.h"

namespace shinku::ripper {

Ref Grammar::pattern_constant(Node node) {
  if (!enter(node)) return Ref::nil;
  if (!node.is(PM_CONSTANT_PATH_NODE)) return emit(Event::var_ref, {shift()});
  const auto& path = node.as<pm_constant_path_node_t>();
  if (!path.parent) return emit(Event::top_const_ref, {take(path.name_loc)});
  return emit(Event::const_path_ref, {pattern_constant(path.parent), take(path.name_loc)});
}

Ref Grammar::pattern_list(Nodes nodes) {
  std::vector<Ref> made;
  for (Node node : nodes) made.push_back(pattern(node));
  return array_or_nil(made);
}

Ref Grammar::pattern_rest(Node node) {
  if (!enter(node)) return Ref::nil;
  shift();
  switch (node.type()) {
    case PM_SPLAT_NODE:
      return node.as<pm_splat_node_t>().expression ? emit(Event::var_field, {shift()})
                                                   : reduce(Event::var_field, {Ref::nil});
    case PM_ASSOC_SPLAT_NODE:
      return node.as<pm_assoc_splat_node_t>().value ? emit(Event::var_field, {shift()}) : Ref::nil;
    case PM_NO_KEYWORDS_PARAMETER_NODE: shift(); return emit(Event::var_field, {symbol("nil")});
    default: return Ref::nil;
  }
}

Ref Grammar::finish_pattern(Event event, std::initializer_list<Ref> arguments, pm_location_t closing) {
  return closing.start ? closed(event, arguments, closing) : reduce(event, arguments);
}

Ref Grammar::hash_pattern(const pm_hash_pattern_node_t& node) {
  Ref constant = pattern_constant(node.constant);
  std::vector<Ref> pairs;
  for (Node element : nodes_of(node.elements)) {
    if (!enter(element) || !element.is(PM_ASSOC_NODE)) break;
    const auto& pair = element.as<pm_assoc_node_t>();
    Ref key = at(PM_TOKEN_LABEL) ? shift() : quoted_label(pair.key);
    pairs.push_back(array({{key, Node(pair.value).is(PM_IMPLICIT_NODE) ? Ref::nil : pattern(pair.value)}}));
  }
  Ref list = pairs.empty() && !node.rest ? Ref::nil : array(pairs);
  Ref rest = pattern_rest(node.rest);
  if (!node.closing_loc.start && !node.rest) accept(PM_TOKEN_COMMA);
  if (!node.closing_loc.start && rest != Ref::nil) return emit(Event::hshptn, {constant, list, rest});
  return finish_pattern(Event::hshptn, {constant, list, rest}, node.closing_loc);
}

Ref Grammar::pattern_value(Node node) {
  if (!enter(node)) return Ref::nil;
  switch (node.type()) {
    case PM_CONSTANT_PATH_NODE:
    case PM_CONSTANT_READ_NODE:
    case PM_FALSE_NODE:
    case PM_NIL_NODE:
    case PM_SELF_NODE:
    case PM_SOURCE_ENCODING_NODE:
    case PM_SOURCE_FILE_NODE:
    case PM_SOURCE_LINE_NODE:
    case PM_TRUE_NODE: return pattern_constant(node);
    case PM_FLOAT_NODE:
    case PM_IMAGINARY_NODE:
    case PM_INTEGER_NODE:
    case PM_RATIONAL_NODE: primary_start_ = next().start; return number();
    default: return expression(node);
  }
}

Ref Grammar::pattern(Node node) {
  if (!enter(node)) return Ref::nil;
  switch (node.type()) {
    case PM_LOCAL_VARIABLE_TARGET_NODE: return emit(Event::var_field, {shift()});
    case PM_PINNED_VARIABLE_NODE: return pattern_constant(node.as<pm_pinned_variable_node_t>().variable);
    case PM_PINNED_EXPRESSION_NODE: {
      const auto& pinned = node.as<pm_pinned_expression_node_t>();
      return closed(Event::begin, {expression(pinned.expression)}, pinned.rparen_loc);
    }
    case PM_PARENTHESES_NODE: {
      Ref inside = pattern(node.as<pm_parentheses_node_t>().body);
      take(node.as<pm_parentheses_node_t>().closing_loc);
      return inside;
    }
    case PM_RANGE_NODE: {
      const auto& ends = node.as<pm_range_node_t>();
      return range(ends.left, ends.operator_loc, ends.right, &Grammar::pattern_value);
    }
    case PM_ALTERNATION_PATTERN_NODE: {
      const auto& either = node.as<pm_alternation_pattern_node_t>();
      return emit(Event::binary, {pattern(either.left), symbol("|"), pattern(either.right)});
    }
    case PM_CAPTURE_PATTERN_NODE: {
      const auto& capture = node.as<pm_capture_pattern_node_t>();
      return emit(Event::binary, {pattern(capture.value), symbol("=>"), pattern(capture.target)});
    }
    case PM_ARRAY_PATTERN_NODE: {
      const auto& list = node.as<pm_array_pattern_node_t>();
      return finish_pattern(Event::aryptn,
                            {pattern_constant(list.constant), pattern_list(nodes_of(list.requireds)),
                             pattern_rest(list.rest), pattern_list(nodes_of(list.posts))},
                            list.closing_loc);
    }
    case PM_FIND_PATTERN_NODE: {
      const auto& find = node.as<pm_find_pattern_node_t>();
      return closed(Event::fndptn,
                    {pattern_constant(find.constant), pattern_rest(find.left), pattern_list(nodes_of(find.requireds)),
                     pattern_rest(find.right)},
                    find.closing_loc);
    }
    case PM_HASH_PATTERN_NODE: return hash_pattern(node.as<pm_hash_pattern_node_t>());
    default:
      Ref value = pattern_value(node);
      peek();
      return value;
  }
}

}  // namespace shinku::ripper

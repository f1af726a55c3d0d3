// Which rule a node stands for, and the rules of operators.
#include "compiler/ripper/grammar.h"

namespace shinku::ripper {

bool Grammar::enter(Node node) {
  if (!node) return false;
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < stack_limit_) give_up("nesting too deep");
  skip_to(node->location.start);
  return !at(PM_TOKEN_EOF);
}

// Where no command may stand, a jump is complete without a look at what follows.
Ref Grammar::operand(Node node) {
  if (!enter(node) || node->location.end != next().end) return expression(node);
  if (node.is(PM_RETURN_NODE)) return closed(Event::return0, {}, node->location);
  if (!node.is(PM_BREAK_NODE) && !node.is(PM_NEXT_NODE)) return expression(node);
  return emit(node.is(PM_BREAK_NODE) ? Event::break_ : Event::next, {closed(Event::args_new, {}, node->location)});
}

Ref Grammar::binary(Node left, Node right) {
  Ref first = expression(left);
  bool is_word = next().event == Event::kw;
  Ref name = symbol(next().text());
  shift();
  return reduce(Event::binary, {first, name, is_word ? expression(right) : operand(right)});
}

Ref Grammar::range(Node left, pm_location_t dots, Node right, Ref (Grammar::*end)(Node)) {
  Ref first = (this->*end)(left);
  take(dots);
  Event event = dots.end - dots.start == 3 ? Event::dot3 : Event::dot2;
  Ref last = (this->*end)(right);
  return right && end == &Grammar::pattern_value ? emit(event, {first, last}) : reduce(event, {first, last});
}

// What follows tells whether it is assigned to, and whether a name is a method's.
Ref Grammar::variable() {
  bool is_complete = next().start == primary_start_ && next().event != Event::ident && next().event != Event::const_;
  return is_complete ? emit(Event::var_ref, {shift()}) : reduce(Event::var_ref, {shift()});
}

Ref Grammar::number() {
  bool may_be_raised = next().start != primary_start_;
  if (!accept(PM_TOKEN_UMINUS_NUM)) return shift();
  Ref digits = shift();
  if (may_be_raised) peek();
  return emit(Event::unary, {symbol("-@"), digits});
}

Ref Grammar::parentheses(const pm_parentheses_node_t& node) {
  bool is_argument =
      at(PM_TOKEN_PARENTHESIS_LEFT_PARENTHESES) && !(previous().state.value_or(0) & PM_LEX_STATE_LABELED);
  shift();
  Ref inside = statements(node.body);
  take(node.closing_loc);
  if (is_argument) set_state(PM_LEX_STATE_ENDARG);
  return emit(Event::paren, {inside});
}

Ref Grammar::constant_path(const pm_constant_path_node_t& node) {
  if (!node.parent) return reduce(Event::top_const_ref, {take(node.name_loc)});
  return reduce(Event::const_path_ref, {expression(node.parent), take(node.name_loc)});
}

Ref Grammar::expression(Node node) {
  if (!enter(node)) return Ref::nil;
  switch (node.type()) {
    case PM_CALL_NODE: return call(node.as<pm_call_node_t>());
    case PM_CLASS_VARIABLE_READ_NODE:
    case PM_CONSTANT_READ_NODE:
    case PM_FALSE_NODE:
    case PM_GLOBAL_VARIABLE_READ_NODE:
    case PM_INSTANCE_VARIABLE_READ_NODE:
    case PM_LOCAL_VARIABLE_READ_NODE:
    case PM_NIL_NODE:
    case PM_SELF_NODE:
    case PM_SOURCE_ENCODING_NODE:
    case PM_SOURCE_FILE_NODE:
    case PM_SOURCE_LINE_NODE:
    case PM_TRUE_NODE: return variable();
    case PM_IT_LOCAL_VARIABLE_READ_NODE: return reduce(Event::vcall, {shift()});
    case PM_BACK_REFERENCE_READ_NODE:
    case PM_NUMBERED_REFERENCE_READ_NODE: return shift();
    case PM_CONSTANT_PATH_NODE: return constant_path(node.as<pm_constant_path_node_t>());
    case PM_PARENTHESES_NODE: return parentheses(node.as<pm_parentheses_node_t>());
    case PM_SHAREABLE_CONSTANT_NODE: return expression(node.as<pm_shareable_constant_node_t>().write);
    case PM_MATCH_WRITE_NODE: return expression(node.as<pm_match_write_node_t>().call);

    case PM_FLOAT_NODE:
    case PM_IMAGINARY_NODE:
    case PM_INTEGER_NODE:
    case PM_RATIONAL_NODE: return number();
    case PM_INTERPOLATED_STRING_NODE:
    case PM_INTERPOLATED_X_STRING_NODE:
    case PM_STRING_NODE:
    case PM_X_STRING_NODE: return string_literal(node);
    case PM_INTERPOLATED_SYMBOL_NODE:
    case PM_SYMBOL_NODE: return symbol_literal(node);
    case PM_INTERPOLATED_MATCH_LAST_LINE_NODE:
    case PM_INTERPOLATED_REGULAR_EXPRESSION_NODE:
    case PM_MATCH_LAST_LINE_NODE:
    case PM_REGULAR_EXPRESSION_NODE: return regexp(node);
    case PM_ARRAY_NODE: return array_literal(node.as<pm_array_node_t>());
    case PM_HASH_NODE: {
      const auto& hash = node.as<pm_hash_node_t>();
      shift();
      if (hash.elements.size == 0) return closed(Event::hash, {Ref::nil}, hash.closing_loc);
      Ref pairs = associations(nodes_of(hash.elements));
      skip_trailer();
      return closed(Event::hash, {emit(Event::assoclist_from_args, {pairs})}, hash.closing_loc);
    }
    case PM_LAMBDA_NODE: return lambda(node.as<pm_lambda_node_t>());

    case PM_AND_NODE: return binary(node.as<pm_and_node_t>().left, node.as<pm_and_node_t>().right);
    case PM_OR_NODE: return binary(node.as<pm_or_node_t>().left, node.as<pm_or_node_t>().right);
    case PM_RANGE_NODE: {
      const auto& ends = node.as<pm_range_node_t>();
      return range(ends.left, ends.operator_loc, ends.right, &Grammar::expression);
    }
    case PM_FLIP_FLOP_NODE: {
      const auto& ends = node.as<pm_flip_flop_node_t>();
      return range(ends.left, ends.operator_loc, ends.right, &Grammar::expression);
    }
    case PM_DEFINED_NODE: {
      const auto& defined = node.as<pm_defined_node_t>();
      if (!defined.rparen_loc.start) return reduce(Event::defined, {expression(defined.value)});
      return closed(Event::defined, {expression(defined.value)}, defined.rparen_loc);
    }
    case PM_RESCUE_MODIFIER_NODE: {
      const auto& rescue = node.as<pm_rescue_modifier_node_t>();
      return reduce(Event::rescue_mod, {expression(rescue.expression), expression(rescue.rescue_expression)});
    }
    case PM_MATCH_PREDICATE_NODE:
    case PM_MATCH_REQUIRED_NODE: {
      auto match = [&](const auto& parts) {
        Ref value = expression(parts.value);
        take(parts.operator_loc);
        set_state(PM_LEX_STATE_BEG | PM_LEX_STATE_LABEL);
        return emit(Event::case_, {value, reduce(Event::in, {pattern(parts.pattern), Ref::nil, Ref::nil})});
      };
      if (node.is(PM_MATCH_REQUIRED_NODE)) return match(node.as<pm_match_required_node_t>());
      return match(node.as<pm_match_predicate_node_t>());
    }

    case PM_SUPER_NODE: return super_call(node.as<pm_super_node_t>());
    case PM_FORWARDING_SUPER_NODE:
      shift();
      return with_block(reduce(Event::zsuper), node.as<pm_forwarding_super_node_t>().block);
    case PM_YIELD_NODE: return yield(node.as<pm_yield_node_t>());
    case PM_BREAK_NODE: return jump(Event::break_, node.as<pm_break_node_t>().arguments);
    case PM_NEXT_NODE: return jump(Event::next, node.as<pm_next_node_t>().arguments);
    case PM_RETURN_NODE: return jump(Event::return_, node.as<pm_return_node_t>().arguments);
    case PM_REDO_NODE: return closed(Event::redo, {}, node->location);
    case PM_RETRY_NODE: return closed(Event::retry, {}, node->location);

    case PM_IF_NODE: return conditional(node.as<pm_if_node_t>());
    case PM_UNLESS_NODE: {
      const auto& unless = node.as<pm_unless_node_t>();
      if (unless.keyword_loc.start != next().start)
        return modifier(Event::unless_mod, unless.statements, unless.predicate);
      return branch(Event::unless, unless.predicate, unless.statements, unless.else_clause, unless.end_keyword_loc);
    }
    case PM_WHILE_NODE: return loop(node.as<pm_while_node_t>(), Event::while_, Event::while_mod);
    case PM_UNTIL_NODE: return loop(node.as<pm_until_node_t>(), Event::until, Event::until_mod);
    case PM_FOR_NODE: {
      const auto& each = node.as<pm_for_node_t>();
      Ref variable = target(each.index);
      Ref collection = expression(each.collection);
      shift();
      return closed(Event::for_, {variable, collection, statements(each.statements)}, each.end_keyword_loc);
    }
    case PM_CASE_NODE: {
      const auto& choice = node.as<pm_case_node_t>();
      return case_of(choice.predicate, nodes_of(choice.conditions), choice.else_clause, choice.end_keyword_loc);
    }
    case PM_CASE_MATCH_NODE: {
      const auto& choice = node.as<pm_case_match_node_t>();
      return case_of(choice.predicate, nodes_of(choice.conditions), choice.else_clause, choice.end_keyword_loc);
    }
    case PM_BEGIN_NODE: shift(); return closed(Event::begin, {body(node)}, node.as<pm_begin_node_t>().end_keyword_loc);
    case PM_PRE_EXECUTION_NODE: {
      const auto& hook = node.as<pm_pre_execution_node_t>();
      take(hook.opening_loc);
      return closed(Event::begin_block, {statements(hook.statements)}, hook.closing_loc);
    }
    case PM_POST_EXECUTION_NODE: {
      const auto& hook = node.as<pm_post_execution_node_t>();
      take(hook.opening_loc);
      return closed(Event::end_block, {statements(hook.statements)}, hook.closing_loc);
    }

    case PM_DEF_NODE: return method_definition(node.as<pm_def_node_t>());
    case PM_CLASS_NODE: {
      const auto& klass = node.as<pm_class_node_t>();
      Ref path = class_path(klass.constant_path);
      Ref superclass = expression(klass.superclass);
      if (klass.superclass) shift();
      return closed(Event::class_, {path, superclass, class_body(klass.body)}, klass.end_keyword_loc);
    }
    case PM_MODULE_NODE: {
      const auto& module = node.as<pm_module_node_t>();
      return closed(Event::module, {class_path(module.constant_path), class_body(module.body)}, module.end_keyword_loc);
    }
    case PM_SINGLETON_CLASS_NODE: {
      const auto& klass = node.as<pm_singleton_class_node_t>();
      Ref object = expression(klass.expression);
      shift();
      return closed(Event::sclass, {object, class_body(klass.body)}, klass.end_keyword_loc);
    }
    case PM_ALIAS_METHOD_NODE: {
      Ref name = method_name(node.as<pm_alias_method_node_t>().new_name);
      set_state(PM_LEX_STATE_FNAME | PM_LEX_STATE_FITEM);
      return emit(Event::alias, {name, method_name(node.as<pm_alias_method_node_t>().old_name)});
    }
    case PM_ALIAS_GLOBAL_VARIABLE_NODE: {
      shift();
      Ref name = shift();
      if (!at(PM_TOKEN_NUMBERED_REFERENCE)) return emit(Event::var_alias, {name, shift()});
      Ref number = shift();
      return emit(Event::alias_error, {string("can't make alias for the number variables"), number});
    }
    case PM_UNDEF_NODE: {
      std::vector<Ref> names;
      for (Node name : nodes_of(node.as<pm_undef_node_t>().names)) {
        if (accept(PM_TOKEN_COMMA)) set_state(PM_LEX_STATE_FNAME | PM_LEX_STATE_FITEM);
        names.push_back(method_name(name));
      }
      return reduce(Event::undef, {array(names)});
    }
    default: return assignment(node);
  }
}

template <class Loop>
Ref Grammar::loop(const Loop& node, Event event, Event as_modifier) {
  if (node.keyword_loc.start != next().start) return modifier(as_modifier, node.statements, node.predicate);
  Ref condition = expression(node.predicate);
  shift();
  return closed(event, {condition, statements(node.statements)}, node.closing_loc);
}

}  // namespace shinku::ripper

// The rules of CRuby's grammar, found again in Prism's tree.
//
// Events must come in order, so the arguments of one are always in braces, which C++ evaluates from the left.
#pragma once

#include "compiler/ripper/reader.h"

namespace shinku::ripper {

using compiler::Node;
using compiler::Nodes;
using compiler::nodes_of;

class Grammar : Reader {
 public:
  Grammar(const pm_parser_t& parser, std::vector<Token> tokens, Script& script, uintptr_t stack_limit)
      : Reader(parser, std::move(tokens), script), stack_limit_(stack_limit) {}

  Ref program(const pm_program_node_t& node);

 private:
  // expressions.cpp
  bool enter(Node node);
  Ref expression(Node node);
  Ref binary(Node left, Node right);
  Ref operand(Node node);
  Ref range(Node left, pm_location_t dots, Node right, Ref (Grammar::*end)(Node));
  Ref variable();
  Ref number();
  Ref parentheses(const pm_parentheses_node_t& node);
  Ref constant_path(const pm_constant_path_node_t& node);

  // statements.cpp
  Ref statements(Node node);
  Ref body(Node node);
  Ref rescue_clause(const pm_rescue_node_t* node);
  Ref tail(Node node);
  Ref branch(Event event, Node condition, Node taken, Node rest, pm_location_t end);
  Ref modifier(Event event, Node statements, Node condition);
  Ref conditional(const pm_if_node_t& node);
  template <class Loop>
  Ref loop(const Loop& node, Event event, Event as_modifier);
  Ref case_of(Node subject, Nodes clauses, Node otherwise, pm_location_t end);
  void skip_then();
  Ref closed(Event event, std::initializer_list<Ref> arguments, pm_location_t end);

  // definitions.cpp
  Ref method_definition(const pm_def_node_t& node);
  Ref class_path(Node node);
  Ref class_body(Node node);
  Ref method_name(Node node);
  Ref parameters(const pm_parameters_node_t* node);
  Ref parameter(Node node);
  Ref parameter_name();
  Ref default_value(Node node);
  Ref destructuring(const pm_multi_target_node_t& node);
  Ref block_locals(const pm_block_parameters_node_t& node);
  Ref block(const pm_block_node_t& node);
  Ref lambda(const pm_lambda_node_t& node);

  // calls.cpp
  Ref call(const pm_call_node_t& node);
  Ref named_call(const pm_call_node_t& node, Ref receiver, bool follows_block);
  Ref operator_call(const pm_call_node_t& node);
  Ref negation(const pm_call_node_t& node);
  Ref with_block(Ref call, Node block);
  Ref super_call(const pm_super_node_t& node);
  Ref yield(const pm_yield_node_t& node);
  Ref jump(Event event, const pm_arguments_node_t* arguments);
  Ref argument_list(Nodes nodes, Node block, bool takes_trailer);
  Ref add_argument(Ref list, bool is_first, Node node);
  Ref call_arguments(Nodes nodes, Node block);
  Ref parenthesized_arguments(Nodes nodes, Node block, pm_location_t closing);
  Ref index_arguments(pm_location_t opening, Nodes nodes, Node block, pm_location_t closing);
  Ref associations(Nodes nodes);
  void skip_trailer();

  // assignments.cpp
  Ref assignment(Node node);
  Ref target(Node node, bool is_multiple = false);
  Ref variable_field();
  Ref constant_field(Ref field);
  Ref targets(Nodes lefts, Node rest, Nodes rights, pm_location_t closing);
  Ref assigned_value(Node node);
  Ref values(Nodes nodes);
  Ref operator_assignment(Node node);
  template <class Write>
  Ref attribute_operator_assignment(const Write& node);
  template <class Write>
  Ref index_operator_assignment(const Write& node);
  template <class Write>
  Ref constant_operator_assignment(const Write& node);

  // literals.cpp
  class Embedded;
  Ref string_literal(Node node);
  Ref one_string(Embedded& embedded);
  Ref contents(Ref list, Event add, Embedded& embedded);
  Ref content(Embedded& embedded);
  Ref symbol_literal(Node node);
  Ref quoted_label(Node node);
  Ref regexp(Node node);
  Ref array_literal(const pm_array_node_t& node);
  Ref words(Node node, Event start, Event add, bool interpolates);

  // patterns.cpp
  Ref pattern(Node node);
  Ref guarded_pattern(Node node);
  Ref pattern_constant(Node node);
  Ref pattern_value(Node node);
  Ref pattern_list(Nodes nodes);
  Ref pattern_rest(Node node);
  Ref hash_pattern(const pm_hash_pattern_node_t& node);
  Ref finish_pattern(Event event, std::initializer_list<Ref> arguments, pm_location_t closing);

  uintptr_t stack_limit_;
  Node block_call_;      // The last command with a `do` block, or call in a chain that starts with one.
  Node withheld_block_;  // CRuby gives the block in `return a b do end` to the `return`.
  const uint8_t* primary_start_ = nullptr;  // Neither an assignment nor a power can start there.
  bool drops_indentation_ = false;
  bool is_in_method_ = false;
  bool is_between_bars_ = false;
};

// Whether it is a call with arguments and no parentheses.
bool is_command(Node node);

}  // namespace shinku::ripper

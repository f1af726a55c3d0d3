#include "compiler/coverage.h"

#include <algorithm>

#include "compiler/function/macro_assembler.h"

namespace shinku::compiler {

static SourceSpan span_of(const Source& source, const uint8_t* start, const uint8_t* end) {
  return {source.point(start), source.point(end)};
}

static SourceSpan span_of(const Source& source, Node node) {
  return span_of(source, node->location.start, node->location.end);
}

static std::string_view kind_of_branching(Node construct) {
  switch (construct.type()) {
    case PM_IF_NODE: return "if";
    case PM_UNLESS_NODE: return "unless";
    case PM_WHILE_NODE: return "while";
    case PM_UNTIL_NODE: return "until";
    case PM_CASE_NODE:
    case PM_CASE_MATCH_NODE: return "case";
    default: return "&.";
  }
}

// A call ends before its block.
static SourceSpan span_of_construct(const Source& source, Node construct) {
  if (!construct.is(PM_CALL_NODE)) return span_of(source, construct);
  const auto& call = construct.as<pm_call_node_t>();
  const uint8_t* end = call.message_loc.end ? call.message_loc.end : construct->location.end;
  if (call.arguments) end = std::max(call.closing_loc.end, call.arguments->base.location.end);
  return span_of(source, construct->location.start, end);
}

// Its statements, or what stands for them if it has none.
static SourceSpan span_of_branch(const Source& source, Node construct, std::string_view label, Node branch) {
  auto either = [&](Node statements, Node otherwise) { return span_of(source, statements ? statements : otherwise); };
  if (branch.is(PM_ELSE_NODE)) {
    return either(branch.as<pm_else_node_t>().statements, construct.is(PM_UNLESS_NODE) ? construct : branch);
  }
  if (branch.is(PM_IN_NODE)) return either(branch.as<pm_in_node_t>().statements, branch);
  if (branch.is(PM_WHEN_NODE)) return either(branch.as<pm_when_node_t>().statements, branch);
  if (branch) return span_of(source, branch);
  if (construct.is(PM_IF_NODE) && label == "then") {
    const uint8_t* end = construct.as<pm_if_node_t>().predicate->location.end;
    return span_of(source, end, end);
  }
  return span_of_construct(source, construct);
}

// It follows the order in which CRuby compiles.
void Coverage::rank_branches(Node node) {
  auto visit = [&](std::initializer_list<Node> parts) {
    for (Node part : parts) rank_branches(part);
  };
  auto visit_all = [&](const pm_node_list_t& parts) {
    for (Node part : nodes_of(parts)) rank_branches(part);
  };
  auto rank = [&] { ranks_.emplace(node.get(), options_.coverage.first_probe + ranks_.size()); };
  if (!node || is_out_of_stack(options_)) return;
  switch (node.type()) {
    case PM_IF_NODE: {
      const auto& parts = node.as<pm_if_node_t>();
      visit({parts.predicate});
      rank();
      return visit({parts.statements, parts.subsequent});
    }
    case PM_UNLESS_NODE: {
      const auto& parts = node.as<pm_unless_node_t>();
      visit({parts.predicate});
      rank();
      return visit({parts.else_clause, parts.statements});
    }
    case PM_WHILE_NODE:
      rank();
      return visit({node.as<pm_while_node_t>().statements, node.as<pm_while_node_t>().predicate});
    case PM_UNTIL_NODE:
      rank();
      return visit({node.as<pm_until_node_t>().statements, node.as<pm_until_node_t>().predicate});
    case PM_CASE_NODE: {
      const auto& parts = node.as<pm_case_node_t>();
      rank();
      visit_all(parts.conditions);
      return visit({parts.else_clause, parts.predicate});
    }
    case PM_CASE_MATCH_NODE: rank(); break;
    case PM_CALL_NODE: {
      const auto& parts = node.as<pm_call_node_t>();
      visit({parts.receiver});
      if (node.has(PM_CALL_NODE_FLAGS_SAFE_NAVIGATION)) rank();
      return visit({parts.arguments, parts.block});
    }
    case PM_BEGIN_NODE: {
      const auto& parts = node.as<pm_begin_node_t>();
      return visit({parts.ensure_clause, parts.rescue_clause, parts.statements, parts.else_clause});
    }
    case PM_RESCUE_MODIFIER_NODE: {
      const auto& parts = node.as<pm_rescue_modifier_node_t>();
      return visit({parts.rescue_expression, parts.expression});
    }
    default: break;
  }
  visit_descendants(node, [&](Node child) {
    rank_branches(child);
    return false;
  });
}

void Coverage::emit_probe(MacroAssembler& code, const Probe& probe) {
  if (dead_depth_ > 0) return;
  TemporaryScope temporaries(code.registers);
  Reg scratch = code.registers.temporary();
  code.push_integer(static_cast<int32_t>(options_.coverage.first_probe + probes_.size()));
  probes_.push_back(probe);
  code.emit_primitive(Destination::discarded, scratch, "syntax_count");
}

void Coverage::count_line(MacroAssembler& code, int32_t line) {
  if (options_.coverage.lines && line > 0) emit_probe(code, {.label = "line", .span = {{line, 0}, {line, 0}}});
}

void Coverage::count_branch(MacroAssembler& code, Node construct, std::string_view label, Node branch) {
  if (!options_.coverage.branches) return;
  emit_probe(code, {label, span_of_branch(source_, construct, label, branch), kind_of_branching(construct),
                    span_of_construct(source_, construct), ranks_[construct.get()]});
}

// A block counts too, for define_method.
void Coverage::count_call(MacroAssembler& code, const Scope& scope) {
  if (!options_.coverage.methods || (scope.kind != FunctionKind::method && scope.kind != FunctionKind::block)) {
    return;
  }
  TemporaryScope temporaries(code.registers);
  Reg scratch = code.registers.temporary();
  code.push_context();
  code.push_function(scope.function_index);
  code.emit_primitive(Destination::discarded, scratch, "syntax_count_call");
}

}  // namespace shinku::compiler

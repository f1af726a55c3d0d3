// The probes that count lines, branches and calls for Coverage. Each is a call of a primitive, which compiled code
// makes as the interpreter does.
#include "compiler/function_compiler.h"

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
  const uint8_t* end = call.closing_loc.end   ? call.closing_loc.end
                       : call.arguments       ? call.arguments->base.location.end
                       : call.message_loc.end ? call.message_loc.end
                                              : construct->location.end;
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

void FunctionCompiler::emit_probe(const Probe& probe) {
  TemporaryScope temporaries(this);
  Reg scratch = temporary();
  push_integer(static_cast<int32_t>(unit_.options.coverage.first_probe + unit_.probes.size()));
  unit_.probes.push_back(probe);
  emit_primitive(Destination::discarded, scratch, "syntax_count");
}

void FunctionCompiler::count_line(int32_t line) {
  if (unit_.options.coverage.lines && line > 0) emit_probe({.label = "line", .span = {{line, 0}, {line, 0}}});
}

void FunctionCompiler::count_branch(Node construct, std::string_view label, Node branch) {
  if (!unit_.options.coverage.branches) return;
  emit_probe({label, span_of_branch(source_, construct, label, branch), kind_of_branching(construct),
              span_of_construct(source_, construct)});
}

// A block counts too, for define_method.
void FunctionCompiler::count_call() {
  if (!unit_.options.coverage.methods || (scope_.kind != FunctionKind::method && scope_.kind != FunctionKind::block)) {
    return;
  }
  TemporaryScope temporaries(this);
  Reg scratch = temporary();
  push_context();
  push_function(node_);
  emit_primitive(Destination::discarded, scratch, "syntax_count_call");
}

}  // namespace shinku::compiler

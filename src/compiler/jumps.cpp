// Loops, jumps, rescue and ensure.
//
// Each loop has one back edge, at its end: next, redo and retry jump forwards to it. A jump that leaves a protected
// region runs the region's clean-up in line, in a gap of the ranges that its handler covers.
#include <algorithm>
#include <utility>

#include "compiler/function_compiler.h"

namespace shinku::compiler {

static bool has_handler(const Region& region) { return region.kind >= Region::rescue; }

void FunctionCompiler::close_loop(Label restart, Label header) {
  bind(restart);
  emit(Opcode::loop, header);
}

void FunctionCompiler::compile_loop(Node node, Node predicate, bool sense, Node body, Destination to) {
  Destination result = joinable(to);
  Label next = new_label();
  Label done = new_label();
  Label redo = new_label();
  Label finished = new_label();
  bool tests_last = node.has(PM_LOOP_FLAGS_BEGIN_MODIFIER);
  regions_.push_back({Region::loop, next, done, redo, result});
  if (scope_.has(FunctionImage::walks_objects)) {
    for (Reg stale = top_; stale < register_count_; stale++) deliver_immediate(stale, immediate::nil_bits);
    if (result.kind == Destination::in_register && is_temporary(result.index))
      deliver_immediate(result, immediate::nil_bits);
  }
  Label header = bind_loop_header();
  if (!tests_last) {
    int32_t statement_line = look_past(body);
    branch(predicate, !sense, finished);
    statement_line_ = statement_line;
  }
  count_branch(node, "body", body);
  if (unit_.scopes.is_restarted(node)) {
    Label body_start = bind_loop_header();
    compile(body, Destination::discarded);
    emit(Opcode::jump, next);
    close_loop(redo, body_start);
  } else {
    compile(body, Destination::discarded);
  }
  end_branch(nullptr);
  bind(next);
  // The labels are behind by now, so a jump in a trailing condition needs others.
  Label again = regions_.back().next_label = regions_.back().restart_label = new_label();
  if (tests_last) branch(predicate, !sense, finished);
  locate(node);
  close_loop(again, header);
  regions_.pop_back();
  bind(finished);
  deliver_immediate(result, immediate::nil_bits);
  bind(done);
  deliver(to, result.index);
}

void FunctionCompiler::compile_function_body(Node body) {
  if (scope_.returns) {
    // The code around it tells a `return` from the end of the body by the size of this Array.
    Reg result = push(body);
    emit(Opcode::new_array, result, result, 1);
    return emit(Opcode::leave, result);
  }
  if (!unit_.scopes.is_restarted(node_)) return compile(body, Destination::returned);
  Label header = bind_loop_header();
  redo_label_ = new_label();
  compile(body, Destination::returned);
  close_loop(*redo_label_, header);
}

std::optional<size_t> FunctionCompiler::innermost(Region::Kind kind) {
  for (size_t index = regions_.size(); index-- > 0;) {
    if (regions_[index].kind == kind) return index;
  }
  return std::nullopt;
}

// Where these statements go, if they are only a break or next that needs no other code.
std::optional<Label> FunctionCompiler::plain_jump_target(Node statements) {
  Nodes body = nodes_of(statements.as<pm_statements_node_t>().body);
  if (body.size() != 1 || regions_.empty() || regions_.back().kind != Region::loop) return std::nullopt;
  Node jump = body[0];
  const Region& loop = regions_.back();
  if (jump.is(PM_NEXT_NODE) && !jump.as<pm_next_node_t>().arguments) return loop.next_label;
  if (jump.is(PM_BREAK_NODE) && !jump.as<pm_break_node_t>().arguments && loop.result.is_discarded()) {
    return loop.break_label;
  }
  return std::nullopt;
}

static bool is_single_value(Nodes arguments) { return arguments.size() == 1 && !Node(arguments[0]).is(PM_SPLAT_NODE); }

void FunctionCompiler::compile_jump_value(Nodes arguments, Destination to) {
  if (arguments.empty() || is_single_value(arguments)) return compile(arguments.empty() ? nullptr : arguments[0], to);
  compile_array(arguments, register_for(to));
}

// A register that no ensure clause can change.
Reg FunctionCompiler::jump_value(Nodes arguments) {
  if (is_single_value(arguments) && !innermost(Region::ensure)) return operand(arguments[0]);
  Reg value = temporary();
  compile_jump_value(arguments, value);
  return value;
}

// Cleans up the regions from this depth inwards, and then emits the instruction that leaves them.
void FunctionCompiler::exit_regions(size_t depth, Opcode opcode, uint32_t argument) {
  int32_t exit_line = line();
  std::vector<Region> exited;
  bool leaves_handler = false;
  while (regions_.size() > depth) {
    exited.push_back(close_handler());
    Region::Kind kind = exited.back().kind;
    if (kind == Region::restore_error) emit(Opcode::restore_error, exited.back().handler_register);
    if (kind == Region::ensure && is_reachable()) compile_cleanup(exited.back(), leaves_handler);
    leaves_handler |= kind == Region::restore_error;
  }
  set_line(exit_line);
  emit(opcode, argument);
  for (; !exited.empty(); exited.pop_back()) {
    exited.back().open_since = pc();
    regions_.push_back(std::move(exited.back()));
  }
}

void FunctionCompiler::compile_break(Node node) {
  Nodes arguments = nodes_of(node.as<pm_break_node_t>().arguments);
  if (auto loop = innermost(Region::loop)) {
    Destination result = regions_[*loop].result;
    compile_jump_value(arguments, result);
    return exit_regions(*loop + 1, Opcode::jump, static_cast<uint32_t>(regions_[*loop].break_label));
  }
  if (scope_.kind != FunctionKind::block) return unit_.fail(node, "Can't escape from eval with break");
  Reg value = jump_value(arguments);
  locate(node);
  scope_.is_lambda ? exit_regions(0, Opcode::leave, value) : emit(Opcode::break_block, value);
}

void FunctionCompiler::compile_next(Node node) {
  Nodes arguments = nodes_of(node.as<pm_next_node_t>().arguments);
  if (auto loop = innermost(Region::loop)) {
    compile_jump_value(arguments, Destination::discarded);
    return exit_regions(*loop + 1, Opcode::jump, static_cast<uint32_t>(regions_[*loop].next_label));
  }
  if (scope_.kind != FunctionKind::block) return unit_.fail(node, "Can't escape from eval with next");
  Reg value = jump_value(arguments);
  set_line(function_.image.end.line);
  exit_regions(0, Opcode::leave, value);
}

// redo and retry.
void FunctionCompiler::compile_restart(Node node, Region::Kind kind) {
  if (auto region = innermost(kind)) {
    exit_regions(*region + 1, Opcode::jump, static_cast<uint32_t>(regions_[*region].restart_label));
  } else if (kind == Region::loop && scope_.kind == FunctionKind::block && redo_label_) {
    exit_regions(0, Opcode::jump, static_cast<uint32_t>(*redo_label_));
  } else {
    unit_.fail(node, kind == Region::loop ? "Can't escape from eval with redo" : "Invalid retry");
  }
}

void FunctionCompiler::compile_return(Node node) {
  Nodes arguments = nodes_of(node.as<pm_return_node_t>().arguments);
  if (scope_.kind == FunctionKind::top && !arguments.empty()) {
    unit_.warnings.push_back({"argument of top-level return is ignored", source_.line(node), false});
  }
  Reg value = jump_value(arguments);
  locate(node);
  emit_return(value);
}

void FunctionCompiler::emit_return(Reg value) {
  if (scope_.kind == FunctionKind::eval || (scope_.kind == FunctionKind::block && !scope_.is_lambda)) {
    return emit(Opcode::return_from_block, value);
  }
  if (scope_.returns) {
    value = push_copy(value);
    push_immediate(immediate::nil_bits);
    emit(Opcode::new_array, value, value, 2);
  }
  exit_regions(0, Opcode::leave, value);
}

void FunctionCompiler::open_handler(Region::Kind kind, Reg handler_register, Node ensure_clause) {
  regions_.push_back(
      {.kind = kind, .ensure_clause = ensure_clause, .handler_register = handler_register, .open_since = pc()});
}

Region FunctionCompiler::close_handler() {
  Region region = std::move(regions_.back());
  regions_.pop_back();
  if (region.kind == Region::restore_error) flush_events();  // A rescue clause's entry is known by lying inside.
  if (has_handler(region) && region.open_since < pc()) region.ranges.emplace_back(region.open_since, pc());
  return region;
}

// The code of the closed region's handler starts here. Until finish_error_scope, every way out restores $!.
void FunctionCompiler::start_handler(const Region& region) {
  HandlerKind kind = region.kind == Region::rescue ? HandlerKind::rescue : HandlerKind::ensure;
  for (auto [start, end] : region.ranges) {
    function_.handlers.push_back({start, end, pc(), static_cast<uint16_t>(region.handler_register), kind});
    mark_reachable();
  }
  open_handler(Region::restore_error, region.handler_register + 1);
}

void FunctionCompiler::finish_error_scope() {
  Region region = close_handler();
  for (auto [start, end] : region.ranges) {
    function_.handlers.push_back(
        {start, end, 0, static_cast<uint16_t>(region.handler_register), HandlerKind::restore_error});
  }
}

// CRuby has the clause as a function of its own for unwinding.
void FunctionCompiler::compile_cleanup(const Region& region, bool is_unwinding) {
  Node clause = region.ensure_clause;
  if (!clause) {
    TemporaryScope temporaries(this);
    primitive_of("syntax_leave_once", {region.handler_register - 1});
    return;
  }
  int32_t statement_line = statement_line_;
  if (is_unwinding) statement_line_ = INT32_MIN;
  compile(clause.as<pm_ensure_node_t>().statements, Destination::discarded);
  end_branch(is_unwinding ? clause : nullptr);
  if (is_unwinding) statement_line_ = statement_line;
}

void FunctionCompiler::finish_ensure(Destination to, Reg result, Label done) {
  Region region = close_handler();
  if (is_reachable()) compile_cleanup(region, false);
  deliver(to, result);
  emit(Opcode::jump, done);

  start_handler(region);
  compile_cleanup(region, true);
  emit(Opcode::rethrow, region.handler_register);
  finish_error_scope();
  bind(done);
}

void FunctionCompiler::compile_begin(Node node, Destination to) {
  const auto& begin = node.as<pm_begin_node_t>();
  auto compile_protected = [&](Destination result) {
    begin.rescue_clause ? compile_rescue(node, result) : compile(begin.statements, result);
  };
  Node cleanup = begin.ensure_clause;
  if (!cleanup || !begin.ensure_clause->statements) return compile_protected(to);

  Destination result = joinable(to);
  open_handler(Region::ensure, temporary(2), cleanup);
  compile_protected(result);
  finish_ensure(to, result.index, new_label());
}

void FunctionCompiler::branch_unless_rescued(Nodes classes, Reg exception, Label unmatched) {
  TemporaryScope temporaries(this);
  if (classes.empty()) {
    return emit(Opcode::branch_truthy, primitive_of("syntax_rescues_standard", {exception}), false, unmatched);
  }
  Label matched = new_label();
  Reg result = temporary();
  int32_t clause_line = line();
  for (Node each : classes) {
    bool is_splat = each.is(PM_SPLAT_NODE);
    is_splat ? push_splatted(each) : void(push(each));
    push_copy(exception);
    locate(each);
    if (!is_splat) set_line(clause_line);
    emit_primitive(result, result, is_splat ? "syntax_rescues_any" : "syntax_rescues");
    bool is_last = each.get() == classes.back();
    emit(Opcode::branch_truthy, result, !is_last, is_last ? unmatched : matched);
  }
  bind(matched);
}

// A begin with rescue clauses but without its ensure, or the rescue modifier.
void FunctionCompiler::compile_rescue(Node node, Destination to) {
  const auto* begin = node.is(PM_BEGIN_NODE) ? &node.as<pm_begin_node_t>() : nullptr;
  Destination result = joinable(to);
  result.is_computed = true;
  Reg exception = temporary(2);
  Label done = new_label();
  Label retry = new_label();
  std::optional<Label> header = unit_.scopes.is_restarted(node) ? std::optional(bind_loop_header()) : std::nullopt;

  open_handler(Region::rescue, exception);
  Node otherwise = begin ? begin->else_clause : nullptr;
  compile(begin ? Node(begin->statements) : node.as<pm_rescue_modifier_node_t>().expression,
          otherwise && !result.is_discarded() ? Destination::discarded : result);
  Region region = close_handler();
  otherwise ? compile(otherwise, to) : deliver(to, result.index);
  end_branch(node);
  emit(Opcode::jump, done);

  regions_.push_back({.kind = Region::retry, .restart_label = retry});
  start_handler(region);
  Label handled = new_label();
  int32_t statement_line = std::exchange(statement_line_, INT32_MIN);
  auto compile_clause = [&](Nodes classes, Node reference, Node body) {
    TemporaryScope temporaries(this);
    Label unmatched = new_label();
    branch_unless_rescued(classes, exception, unmatched);
    if (reference || body) locate(reference ? reference : body);
    if (!unit_.is_core()) add_entry_event();
    store(prepare(reference, nullptr), exception);
    compile(body, result);
    emit(Opcode::jump, handled);
    bind(unmatched);
  };
  if (!begin) compile_clause({}, nullptr, node.as<pm_rescue_modifier_node_t>().rescue_expression);
  for (const auto* clause = begin ? begin->rescue_clause : nullptr; clause; clause = clause->subsequent) {
    locate(clause);
    compile_clause(nodes_of(clause->exceptions), clause->reference, clause->statements);
  }
  statement_line_ = statement_line;
  locate(node);
  emit(Opcode::rethrow, exception);
  finish_error_scope();
  regions_.pop_back();
  if (header) close_loop(retry, *header);
  bind(handled);
  emit(Opcode::restore_error, exception + 1);
  deliver(to, result.index);
  bind(done);
}

}  // namespace shinku::compiler

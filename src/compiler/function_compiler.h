// Turns the tree of one function into its code. The member functions are spread over this folder by topic.
//
// Temporaries are allocated as a stack above the locals. A temporary that is given as a destination is dead until the
// result arrives, so it may serve as scratch. A local is given as a destination only to an expression that writes it
// last (see writes_result_last), so that nothing can observe a partial result.
#pragma once

#include <optional>

#include "compiler/assembler.h"
#include "compiler/scope.h"
#include "compiler/spot.h"

namespace shinku::compiler {

using Reg = uint32_t;
constexpr Reg self_register = 0;
// Longer literals are built in pieces, to keep frames small.
constexpr size_t longest_window = 64;

// What all the functions of a unit share.
struct Compilation {
  const CompileOptions& options;
  const Source& source;
  Scopes scopes;
  UnitWriter writer = {};
  std::optional<CompileError> error = {};
  std::vector<CompileWarning> warnings = {};
  std::vector<Probe> probes = {};
  Origin spot = {};
  std::unordered_set<const pm_node_t*> checked_regexps = {};
  std::unordered_map<const pm_node_t*, uint32_t> branch_ranks = {};
  bool is_in_dead_branch = false;  // Of a constant condition. Coverage does not see it.
  bool calls_originals = is_core() && !source.has_magic_comment("dispatches_calls");

  [[nodiscard]] bool is_core() const { return options.mode == CompileOptions::Mode::core; }
  // Keeps the first error. Compilation goes on, but its result is dropped.
  void fail(Node node, std::string_view message);
};

// Returns the index of the function that this node opens, compiling it at the first request.
uint32_t compile_function(Compilation& unit, Node node, uint32_t parent_index);

// Numbers the constructs that branch, in the order in which Coverage lists them.
void rank_branches(Compilation& unit, Node node);

// Where the value of an expression goes.
struct Destination {
  enum Kind : uint8_t { discarded, in_register, returned };
  Kind kind;
  Reg index = 0;
  bool is_computed = false;  // CRuby computes the value although it is discarded, which gives it a line event.

  Destination(Kind kind) : kind(kind) {}
  Destination(Reg index) : kind(in_register), index(index) {}
  [[nodiscard]] bool is_discarded() const { return kind == discarded; }
  [[nodiscard]] bool is_void() const { return is_discarded() && !is_computed; }
};

struct Variable {
  Scope* owner = nullptr;
  const Local* local = nullptr;

  [[nodiscard]] bool is_register() const { return !local->in_env && !local->lazy_block; }
};

// Something that can be assigned, with its receiver and arguments already evaluated.
struct Place {
  enum Kind : uint8_t { nothing, local, ivar, global, class_variable, constant, scoped_constant, call, multiple };
  Kind kind = nothing;
  Node node = nullptr;
  Variable variable = {};
  std::string_view name = {};  // For a call, that of the writer.
  std::string_view reader = {};
  Reg receiver = 0;
  uint16_t flags = 0;  // CallFlags.
  bool is_safe_navigation = false;
  std::vector<Reg> arguments = {};  // With the splat flag, one Array.
  std::vector<Place> parts = {};
  int32_t rest_index = -1;
};

// A call whose arguments follow the register `scratch`.
struct CallSetup {
  Reg scratch;
  Reg receiver = self_register;
  uint32_t count = 0;
  uint16_t flags = 0;
  uint32_t keywords = 0;
  Reg block = 0;
};

// A construct that a jump may target, or must clean up after as it leaves.
struct Region {
  enum Kind : uint8_t { loop, retry, rescue, ensure, restore_error };
  Kind kind;
  Label next_label = {};
  Label break_label = {};
  Label restart_label = {};
  Destination result = Destination::discarded;
  Node ensure_clause = nullptr;  // With none, the clean-up unlocks the register below the handler's.
  Reg handler_register = 0;
  uint32_t open_since = 0;
  std::vector<std::pair<uint32_t, uint32_t>> ranges = {};  // What the handler covers.
};

struct OperatorOpcodes {
  std::string_view method;
  Opcode value;
  std::optional<Opcode> value_int = {};
  std::optional<Opcode> branch = {};
  std::optional<Opcode> branch_int = {};
};

struct PatternContext;

class FunctionCompiler : Assembler {
 public:
  FunctionCompiler(Compilation& unit, Node node, Scope& scope);
  void run(uint32_t parent_index);

 private:
  // Frees the temporaries that were allocated in its lifetime.
  class TemporaryScope {
   public:
    explicit TemporaryScope(FunctionCompiler* compiler) : compiler_(compiler), saved_(compiler->top_) {}
    TemporaryScope(const TemporaryScope&) = delete;
    ~TemporaryScope() { compiler_->top_ = saved_; }

   private:
    FunctionCompiler* compiler_;
    Reg saved_;
  };

  // registers.cpp
  Reg temporary(uint32_t count = 1);
  [[nodiscard]] bool is_temporary(Reg index) const { return index >= scope_.local_register_count; }
  Reg scratch_for(Destination to);
  Reg window_for(Destination to);
  Reg register_for(Destination to);
  Destination joinable(Destination to);
  void deliver(Destination to, Reg from);
  void deliver_immediate(Destination to, int32_t bits);
  void deliver_literal(Destination to, uint32_t literal);
  Reg push(Node node);
  Reg push_copy(Reg from);
  Reg push_immediate(int32_t bits);
  Reg push_integer(int32_t value) { return push_immediate(value * 2 + 1); }
  Reg push_literal(uint32_t literal);
  Reg push_symbol(std::string_view name) { return push_literal(symbol_literal(name)); }
  Reg push_context();
  std::optional<Reg> register_of(Node node);
  Reg operand(Node node, Node later = nullptr, Destination hint = Destination::discarded);
  bool may_assign(Node node, Reg local);
  void emit_primitive(Destination to, Reg scratch, std::string_view name);
  Reg primitive_of(std::string_view name, std::initializer_list<Reg> arguments);
  uint32_t name_index(std::string_view name) { return unit_.writer.add_name(name, source_.encoding()); }
  // The next instructions are the node's.
  void locate(Node node);
  // For the conversion of an element or argument, which has the line of the literal or call.
  void locate_part(Node part);
  void note_origin(Origin origin);
  bool begin_node(Node node, bool is_void = false);

  // line_events.cpp
  void note_line(Node node, bool is_void);
  void place_line_event(int32_t line);
  void end_statements();
  // For a test that CRuby compiles after the statements that it guards. Returns what statement_line_ was.
  int32_t look_past(Node statements);
  // If its last statements had no instruction, their event goes with the jump that CRuby has at this node, if any.
  void end_branch(Node jump);

  // expressions.cpp
  void compile(Node node, Destination to);
  void compile_node(Node node, Destination to);
  void compile_statements(Nodes statements, Destination to);
  void compile_value(Node node, Destination to);
  void compile_to_local(Node node, Reg local);
  bool writes_result_last(Node node);

  // literals.cpp
  std::optional<int32_t> immediate_of(Node node);
  std::optional<int32_t> small_integer_of(Node node);
  std::optional<uint32_t> literal_of(Node node);
  uint32_t immediate_literal(int64_t bits);
  uint32_t integer_literal(const pm_integer_t& integer);
  uint32_t string_literal(std::string_view bytes, EncodingId encoding, uint8_t flags = 0);
  uint32_t string_literal(Node node, uint8_t flags = 0);
  uint32_t symbol_literal(std::string_view name);
  uint32_t array_literal(std::vector<uint32_t> elements);
  uint32_t regexp_literal(Node node, const pm_string_t& source);
  EncodingId encoding_of(Node string);
  void compile_string(Node node, Reg to);
  void push_string_parts(Nodes parts, EncodingId encoding, bool keeps_encoding);
  void compile_interpolation(Nodes parts, EncodingId encoding, Reg to);
  void compile_dynamic_regexp(Node node, Nodes parts, Reg to);
  void compile_command(Node node, Destination to);
  void compile_range(Node node, Reg to);
  void compile_array(Nodes elements, Reg to);
  void push_double_splatted(Node node);
  void compile_hash(Nodes elements, Reg to);
  void push_splatted(Node splat);

  // variables.cpp
  Variable variable_at(uint32_t depth, pm_constant_id_t name);
  Variable variable_named(std::string_view name);
  std::optional<Variable> variable_read_by(Node node);
  uint32_t env_depth_of(const Scope* owner);
  void load_variable(Variable variable, Reg to);
  void store_variable(Variable variable, Reg from);
  Reg push_variable(Variable variable);
  Reg load_lazy_block(Variable variable, Reg to);
  Reg constant_scope(Node parent, Node later, Destination hint);

  // assignment.cpp
  Place prepare(Node target, Node whole);
  Place prepare_attribute(Node node, Node receiver, Node whole, pm_constant_id_t reader, pm_constant_id_t writer);
  Place prepare_index(Node node, Node receiver, Nodes arguments, Node whole);
  Place prepare_multiple(Node node, Nodes lefts, Node rest, Nodes rights, Node whole);
  void load(const Place& place, Reg to);
  void store(const Place& place, Reg from);
  void store_multiple(const Place& place, Reg from);
  void call_accessor(const Place& place, std::string_view name, std::optional<Reg> value, Destination to);
  void compile_assignment(Node node, Node value, Destination to);
  void compile_operator_assignment(Node node, Node value, pm_constant_id_t operator_name, Destination to);
  void compile_logical_assignment(Node node, Node value, bool keeps_truthy, Destination to);
  void compile_multiple_assignment(Node node, Destination to);
  void compile_match_assignment(Node node, Destination to);
  std::optional<Label> skip_if_nil(Node call, Reg receiver);
  void finish_skip(std::optional<Label> skipped, Destination to);

  // shareable_constants.cpp
  void compile_shareable_constant(Node node, Destination to);
  void demand_shareable_parts(Node literal, uint32_t name);
  bool compile_demanded(Node node, Destination to);
  Reg shareable_value(const Place& place, Reg value);

  // calls.cpp
  void compile_call(Node node, Destination to);
  void locate_call(Node node);
  void emit_primitive_call(const CallSetup& call, std::string_view name, Destination to);
  const OperatorOpcodes* operator_named(std::string_view name);
  const OperatorOpcodes* operator_of(Node call);
  void emit_operator(std::string_view name, Reg to, Reg left, Node right, Node located);
  void push_arguments(CallSetup& call, Nodes arguments, Node block);
  void push_keywords(CallSetup& call, Nodes elements);
  void push_block(CallSetup& call, Node block);
  void push_passed_block(CallSetup& call, Node expression);
  void push_method_parameters(CallSetup& call);
  void emit_call(CallSetup call, std::string_view name, Destination to);
  Reg call_on(Reg receiver, std::string_view name, std::initializer_list<Reg> arguments = {});
  void compile_yield(Node node, Nodes arguments, Destination to, std::optional<Variable> block = {});
  void compile_super(Node node, Destination to);
  void compile_block_primitive(Node block, std::string_view name, Destination to);
  bool is_primitive_receiver(Node receiver);
  void compile_primitive_call(Node node, Destination to);
  bool branch_on_core_call(Node node, bool sense, Label target);

  // conditions.cpp
  void branch(Node node, bool sense, Label target);
  void branch_on_logical(Node left, Node right, bool decisive, bool sense, Label target);
  bool branch_on_call(Node node, bool sense, Label target);
  void branch_on_flip_flop(Node node, Label if_false);
  void branch_on_flip_flop_end(Node node, Label if_false);
  void branch_on_block(bool sense, Label target);
  void compile_boolean(Node node, Destination to);
  void compile_logical(Node left, Node right, bool decisive, Destination to);
  void compile_conditional(Node node, Node predicate, bool sense, Node consequent, Node alternative, Destination to);
  void compile_arm(Node statements, bool is_dead, Destination to);
  void compile_case(Node node, Destination to);
  void emit_switch(Nodes clauses, Reg subject, const std::vector<Label>& bodies, Label otherwise);
  void branch_on_when(Node condition, std::optional<Reg> subject, Label body);

  // jumps.cpp
  void compile_loop(Node node, Node predicate, bool sense, Node body, Destination to);
  void compile_function_body(Node body);
  void close_loop(Label restart, Label header);
  std::optional<size_t> innermost(Region::Kind kind);
  std::optional<Label> plain_jump_target(Node statements);
  void compile_jump_value(Nodes arguments, Destination to);
  void compile_break(Node node);
  void compile_next(Node node);
  void compile_restart(Node node, Region::Kind kind);
  void compile_return(Node node);
  void emit_return(Reg value);
  Reg jump_value(Nodes arguments);
  void exit_regions(size_t depth, Opcode opcode, uint32_t argument);
  void open_handler(Region::Kind kind, Reg handler_register, Node ensure_clause = nullptr);
  Region close_handler();
  void start_handler(const Region& region);
  void finish_error_scope();
  void compile_begin(Node node, Destination to);
  void compile_cleanup(const Region& region, bool is_unwinding);
  void finish_ensure(Destination to, Reg result, Label done);
  void compile_rescue(Node node, Destination to);
  void branch_unless_rescued(Nodes classes, Reg exception, Label unmatched);

  // patterns.cpp
  void compile_case_match(Node node, Destination to);
  void compile_required_match(Node node, Destination to);
  void raise_mismatch(const PatternContext& context, Reg subject);
  PatternContext start_matching(bool explains, bool caches);
  void branch_on_match(Node node, Label if_false);
  void match(Node pattern, Reg subject, Label failed, const PatternContext& context);
  void match_value(Node pattern, Reg subject, Label failed, const PatternContext& context);
  void match_guarded(Node statements, Node guard, bool sense, Reg subject, Label failed, const PatternContext& context);
  Reg deconstruct(Reg subject, Label failed, const PatternContext& context);
  void match_element(Node pattern, Reg array, std::optional<Reg> index, int32_t offset, Label failed,
                     const PatternContext& context);
  void match_slice(Node splat, Reg array, Reg from, Reg end);
  void match_array(Node pattern, Reg subject, Label failed, const PatternContext& context);
  void match_find(Node pattern, Reg subject, Label failed, const PatternContext& context);
  void match_hash(Node pattern, Reg subject, Label failed, const PatternContext& context);
  template <class Branch>
  void require(const PatternContext& context, Label failed, std::string_view reason, std::initializer_list<Reg> details,
               Branch emit_branch);
  void require_truthy(Reg value, const PatternContext& context, Label failed, std::string_view reason,
                      std::initializer_list<Reg> details);

  // defined.cpp
  void compile_defined(Node node, Destination to);
  void branch_on_defined(Node expression, Label undefined);
  void check_defined(Node node, Label undefined, std::optional<Reg> value = {});
  void check_call_defined(Node node, Label undefined, std::optional<Reg> value);
  void check_place_defined(const Place& place, Label undefined);

  // coverage.cpp
  void emit_probe(const Probe& probe);
  void count_line(int32_t line);
  void count_branch(Node construct, std::string_view label, Node branch);
  void count_call();

  // functions.cpp
  void describe(uint32_t parent_index);
  void compile_parameters(Node parameters);
  void compile_default(uint32_t position, Node value);
  void compile_loop_parameters(Node index);
  void compile_begin_blocks(Node statements);
  Reg push_function(Node node);
  void compile_method_definition(Node node, Destination to);
  void compile_module_definition(Node node, Node path, Node superclass, Destination to);
  void compile_singleton_class(Node node, Destination to);
  void compile_alias(Node node, Destination to);
  void compile_undef(Node node, Destination to);
  void compile_end_block(Node node, Destination to);

  Compilation& unit_;
  const Source& source_;
  Node node_;
  Scope& scope_;
  FunctionDraft& function_;
  Reg top_;
  Reg register_count_;
  std::vector<Region> regions_;
  Node innermost_node_;  // That `compile` is at.
  enum class LineDebt : uint8_t { none, owed, left_over } line_debt_ = LineDebt::none;
  int32_t statement_line_ = INT32_MIN;
  std::optional<Label> redo_label_;  // Of a block.
  Node shareable_constant_;          // The assignment under `# shareable_constant_value` that is being compiled.
  // Expressions whose values must be shareable already, with the literal of the constant's name.
  std::unordered_map<const pm_node_t*, uint32_t> demanded_;
};

}  // namespace shinku::compiler

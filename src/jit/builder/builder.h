// Walks bytecode in order, with a node for each register, and inlines as it goes.
//
// An instruction is a choice between cases that the profile has seen. A case states what it needs with `require`,
// before it changes anything. If that fails, the next case is tried; after the last comes a general fallback, or an
// exit that runs the instruction again in the interpreter. The more often a site has failed, the less is assumed there.
#pragma once

#include <functional>

#include "jit/builder/build.h"
#include "jit/builder/bytecode_facts.h"
#include "jit/ir/places.h"
#include "runtime/parallel/updates.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

// Edges that wait for the block that they lead to. Each brings the same number of values.
struct Join {
  std::vector<BasicBlock*> sources;
  std::vector<std::vector<Node*>> values;
};

struct Call;

// The function being compiled, or a call that is being inlined.
struct Activation {
  Function* function;
  Node* context;
  Node* env;
  Node* passed_block;
  bool is_lambda = false;
  Node* running_block = nullptr;
  Activation* caller = nullptr;
  FrameState* caller_state = nullptr;
  size_t depth = 0;
  const BytecodeFacts* facts = nullptr;

  std::vector<Node*> registers;
  uint32_t pc = 0;
  uint32_t next_pc = 0;
  // Where an exit starts again. A block literal is made anew with its call, so this then lies before pc.
  uint32_t checkpoint = 0;
  FrameState* state_at_checkpoint = nullptr;
  std::map<uint32_t, Join> labels;
  std::map<uint32_t, BasicBlock*> loop_headers;  // By back edge. Null during a first iteration that is peeled.
  uint32_t restarted_loop = UINT32_MAX;          // The back edge from which the walk has just gone back.
  size_t peeling_start = 0;                      // How many nodes there were then.
  bool is_peeled = false;                        // In either copy of such a loop.
  bool wants_peeling = false;                    // In a loop that thorough code would peel.
  Join returns;
  Node* breaking_block = nullptr;  // The literal whose `break` ends the call at pc.
  const Call* breaking_call = nullptr;
  Join breaks;
};

struct Call {
  Node* receiver;
  std::vector<Node*> arguments;
  Node* block;                              // false if there is none.
  Array* keywords = nullptr;                // The names of the last arguments.
  Node* replacement = nullptr;              // What the instruction gives in place of the call's result.
  uint32_t shape_id = 0;                    // Of the receiver, once that is certain.
  size_t rival_count = 0;                   // The other methods that the site calls.
  bool is_spread = false;                   // The instruction has a splat, whose elements these are.
  std::vector<uint32_t> sibling_shape_ids;  // If an attribute lies alike in several: all of them.
};

// A `break` or `return` in a block.
struct Jump {
  UnwindKind kind;
  Activation* target;
  Node* value;
};

struct Condition {
  Test test;
  std::vector<Node*> inputs;
  int64_t immediate = 0;
  bool is_negated = false;

  Condition operator!() const { return {test, inputs, immediate, !is_negated}; }
};
inline Condition has_type(Node* value, Type type) {
  if (value->op != Op::block_to_proc) return {Test::has_type, {value}, type};
  // Asking the block spares making its Proc.
  return has_type(value->inputs[0], (type & types::object) | (may_be(type, types::nil) ? types::false_value : 0));
}
inline Condition is_equal(Node* left, Node* right) { return {Test::equal, {left, right}}; }
inline Condition is_less(Node* left, Node* right) { return {Test::less, {left, right}}; }
inline Condition is_below(Node* left, Node* right) { return {Test::below, {left, right}}; }
inline Value value_of(const Node* constant) { return Value::from_bits(constant->immediate); }

using Case = std::function<Node*()>;

class Builder {
 public:
  Builder(Graph& graph, const BuildRequest& request);
  void build();

  // nodes.cpp. While the code is unreachable, these make nodes that belong to no block.
  Node* add(Op op, Type type, std::vector<Node*> inputs = {}, int64_t immediate = 0);
  Node* add_checked(Op op, Type type, std::vector<Node*> inputs, int64_t immediate = 0);
  Node* constant(Value value);
  Node* fixnum(int64_t number) { return graph_.fixnum(number); }
  Node* raw_double(double number) { return graph_.raw_double(number); }
  Node* nil() { return constant(Value::nil()); }
  Node* no_block() { return graph_.boolean(false); }
  Node* word(uint64_t bits) { return graph_.constant(bits, types::raw_word); }
  Node* address(const void* pointer) { return word(reinterpret_cast<uintptr_t>(pointer)); }
  Node* test(const Condition& condition);
  Node* load(Node* object, Place place);
  void store(Node* object, Place place, Node* value);
  Node* fixed_field(Node* object, Place place, Type type = types::any);
  void set_fixed_field(Node* object, Place place, Node* value);
  Node* allocate(uint64_t header, size_t bytes, Type type = types::object);
  Node* make_array(std::vector<Node*> elements);
  // Keys and values alternate.
  Node* make_hash(std::vector<Node*> pairs);
  // With Op::call it may run Ruby, and its result must be what the instruction gives.
  template <class Function>
  Node* call_c(Op op, Function* function, std::vector<Node*> inputs, Type type = types::any, size_t slot_count = 0) {
    return add_call(op, reinterpret_cast<uintptr_t>(function), std::move(inputs), type, slot_count);
  }
  Node* add_call(Op op, uintptr_t target, std::vector<Node*> inputs, Type type, size_t slot_count,
                 Node* replacement = nullptr);
  void depend_on(Watchpoint* watchpoint);

  // choices.cpp
  void require(const Condition& condition);

  void require_shape(Node* value, uint32_t shape_id);
  void require_any_shape(Node* value, const std::vector<uint32_t>& shape_ids);
  Node* choose(const std::vector<Case>& cases, const Case& fallback = {});
  // In a loop it bets on the first, as a call there would make the passes forget all that they know.
  Node* usually(const Case& usual, const Case& otherwise);
  [[nodiscard]] bool is_in_loop() const;
  Node* select(const Condition& condition, const Case& if_true, const Case& if_false);
  // The shape that the value surely has, or zero.
  uint32_t certain_shape(const Node* value) const;
  // The same for one that it probably has, which takes a check.
  uint32_t likely_shape(const Node* value) const;
  void expect_shape(const Node* value, uint32_t shape_id);
  [[nodiscard]] uint8_t failures() const;

  // claims.cpp. Whatever reads or writes an object needs one of these first. They add nothing for serial threads.
  void claim(Node* cell, Access access, Node* key = nullptr);
  void claim_with_shape(Node* cell, Access access, uint32_t shape_id);
  void claim_receiver(const Call& call, Access access);
  void claim_if_cell(Node* value, Access access, Node* key = nullptr);
  [[nodiscard]] Intent intent() const;
  // For an instruction that may start an update. The key is as claim_for_instruction takes it.
  void claim_as_intended(Node* receiver, Node* key);

  // operators.cpp
  Node* operate_on_fixnums(Operator op, Node* left, Node* right, bool may_overflow);
  Node* operate_on_doubles(Operator op, Node* left, Node* right);
  Node* unbox(Node* value);
  Node* box(Node* number) { return add(Op::box_float, types::floating, {number}); }
  // Of a Float or a fixnum.
  Node* to_double(Node* value);
  Node* operate_on_array(Operator op, const Call& call, bool may_be_outside);
  Node* element_at(Node* array, Node* index);
  Node* element_within(Node* array, Node* index);
  void store_element(Node* array, Node* index, Node* value);

  // calls.cpp
  // Null if it cannot be called directly.
  CallRecord* lookup(uint32_t shape_id, Symbol name, const Method* after = nullptr);
  // The same, but it relies on the absence of a method too.
  CallRecord* lookup_any(uint32_t shape_id, Symbol name, const Method* after = nullptr);
  Node* invoke(Method* method, const Call& call);
  Node* call_entry(Method* method, const Call& call);
  Node* invoke_block(Node* block, const Call& call);
  Function* function_of_block(const Node* block) const;
  // arguments.cpp
  // The elements of an Array that was made here, or nothing.
  std::optional<std::vector<Node*>> likely_elements(Node* array);
  // A copy of the keywords of `...`, or null if they are not known.
  Node* forward_keywords(Node* keywords);
  // variables.cpp
  Node* method_block();
  Node* read_ivar(Node* object, IvarAccess access, Symbol name);
  void write_ivar(Node* object, IvarAccess access, Symbol name, Node* value);

 private:
#define INSTRUCTION(name, flow, ...) void build_##name(__VA_ARGS__);
#define OPERATOR_INSTRUCTION(...)
#include "bytecode/instructions.def"

  // builder.cpp
  const BytecodeFacts& facts_of(Function* function);
  void enter_by_call(Activation& root);
  void enter_at_loop(Activation& root);
  void begin_activation(Activation& activation);
  void wipe_words(Node* address, size_t first, size_t count);
  void walk();
  void build_instruction();
  void open_loops(uint32_t last_back_edge);
  bool is_worth_peeling(BytecodeFacts::Loop loop);
  void enter_label();
  std::vector<Node*> registers_live_at(const Activation& activation, uint32_t pc);
  void jump_to(uint32_t pc) { leave_to(frame_->labels[pc], registers_live_at(*frame_, pc)); }
  void branch(const Condition& condition, Target target, Profile seen, bool may_exit = true);
  void search_cases(Node* value, std::span<const std::pair<Node*, uint32_t>> cases, Join& unmatched);
  void take_case(uint32_t index);
  Node* operator[](Src operand) const { return frame_->registers[operand.index]; }
  Node* operator[](Imm operand) { return fixnum(operand.value); }
  template <OperandKind Kind>
  std::vector<Node*> operator[](RegisterRange<Kind> range) const {
    return {frame_->registers.begin() + range.first, frame_->registers.begin() + range.first + range.count};
  }
  Value operator[](ValueSite site) const { return frame_->function->sites[site.index]; }
  uint8_t operator[](Profile seen) const { return profile_at(frame_->function->sites, seen); }
  void set(Dst to, Node* value) { frame_->registers[to.index] = value; }
  [[nodiscard]] const Code* instruction() const { return frame_->function->code + frame_->pc; }
  // The first two arguments of the functions in interpreter/operations.h, and then these.
  std::vector<Node*> at_instruction(std::initializer_list<Node*> rest = {});

  // choices.cpp
  FrameState* make_state(uint32_t pc, const BitSet& live, Node* replacement);
  FrameState* state_before();
  FrameState* state_during_call(Node* replacement);

  void exit(ExitReason reason = ExitReason::speculation);
  // Exits, and returns true, unless code that has not run is wanted here.
  bool skip_as_unreached();
  void guard(const Condition& condition, ExitReason reason);
  std::optional<bool> decide(const Condition& condition) const;
  void branch_to(Join& join, const Condition& condition, std::vector<Node*> values = {});
  void leave_to(Join& join, std::vector<Node*> values = {});
  std::vector<Node*> enter(Join& join);
  Node* enter_with_result(Join& join);
  BasicBlock* start_block();

  // claims.cpp

  Node* read_variable(Node* holder, const Case& read);
  int64_t describe_poll();

  // unwinding.cpp
  Node* unwinding() { return graph_.constant(Value::unwind_bits); }
  void close_frame(const Activation& activation);
  void return_from(Activation& activation, Node* result);
  [[nodiscard]] bool handles_unwinding() const;
  void follow_unwinding(Node* call);
  Node* save_jump(const Jump& jump);
  void enter_handlers(Activation& activation, const Jump* jump);
  // Without a jump, the thread's state says why.
  void unwind(const Jump* jump);
  void jump_out(Jump jump);

  // variables.cpp
  void open_env();
  Node* make_block(Node* code, Node* env, Node* self, Node* context, uint8_t flags = 0);
  Node* env_at(size_t depth);
  std::vector<IvarAccess> ivar_accesses(IvarSite site, Symbol name, bool writes, bool& needs_fallback);
  void read_constant(Dst to, ValueSite site, Node* key, const Case& generally);

  // operators.cpp
  template <Operator Op, class Right>
  void build_binary(Dst result, Src lhs, Right rhs, Profile seen, CallSite) {
    set(result, operate(Op, {(*this)[lhs], {(*this)[rhs]}, no_block()}, seen));
  }
  template <Operator Op, class Right>
  void build_compare_branch(Src lhs, Right rhs, Small sense, Target target, Profile seen, CallSite) {
    compare_and_branch(Op, {(*this)[lhs], {(*this)[rhs]}, no_block()}, sense, target, seen);
  }
  template <Operator Op>
  void build_index_set(Src receiver, Src key, Src value, Profile seen, CallSite) {
    operate(Op, {(*this)[receiver], {(*this)[key], (*this)[value]}, no_block()}, seen);
  }
  template <Operator Op>
  void build_logical_not(Dst result, Src value, Profile seen, CallSite) {
    set(result, operate(Op, {(*this)[value], {}, no_block()}, seen));
  }
  bool uses_fast_paths(Operator op);
  Node* operate(Operator op, const Call& call, Profile seen);
  void compare_and_branch(Operator op, const Call& call, Small sense, Target target, Profile seen);
  void add_number_cases(std::vector<Case>& cases, Operator op, Node* left, Node* right, uint8_t seen);
  Node* convert_exactly(Node* integer);
  void add_identity_cases(std::vector<Case>& cases, Operator op, const Call& call);

  // calls.cpp
  void build_any_call(Dst result, const Call& call);
  Node* dispatch(const CallPoint& point, const Call& call);
  // False if the site has seen more than these.
  bool add_method_cases(std::vector<Case>& cases, const CallPoint& point, const Call& call,
                        const Method* after = nullptr);
  Node* call_generally(const CallPoint& point, const Call& call);
  const GeneralCall* keep_call(const CallPoint& point, uint32_t info);
  Node* call_intrinsic(Method* method, const Case& intrinsic, const Call& call);
  Node* access_attribute(Method* method, const Call& call);
  Node* run_primitive(Arguments arguments, Node* block, Name name, ValueSite site);

  // arguments.cpp
  Node* dispatch_spread(const CallPoint& point, const Call& call);
  std::vector<Node*> require_elements(Node* array, size_t count);
  void require_no_keywords(Node* last_element);
  std::optional<std::vector<Node*>> bind(Function* callee, const Call& call, bool is_proc);
  std::vector<Node*> slots_for(const Call& call, Function* callee, uint32_t& info);

  // inlining.cpp
  bool is_worth_inlining(Function* callee, const Call& call, bool is_block);
  const BytecodeFacts::Extent& extent_of(Function* function);
  // Null if the call is not inlined.
  Node* try_inlining(Activation callee, const Call& call);

  Graph& graph_;
  const BuildRequest& request_;
  CompiledCode* code_;
  BasicBlock* block_ = nullptr;  // Null while the code is unreachable.
  Activation* frame_ = nullptr;
  Join* miss_ = nullptr;         // Where a failed `require` goes, or null to exit.
  size_t effect_count_ = 0;      // Of what an exit could not do a second time.
  bool wants_inlining_ = false;  // Thorough code would inline the call that is about to be added.
  size_t peeled_depth_ = 0;
  size_t peeled_nodes_ = 0;  // These do not count against inlining, so that both copies of a loop inline alike.
  std::deque<Activation> activations_;
  std::unordered_map<Function*, BytecodeFacts> facts_;
  std::unordered_map<Function*, BytecodeFacts::Extent> extents_;
  std::map<std::pair<const Node*, uint16_t>, Node*> fixed_fields_;
  std::unordered_map<const Node*, Activation*> block_homes_;
  std::unordered_map<const Node*, Jump> saved_jumps_;
  std::unordered_map<const Node*, uint32_t> likely_shapes_;
  std::vector<std::pair<const Node*, uint32_t>> earlier_shapes_;  // What each change to those replaced.
  std::unordered_map<const Node*, size_t> likely_lengths_;
  std::unordered_map<const Node*, std::vector<Node*>> forwarded_keywords_;  // Names and values alternate.
  std::unordered_map<const Node*, Type> known_types_;  // Narrower than the node's own, wherever it is used.
  std::map<std::pair<const Node*, uint16_t>, Node*> latest_variables_;
  std::unordered_map<const Cell*, bool> dependencies_;
};

// intrinsics/: what the builder knows of methods and primitives that are written in C++. Empty if it has nothing. The
// case gives null if the builtin must be called after all.
Case intrinsic_for(Builder& builder, Method* method, const Call& call);
Case intrinsic_for_primitive(Builder& builder, Method* primitive, const Call& call);

}  // namespace shinku::jit

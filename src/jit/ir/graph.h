// The JIT's SSA form. Blocks stand in an order in which only the back edges of loops go backwards, and nodes never move
// between blocks past a guard. A branch's successors have no other predecessor, so moves always have an edge to go on.
// Nothing here reads the heap, which lets the passes run on another thread.
#pragma once

#include <bit>
#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "heap/cell.h"
#include "jit/ir/origins.h"
#include "jit/ir/type.h"
#include "runtime/forward.h"

namespace shinku::jit {

enum class Effect : uint8_t {
  pure,    // The same inputs give the same result.
  reads,   // It can be dropped if its result is unused.
  writes,  // It must stay.
  calls,   // It may run any Ruby. It has a state, and exits if it unwinds or the code is invalidated meanwhile.
  ends,    // The last node of a block.
};

enum class Op : uint8_t {
#define OP(name, effect) name,
#include "jit/ir/ops.def"
};
inline constexpr Effect op_effects[] = {
#define OP(name, effect) Effect::effect,
#include "jit/ir/ops.def"
};

// The condition of a test, a guard or a branch. Those from has_shape on can change without their inputs changing.
enum class Test : uint8_t {
  none,
  has_type,  // immediate: the Type.
  equal,     // Of the bits.
  less,
  below,  // Unsigned, so that one test checks both bounds of an index.
  float_less,
  float_less_equal,
  float_equal,
  has_shape,       // (cell). immediate: the shape id.
  has_layout,      // The same, whether frozen or not.
  in_shape_set,    // (cell). immediate: the address of a ShapeSet's words.
  no_poll_due,     // immediate: a CompiledPoll.
  no_exit_forced,  // For --jit-stress.
  before_loop,     // It always holds, and lends its state to the guards that hoist_invariants puts in its place.
};

inline bool names_shape(Test test) { return test == Test::has_shape || test == Test::has_layout; }

enum class Rounding : uint8_t { towards_zero, down, up };

// A field of an object. Two loads or stores can touch the same memory only if their places are equal.
struct Place {
  enum class Kind : uint8_t {
    fixed,
    ivar,
    variable,
    global,
    overflow,
    array_data,
    string_data,
    // These hold plain integers, which a load tags and a store untags.
    array_length,
    string_length,
    string_flags,
    hash_size,
    shape,
    break_target,
    flags,
  };
  Kind kind;
  uint8_t unused = 0;
  uint16_t offset;
  uint32_t name = 0;  // Of an instance variable.

  bool operator==(const Place&) const = default;
  [[nodiscard]] bool holds_integer() const { return kind >= Kind::array_length; }
  [[nodiscard]] int byte_count() const {
    return kind == Kind::flags          ? 1
           : kind == Kind::string_flags ? 2
           : kind >= Kind::shape        ? 3
           : kind == Kind::hash_size    ? 4
                                        : 8;
  }
};
inline constexpr Place shape_place{.kind = Place::Kind::shape, .offset = Cell::shape_offset};

struct Node;
struct BasicBlock;

// One interpreter frame, as an exit must rebuild it.
struct FrameState {
  enum : size_t { context, env, passed_block, replacement, first_register };

  FrameState* caller;
  Function* function;
  uint32_t pc;
  bool is_lambda;
  std::vector<Node*> values;        // In the order above. A raw double stands for its Float.
  std::vector<uint16_t> registers;  // The live ones, whose values start at first_register.
};

// What an allocation that was removed would hold at an exit.
struct Snapshot {
  Node* object;
  std::vector<std::pair<Place, Node*>> fields;  // For an array or a Proc its inputs, and the places mean nothing.
};

enum class ExitReason : uint8_t {
  speculation,  // An assumption failed. The instruction starts again.
  handover,     // The same, for something that is the interpreter's job, such as an interrupt.
  call,         // The instruction has its result.
  plain_call,   // The same, where none of the frames has anything to do about an unwinding.
};

// Beside cells and Symbols, which their types tell, these constants have other bits in another process.
enum class Meaning : uint8_t { plain, address, shape_id };

struct Node {
  Op op;
  Test test = Test::none;
  bool is_negated = false;
  bool is_pinned = false;            // An allocation that reflection may reach.
  bool is_removed = false;           // An allocation that only snapshots describe.
  bool needs_barrier = true;         // A store.
  bool is_counted = false;           // A call or a loop's poll that the second tier would make cheaper.
  bool goes_on_unwinding = false;    // A call whose unwinding the graph handles itself.
  bool has_natural_input = false;    // A division whose dividend is not negative.
  bool calls_walker = false;         // Its callee walks objects.
  Meaning meaning = Meaning::plain;  // Of a constant.
  ExitReason reason = ExitReason::speculation;
  Type type = types::none;
  Type input_type = types::any;  // What is known here of the value whose type it tests, or that it stores.
  uint32_t id = 0;
  uint32_t size = 0;
  uint32_t origin = no_origin;
  int64_t immediate = 0;
  std::vector<Node*> inputs;
  FrameState* state = nullptr;
  std::vector<Snapshot*> snapshots;
  BasicBlock* block = nullptr;
  Node* replacement = nullptr;  // Uses see it after Graph::apply_replacements, or through `resolved`.

  [[nodiscard]] Effect effect() const { return op_effects[static_cast<size_t>(op)]; }
  [[nodiscard]] Place place() const { return std::bit_cast<Place>(immediate); }
  [[nodiscard]] bool is_constant() const { return op == Op::constant; }
  [[nodiscard]] bool is_double() const { return type == types::raw_double; }
  [[nodiscard]] bool is_allocation() const { return op >= Op::allocate && op <= Op::new_array; }
  [[nodiscard]] bool is_native_call() const { return op >= Op::call_pure && op <= Op::call_block; }
  [[nodiscard]] bool has_result() const { return effect() <= Effect::reads || is_native_call(); }
  [[nodiscard]] bool may_widen() const { return op >= Op::add && op <= Op::shift_left && type != types::fixnum; }
  // In any object. The stores of elements do not count.
  [[nodiscard]] bool may_write(Place field) const;
  [[nodiscard]] int64_t fixnum() const { return immediate >> 1; }

  // Visits a reference to each value that its exit names, removed allocations among them.
  template <class Visit>
  void for_each_exit_value(Visit visit) const {
    for (FrameState* frame = state; frame; frame = frame->caller) {
      for (Node*& value : frame->values) visit(value);
    }
    for (Snapshot* snapshot : snapshots) {
      for (auto& field : snapshot->fields) visit(field.second);
    }
  }
};

inline Node* resolved(Node* node) {
  while (node->replacement) node = node->replacement;
  return node;
}

struct BasicBlock {
  uint32_t index = 0;
  std::vector<Node*> phis;
  std::vector<Node*> nodes;
  std::vector<BasicBlock*> predecessors;  // A loop header has two, and the back edge is the second.
  std::vector<BasicBlock*> successors;

  // Graph::analyze fills in the rest.
  BasicBlock* dominator = nullptr;
  uint32_t tree_start = 0;  // The blocks that it dominates are numbered from here, itself first.
  uint32_t tree_size = 0;
  BasicBlock* loop = nullptr;        // The header of the innermost loop that it is in, which may be itself.
  BasicBlock* outer_loop = nullptr;  // Of a header.

  [[nodiscard]] Node* terminator() const { return nodes.back(); }
  [[nodiscard]] bool is_loop_header() const { return predecessors.size() == 2 && predecessors[1]->index >= index; }
  [[nodiscard]] bool dominates(const BasicBlock* other) const { return other->tree_start - tree_start < tree_size; }
  [[nodiscard]] bool is_in_loop(const BasicBlock* header) const;
  [[nodiscard]] size_t predecessor_index(const BasicBlock* predecessor) const;
  void add_before_terminator(Node* node);
};

class Graph {
 public:
  std::vector<BasicBlock*> blocks;

  bool walks_objects = false;  // One of its functions does.
  bool is_second_tier = false;

  // How the code is entered: at a loop of an interpreted frame, or else by a call with this CallInfo.
  bool is_loop_entry = false;
  uint32_t expected_call = 0;
  enum class Callee : uint8_t { method, proc, lambda } expected_callee = Callee::method;

  bool claims_objects = false;

  bool is_portable = false;  // Its code is for native/, and so says where it holds bits of this process's.
  bool records_origins = false;
  std::vector<Origin> origins;
  uint32_t origin = no_origin;  // That of new nodes.

  // Not yet in a block.
  Node* new_node(Op op, Type type, std::vector<Node*> inputs = {}, int64_t immediate = 0);
  Node* new_phi(BasicBlock* block, Type type, std::vector<Node*> inputs);
  // Not yet among the blocks.
  BasicBlock* new_block() { return &block_store_.emplace_back(); }
  FrameState* new_state(FrameState state) { return &states_.emplace_back(std::move(state)); }
  Snapshot* new_snapshot(Snapshot snapshot) { return &snapshots_.emplace_back(std::move(snapshot)); }

  // With no type, it gets the one that its bits tell.
  Node* constant(uint64_t bits, Type type = types::none);
  Node* fixnum(int64_t number) { return constant(static_cast<uint64_t>(number) << 1 | 1); }
  Node* boolean(bool truth);
  Node* address(uintptr_t address);
  Node* shape_id(uint32_t shape_id);  // As a fixnum.
  Node* raw_double(double number) { return constant(std::bit_cast<uint64_t>(number), types::raw_double); }

  [[nodiscard]] size_t node_count() const { return nodes_.size(); }
  Node* node(uint32_t id) { return &nodes_[id]; }
  std::deque<FrameState>& states() { return states_; }
  std::deque<Snapshot>& snapshots() { return snapshots_; }

  void append_block(BasicBlock* block);
  static void add_edge(BasicBlock* from, BasicBlock* to);
  static void remove_edge(BasicBlock* from, BasicBlock* to);
  // Points every use at its replacement, and drops the nodes that have one.
  void apply_replacements();
  // Drops unreachable blocks, joins straight lines, and finds dominators and loops. Call it after changing an edge.
  void analyze();

 private:
  Node* constant_in(size_t table, uint64_t bits, Type type, Meaning meaning);

  std::deque<Node> nodes_;
  std::deque<BasicBlock> block_store_;
  std::deque<FrameState> states_;
  std::deque<Snapshot> snapshots_;
  std::unordered_map<uint64_t, Node*> constants_[5];  // Tagged, words, doubles, addresses and shape ids.
};

// The text form, which test/jit/ can read back.
std::string print_graph(const Graph& graph);
std::string print_type(Type type);
extern const std::span<const char*const> op_names, test_names, place_names;
extern const std::span<const std::pair<const char*, Type>> type_names;

// What is wrong with the graph, or nothing.
std::string verify_graph(const Graph& graph);

}  // namespace shinku::jit

// The stacks that a profiler has seen, merged into a tree. It holds raw words and allocates nothing, so that a signal
// handler can add to it; a word may be garbage from a frame that was only half made.
#pragma once

#include <span>

#include "runtime/objects/id_index.h"
#include "runtime/threads/interrupted_registers.h"
#include "runtime/value.h"

namespace shinku {

struct StackEntry {
  enum class Kind : uint8_t {
    root,
    thread,       // code: the Thread.
    interpreted,  // code: the Function. detail: the address of its instruction.
    builtin,      // code: the Method.
    compiled,     // code: an address in machine code. detail: the owner of its frame, or zero.
    activity,     // code: a C string that says what the runtime was doing.
    object,       // code: the class of what was allocated.
  };
  Kind kind;
  uintptr_t code;
  uintptr_t detail;

  bool operator==(const StackEntry&) const = default;
};

class CallTree {
 public:
  struct Node {
    StackEntry entry;
    uint32_t parent;
    uint64_t weight;  // Without that of its children.
  };
  static constexpr uint32_t root = 0;

  CallTree();
  CallTree(const CallTree&) = delete;
  ~CallTree();

  [[nodiscard]] bool has_memory() const { return nodes_ && slots_ && cells_; }
  // The parent itself once the tree is full.
  uint32_t child_of(uint32_t parent, StackEntry entry);
  void add_weight(uint32_t node, uint64_t weight) { nodes_[node].weight += weight; }
  // A parent comes before its children. Some have no_parent, and are no part of the tree.
  [[nodiscard]] std::span<const Node> nodes() const { return {nodes_, node_count_}; }
  static constexpr uint32_t no_parent = UINT32_MAX;

  // Each cell that an entry names is traced, conservatively, as is one that is given here.
  void keep(uintptr_t cell);
  void trace(Tracer& tracer) const;

 private:
  IdIndex::Place place_of(uint32_t parent, StackEntry entry);
  void make_room();

  Node* nodes_;
  uint32_t* slots_;
  uintptr_t* cells_;
  IdIndex index_{slots_, 1024};  // Of all nodes but the root.
  uint32_t node_count_ = 1;
  uint32_t cell_count_ = 0;
};

// Where a thread has been stopped.
// The node for this thread's stack. It is safe at any instruction, as it reads nothing but that stack.
uint32_t add_own_stack(CallTree& tree, NativePosition position);

// An Array with [parent, weight, what] for each node. `what` is a Thread, or an Array of the frames that the node
// stands for, each as [label, path, line].
Array* describe_call_tree(CallTree& tree);

}  // namespace shinku

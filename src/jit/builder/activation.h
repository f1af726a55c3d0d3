// The state of the walk through one function's bytecode, and the calls that it meets.
#pragma once

#include "jit/builder/bytecode_facts.h"
#include "jit/builder/graph_writer.h"

namespace shinku::jit {

class Builder;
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
  size_t iteration_start = 0;                    // How many nodes there were when it last did so, or began to peel.
  bool is_peeled = false;                        // In any copy of such a loop.
  size_t iterations_to_unroll = 0;               // How many more the loop's body is to hold.
  bool wants_peeling = false;                    // In a loop that the second tier would peel.
  Join returns;
  Node* breaking_block = nullptr;  // The literal whose `break` ends the call at pc.
  const Call* breaking_call = nullptr;
  Join breaks;

  // With nil for those that are dead before that instruction.
  [[nodiscard]] std::vector<Node*> registers_live_at(uint32_t target, Node* nil) const {
    std::vector<Node*> values(registers.size(), nil);
    facts->live_before(target).for_each([&](size_t index) { values[index] = registers[index]; });
    return values;
  }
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

}  // namespace shinku::jit

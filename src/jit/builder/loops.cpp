#include "jit/builder/loops.h"

#include <algorithm>
#include <utility>

#include "jit/builder/builder.h"
#include "jit/builder/claims.h"
#include "jit/builder/instructions.h"
#include "jit/builder/variables.h"

namespace shinku::jit {

namespace {

constexpr size_t most_peeled_instructions = 400;
constexpr size_t most_peeled_depth = 2;
constexpr size_t most_unrolled_nodes = 400;
constexpr size_t most_unrolled_iterations = 4;
constexpr size_t largest_graph_for_unrolling = 2500;

}  // namespace

bool Loops::is_worth_peeling(BytecodeFacts::Loop loop) {
  BytecodeFacts::Extent body = BytecodeFacts::extent_of(b_.frame->function, loop.header, loop.back_edge);
  if (body.has_loop || body.has_block || peeled_depth_ >= most_peeled_depth) return false;
  Function* block = body.yields ? b_.function_of_block(method_block(b_)) : nullptr;
  BytecodeFacts::Extent inner = block ? b_.inliner.extent_of(block) : BytecodeFacts::Extent{};
  return !inner.has_loop && !inner.has_block &&
         body.instruction_count + inner.instruction_count <= most_peeled_instructions;
}

void Loops::open(uint32_t last_back_edge) {
  for (BytecodeFacts::Loop loop : b_.frame->facts->loops) {
    if (loop.header != b_.frame->pc || loop.back_edge > last_back_edge ||
        b_.frame->loop_headers.contains(loop.back_edge))
      continue;
    bool wants_peeling = loop.back_edge != last_back_edge && is_worth_peeling(loop);
    b_.frame->wants_peeling = !b_.code->is_second_tier && (wants_peeling || loop.back_edge == last_back_edge);
    if (wants_peeling && b_.code->is_second_tier) {
      b_.frame->loop_headers[loop.back_edge] = nullptr;
      b_.frame->iteration_start = b_.graph.node_count();
      b_.frame->is_peeled = true;
      peeled_depth_++;
      continue;
    }
    // If a hoisted guard fails, it counts against the header.
    if (b_.code->is_second_tier && b_.failures() == 0) b_.guard({Test::before_loop}, ExitReason::speculation);
    b_.frame->state_at_checkpoint = nullptr;
    b_.note_change();
    Join entry;
    b_.leave_to(entry);
    b_.enter(entry);
    b_.frame->loop_headers[loop.back_edge] = b_.block();
    b_.frame->facts->assigned_in(loop).for_each([&](size_t index) {
      if (!b_.frame->facts->live_before(loop.header).has(index)) return;
      b_.frame->registers[index] = b_.graph.new_phi(b_.block(), types::any, {b_.frame->registers[index]});
      b_.frame->registers[index]->immediate = static_cast<int64_t>(index);
    });
  }
}

size_t Loops::repeat(Target header) {
  b_.frame->next_pc = b_.frame->pc + header.offset;
  b_.frame->restarted_loop = b_.frame->pc;
  return b_.graph.node_count() - std::exchange(b_.frame->iteration_start, b_.graph.node_count());
}

// A loop that has no header yet was peeled, or entered in the middle. The walk then goes back and builds it.
void Loops::close(Target header) {
  size_t& to_unroll = b_.frame->iterations_to_unroll;
  if (b_.is_reachable() && to_unroll > 0) {
    to_unroll--;
    peeled_nodes_ += repeat(header);
    return;
  }
  to_unroll = 0;
  auto found = b_.frame->loop_headers.extract(b_.frame->pc);
  BasicBlock* header_block = found ? found.mapped() : nullptr;
  if (b_.is_reachable() && !header_block) {
    size_t node_count = repeat(header);
    if (!found) return;
    peeled_nodes_ += node_count;
    if (b_.graph.node_count() > largest_graph_for_unrolling) return;
    to_unroll = std::clamp<size_t>(most_unrolled_nodes / (node_count + 1), 1, most_unrolled_iterations) - 1;
    return;
  }
  if (std::exchange(b_.frame->is_peeled, false)) peeled_depth_--;
  if (b_.is_reachable()) b_.guard({Test::no_poll_due, {}, describe_poll(b_)}, ExitReason::handover);
  if (std::exchange(b_.frame->wants_peeling, false) && b_.is_reachable()) b_.block()->nodes.back()->is_counted = true;
  if (!header_block) return;
  for (Node* phi : header_block->phis) {
    Node* value = b_.frame->registers[std::exchange(phi->immediate, 0)];
    if (b_.is_reachable()) phi->inputs.push_back(value);
  }
  if (!b_.is_reachable()) return;
  b_.jump_back_to(header_block);
}

void build_loop(Builder& b, Target header) { b.loops.close(header); }

}  // namespace shinku::jit

#include "heap/sweep.h"

#include "heap/middle.h"
#include "heap/outside.h"
#include "heap/plan.h"
#include "heap/state.h"

namespace shinku::heap {

namespace {

constexpr size_t blocks_per_step = 64;

enum class Phase : uint8_t { done, blocks, pages };
Phase phase = Phase::done;

// From the top, so that the lowest blocks are the first to be used again.
bool sweep_blocks(Deadline deadline) {
  for (std::vector<uint32_t>& blocks = state.unswept_blocks; !blocks.empty();) {
    space.spare_marks.clear_block(blocks.back());
    space.tenured.copy_block(space.marks, blocks.back());
    classify_block(blocks.back(), Collection::major);
    blocks.pop_back();
    if (blocks.size() % blocks_per_step == 0 && deadline.has_passed()) return false;
  }
  return true;
}

}  // namespace

void start_sweeping() {
  phase = Phase::blocks;
  state.set_aside_bytes = 0;
  tenure();  // Empties its list of blocks, which may now be freed.
  for (auto& lists : state.partial_blocks) {
    for (auto& partial : lists) partial.clear();
  }
  for (uint32_t block = 0; block < space.frontier; block++) {
    BlockInfo& info = space.blocks[block];
    if (info.state == BlockState::small || info.state == BlockState::large) state.unswept_blocks.push_back(block);
  }
  for (uint32_t block : state.touched_blocks) space.blocks[block].has_new_cells = false;
}

bool is_sweeping() { return phase != Phase::done; }

void continue_sweeping(Deadline deadline) {
  if (phase == Phase::blocks && sweep_blocks(deadline)) phase = Phase::pages;
  if (phase != Phase::pages || !return_free_pages(free_bytes_to_keep(), deadline)) return;
  phase = Phase::done;
  tenure();
  try_returning_malloc_pages();  // Or a server with many threads would slowly grow, as each has an arena.
}

}  // namespace shinku::heap

// The updates in a function: reads that lead to a store to the same place, as in `@count += 1` and `cache[key] ||= []`.
// Waiting for the global lock lets other threads in, so an update must have it before the read.
#pragma once

#include "runtime/calls/frame.h"
#include "runtime/calls/function.h"

namespace shinku {

enum class Intent : uint8_t {
  none,
  write,           // The store follows at once.
  update,          // It may follow, after anything.
  update_on_miss,  // It may follow if the read finds nothing.
};

// These two are for an instruction's offset. They may allocate.
Intent intent_at(Function* function, uint32_t pc);
bool is_inside_update(Function* function, uint32_t pc);

// False for a default Proc that neither uses its Hash nor stores by index.
bool may_fill_hash(const Function* function);

// Whether the running instruction lies between a read and its store, or in a method of the core library.
bool is_instruction_updating();

// The same for the program's own frames that are chosen, among the innermost ones.
template <class Chooses>
bool is_any_frame_updating(size_t most_frames, Chooses chooses) {
  bool is_updating = false;
  walk_frames([&](const FrameView& frame) {
    is_updating = frame.is_user_code() && chooses(frame) && is_inside_update(frame.function, frame.pc);
    return !is_updating && --most_frames > 0;
  });
  return is_updating;
}

}  // namespace shinku

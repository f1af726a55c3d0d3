// The fiber scheduler, as waiting and waking see it. core/fiber/scheduler.rb has the hooks for input and output.
#pragma once

#include "runtime/threads/thread.h"

namespace shinku {

// Null unless this thread has one and the running fiber is non-blocking.
Cell* current_scheduler();
// The same, if it has this optional hook.
Result<Cell*> scheduler_for(Symbol hook);

// What stands for the caller in a WaitList: its thread, or under a scheduler its fiber and what that waits for.
Value current_sleeper(Value blocker);
// Null for a thread.
Fiber* fiber_of_sleeper(Value sleeper);
// For a thread, `end_sleep` if it ends a sleep, and otherwise `wake_to_recheck`.
void wake_sleeper(Value sleeper, bool ends_sleep = false);

// An interrupt that is masked would never reach a scheduler whose fibers never have to wait. So this lets it run.
Status yield_if_interrupted();
// For Thread::masks: holds back every interrupt.
Hash* total_mask();
void push_mask(Hash* mask);
// Makes the next poll look at the interrupts that are pending.
void review_interrupts();

}  // namespace shinku

// Claims that come before an instruction, for the interpreter and for compiled code. heap/access.h has the plain ones.
#pragma once

#include "heap/access.h"
#include "runtime/value.h"

namespace shinku {

// A Hash that any thread reads with no claim, and changes under the runtime's lock.
constexpr uint8_t runtime_table_state = 2;

// For Access::update, the thread keeps the lock until the function has stored what it read. With a key, it only does so
// if the object has nothing there: an index, a key, or the name of an attribute.
void claim_for_instruction(Cell* object, Access access, Function* function, Value key = Value::undefined());

// The same for compiled code, which relies on all that it has read. False if the interpreter has to make the claim.
// `place` holds the instruction's offset above the Access.
bool try_claim_in_place(Cell* object, Function* function, Value key, uint64_t place);
constexpr int place_shift = 8;

// Keeps the lock while this function is between a read and its store.
void note_update(Function* function, uintptr_t stack_depth = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));

}  // namespace shinku

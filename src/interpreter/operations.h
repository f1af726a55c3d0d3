// What instructions other than calls do beyond their fast paths. The interpreter and compiled code share them, so each
// takes plain words.
#pragma once

#include <vector>

#include "runtime/calls/frame.h"
#include "runtime/calls/sites.h"
#include "runtime/modules/variables.h"
#include "runtime/threads/thread_state.h"

namespace shinku {

// pc is the instruction, whose site each of these fills.
Value load_literal_at(Function* function, const Code* pc);
Value new_string_at(Function* function, const Code* pc);
Function* child_function_at(Function* function, const Code* pc);
Value get_ivar_at(Function* function, const Code* pc, Value self);
Value set_ivar_at(Function* function, const Code* pc, Value self, Value value);
Value get_global_at(Function* function, const Code* pc);
Value set_global_at(Function* function, const Code* pc, Value value);
Value get_constant_at(Function* function, const Code* pc, Context* context);
Value get_scoped_constant_at(Function* function, const Code* pc, Value scope);
Value to_block_at(Function* function, const Code* pc, Value value, Context* context);
// Which case_target applies, as a fixnum: one more than the last if none does.
Value switch_index_at(Function* function, const Code* pc, Value value);

// These fill a site as running its instruction would, but run no Ruby.
// False for a literal that takes some to make.
bool can_fill_quietly(const Function* function, const Code* pc);
// For a literal, a block, a global or a primitive. A constant's site only notes that it was reached.
void fill_quietly(Function* function, const Code* pc);
// A new cache, or null if the lookup takes more than that. The key is the Cref or the Module.
ConstantCache* settle_constant_at(Function* function, const Code* pc, Value key);
// For an instance variable. With a shape id of zero, the site becomes megamorphic.
void expect_self(Function* function, const Code* pc, uint32_t shape_id);

// The shapes that an instance variable's site has seen.
std::vector<IvarAccess> accesses_in(const IvarCache& cache);
bool is_megamorphic(const IvarCache& cache);

// The scope that decides what a constant's name means.
Cref* constant_scope_of(Cref* cref);

bool is_chilled(const LiteralImage& literal);
Value copy_literal(String* original, bool chills);
// `@name = value`, with no cache.
Value assign_ivar(Value self, Value name, Value value);
Value new_hash_of(const Value* pairs, size_t count);
Value destructure(Value* targets, size_t count, int32_t rest_index, Value value);
// What an interpolation uses when to_s has returned `converted`.
Value string_or_default(Value value, Value converted);

// These start unwinding. env is the frame's.
Value start_break(Function* function, Env* env, bool is_lambda, Value result);
Value start_return(Function* function, Env* env, bool is_lambda, Value result);
// What an ensure body holds on to, unless it is an exception.
struct SavedUnwinding : CellOf<CellType::unwinding> {
  UnwindReason reason;
};
// For a handler: the exception, which becomes $!, or else a SavedUnwinding.
Value take_unwinding();
Value start_rethrow(Value reason);
// What a frame returns once no handler of its own is left. env is its own, or null.
Value catch_own_return(Env* env, Value result);

// Where the frame's handler for the current unwinding starts, or null.
const Code* find_handler(Frame* frame);
// Finishes the instruction at frame->pc with the result of its call, and moves on. False if that is an unwinding.
bool complete_instruction(Frame* frame, Value result);

}  // namespace shinku

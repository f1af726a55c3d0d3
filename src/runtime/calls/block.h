// Blocks and Procs. A block literal is a descriptor in its caller's registers until something keeps it.
#pragma once

#include "runtime/calls/function.h"
#include "runtime/objects/object.h"

namespace shinku {

struct Block : CellOf<CellType::block> {
  enum : uint8_t { lambda_flag = 1, heap_flag = 2 };
  Executable* code;
  Env* env;
  Value self;  // Native code finds its payload here.
  Context* context;
  Proc* proc;  // Made at most once.

  [[nodiscard]] bool is_lambda() const { return has(lambda_flag); }
  // Null for native code.
  [[nodiscard]] Function* function() const { return Function::matches(code) ? static_cast<Function*>(code) : nullptr; }
};
static_assert(sizeof(Block) == block_storage_registers * sizeof(Value));

struct Proc : CellOf<CellType::proc, Object> {
  Field<Block*> block;  // In the heap, and its proc is this one.
};

Proc* proc_of(Block* block);
inline Value proc_or_nil(Block* block) { return block ? Value(proc_of(block)) : Value::nil(); }
// Another Proc of the same code and variables.
Proc* new_proc(Module* klass, const Block* block, bool lambda);
// code is static. Its entry gets the Block as callee, and the payload as that block's self.
Proc* new_native_proc(Executable* code, Value payload, bool lambda);
// The lambda of Symbol#to_proc. cref is for its refinements, and may be null.
Proc* symbol_proc(Symbol name, Cref* cref = nullptr);
// The symbol of such a block, or none.
Symbol symbol_of_block(const Block* block);
// What &value passes. Null for nil.
Result<Block*> to_block(Value value, Cref* cref = nullptr);
// Moves the block that this chain's method received into the heap. Whatever keeps an Env must call it.
void promote_env(Env* env);

[[gnu::always_inline]] inline Value call_block(Block* block, CallArguments arguments, Block* passed = nullptr) {
  arguments.slots[0] = block->self;
  return block->code->entry(arguments.slots, arguments.info, block, passed);
}
template <class... Arguments>
Value yield(Block* block, Arguments... arguments) {
  Value slots[] = {Value::nil(), Value(arguments)...};
  return call_block(block, {slots, {sizeof...(arguments)}});
}
// A descriptor for the stack, of the same code and variables.
inline Block rebound_block(const Block* block, Value self, Context* context) {
  auto flags = static_cast<uint8_t>(block->flags & Block::lambda_flag);
  return {{{.type = CellType::block, .flags = flags}}, block->code, block->env, self, context, nullptr};
}
// For instance_exec and class_exec: with another self, and a new innermost scope whose parent is set here.
Value call_block_under(Block* block, Value self, Cref* scope, CallArguments arguments);

// The entry of Proc#call and its aliases.
Value call_proc(Value* slots, CallInfo info, Cell* callee, Block* block);

}  // namespace shinku

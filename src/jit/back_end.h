// Between the JIT and the parts of it that make machine code: lowering/, and under that x64/ or arm64/.
//
// Compiled code keeps a frame pointer. The word below it holds the CompiledCode, which keeps that alive while it runs,
// and in code that was entered at a loop the next word holds the interpreter's Frame.
#pragma once

#include "jit/code_memory.h"
#include "jit/deoptimize/exit_table.h"
#include "runtime/calls/call_info.h"

namespace shinku::jit {

struct CompiledCode;
enum : uint32_t { code_word = 1, loop_frame_word = 2 };

// The slots are the parameter registers, already bound.
using UncheckedEntry = Value (*)(Value* slots, CallInfo info, Cell* callee, Block* block, CompiledCode* code);

struct MachineCode {
  struct Call {
    uint32_t return_offset;
    uint32_t exit;
  };
  std::vector<uint8_t> bytes;  // Empty if the code would be too large.
  std::vector<code_memory::Link> links;
  size_t instruction_bytes = 0;
  size_t check_bytes = 0;   // Past these lies an UncheckedEntry.
  size_t exit_offset = 0;   // Of the code that all exits share.
  std::vector<Call> calls;  // Those that may run Ruby, in order.
  ExitTable exits;
  OriginTable origins;
  std::vector<Reference> references;  // Only of portable code.
  std::vector<Reference> exit_references;
};

// It may run on any thread.
MachineCode generate_code(const Graph& graph, const CompiledCode* owner);
// Changes the code at the return address of a call so that it always exits.
void force_exit_at(std::span<uint8_t> code, MachineCode::Call call, uint32_t exit_offset);
// After code has been written or changed, and before any thread runs it.
void publish_code(std::span<uint8_t> code);
std::string disassemble(std::span<const uint8_t> code, size_t start);

// Compiled code calls the rest.

// When the arguments need binding, the callee is of another kind or a poll is due.
Value enter_slowly(Value* slots, CallInfo info, Cell* callee, Block* block, CompiledCode* code);
// registers is indexed as Sources are. It returns what the compiled code is to return.
extern "C" Value shinku_deoptimize(uint64_t* registers, uint32_t exit, uint64_t* frame_pointer, Value result);
// Counts down to the next exit that --jit-stress forces.
extern int32_t forced_exit_countdown;

}  // namespace shinku::jit

// Makes the objects that escape analysis has removed, and the interpreter's view of a compiled frame.
#pragma once

#include "interpreter/tiering.h"
#include "jit/deoptimize/compiled_frame.h"

namespace shinku::jit {

// Its arrays lie on the native stack, where the collector sees them.
class Materializer : public CompiledFrame {
 public:
  using CompiledFrame::CompiledFrame;

  // What the last objects are made of must be whole first: a Proc copies its Block.
  void make_objects(Value* objects, Block* blocks, const Array* inspected = nullptr);
  void describe(const FrameRecord& frame, Resumption& resumption, Value* registers) const;
  // An Env through which a Binding can see the frame's variables.
  [[nodiscard]] Env* capture_variables(const FrameRecord& frame) const;
  [[nodiscard]] Value self_of(const FrameRecord& frame) const { return value_of(frame.registers()[0]); }

 private:
  void make_only_blocks(Block* blocks, const Array* inspected);
  // A Float that needs the heap is one object, wherever it appears.
  Value value_of(Source source) const;
  Value allocate(const ObjectRecord& object, Block& room) const;
  void fill(size_t index, bool only_procs = false) const;
  Value* objects_ = nullptr;
  mutable Array* floats_ = nullptr;  // Sources and their Floats alternate.
};

}  // namespace shinku::jit

// RubyVM::InstructionSequence, which stands for one of our own Functions.
#pragma once

#include "runtime/calls/function.h"
#include "runtime/objects/object.h"

namespace shinku {

struct InstructionSequence : Native<InstructionSequence> {
  static constexpr Guard guard = Guard::none;
  Field<Function*> function;

  void trace(Tracer& tracer) { tracer.visit(function); }
};

// Null until stdlib/shinku/ruby_vm.cpp has been loaded.
extern Module* instruction_sequence_class;
// nil for null and for the core library. It loads RubyVM.
Value instruction_sequence_of(Function* function);

}  // namespace shinku

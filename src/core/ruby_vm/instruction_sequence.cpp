#include "core/ruby_vm/instruction_sequence.h"

#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"

namespace shinku {

Module* instruction_sequence_class;

Value instruction_sequence_of(Function* function) {
  if (!function || function->is_core()) return Value::nil();
  if (!instruction_sequence_class) TRY(call_primitive("require"_sym, new_string("shinku/ruby_vm.so")));
  auto* sequence = InstructionSequence::create(instruction_sequence_class);
  sequence->function.set(sequence, function);
  return sequence;
}

}  // namespace shinku

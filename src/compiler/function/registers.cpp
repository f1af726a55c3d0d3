#include "compiler/function/registers.h"

namespace shinku::compiler {

Reg Registers::scratch_for(Destination to) {
  return to.kind == Destination::in_register && is_temporary(to.index) ? to.index : temporary();
}

Reg Registers::window_for(Destination to) { return to.index + 1 == top_ ? scratch_for(to) : temporary(); }

Reg Registers::register_for(Destination to) { return to.kind == Destination::in_register ? to.index : temporary(); }

Destination Registers::joinable(Destination to) { return to.kind == Destination::returned ? temporary() : to; }

}  // namespace shinku::compiler

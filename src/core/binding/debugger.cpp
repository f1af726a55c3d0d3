// Binding#break and Kernel#debugger, until the debug gem replaces them.
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"

namespace shinku {

// It has no frame, so that the gem stops in the program's.
static Value enter_debugger(Value* slots, CallInfo info, Cell* callee, Block* /*block*/) {
  TRY(call_primitive("prepare_debugger"_sym, slots[0]));
  Method* replacement = find_method(classes.binding, "debugger"_sym);
  if (replacement->entry == static_cast<Method*>(callee)->entry) return Value::nil();  // RUBY_DEBUG_ENABLE=0
  return invoke(replacement, slots[0], {slots, info}, nullptr);
}

BUILTINS {
  define_method(classes.binding, "break", enter_debugger);
  define_method(classes.kernel, "debugger", enter_debugger);
  own_method(classes.kernel, "debugger"_sym)->visibility = Visibility::private_method;
  // Replacing them gives no warning.
  own_method(classes.kernel, "debugger"_sym)->set_flag(Method::aliased_flag);
  own_method(classes.binding, "break"_sym)->set_flag(Method::aliased_flag);
}

}  // namespace shinku

// Kernel#precompile.
#include "jit/precompile.h"
#include "runtime/calls/builtin.h"

namespace shinku {

static Value precompile(Value /*self*/, Value owner, ToSymbol name) {
  auto* module = owner.try_as<Module>();
  if (!module) return raise_wrong_type(owner, "Module");
  Method* method = find_method(module, name);
  if (!method) {
    return raise_name_error(
        classes.name_error, module, name,
        {"undefined method '", name.value, "' for ", module->is_class() ? "class '" : "module '", module, "'"});
  }
  return Value::boolean(method->function() && jit::compile_now(method->function(), method->kind == MethodKind::block));
}

BUILTINS { define_private_method(classes.kernel, "precompile", precompile); }

}  // namespace shinku

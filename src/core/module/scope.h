// The lexical scope of the code that called a builtin such as private or attr_reader.
#pragma once

#include "runtime/calls/frame.h"

namespace shinku {

// The innermost frame of Ruby code outside the core's methods, which look like C. It may be a class body of the core.
// Its function is null if there is none.
FrameView calling_frame();
// Null if there is no such frame.
Cref* calling_cref();
// That of the very innermost Ruby code if some refinement defines this name, and otherwise null.
Cref* refining_scope(Symbol name);
// The flag of the Cref that load puts around a wrapped file.
constexpr uint8_t wrapping_cref_flag = 4;
// Whether the code is a method's body, where `private` has no effect on later definitions.
inline bool is_method_body(const Context* context) {
  return context->method && context->method->kind == MethodKind::ruby &&
         context->method->cref.get() == context->cref.get();
}
// The caller's scope, if its default visibility applies to what it defines in this module. Otherwise null.
Cref* scope_defining_in(Module* module);
// What include and private act on at the top level: Object, or the module that load wraps the file in.
Result<Module*> definee_of_main();
Cref* copy_cref(Cref* cref);

}  // namespace shinku

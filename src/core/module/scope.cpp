#include "core/module/scope.h"

#include "runtime/calls/function.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/symbol.h"

namespace shinku {

static FrameView innermost_frame(bool passes_core_methods) {
  FrameView found{};
  walk_frames([&](const FrameView& frame) {
    if (!frame.function || (passes_core_methods && frame.function->is_core() && is_method_body(frame.context)))
      return true;
    found = frame;
    return false;
  });
  return found;
}

FrameView calling_frame() { return innermost_frame(true); }

Cref* calling_cref() {
  FrameView frame = calling_frame();
  return frame.function ? frame.context->cref.get() : nullptr;
}

Cref* refining_scope(Symbol name) {
  FrameView frame = has_fact(name, NameFact::refined) ? innermost_frame(false) : FrameView{};
  return frame.function ? frame.context->cref.get() : nullptr;
}

Cref* scope_defining_in(Module* module) {
  FrameView frame = calling_frame();
  if (!frame.function || is_method_body(frame.context) || frame.self != Value(module)) return nullptr;
  Cref* cref = frame.context->cref;
  return cref->module == module ? cref : nullptr;
}

static Module* top_level_definee() {
  for (Cref* cref = calling_cref(); cref; cref = cref->parent) {
    if (cref->has(wrapping_cref_flag)) return cref->module;
  }
  return classes.object;
}

Result<Module*> definee_of_main() {
  Module* module = top_level_definee();
  if (module == classes.object) return module;
  Symbol action = current.frame->context->method->original_name;
  TRY(warn(WarningLevel::verbose, {"main.", action, " in the wrapped load is effective only in wrapper module"}));
  return module;
}

Cref* copy_cref(Cref* cref) {
  Cref* copy = new_cref(cref->parent, cref->module);
  copy->flags = cref->flags;
  copy->instance.set(copy, cref->instance);
  copy->refinements.set(copy, cref->refinements);
  copy->default_visibility = cref->default_visibility;
  return copy;
}

}  // namespace shinku

#include "core/module/scope.h"

#include "runtime/module.h"
#include "runtime/symbol.h"

namespace shinku {

FrameView calling_frame() {
  FrameView found{};
  walk_frames([&](const FrameView& frame) {
    if (frame.function) found = frame;
    return !frame.function;
  });
  return found;
}

Cref* calling_cref() {
  FrameView frame = calling_frame();
  return frame.function ? frame.context->cref.get() : nullptr;
}

Cref* refining_scope(Symbol name) { return has_fact(name, NameFact::refined) ? calling_cref() : nullptr; }

Cref* scope_defining_in(Module* module) {
  FrameView frame = calling_frame();
  if (!frame.function || is_method_body(frame.context) || frame.self != Value(module)) return nullptr;
  Cref* cref = frame.context->cref;
  return cref->module == module ? cref : nullptr;
}

Module* top_level_definee() {
  for (Cref* cref = calling_cref(); cref; cref = cref->parent) {
    if (cref->has(wrapping_cref_flag)) return cref->module;
  }
  return classes.object;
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

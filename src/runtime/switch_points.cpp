#include "runtime/switch_points.h"

#include "runtime/array.h"
#include "runtime/frame.h"
#include "runtime/hash.h"
#include "runtime/module.h"
#include "runtime/string.h"

namespace shinku {

static bool is_collection(Value value) {
  return value.is<Array>() || value.is<Hash>() || value.is<String>() || is_kind_of(value, classes.set) ||
         is_kind_of(value, classes.struct_class);
}

// A loop of the core library counts as the program's own if the method that the program called has a block to yield to.
SwitchPoint classify_back_edge() {
  FrameView called{};
  bool has_caller = false;
  walk_frames([&](const FrameView& frame) {
    has_caller = frame.is_user_code();
    if (!has_caller) called = frame;
    return !has_caller;
  });
  if (!has_caller || !called.context || called.has_block) return SwitchPoint::back_edge;
  return is_collection(called.self) ? SwitchPoint::closed : SwitchPoint::late;
}

}  // namespace shinku

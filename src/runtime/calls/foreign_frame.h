// The frame of a C extension's code. Such code need not keep frame pointers, so the chain of native frames is broken
// inside it, and picked up again from here.
#pragma once

#include "runtime/calls/frame.h"

namespace shinku {

// Among Method's flags: its frames are ForeignFrames.
constexpr uint8_t foreign_method_flag = 0x80;

// Also among them: it only raises NotImplementedError, and so respond_to? denies it.
constexpr uint16_t unimplemented_method_flag = 0x400;

struct ForeignFrame : BuiltinFrame {
  const void* native_frame;  // __builtin_frame_address(0) of the function that holds this.
};

inline const ForeignFrame* as_foreign(const Frame* frame) {
  bool is_foreign = frame && !frame->function && frame->context->has(foreign_method_flag);
  return is_foreign ? reinterpret_cast<const ForeignFrame*>(frame) : nullptr;
}

}  // namespace shinku

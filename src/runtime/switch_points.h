// Where one thread may give way to another: at a loop's back edge and when a program's method or block returns. CRuby
// switches at all of these too, so what is atomic there is atomic here.
#pragma once

#include <cstdint>

#include "runtime/value.h"

namespace shinku {

enum class SwitchPoint : uint8_t {
  closed,  // Inside a core method that CRuby runs in one piece.
  late,    // Inside one that may never end, such as `(1..).sum`. Only the end of a time slice counts there.
  back_edge,
  call_return,
};

// What a back edge of the innermost frame is.
SwitchPoint classify_back_edge();

bool is_switch_due();
// Lets other threads run if one has asked to, and then takes interrupts.
Status pass_switch_point(SwitchPoint point);

}  // namespace shinku

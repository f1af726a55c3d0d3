// The system's time zone. Those under right/ count leap seconds, in UTC too.
#pragma once

#include <cstdint>

namespace shinku {

// Whoever changes the environment says so, since TZ may be among it.
void note_environment_change();

struct LeapSeconds {
  int64_t count = 0;    // Those that have begun by an instant.
  bool is_now = false;  // Whether the instant is in one.
};
LeapSeconds leap_seconds_at(int64_t since_epoch);

}  // namespace shinku

// Seeing every sleep, blocking call and change of turn, for profilers.
#pragma once

#include <atomic>
#include <cstdint>

namespace shinku {

// It runs on the thread that has waited. The start is on the monotonic clock, or zero if there was no observer then.
extern std::atomic<void (*)(int64_t start)> wait_observer;

// In the order of CRuby's bits for them.
enum class TurnEvent : uint8_t { started, ready, resumed, suspended, exited };
// It runs on the thread that the event is about, which may have no turn.
extern std::atomic<void (*)(TurnEvent event)> turn_observer;
inline void announce(TurnEvent event) {
  if (auto* observer = turn_observer.load(std::memory_order_relaxed)) observer(event);
}

}  // namespace shinku

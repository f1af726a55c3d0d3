// A range of addresses that is used from its start. The part that is not yet usable counts against no limit, and is in
// no core dump.
#pragma once

#include <cstddef>

namespace shinku::heap {

class Reservation {
 public:
  // That of a huge page.
  static constexpr size_t alignment = size_t{2} << 20;

  constexpr Reservation() = default;
  explicit Reservation(size_t bytes);

  [[nodiscard]] char* start() const { return start_; }
  // Makes at least so much of it usable, and zero at first. False if the system refuses.
  [[nodiscard]] bool extend(size_t bytes);

 private:
  char* start_ = nullptr;
  size_t usable_bytes_ = 0;
  bool is_mapped_ = false;
};

}  // namespace shinku::heap

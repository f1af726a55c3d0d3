// The memory that compiled code runs from. It is private to the process, and never writable and executable at once.
#pragma once

#include <cstdint>
#include <span>

namespace shinku::jit::code_memory {

// Four bytes of some code that are to hold the distance from their end to the target.
struct Link {
  uint32_t offset;
  uintptr_t target;
};
// Whether a Link from any code can reach it. That holds for our own functions, wherever the system allows.
bool is_near(uintptr_t target);

// Sets the addresses aside. At start-up, so that a program that watches its own size sees no jump later.
void reserve();
// Whether the system lets memory that was written be run.
bool is_allowed();
// A copy that can be run. Empty if there is no room, or that is not allowed.
std::span<uint8_t> add(std::span<const uint8_t> bytes, std::span<const Link> links = {});
void release(std::span<uint8_t> code);
bool contains(const void* address);

// No other thread may run compiled code while one of these exists.
class Writable {
 public:
  explicit Writable(std::span<uint8_t> code);
  Writable(const Writable&) = delete;
  ~Writable();

 private:
  void protect(int access) const;

  std::span<uint8_t> code_;
};

}  // namespace shinku::jit::code_memory

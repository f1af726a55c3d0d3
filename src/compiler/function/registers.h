// Allocates a function's temporaries, as a stack above self and the locals.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace shinku::compiler {

using Reg = uint32_t;
constexpr Reg self_register = 0;
// Longer literals are built in pieces, to keep frames small.
constexpr size_t longest_window = 64;

// Where the value of an expression goes.
struct Destination {
  enum Kind : uint8_t { discarded, in_register, returned };
  Kind kind;
  Reg index = 0;
  bool is_computed = false;  // CRuby computes the value although it is discarded, which gives it a line event.

  Destination(Kind kind) : kind(kind) {}
  Destination(Reg index) : kind(in_register), index(index) {}
  [[nodiscard]] bool is_discarded() const { return kind == discarded; }
  [[nodiscard]] bool is_void() const { return is_discarded() && !is_computed; }
};

class Registers {
 public:
  explicit Registers(Reg first_temporary)
      : first_temporary_(first_temporary), top_(first_temporary), count_(first_temporary) {}

  // Returns the first of them.
  Reg temporary(uint32_t count = 1) {
    top_ += count;
    count_ = std::max(count_, top_);
    return top_ - count;
  }
  [[nodiscard]] bool is_temporary(Reg index) const { return index >= first_temporary_; }
  // The next one to be allocated.
  [[nodiscard]] Reg top() const { return top_; }
  // Frees the temporaries from this one up.
  void set_top(Reg top) { top_ = top; }
  // How many the frame needs so far.
  [[nodiscard]] uint32_t count() const { return count_; }

  // A register that may be overwritten before the result is ready.
  Reg scratch_for(Destination to);
  // The same, as the topmost temporary, so that more can follow it.
  Reg window_for(Destination to);
  // For the instruction that makes the result.
  Reg register_for(Destination to);
  // A destination after which control goes on.
  Destination joinable(Destination to);

 private:
  Reg first_temporary_;
  Reg top_;
  uint32_t count_;
};

// Frees the temporaries that were allocated in its lifetime.
class TemporaryScope {
 public:
  explicit TemporaryScope(Registers& registers) : registers_(registers), saved_(registers.top()) {}
  TemporaryScope(const TemporaryScope&) = delete;
  ~TemporaryScope() { registers_.set_top(saved_); }

 private:
  Registers& registers_;
  Reg saved_;
};

}  // namespace shinku::compiler

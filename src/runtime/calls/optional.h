// A builtin's parameter that a call may leave out. It is used like a std::optional, whose one-byte flag would stall the
// processor whenever it is passed on as a whole word.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>

namespace shinku {

template <class T>
class Optional {
 public:
  constexpr Optional() = default;
  constexpr Optional(std::nullopt_t /*none*/) {}
  template <std::convertible_to<T> Given>
  constexpr Optional(Given given) : value_(given), is_given_(1) {}

  explicit operator bool() const { return has_value(); }
  [[nodiscard]] bool has_value() const { return is_given_ != 0; }
  bool operator==(const T& other) const { return has_value() && value_ == other; }
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }
  [[nodiscard]] T value_or(T otherwise) const { return has_value() ? value_ : otherwise; }

 private:
  T value_{};
  uint64_t is_given_ = 0;
};

}  // namespace shinku

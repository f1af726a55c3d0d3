// What the assembler's instructions take.
#pragma once

#include <concepts>

#include "jit/ir/reference.h"
#include "jit/machine/processor.h"

namespace shinku::jit {

constexpr Register first_double_register = 16;
constexpr Register double_scratch = register_count - 1;
// As the base of an address: the running thread's own variables.
constexpr Register thread_pointer = -2;

constexpr bool is_double_register(Register each) { return each >= first_double_register && each <= double_scratch; }

struct Memory {
  Register base;
  int64_t offset = 0;  // It fits 32 bits.
  uint8_t bytes = 8;
  Register index = no_register;
  uint8_t index_shift = 0;
};

inline Memory memory_at(Register base, size_t offset, uint8_t bytes = 8) {
  return {base, static_cast<int64_t>(offset), bytes};
}

inline Memory thread_local_at(const void* address, uint8_t bytes = 8) {
  return {thread_pointer, static_cast<const char*>(address) - static_cast<char*>(__builtin_thread_pointer()), bytes};
}

struct Operand {
  enum class Kind : uint8_t { in_register, number, memory };

  Operand(Register held, uint8_t bytes = 8) : kind(Kind::in_register), memory{held, 0, bytes} {}
  template <class Number>
  requires(!std::same_as<Number, Register>) &&
      (std::integral<Number> || std::is_enum_v<Number>)Operand(Number number, std::optional<Reference::Form> form = {})
      : kind(Kind::number),
  number(static_cast<int64_t>(number)), form(form) {}
  Operand(Memory memory) : kind(Kind::memory), memory(memory) {}

  template <class T>
  static Operand address(T* pointer) {
    return {reinterpret_cast<uintptr_t>(pointer), Reference::Form::word};
  }

  [[nodiscard]] bool is_register() const { return kind == Kind::in_register; }
  [[nodiscard]] bool is(Register other) const { return is_register() && held() == other; }
  [[nodiscard]] Register held() const { return memory.base; }
  [[nodiscard]] uint8_t bytes() const { return memory.bytes; }

  Kind kind;
  Memory memory{no_register};
  int64_t number = 0;
  std::optional<Reference::Form> form;  // If the number is another in another process.
};

// Each is next to its opposite.
enum class Flags : uint8_t {
  equal,
  not_equal,
  below,
  above_equal,
  above,
  below_equal,
  less,
  greater_equal,
  greater,
  less_equal,
  overflow,
  no_overflow,
  negative,
  not_negative,
};

constexpr Flags operator!(Flags flags) { return static_cast<Flags>(static_cast<uint8_t>(flags) ^ 1); }
constexpr Flags whether(bool holds, Flags flags) { return holds ? flags : !flags; }

}  // namespace shinku::jit

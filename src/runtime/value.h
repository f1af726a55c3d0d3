// A Ruby value in 64 bits, with CRuby's tags, and the way that failure travels: a reserved value, passed on by TRY.
#pragma once

#include <bit>
#include <span>
#include <string_view>

#include "bytecode/operands.h"
#include "heap/barrier.h"
#include "runtime/forward.h"

namespace shinku {

// The low five bits of a Ruby object's type are CRuby's number for it. Of those that CRuby calls data, only a typed
// wrapper may have bit 6.
enum class CellType : uint8_t {
  free,
  // Ruby objects that derive from Object, and so hold their own instance variables. The plain ones have nothing else.
  plain = 0x01,
  plain_struct = 0x09,
  plain_data = 0x0c,
  plain_complex = 0x0e,
  plain_rational = 0x0f,
  class_module = 0x22,
  mixin_module = 0x23,
  range = 0x29,
  proc = 0x2c,
  typed_wrapper = 0x4c,
  native = 0x8c,
  // Other Ruby objects.
  boxed_float = 0xa4,
  string = 0xa5,
  regexp = 0xa6,
  array = 0xa7,
  hash = 0xa8,
  bignum = 0xaa,
  file = 0xab,
  untyped_wrapper = 0xac,
  match = 0xad,
  // Cells that Ruby code never sees.
  values = 0xc0,
  bytes,
  env,
  block,
  unit,
  context,
  method,
  cref,
  watchpoint,
  call_record,
  constant,
  constant_cache,
  global,
  unwinding,
  function = 0xda,  // The debug gem finds code by this and by Function::code_marks.
};

constexpr bool is_ruby_type(CellType type) { return type < CellType::values; }
constexpr bool is_plain_type(CellType type) { return type <= CellType::plain_rational; }
constexpr bool is_module_type(CellType type) {
  return type == CellType::class_module || type == CellType::mixin_module;
}
// Whether it has C++ members, or wraps an extension's structure.
constexpr bool is_native_type(CellType type) {
  return type == CellType::native || type == CellType::typed_wrapper || type == CellType::regexp ||
         (type >= CellType::file && type <= CellType::match);
}

// How every Ruby object starts.
struct Basic : Cell {
  Module* klass;  // That of its shape, where C extensions look for it.
};

// Symbols are numbered. Zero is no symbol. symbol.h says how long they live.
struct Symbol {
  // Without it, a symbol has been pinned from the start.
  static constexpr uint32_t dynamic_bit = 1U << 31;
  uint32_t id = 0;

  [[nodiscard]] constexpr bool is_dynamic() const { return (id & dynamic_bit) != 0; }
  bool operator==(const Symbol&) const = default;
  explicit operator bool() const { return id != 0; }
};

void pin_dynamic_symbol(Symbol symbol);

// What a function returns after raise, throw or break. The reason is in the thread's state.
struct [[nodiscard]] Unwind {};

constexpr int64_t fixnum_max = INT64_MAX / 2;
constexpr int64_t fixnum_min = INT64_MIN / 2;
constexpr bool fits_fixnum(int64_t number) { return number >= fixnum_min && number <= fixnum_max; }

class [[nodiscard]] Value {
 public:
  static constexpr uint64_t unwind_bits = 0x34;
  static constexpr uint64_t symbol_tag = 0x0c;
  static constexpr uint64_t flonum_zero_bits = 0x8000000000000002;

  Value() = default;  // Zeroed memory is false.
  constexpr Value(Unwind) : bits_(unwind_bits) {}
  constexpr Value(Symbol symbol) : bits_(uint64_t{symbol.id} << 8 | symbol_tag) {}
  Value(const Cell* cell) : bits_(reinterpret_cast<uint64_t>(cell)) {}

  static constexpr Value from_bits(uint64_t bits) { return std::bit_cast<Value>(bits); }
  static constexpr Value nil() { return from_bits(immediate::nil_bits); }
  // An argument that was not passed, or an entry that is absent. Only core code may hold it.
  static constexpr Value undefined() { return from_bits(immediate::undefined_bits); }
  static constexpr Value boolean(bool truth) { return from_bits(truth ? immediate::true_bits : immediate::false_bits); }
  // The number must fit. new_integer takes any.
  static constexpr Value fixnum(int64_t number) { return from_bits(static_cast<uint64_t>(number) << 1 | 1); }
  static Value cell_or_nil(const Cell* cell) { return cell ? Value(cell) : nil(); }

  [[nodiscard]] constexpr uint64_t bits() const { return bits_; }
  // Identity, as equal? has it.
  constexpr bool operator==(const Value&) const = default;

  [[nodiscard]] constexpr bool is_truthy() const { return (bits_ & ~uint64_t{immediate::nil_bits}) != 0; }
  [[nodiscard]] constexpr bool is_nil() const { return bits_ == immediate::nil_bits; }
  [[nodiscard]] constexpr bool is_true() const { return bits_ == immediate::true_bits; }
  [[nodiscard]] constexpr bool is_false() const { return bits_ == immediate::false_bits; }
  [[nodiscard]] constexpr bool is_undefined() const { return bits_ == immediate::undefined_bits; }
  [[nodiscard]] constexpr bool is_unwind() const { return bits_ == unwind_bits; }
  [[nodiscard]] constexpr bool is_fixnum() const { return (bits_ & 1) != 0; }
  [[nodiscard]] constexpr bool is_flonum() const { return (bits_ & 3) == 2; }
  [[nodiscard]] constexpr bool is_symbol() const { return (bits_ & 0xff) == symbol_tag; }
  [[nodiscard]] constexpr bool is_cell() const { return is_cell_word(bits_); }
  [[nodiscard]] bool has_type(CellType type) const { return is_cell() && as_cell()->type == type; }
  [[nodiscard]] bool is_plain() const { return is_cell() && is_plain_type(as_cell()->type); }
  [[nodiscard]] bool is_native() const { return is_cell() && is_native_type(as_cell()->type); }
  [[nodiscard]] bool is_float() const { return is_flonum() || has_type(CellType::boxed_float); }
  [[nodiscard]] bool is_integer() const { return is_fixnum() || has_type(CellType::bignum); }
  [[nodiscard]] bool is_frozen() const { return !is_cell() || as_cell()->is_frozen(); }

  [[nodiscard]] constexpr int64_t as_fixnum() const { return static_cast<int64_t>(bits_) >> 1; }
  // Pins it, so that it can be stored where the collector does not look.
  [[nodiscard]] Symbol as_symbol() const {
    if (peek_symbol().is_dynamic()) [[unlikely]]
      pin_dynamic_symbol(peek_symbol());
    return peek_symbol();
  }
  // For one that stays on the stack, or is stored only as a Value.
  [[nodiscard]] constexpr Symbol peek_symbol() const { return {static_cast<uint32_t>(bits_ >> 8)}; }
  [[nodiscard]] Cell* as_cell() const { return reinterpret_cast<Cell*>(bits_); }
  [[nodiscard]] double as_flonum() const {
    if (bits_ == flonum_zero_bits) return 0.0;
    return std::bit_cast<double>(std::rotr((2 - (bits_ >> 63)) | (bits_ & ~uint64_t{3}), 3));
  }
  [[nodiscard]] double as_float() const {
    return is_flonum() ? as_flonum() : *reinterpret_cast<const double*>(as<Basic>() + 1);
  }

  // T says which cells are its own with `static bool matches(const Cell*)`.
  template <class T>
  [[nodiscard]] bool is() const {
    return is_cell() && T::matches(as_cell());
  }
  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(as_cell());
  }
  template <class T>
  [[nodiscard]] T* try_as() const {
    return is<T>() ? as<T>() : nullptr;
  }

 private:
  uint64_t bits_;
};

using Values = std::span<const Value>;

Value box_float(double number);

[[gnu::always_inline]] inline Value new_float(double number) {
  auto bits = std::bit_cast<uint64_t>(number);
  // A flonum holds the exponents whose top three bits are 011 or 100.
  if ((((bits >> 60) - 3) & 6) == 0 && bits != 0x3000000000000000) [[likely]] {
    return Value::from_bits((std::rotl(bits, 3) & ~uint64_t{1}) | 2);
  }
  return bits == 0 ? Value::from_bits(Value::flonum_zero_bits) : box_float(number);
}

// The base of a cell type that has a CellType to itself.
template <CellType Type, class Base = Cell>
struct CellOf : Base {
  static constexpr CellType cell_type = Type;
  static bool matches(const Cell* cell) { return cell->type == Type; }
};

// A reference held by a cell: a Value or a pointer to a cell. It starts as false or null.
template <class T>
class Field {
 public:
  Field() = default;
  Field(const Field&) = default;
  Field& operator=(const Field&) = delete;

  [[nodiscard]] T get() const { return value_; }
  operator T() const { return value_; }
  auto operator->() const {
    if constexpr (std::is_pointer_v<T>) {
      return value_;
    } else {
      return &value_;
    }
  }
  [[gnu::always_inline]] void set(Cell* owner, T value) {
    heap::write_barrier(owner, std::bit_cast<uint64_t>(value));
    value_ = value;
  }
  // For a field that other threads read without a claim.
  void publish(Cell* owner, T value) {
    heap::write_barrier(owner, std::bit_cast<uint64_t>(value));
    shinku::publish(value_, value);
  }

 private:
  T value_;
};

// A T, unless Ruby is unwinding.
template <class T>
struct [[nodiscard]] Result {
  T value{};
  bool failed = false;

  Result(T value) : value(value) {}
  Result(Unwind) : failed(true) {}
};

// The result of a function that returns nothing but may unwind: `return success;`.
struct Success {};
using Status = Result<Success>;
inline constexpr Success success;

template <class T>
[[gnu::always_inline]] inline Result<T> as_result(Result<T> result) {
  return result;
}
[[gnu::always_inline]] inline Result<Value> as_result(Value value) {
  Result<Value> result(value);
  result.failed = value.is_unwind();
  return result;
}

// The expression's value, or an early return if Ruby is unwinding. A lambda that uses it must name its return type.
#define TRY(...)                                        \
  ({                                                    \
    auto try_result = ::shinku::as_result(__VA_ARGS__); \
    if (try_result.failed) [[unlikely]]                 \
      return Unwind{};                                  \
    try_result.value;                                   \
  })

// Keeps a global's referent alive. It needs no barrier. For one that is set after start-up, see runtime_lock.h.
void add_root(void* value_or_pointer);

}  // namespace shinku

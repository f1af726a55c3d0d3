// The operand types of instructions.def. An instruction is its 16-bit opcode and then its operands, packed.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shinku {

using Code = uint16_t;

enum class Flow : uint8_t { next, branch, jump, switch_table, stop };

enum class OperandKind : uint8_t {
  dst,
  src,
  window,
  arguments,
  dst_window,
  block_storage,
  small,
  imm,
  target,
  name,
  literal,
  child,
  call_flags,
  profile,
  value_site,
  ivar_site,
  call_site,
};

// Tagged bits of the special values, for load_immediate and branch_immediate. A fixnum is (n << 1) | 1.
namespace immediate {
constexpr int32_t false_bits = 0x00;
constexpr int32_t nil_bits = 0x04;
constexpr int32_t true_bits = 0x14;
constexpr int32_t undefined_bits = 0x24;
}  // namespace immediate

template <OperandKind Kind>
struct Register {
  static constexpr OperandKind kind = Kind;
  uint16_t index;
};
using Dst = Register<OperandKind::dst>;
using Src = Register<OperandKind::src>;
// The first of block_storage_registers registers.
using BlockStorage = Register<OperandKind::block_storage>;
constexpr uint16_t block_storage_registers = 6;

template <OperandKind Kind>
struct RegisterRange {
  static constexpr OperandKind kind = Kind;
  uint16_t first;
  uint16_t count;
};
using Window = RegisterRange<OperandKind::window>;
using DstWindow = RegisterRange<OperandKind::dst_window>;
// Temporaries only: the callee may overwrite them.
using Arguments = RegisterRange<OperandKind::arguments>;

struct Small {
  static constexpr OperandKind kind = OperandKind::small;
  uint16_t value;
};
struct Imm {
  static constexpr OperandKind kind = OperandKind::imm;
  int32_t value;
};
// In Code units, from the start of the instruction.
struct Target {
  static constexpr OperandKind kind = OperandKind::target;
  int32_t offset;
};

template <OperandKind Kind>
struct TableIndex {
  static constexpr OperandKind kind = Kind;
  uint32_t index;
};
// Into the unit's tables.
using Name = TableIndex<OperandKind::name>;
using LiteralIndex = TableIndex<OperandKind::literal>;
using Child = TableIndex<OperandKind::child>;
// Into the function's side vector: a byte of profile, or the first word of a cache.
using Profile = TableIndex<OperandKind::profile>;
using ValueSite = TableIndex<OperandKind::value_site>;
using IvarSite = TableIndex<OperandKind::ivar_site>;
using CallSite = TableIndex<OperandKind::call_site>;

constexpr uint32_t site_words(OperandKind kind) {
  if (kind == OperandKind::value_site) return 1;
  return kind == OperandKind::ivar_site || kind == OperandKind::call_site ? 2 : 0;
}

struct CallFlags {
  static constexpr OperandKind kind = OperandKind::call_flags;
  enum : uint16_t {
    allows_private = 1 << 0,  // No receiver, or a literal self.
    variable_call = 1 << 1,   // A bare name, which fails with NameError.
    has_block = 1 << 2,
    catches_break = 1 << 3,   // The block is a literal that may run break_block.
    splat = 1 << 4,           // The first argument is an Array of all positional ones; the call does not change it.
    keyword_names = 1 << 5,   // The last arguments are the values of distinct literal keywords. Never with splat.
    keyword_hash = 1 << 6,    // The last argument is a fresh Hash of keywords, which may be empty.
    super_call = 1 << 7,      // The receiver is self, and the name is unused.
    implicit_super = 1 << 8,  // With super_call: written without arguments.
    yield_call = 1 << 9,      // The receiver is a block, as for the yield instruction, and the name is unused.
    ends_in_splat = 1 << 10,  // With splat: the last element came from a splat, so ruby2_keywords applies to it.
    original = 1 << 11,       // The core library calls the method that it defined, whatever a program has done to it.
  };
  uint16_t bits;

  [[nodiscard]] constexpr bool has(uint16_t flag) const { return (bits & flag) != 0; }
};

}  // namespace shinku

// The one calling convention of methods and blocks, whether interpreted, compiled or built in.
#pragma once

#include "runtime/value.h"

namespace shinku {

struct CallInfo {
  enum : uint32_t {
    count_mask = (1U << 28) - 1,
    // The last arguments are the values of keywords. The slot after them holds an Array of their names.
    keyword_names = 1U << 31,
    // The last argument is a Hash of keywords. It is not empty, and the callee may keep it.
    keyword_hash = 1U << 30,
    resume = 1U << 29,  // Private to the interpreter.
  };
  uint32_t bits;

  [[nodiscard]] uint32_t count() const { return bits & count_mask; }
  [[nodiscard]] bool has(uint32_t flag) const { return (bits & flag) != 0; }
  [[nodiscard]] bool has_keywords() const { return has(keyword_names | keyword_hash); }
};

// slots[0] is self and the arguments follow. The callee may overwrite them. callee is the Method or the Block that
// is being called, and block is the block passed to it, or null.
using Entry = Value (*)(Value* slots, CallInfo info, Cell* callee, Block* block);

// Arguments on their way from one call into another. slots[0] is scratch. Each can be passed on once.
struct CallArguments {
  Value* slots;
  CallInfo info;

  [[nodiscard]] uint32_t count() const { return info.count(); }
  [[nodiscard]] Values values() const { return {slots + 1, count()}; }
  [[nodiscard]] uint32_t positional_count() const;
  [[nodiscard]] CallArguments without_first() const { return {slots + 1, {info.bits - 1}}; }
  [[nodiscard]] CallArguments with_first(Value first) const;  // Copies them.
  // In place: named keywords become one Hash.
  [[nodiscard]] CallArguments with_keyword_hash() const;
};
// Copies them. keywords may be null or empty.
CallArguments make_arguments(Values positional, Hash* keywords = nullptr);

}  // namespace shinku

// What a value may be, as a set of bits. Builtins declare their results with these, and the JIT reasons with them.
#pragma once

#include <cstdint>

namespace shinku {

using TypeSet = uint16_t;

namespace types {
constexpr TypeSet none = 0;
constexpr TypeSet fixnum = 1 << 0;
constexpr TypeSet flonum = 1 << 1;
constexpr TypeSet boxed_float = 1 << 2;
constexpr TypeSet symbol = 1 << 3;
constexpr TypeSet nil = 1 << 4;
constexpr TypeSet true_value = 1 << 5;
constexpr TypeSet false_value = 1 << 6;  // Also a null pointer.
constexpr TypeSet undefined = 1 << 7;
constexpr TypeSet string = 1 << 8;
constexpr TypeSet array = 1 << 9;
constexpr TypeSet object = 1 << 10;  // Any other cell.

constexpr TypeSet any = 2 * object - 1;
constexpr TypeSet defined = any & ~undefined;
constexpr TypeSet floating = flonum | boxed_float;
constexpr TypeSet boolean = true_value | false_value;
constexpr TypeSet truthy = any & ~(nil | false_value);
constexpr TypeSet special = symbol | nil | boolean | undefined;
constexpr TypeSet cell = boxed_float | string | array | object;
}  // namespace types

}  // namespace shinku

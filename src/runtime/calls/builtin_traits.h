// What a builtin says of itself where it is defined, for the JIT and the call caches. Saying nothing is always right.
//
//   define_method(string, "upcase", upcase, {.result = types::string});
//   define_method(array, "shift", shift, {.leaf = writes(shift_one)});
//   define_method(array, "size", size, {Intrinsic::size});
#pragma once

#include <array>

#include "runtime/value.h"
#include "runtime/values/types.h"

namespace shinku {

enum class Intrinsic : uint8_t {
  none,
#define INTRINSIC(name, ...) name,
#include "runtime/calls/intrinsics.def"
};

template <class T>
struct Mutable;
struct Text;
struct Fixnum;
struct KeySite;

// The parameter types that compiled code can check by itself.
enum class ParameterKind : uint8_t {
  other,
  value,
  fixnum,
  string,
  text,
  array,
  hash,
  mutable_array,
  mutable_hash,
  key_site
};
template <class Parameter>
constexpr ParameterKind kind_of_parameter = std::is_same_v<Parameter, Value>            ? ParameterKind::value
                                            : std::is_same_v<Parameter, Fixnum>         ? ParameterKind::fixnum
                                            : std::is_same_v<Parameter, String*>        ? ParameterKind::string
                                            : std::is_same_v<Parameter, Text>           ? ParameterKind::text
                                            : std::is_same_v<Parameter, Array*>         ? ParameterKind::array
                                            : std::is_same_v<Parameter, Hash*>          ? ParameterKind::hash
                                            : std::is_same_v<Parameter, Mutable<Array>> ? ParameterKind::mutable_array
                                            : std::is_same_v<Parameter, Mutable<Hash>>  ? ParameterKind::mutable_hash
                                            : std::is_same_v<Parameter, KeySite*>       ? ParameterKind::key_site
                                                                                        : ParameterKind::other;

// A function that neither raises nor runs Ruby, so that compiled code may call it with no frame and keep what it knows.
// It serves the calls whose arguments fit its parameters. It is the builtin's own function, or a case of that.
struct Leaf {
  enum class Effect : uint8_t {
    none,
    computes,  // double(double), of the one argument.
    reads,     // It may allocate too. If its result is unused, the call is dropped.
    writes,    // It changes nothing but the contents of Arrays, Strings and Hashes.
  };
  static constexpr size_t most_parameters = 4;

  void (*function)() = nullptr;
  Effect effect = Effect::none;
  bool may_decline = false;
  uint8_t parameter_count = 0;
  std::array<ParameterKind, most_parameters> parameters{};

  // It gives undefined, having done nothing, for what it leaves to the builtin.
  [[nodiscard]] Leaf or_declines() const { return {function, effect, true, parameter_count, parameters}; }
};

template <class... Parameters>
Leaf make_leaf(Value (*function)(Parameters...), Leaf::Effect effect) {
  static_assert(((kind_of_parameter<Parameters> != ParameterKind::other) && ...), "compiled code cannot check this");
  return {
      reinterpret_cast<void (*)()>(function), effect, false, sizeof...(Parameters), {kind_of_parameter<Parameters>...}};
}
template <class... Parameters>
Leaf reads(Value (*function)(Parameters...)) {
  return make_leaf(function, Leaf::Effect::reads);
}
template <class... Parameters>
Leaf writes(Value (*function)(Parameters...)) {
  return make_leaf(function, Leaf::Effect::writes);
}
inline Leaf computes(double (*function)(double)) {
  return {reinterpret_cast<void (*)()>(function), Leaf::Effect::computes, false, 2};
}

struct BuiltinTraits {
  Intrinsic intrinsic = Intrinsic::none;
  Leaf leaf;
  TypeSet result = types::any;  // Whatever the arguments.
  // For the intrinsics of records: the variables that a call's arguments go to, in order. Null if it is not that
  // simple.
  Array* (*variables_for)(Module* klass, size_t argument_count, Array* keywords) = nullptr;

  // The signature gives these.
  ParameterKind receiver = ParameterKind::other;
  bool takes_block = false;
};

// The defaults, unless it is a builtin that has declared some.
const BuiltinTraits& traits_of(const Method* method);

}  // namespace shinku

// Wrappers for the builtins of String and Array that would go wrong if another thread changed their operands midway:
// `define_method(string, "tr!", atomic<tr_bang>)`. They do nothing for what is not shared.
#pragma once

#include <cstring>
#include <memory>

#include "runtime/array.h"
#include "runtime/builtin.h"
#include "runtime/string.h"

namespace shinku {

namespace race_free_detail {

template <class Parameter>
Parameter hold(Parameter parameter) {
  return parameter;
}
inline String* hold(String* string) { return steady(string); }
inline ToStr hold(ToStr string) { return {{steady(string)}}; }
inline Optional<ToStr> hold(Optional<ToStr> string) { return string ? Optional<ToStr>(hold(*string)) : string; }

template <class Parameter>
bool is_block(Parameter parameter) {
  if constexpr (std::is_same_v<Parameter, Block*>) return parameter != nullptr;
  return false;
}

inline String* copy_of(String* string) { return copy_string(string); }
inline Array* copy_of(Array* array) { return new_array(array->elements()); }

inline bool are_same(String* left, String* right) {
  return left->encoding() == right->encoding() && left->bytes() == right->bytes();
}
inline bool are_same(Array* left, Array* right) {
  return left->size() == right->size() && std::memcmp(left->data, right->data, left->elements().size_bytes()) == 0;
}

template <auto Function>
struct Wrappers;
template <class Self, class... Parameters, Value (*Function)(Self, Parameters...)>
struct Wrappers<Function> {
  static Value read(Self self, Parameters... parameters) {
    String* held = steady(self);
    Value result = Function(held, hold(parameters)...);
    return result == Value(held) ? self : result;
  }

  static Value change(Self self, Parameters... parameters) {
    if (!self->is_shared() || self->is_frozen() || (is_block(parameters) || ...)) [[likely]]
      return Function(self, hold(parameters)...);
    return change_shared(std::to_address(self), parameters...);
  }

  template <class Container>
  [[gnu::noinline]] static Value change_shared(Container* self, Parameters... parameters) {
    while (true) {
      Container* before = copy_of(self);
      Container* draft = copy_of(before);
      Value result = TRY(Function(std::bit_cast<Self>(draft), hold(parameters)...));
      if (result == Value(draft)) result = self;
      if (are_same(before, draft)) return result;
      TRY(check_mutable(self));
      if (self->try_replace_start(before, draft)) return result;
      TRY(poll());
    }
  }
};

}  // namespace race_free_detail

// Gives the builtin Strings that hold still.
template <auto Function>
constexpr auto steadied = &race_free_detail::Wrappers<Function>::read;

// Lets the builtin change a private copy, which then takes the receiver's place. What other threads have appended
// meanwhile is kept, and any other change makes it start over. With a block it works on the receiver itself.
template <auto Function>
constexpr auto atomic = &race_free_detail::Wrappers<Function>::change;

}  // namespace shinku

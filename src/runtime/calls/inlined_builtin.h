// `define_method(hash, "[]", inlined<get>())` gives a builtin an entry of its own, with the function inlined into it.
// That saves an indirect call at the price of code, so it is for the small builtins that programs call most.
#pragma once

#include "runtime/calls/builtin.h"

namespace shinku {

namespace builtin_detail {

template <auto Function, class... Parameters>
Value enter_inlined(Value* slots, CallInfo info, Cell* callee, Block* block) {
  constexpr Counts counts = counts_of<Parameters...>;
  constexpr uint32_t most = counts.rest ? int{CallInfo::count_mask} : counts.required + counts.optional;
  if (info.bits - counts.required > most - counts.required) [[unlikely]]
    return enter<Parameters...>(slots, info, callee, block);
  BuiltinFrame frame{current.frame, nullptr, static_cast<Method*>(callee), slots[0]};
  current.frame = reinterpret_cast<Frame*>(&frame);
  Input input{slots, slots + 1 + info.bits, nullptr, block};
  Value result = Caller<Parameters...>::call(reinterpret_cast<void (*)()>(Function), input);
  current.frame = frame.caller;
  return result;
}

template <auto Function, class... Parameters>
constexpr Entry inlined_entry(Value (*)(Parameters...)) {
  return enter_inlined<Function, Parameters...>;
}

}  // namespace builtin_detail

template <auto Function>
Builtin inlined() {
  Builtin builtin(Function);
  builtin.entry = builtin_detail::inlined_entry<Function>(Function);
  return builtin;
}

}  // namespace shinku

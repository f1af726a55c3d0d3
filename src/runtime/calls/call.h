// Calling Ruby methods from C++.
#pragma once

#include "runtime/modules/method.h"
#include "runtime/values/symbol.h"

namespace shinku {

// Who is calling: it decides visibility, refinements and the error for a missing method.
struct Caller {
  uint16_t flags = CallFlags::allows_private;
  Value self = Value::undefined();
  Cref* cref = nullptr;
};

// Falls back on method_missing.
Value send(Value receiver, Symbol name, CallArguments arguments, Block* block = nullptr, const Caller& caller = {});
// Reaches private methods too.
template <class... Arguments>
Value call(Value receiver, Symbol name, Arguments... arguments) {
  Value slots[] = {receiver, Value(arguments)...};
  return send(receiver, name, {slots, {sizeof...(arguments)}});
}
inline Value invoke(Method* method, Value receiver, CallArguments arguments, Block* block = nullptr) {
  arguments.slots[0] = receiver;
  return (*method->entry_word())(arguments.slots, arguments.info, method, block);
}

// As respond_to? answers, whoever defines it.
Result<bool> responds_to(Value receiver, Symbol name, bool include_private = false);
// For conversions: undefined if the receiver has no such method, even through method_missing.
Value call_if_possible(Value receiver, Symbol name, Values arguments = {});

// Why method_missing was last called on this thread.
enum class MissingReason : uint8_t { undefined, private_method, protected_method, variable, super_call };
MissingReason last_missing_reason();
Value call_method_missing(Value receiver, Symbol name, CallArguments arguments, Block* block, MissingReason reason);
// Whether this caller may call a method that is not public.
bool is_visible(const Method* method, const Caller& caller);

// Identity first, then ==.
Result<bool> values_equal(Value left, Value right);

}  // namespace shinku

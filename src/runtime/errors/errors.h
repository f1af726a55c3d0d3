// Raising exceptions and warning. Each raise function returns what its caller must return.
#pragma once

#include <concepts>
#include <initializer_list>

#include "heap/access.h"
#include "runtime/calls/call_info.h"

namespace shinku {

// A piece of a message: text, a number, a String, a Symbol's text or a module's name.
struct MessagePart {
  enum class Kind : uint8_t { text, number, value };
  Kind kind;
  const char* text = nullptr;
  uint64_t data;  // The text's size, the number, or the value's bits.

  MessagePart(std::string_view text) : kind(Kind::text), text(text.data()), data(text.size()) {}
  MessagePart(const char* text) : MessagePart(std::string_view(text)) {}
  MessagePart(const Cell* cell) : MessagePart(Value(cell)) {}
  MessagePart(Symbol symbol) : MessagePart(Value(symbol)) {}
  MessagePart(std::integral auto number) : kind(Kind::number), data(static_cast<uint64_t>(number)) {}
  MessagePart(Value value) : kind(Kind::value), data(value.bits()) {}
};
using Message = std::initializer_list<MessagePart>;
String* format_message(Message message);

// raise(classes.type_error, "can't convert ", class_of(value), " into ", name)
[[gnu::cold]] Unwind raise_message(Module* error_class, Message message);
template <class... Parts>
Unwind raise(Module* error_class, const Parts&... parts) {
  return raise_message(error_class, {MessagePart(parts)...});
}
// An exception keeps its state in the hidden variables message, cause, backtrace, backtrace_locations and trace (see
// backtrace.h). This calls initialize only if a program has defined it.
Value new_exception(Module* error_class, Value message);
// As Kernel#raise reads its arguments, of which there is at least one: (message) or (class or exception, message,
// backtrace). The keyword cause: is not among them.
Value make_exception(CallArguments arguments);
// Gives it a backtrace unless it has one, and a cause ($! for undefined), and fires TracePoint's event.
Unwind raise_exception(Value exception, Value cause = Value::undefined());

// That step alone, for an exception that another thread or fiber will raise.
Status attach_cause(Value exception, Value cause);

// maximum is -1 for no limit.
[[gnu::cold]] Unwind raise_arity(size_t given, int minimum, int maximum);
[[gnu::cold]] Unwind raise_frozen(Value object);
// "wrong argument type X (expected Y)"
[[gnu::cold]] Unwind raise_wrong_type(Value value, std::string_view expected);
// error_class is NameError or NoMethodError.
[[gnu::cold]] Unwind raise_name_error(Module* error_class, Value receiver, Symbol name, Message message);
[[gnu::cold]] Unwind raise_local_jump(std::string_view message, Symbol reason, Value exit_value);
[[gnu::cold]] Unwind raise_errno(int number, Message detail = {});
// It calls no Ruby, and needs little stack.
[[gnu::cold]] Unwind raise_stack_overflow();
[[gnu::cold]] Unwind raise_no_memory();

// For a builtin that reads its receiver before it checks that it may change it.
inline void claim_unless_frozen(const Cell* object) {
  if (!may_access(object, Access::write) && !object->is_frozen()) [[unlikely]]
    claim_at_start(object, Access::write);
}

// Raises if the object is frozen, and warns if it is a chilled String. Otherwise the thread may write it.
Status check_mutable_slowly(Value object);
[[gnu::always_inline]] inline bool needs_closer_check(Value object) {
  constexpr uint8_t chilled = 0x40;  // String::chilled_mark
  return object.is_frozen() || !may_access(object.as_cell(), Access::write) ||
         (object.as_cell()->type == CellType::string && object.as_cell()->has_mark(chilled));
}
[[gnu::always_inline]] inline Status check_mutable(Value object) {
  if (needs_closer_check(object)) [[unlikely]]
    return check_mutable_slowly(object);
  return success;
}

// While unwinding: if the reason is an exception of this class, stops and returns it. Otherwise returns undefined.
Value rescue(Module* error_class);

// Each goes through Warning.warn with the place in user code, if its level or category is on.
enum class WarningLevel : uint8_t { always, verbose, deprecated, experimental, performance };
bool is_warning_enabled(WarningLevel level);
Status warn(WarningLevel level, Message message);

}  // namespace shinku

// What the files that implement the C extension API share. docs/extensions.md describes the whole.
//
// An API function fails by longjmp to the innermost frame of extension code, so it must hold nothing that has a
// destructor while it can fail. Turning a Value into a VALUE makes that jump if Ruby is unwinding, and
// otherwise presents it.
#pragma once

#include <utility>

#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/symbol.h"

namespace shinku::capi {

// Carries the unwinding that is under way across the extension's frames.
[[noreturn]] void propagate(Unwind = {});

// Gets an object ready for an extension, which reads its fields with no further call.
void present_object(Cell* object);
[[gnu::always_inline]] inline void present(Value value) {
  if (!value.is_cell()) return;
  CellType type = value.as_cell()->type;
  if (type >= CellType::string || type == CellType::typed_wrapper) present_object(value.as_cell());
}

}  // namespace shinku::capi

struct VALUE : shinku::Value {
  VALUE() = default;
  VALUE(shinku::Value value) : Value(value) {
    if (is_unwind()) [[unlikely]]
      shinku::capi::propagate();
    shinku::capi::present(value);
  }
  VALUE(const shinku::Cell* cell) : Value(cell) { shinku::capi::present(cell); }
  VALUE(shinku::Symbol symbol) : Value(symbol) {}
};

// Binaries get one from a Symbol by a shift, so it is the Symbol's own id.
struct ID {
  unsigned long number;

  ID() = default;
  ID(shinku::Symbol symbol) : number(shinku::Value(symbol).as_symbol().id) {}
  operator shinku::Symbol() const { return {static_cast<uint32_t>(number)}; }
};

#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif
#define SHINKU_IMPLEMENTS_API
#include "ruby/ruby.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku::capi {

inline constexpr Value nil = Value::nil();
using List = std::initializer_list<Value>;

// What TRY is elsewhere.
inline VALUE ok(Value value) { return value; }
template <class T>
T ok(Result<T> result) {
  if (result.failed) [[unlikely]]
    propagate();
  return result.value;
}

template <class... Parts>
[[noreturn]] void fail(Module* error_class, const Parts&... parts) {
  propagate(raise(error_class, parts...));
}

inline VALUE boolean(bool truth) { return std::bit_cast<VALUE>(Value::boolean(truth)); }
inline Values values_of(long count, const VALUE* values) {
  return {static_cast<const Value*>(values), static_cast<size_t>(count)};
}
inline VALUE& variable_at(volatile VALUE* place) { return *const_cast<VALUE*>(place); }

// These raise TypeError.
template <class T>
[[gnu::always_inline]] inline T* checked(Value value, int type) {
  if (!value.is<T>()) [[unlikely]]
    rb_unexpected_type(value, type);
  return value.as<T>();
}
inline String* as_string(Value value) { return checked<String>(value, T_STRING); }
inline Array* as_array(Value value) { return checked<Array>(value, T_ARRAY); }
inline Hash* as_hash(Value value) { return checked<Hash>(value, T_HASH); }
inline Module* as_module(Value value) { return checked<Module>(value, T_CLASS); }
template <class T>
[[gnu::always_inline]] inline T* modifiable(T* cell) {
  ok(check_mutable(cell));
  return cell;
}

// These take only literals for names. The first is the method that this class has, whatever a subclass says.
VALUE call_core(Module* owner, const char* name, Value receiver, Values arguments, Block* block = nullptr);
VALUE call_core(Module* owner, const char* name, Value receiver, List arguments = {}, Block* block = nullptr);
// An ordinary call, which reaches private methods too.
VALUE call_method(Value receiver, const char* name, Values arguments, Block* block = nullptr);
VALUE call_method(Value receiver, const char* name, List arguments = {}, Block* block = nullptr);
// Those that start with extension_ are in capi/extension_api.rb.
VALUE primitive(const char* name, List arguments = {}, Block* block = nullptr);

ruby_value_type type_of(Value value);

// Binary, as rb_str_new_cstr makes it.
inline VALUE text(const char* bytes) { return rb_str_new_cstr(bytes); }

// In a variadic function: the String that its printf format and the remaining arguments make.
#define FORMATTED(format)                        \
  ({                                             \
    va_list arguments;                           \
    va_start(arguments, format);                 \
    VALUE made = rb_vsprintf(format, arguments); \
    va_end(arguments);                           \
    made;                                        \
  })

}  // namespace shinku::capi

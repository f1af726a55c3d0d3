// Methods and primitives written in C++. A builtin is a plain function whose parameter types check and convert its
// arguments, from left to right. docs/core-library.md lists the types.
#pragma once

#include <optional>

#include "runtime/calls/builtin_traits.h"
#include "runtime/calls/frame.h"
#include "runtime/calls/optional.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/objects/coerce.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/lookup_name.h"
#include "runtime/values/symbol.h"

namespace shinku {

template <class T>
struct Pointer {
  T* pointer;

  operator T*() const { return pointer; }
  T* operator->() const { return pointer; }
  Value value() const { return pointer; }
};
template <class T>
struct Mutable : Pointer<T> {};
struct ToStr : Pointer<String> {};
struct ToAry : Pointer<Array> {};
struct ToHash : Pointer<Hash> {};
struct Keywords : Pointer<Hash> {};  // Null if there are none. The builtin may keep or change the Hash.

// These two are for leaves. Of a Text, a leaf uses only the bytes and the encoding.
struct Text : Pointer<String> {};
struct Fixnum {
  Value value;

  operator int64_t() const { return value.as_fixnum(); }
};

template <class T>
struct Converted {
  T value;

  operator T() const { return value; }
};
using ToInt = Converted<int64_t>;
using ToFloat = Converted<double>;
using ToSymbol = Converted<Symbol>;

struct Rest : Values {};

namespace builtin_detail {

struct Input {
  const Value* next;
  const Value* end;
  Hash* keywords;
  Block* block;
};

struct Counts {
  int required = 0;
  int optional = 0;
  bool rest = false;
  bool keywords = false;
};

[[gnu::cold]] Unwind raise_unexpected_type(Value value);

[[gnu::cold]] Status check_mutable_first(Value value);

template <class T>
constexpr bool is_container = std::is_same_v<T, String> || std::is_same_v<T, Array> || std::is_same_v<T, Hash>;

// Each parameter type takes what it needs from the input.
template <class Parameter>
struct Taker;
struct TakesOne {
  static constexpr void count(Counts& counts) { counts.required++; }
};
template <>
struct Taker<Value> : TakesOne {
  static Result<Value> take(Input& input) { return *input.next++; }
};
template <class T>
struct Taker<T*> : TakesOne {
  static Result<T*> take(Input& input) {
    Value value = *input.next++;
    if (!value.is<T>()) [[unlikely]]
      return raise_unexpected_type(value);
    if constexpr (is_container<T>) claim_first(value.as_cell(), Access::read);
    return value.as<T>();
  }
};
template <class T>
struct Taker<Mutable<T>> : TakesOne {
  static Result<Mutable<T>> take(Input& input) {
    Value value = *input.next++;
    if (!value.is<T>()) [[unlikely]]
      return raise_unexpected_type(value);
    if (needs_closer_check(value)) [[unlikely]]
      TRY(check_mutable_first(value));
    return Mutable<T>{{value.as<T>()}};
  }
};
template <class Parameter, auto Convert>
struct Converts : TakesOne {
  static Result<Parameter> take(Input& input) {
    auto converted = TRY(Convert(*input.next++));
    return Parameter{converted};
  }
};
template <class Parameter, CellType Type, auto Convert>
struct ConvertsCell : TakesOne {
  static Result<Parameter> take(Input& input) {
    Value value = *input.next++;
    if (!value.has_type(Type)) [[unlikely]]
      value = std::bit_cast<Value>(TRY(Convert(value)));
    claim_first(value.as_cell(), Access::read);
    return std::bit_cast<Parameter>(value);
  }
};
template <>
struct Taker<ToStr> : ConvertsCell<ToStr, CellType::string, coerce_to_string> {};
template <>
struct Taker<ToAry> : ConvertsCell<ToAry, CellType::array, coerce_to_array> {};
template <>
struct Taker<ToHash> : ConvertsCell<ToHash, CellType::hash, coerce_to_hash> {};
template <>
struct Taker<ToInt> : Converts<ToInt, coerce_to_int> {};
template <>
struct Taker<ToFloat> : Converts<ToFloat, coerce_to_float> {};
template <>
struct Taker<ToSymbol> : Converts<ToSymbol, coerce_to_symbol> {};
template <>
struct Taker<LookupName> : Converts<LookupName, coerce_to_lookup_name> {};
template <class Parameter>
struct Taker<Optional<Parameter>> {
  static constexpr void count(Counts& counts) { counts.optional++; }
  static Result<Optional<Parameter>> take(Input& input) {
    if (input.next == input.end) return Optional<Parameter>();
    if (!input.next->is_undefined()) return Optional<Parameter>(TRY(Taker<Parameter>::take(input)));
    input.next++;
    return Optional<Parameter>();
  }
};
template <>
struct Taker<Rest> {
  static constexpr void count(Counts& counts) { counts.rest = true; }
  static Result<Rest> take(Input& input) { return Rest{{input.next, input.end}}; }
};
template <>
struct Taker<Keywords> {
  static constexpr void count(Counts& counts) { counts.keywords = true; }
  static Result<Keywords> take(Input& input) { return Keywords{{input.keywords}}; }
};
template <>
struct Taker<Block*> {
  static constexpr void count(Counts&) {}
  static Result<Block*> take(Input& input) { return input.block; }
};

// Without self.
template <class... Parameters>
constexpr Counts counts_of = [] {
  Counts counts{.required = -1};
  (Taker<Parameters>::count(counts), ...);
  return counts;
}();

// A conversion may have run Ruby code that froze the receiver.
template <class Self>
Status recheck(Self) {
  return success;
}
template <class T>
Status recheck(Mutable<T> self) {
  return self->is_frozen() ? Status(raise_frozen(self.value())) : success;
}

// A Hold on a parameter that has C++ members, and nothing for any other.
template <class Parameter>
struct ParameterHold {
  explicit ParameterHold(const Parameter& /*parameter*/) {}
};
template <class T>
requires(T::guard != Guard::none) struct ParameterHold<T*> : Hold {
  [[gnu::always_inline]] explicit ParameterHold(T* object) : Hold(T::guard == Guard::lock ? nullptr : object) {}
};
template <class T>
struct ParameterHold<Mutable<T>> : ParameterHold<T*> {
  [[gnu::always_inline]] explicit ParameterHold(Mutable<T> object) : ParameterHold<T*>(object.pointer) {}
};

template <class... Remaining>
struct Caller;
template <>
struct Caller<> {
  template <class Self, class... Taken>
  [[gnu::always_inline]] static Value call(void (*native)(), Input&, Self self, Taken... taken) {
    if constexpr (sizeof...(Taken) > 0) TRY(recheck(self));

    return reinterpret_cast<Value (*)(Self, Taken...)>(native)(self, taken...);
  }
};
template <class Next, class... Remaining>
struct Caller<Next, Remaining...> {
  template <class... Taken>
  [[gnu::always_inline]] static Value call(void (*native)(), Input& input, Taken... taken) {
    Next next = TRY(Taker<Next>::take(input));
    ParameterHold<Next> hold(next);
    return Caller<Remaining...>::call(native, input, taken..., next);
  }
};

template <class... Parameters>
[[gnu::always_inline]] inline Value check_and_call(Value* slots, CallInfo info, Method* method, Block* block) {
  constexpr Counts counts = counts_of<Parameters...>;
  uint32_t count = info.bits;
  Hash* keywords = nullptr;
  if (info.has_keywords()) [[unlikely]] {
    count = CallArguments{slots, info}.with_keyword_hash().count();
    if (counts.keywords) keywords = std::bit_cast<Hash*>(slots[count--]);
  }
  constexpr int maximum = counts.rest ? -1 : counts.required + counts.optional;
  if (static_cast<int>(count) < counts.required || count > static_cast<uint32_t>(maximum)) [[unlikely]] {
    return raise_arity(count, counts.required, maximum);
  }
  Input input{slots, slots + 1 + count, keywords, block};
  return Caller<Parameters...>::call(method->native, input);
}

template <class... Parameters>
Value enter(Value* slots, CallInfo info, Cell* callee, Block* block) {
  auto* method = static_cast<Method*>(callee);
  BuiltinFrame frame{current.frame, nullptr, method, slots[0]};
  current.frame = reinterpret_cast<Frame*>(&frame);
  Value result = check_and_call<Parameters...>(slots, info, method, block);
  current.frame = frame.caller;
  return result;
}

Value enter_forwarder(Value* slots, CallInfo info, Cell* callee, Block* block);

}  // namespace builtin_detail

struct Builtin {
  Entry entry;
  void (*native)();
  int16_t arity;
  ParameterKind receiver = ParameterKind::other;
  bool takes_block = true;

  template <class... Parameters>
  Builtin(Value (*function)(Parameters...))
      : entry(builtin_detail::enter<Parameters...>), native(reinterpret_cast<void (*)()>(function)) {
    constexpr auto counts = builtin_detail::counts_of<Parameters...>;
    arity = counts.optional > 0 || counts.rest || counts.keywords ? -1 : counts.required;
    receiver = std::array{kind_of_parameter<Parameters>...}[0];
    takes_block = (std::is_same_v<Parameters, Block*> || ...);
  }
  // For passing the arguments on untouched, as `new` does.
  Builtin(Value (*function)(Value self, CallArguments, Block*))
      : entry(builtin_detail::enter_forwarder), native(reinterpret_cast<void (*)()>(function)), arity(-1) {}
  // For taking the call itself, with no frame, as `send` does.
  Builtin(Entry entry) : entry(entry), native(nullptr), arity(-1) {}
};

inline constexpr BuiltinTraits no_traits;
void define_method(Module* module, std::string_view name, Builtin builtin, const BuiltinTraits& traits = no_traits);
void define_private_method(Module* module, std::string_view name, Builtin builtin,
                           const BuiltinTraits& traits = no_traits);
void define_singleton_method(Cell* object, std::string_view name, Builtin builtin,
                             const BuiltinTraits& traits = no_traits);
void define_module_function(Module* module, std::string_view name, Builtin builtin,
                            const BuiltinTraits& traits = no_traits);
// Its first argument takes the place of self, which is nil if there is none. It is hidden from backtraces.
void define_primitive(std::string_view name, Builtin builtin, const BuiltinTraits& traits = no_traits);
// Null if there is none.
Method* find_primitive(Symbol name);
// Calls one that was written in Ruby, as `def Primitive.name`.
Value call_ruby_primitive(Symbol name, Values arguments);
template <class... Arguments>
Value call_primitive(Symbol name, Arguments... arguments) {
  const Value all[] = {Value::nil(), Value(arguments)...};
  return call_ruby_primitive(name, Values(all).subspan(1));
}

// Takes the named keywords out of a Keywords parameter, and raises if any other is left. An absent one is undefined.
Status take_keywords(Hash* keywords, std::initializer_list<Symbol> names, Value* values);
// The problem is "missing" or "unknown".
[[gnu::cold]] Unwind raise_keyword_error(std::string_view problem, Array* keys);

// `BUILTINS { define_method(...); }` runs at start-up, after the classes of classes.def exist and before any Ruby.
// No block may count on another one having run.
struct BuiltinsRegistration {
  void (*define)();
  BuiltinsRegistration* next;
  explicit BuiltinsRegistration(void (*define)());
};
#define BUILTINS                                                                \
  static void define_builtins();                                                \
  static ::shinku::BuiltinsRegistration builtins_registration(define_builtins); \
  static void define_builtins()

}  // namespace shinku

// C library functions as primitives. The function's own signature says how to convert the arguments: a String for each
// `const char*`, an Integer for the rest. The primitive returns the result, or minus errno, for Primitive.check_call.
#pragma once

#include <cerrno>

#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"
#include "system/result.h"

namespace shinku {

// Raises if the String has a NUL in it.
Result<const char*> to_c_string(Value value);
// to_path, then to_str, and the checks that a file name must pass.
Result<String*> coerce_to_path(Value value);
// As a parameter. The String is the builtin's own.
struct ToPath : Pointer<String> {};
template <>
struct builtin_detail::Taker<ToPath> : TakesOne {
  static Result<ToPath> take(Input& input) { return ToPath{{TRY(coerce_to_path(*input.next++))}}; }
};
// Text from the system, in the default external encoding.
String* new_external_string(std::string_view bytes);

// The result of work, a system call that may block.
template <class Work>
Value blocking_result_or_errno(Work work) {
  return result_or_errno(TRY(run_blocking(work)));
}

struct NamedNumber {
  const char* name;
  int64_t number;
};
void define_constants(Module* module, std::initializer_list<NamedNumber> constants);
// A global that starts with this value. With no setter it is read-only.
Global* define_variable(std::string_view name, Global::Setter setter, Value value);
#define SAME_NAME(name) \
  NamedNumber { #name, name }

namespace system_call_detail {

struct CString {
  const char* text;
  operator const char*() const { return text; }
};
template <class T>
using ParameterFor = std::conditional_t<std::is_pointer_v<T>, CString, ToInt>;

template <auto Function>
struct Wrapper;
template <class Returned, class... Parameters, bool NoExcept, Returned (*Function)(Parameters...) noexcept(NoExcept)>
struct Wrapper<Function> {
  static Value call(ParameterFor<Parameters>... arguments) { return result_or_errno(Function(arguments...)); }
  static Value call_without_arguments(Value /*self*/) { return result_or_errno(Function()); }
  static Builtin builtin() {
    if constexpr (sizeof...(Parameters) == 0) {
      return call_without_arguments;
    } else {
      return call;
    }
  }
};

}  // namespace system_call_detail

template <>
struct builtin_detail::Taker<system_call_detail::CString> : Converts<system_call_detail::CString, to_c_string> {};

// SYSTEM_CALL(chmod) defines Primitive.posix_chmod.
#define SYSTEM_CALL(name) define_primitive("posix_" #name, system_call_detail::Wrapper<&::name>::builtin())

}  // namespace shinku

// Kernel's methods for raising and jumping, and those that ask about the running method.
#include <algorithm>

#include "core/module/scope.h"
#include "interpreter/tracing.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/function.h"
#include "runtime/calls/tracing.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

// Takes the keyword cause: out of the arguments. undefined if it is absent.
Value take_cause(CallArguments& arguments) {
  if (!arguments.info.has_keywords()) return Value::undefined();
  arguments = arguments.with_keyword_hash();
  auto* keywords = arguments.values().back().as<Hash>();
  Value cause = keywords->remove("cause"_sym);
  if (keywords->size() == 0) arguments.info = {arguments.count() - 1};
  return cause;
}

// nil if there is nothing to raise again.
Value exception_to_raise(CallArguments arguments, Value cause) {
  if (arguments.count() > 0) return make_exception(arguments);
  if (!cause.is_undefined()) return raise(classes.argument_error, "only cause is given with no arguments");
  return is_kind_of(current.error, classes.exception) ? current.error : Value::nil();
}

// It has no frame, so the backtrace starts at its caller. To a TracePoint it returns before the exception is raised.
Value raise_from(Value* slots, CallInfo info, Cell* callee, Block*) {
  CallArguments arguments{slots, info};
  Value self = slots[0];
  Value cause = take_cause(arguments);
  bool is_traced = traces_builtins() && current.frame && current.frame->function && !current.frame->function->is_core();
  auto* method = static_cast<Method*>(callee);
  if (is_traced) TRY(fire_event({events::c_call, Value::undefined(), method, self}));
  Value exception = exception_to_raise(arguments, cause);
  if (is_traced) TRY(fire_builtin_return(method, self, exception.is_unwind() ? exception : Value::nil()));
  return TRY(exception).is_nil() ? raise(classes.runtime_error, "") : raise_exception(exception, cause);
}

Array* catch_tags() {
  if (auto* tags = get_ivar(current.fiber, "catch_tags"_sym).try_as<Array>()) return tags;
  Array* tags = new_array();
  set_ivar(current.fiber, "catch_tags"_sym, tags);
  return tags;
}

Value catch_tag(Value, Optional<Value> given, Block* block) {
  if (!block) return raise_local_jump("no block given", "noreason"_sym, Value::nil());
  Value tag = given ? *given : allocate_object(classes.object);
  Array* tags = catch_tags();
  tags->push(tag);
  Value result = yield(block, tag);
  static_cast<void>(tags->pop());
  const UnwindReason& reason = current.unwinding;
  bool is_caught = result.is_unwind() && reason.kind == UnwindKind::throw_tag && reason.target == tag;
  return is_caught ? end_unwinding().value : result;
}

Value throw_tag(Value, Value tag, Optional<Value> given) {
  Value value = given.value_or(Value::nil());
  Values tags = catch_tags()->elements();
  if (std::find(tags.rbegin(), tags.rend(), tag) != tags.rend()) return unwind(UnwindKind::throw_tag, value, tag);
  return raise_exception(
      TRY(call(classes.uncaught_throw_error, "new"_sym, tag, value, new_string("uncaught throw %p"))));
}

Value is_iterator(Value) {
  TRY(warn(WarningLevel::deprecated, {"iterator? is deprecated; use block_given? instead"}));
  return Value::boolean(calling_frame().has_block);
}

template <Symbol Method::*Name>
Value method_name_in(Value context) {
  Method* method = static_cast<Context*>(context.as_cell())->method;
  return method ? Value(method->*Name) : Value::nil();
}

template <Symbol Method::*Name>
void define_method_name(const char* name) {
  auto* of_caller = +[](Value) {
    FrameView frame = user_frame();
    return frame.function ? method_name_in<Name>(frame.context) : Value::nil();
  };
  define_module_function(classes.kernel, name, of_caller, {Intrinsic::of_context, reads(method_name_in<Name>)});
}

// The file of the calling code: where it really is, or else the name that it was given.
Value calling_file(Value) {
  Function* function = user_frame().function;
  if (!function) return Value::nil();
  return function->unit->real_path ? function->unit->real_path.get() : function->unit->path.get();
}

}  // namespace

BUILTINS {
  Module* kernel = classes.kernel;
  for (const char* name : {"raise", "fail"}) define_module_function(kernel, name, raise_from);
  define_module_function(kernel, "catch", catch_tag);
  define_module_function(kernel, "throw", throw_tag);
  define_module_function(kernel, "block_given?", +[](Value) { return Value::boolean(calling_frame().has_block); },
                         {Intrinsic::block_given});
  define_module_function(kernel, "iterator?", is_iterator);
  define_method_name<&Method::original_name>("__method__");
  define_method_name<&Method::name>("__callee__");
  define_primitive("calling_file", calling_file);
}

}  // namespace shinku

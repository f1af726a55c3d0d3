#include "core/thread/arguments.h"

#include <cmath>

#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

static Result<double> seconds_of(Value value) {
  if (value.is_integer() || value.is_float()) return coerce_to_float(value);
  Value one = Value::fixnum(1);
  Value parts = TRY(call_if_possible(value, "divmod"_sym, {&one, 1}));
  if (!parts.is<Array>()) return raise(classes.type_error, "can't convert ", class_of(value), " into time interval");
  int64_t whole = TRY(coerce_to_int(parts.as<Array>()->at(0)));
  Value fraction = TRY(call(parts.as<Array>()->at(1), "*"_sym, Value::fixnum(1'000'000'000)));
  return static_cast<double>(whole) + static_cast<double>(TRY(coerce_to_int(fraction))) / 1e9;
}

Result<double> coerce_to_interval(Value value) {
  double seconds = TRY(seconds_of(value));
  if (seconds < 0) return raise(classes.argument_error, "time interval must not be negative");
  if (!(seconds < 0x1p63)) {
    return raise(classes.range_error, std::isinf(seconds) ? Value(new_string("Inf")) : value, " out of Time range");
  }
  return seconds;
}

Result<Deadline> deadline_for_interval(Value value) {
  return value.is_nil() ? never : deadline_after(TRY(coerce_to_interval(value)));
}

Result<Deadline> deadline_for_timeout(Value value) {
  if (value.is_nil()) return never;
  if (value.is_true() || value.is_false() || value.is<String>()) {
    return raise(classes.type_error, "no implicit conversion to float from ",
                 value.is<String>() ? Value("string"_sym) : value);
  }
  double seconds = TRY(coerce_to_float(value));
  return deadline_after(seconds > 0 ? seconds : 0);
}

static Hash* keywords_of(CallArguments arguments) {
  return arguments.info.has_keywords() ? arguments.values().back().as<Hash>() : nullptr;
}

Value exception_to_deliver(CallArguments arguments) {
  if (arguments.info.has_keywords()) arguments = arguments.with_keyword_hash();
  Hash* keywords = keywords_of(arguments);
  Value cause = keywords ? TRY(keywords->remove("cause"_sym)) : Value::undefined();
  if (keywords && keywords->size() == 0) arguments.info = {arguments.count() - 1};
  Value exception;
  if (arguments.count() > 0) {
    exception = TRY(make_exception(arguments));
  } else if (cause.is_undefined()) {
    exception = TRY(new_exception(classes.runtime_error, new_string()));
  } else {
    return raise(classes.argument_error, "only cause is given with no arguments");
  }
  TRY(attach_cause(exception, cause));
  // The cause is settled here, so that what the target is rescuing does not become it.
  if (!exception.is_frozen()) set_ivar(exception.as_cell(), "cause"_sym, get_ivar_or_nil(exception, "cause"_sym));
  return exception;
}

static Value time_interval(Value value) { return new_float(TRY(coerce_to_interval(value))); }

BUILTINS { define_primitive("time_interval", time_interval); }

}  // namespace shinku

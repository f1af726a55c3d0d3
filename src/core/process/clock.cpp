// Process's clocks. Programs time themselves with them, so reading one allocates nothing.
#include <sys/resource.h>

#include <ctime>

#include "core/system/system_call.h"
#include "runtime/values/array.h"

namespace shinku {

static Value in_unit(const timespec& time, Value unit) {
  __int128 nanoseconds = static_cast<__int128>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
  if (unit.is_nil() || unit == "float_second"_sym) return new_float(static_cast<double>(nanoseconds) / 1e9);
  if (unit == "float_millisecond"_sym) return new_float(static_cast<double>(nanoseconds) / 1e6);
  if (unit == "float_microsecond"_sym) return new_float(static_cast<double>(nanoseconds) / 1e3);
  if (unit == "second"_sym) return new_integer(time.tv_sec);
  if (unit == "millisecond"_sym) return new_wide_integer(nanoseconds / 1'000'000);
  if (unit == "microsecond"_sym) return new_wide_integer(nanoseconds / 1000);
  if (unit == "nanosecond"_sym) return new_wide_integer(nanoseconds);
  return raise(classes.argument_error, "unexpected unit: ", TRY(stringify(unit)));
}

struct Clock {
  clockid_t id;
  long tick_nanoseconds;  // Zero for the clock's own.
};

// The long names are those of older interfaces, which Ruby offers as coarser clocks.
static Result<Clock> clock_named(Value name, std::string_view function) {
  if (!name.is_symbol()) return Clock{static_cast<clockid_t>(TRY(coerce_to_int(name))), 0};
  static constexpr std::pair<std::string_view, Clock> clocks[] = {
      {"CLOCK_REALTIME", {CLOCK_REALTIME, 0}},
      {"CLOCK_MONOTONIC", {CLOCK_MONOTONIC, 0}},
      {"CLOCK_PROCESS_CPUTIME_ID", {CLOCK_PROCESS_CPUTIME_ID, 0}},
      {"CLOCK_THREAD_CPUTIME_ID", {CLOCK_THREAD_CPUTIME_ID, 0}},
      {"GETTIMEOFDAY_BASED_CLOCK_REALTIME", {CLOCK_REALTIME, 1000}},
      {"TIME_BASED_CLOCK_REALTIME", {CLOCK_REALTIME, 1'000'000'000}},
      {"TIMES_BASED_CLOCK_MONOTONIC", {CLOCK_MONOTONIC, 10'000'000}},
      {"GETRUSAGE_BASED_CLOCK_PROCESS_CPUTIME_ID", {CLOCK_PROCESS_CPUTIME_ID, 1000}},
      {"TIMES_BASED_CLOCK_PROCESS_CPUTIME_ID", {CLOCK_PROCESS_CPUTIME_ID, 10'000'000}},
      {"CLOCK_BASED_CLOCK_PROCESS_CPUTIME_ID", {CLOCK_PROCESS_CPUTIME_ID, 1000}}};
  for (auto [text, clock] : clocks) {
    if (text == text_of(name.peek_symbol())) return clock;
  }
  return raise_errno(EINVAL, {function, "(:", name, ")"});
}

static Value read_clock(Value /*self*/, Value name, Optional<Value> unit) {
  Clock clock = TRY(clock_named(name, "clock_gettime"));
  timespec time{};
  if (clock_gettime(clock.id, &time) != 0) return raise_errno(errno, {"clock_gettime(", clock.id, ")"});
  if (clock.tick_nanoseconds > 0) time.tv_nsec -= time.tv_nsec % clock.tick_nanoseconds;
  return in_unit(time, unit.value_or(Value::nil()));
}

static Value clock_resolution(Value /*self*/, Value name, Optional<Value> unit) {
  Clock clock = TRY(clock_named(name, "clock_getres"));
  timespec tick{clock.tick_nanoseconds / 1'000'000'000, clock.tick_nanoseconds % 1'000'000'000};
  if (clock.tick_nanoseconds == 0 && clock_getres(clock.id, &tick) != 0) {
    return raise_errno(errno, {"clock_getres(", clock.id, ")"});
  }
  if (unit != Value("hertz"_sym)) return in_unit(tick, unit.value_or(Value::nil()));
  return new_float(1e9 / static_cast<double>(tick.tv_sec * 1'000'000'000 + tick.tv_nsec));
}

// User and system seconds, of this process and then of its children.
static Value processor_times(Value /*self*/) {
  Array* times = new_array(4);
  for (auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (timeval time : {usage.ru_utime, usage.ru_stime})
      times->push(in_unit({time.tv_sec, time.tv_usec * 1000}, Value::nil()));
  }
  return times;
}

BUILTINS {
  define_constants(classes.process,
                   {SAME_NAME(CLOCK_REALTIME), SAME_NAME(CLOCK_MONOTONIC), SAME_NAME(CLOCK_PROCESS_CPUTIME_ID),
                    SAME_NAME(CLOCK_THREAD_CPUTIME_ID), SAME_NAME(CLOCK_MONOTONIC_RAW),
                    SAME_NAME(CLOCK_REALTIME_COARSE), SAME_NAME(CLOCK_MONOTONIC_COARSE), SAME_NAME(CLOCK_BOOTTIME),
                    SAME_NAME(CLOCK_REALTIME_ALARM), SAME_NAME(CLOCK_BOOTTIME_ALARM), SAME_NAME(CLOCK_TAI)});
  define_module_function(classes.process, "clock_gettime", read_clock);
  define_module_function(classes.process, "clock_getres", clock_resolution);
  define_primitive("processor_times", processor_times);
}

}  // namespace shinku

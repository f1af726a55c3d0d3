// The proleptic Gregorian calendar. It repeats every 400 years, so any date is whole cycles and one that chrono knows.
#include <chrono>

#include "core/integer/arithmetic.h"
#include "runtime/array.h"
#include "runtime/builtin.h"

namespace shinku {

using namespace std::chrono;

static constexpr int64_t cycle_years = 400;
static constexpr int64_t cycle_seconds = int64_t{146'097} * 86'400;

static Value add_cycles(Value cycles, int64_t cycle_length, int64_t rest) {
  return add_integers(multiply_integers(cycles, Value::fixnum(cycle_length)), Value::fixnum(rest));
}

// Seconds since the epoch at this day's start. The month is from 1 to 12, and the day may overflow into the next.
static Value calendar_day_start(Value any_year, ToInt month_number, ToInt day_number) {
  auto [cycles, rest] = divide_integers(TRY(coerce_to_integer(any_year)), Value::fixnum(cycle_years));
  sys_days first{year(int(rest.as_fixnum())) / int(month_number) / 1};
  return add_cycles(cycles, cycle_seconds, (first.time_since_epoch().count() + int32_t(day_number) - 1) * 86'400);
}

// [year, month, day, hour, minute, second, day of the week, day of the year, and the facts of the zone as given]
static Value calendar_fields(Value since_epoch, Value offset, Value is_dst, Value zone) {
  auto [cycles, rest] = divide_integers(TRY(coerce_to_integer(since_epoch)), Value::fixnum(cycle_seconds));
  sys_days today{days(rest.as_fixnum() / 86'400)};
  int64_t clock = rest.as_fixnum() % 86'400;
  year_month_day date(today);
  return array_of(add_cycles(cycles, cycle_years, int(date.year())), Value::fixnum(unsigned(date.month())),
                  Value::fixnum(unsigned(date.day())), Value::fixnum(clock / 3600), Value::fixnum(clock / 60 % 60),
                  Value::fixnum(clock % 60), Value::fixnum(weekday(today).c_encoding()),
                  Value::fixnum((today - sys_days(date.year() / 1 / 1)).count() + 1), offset, is_dst, zone);
}

BUILTINS {
  define_primitive("calendar_day_start", calendar_day_start);
  define_primitive("calendar_fields", calendar_fields);
}

}  // namespace shinku

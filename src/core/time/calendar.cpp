// The proleptic Gregorian calendar. It repeats every 400 years, so any date is whole cycles and one that chrono knows.
#include <chrono>

#include "core/integer/arithmetic.h"
#include "core/time/system.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"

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

static int64_t saturated(Value integer) {
  return integer.is_fixnum() ? integer.as_fixnum() : is_negative_integer(integer) ? fixnum_min : fixnum_max;
}

// How many leap seconds come before a reading of a UTC clock. Second 60 reads as the next minute's first.
static Value leap_seconds_before(Value reading, Value second) {
  int64_t shown = saturated(TRY(coerce_to_integer(reading)));
  int64_t count = leap_seconds_at(shown).count;
  if (count == 0) return Value::fixnum(0);
  count = leap_seconds_at(shown + count).count;
  return Value::fixnum(count - (second == Value::fixnum(60) && leap_seconds_at(shown + count - 1).is_now));
}

// [year, month, day, hour, minute, second, day of the week, day of the year, and the facts of the zone as given]
static Value calendar_fields(Value since_epoch, Value offset, Value is_dst, Value zone) {
  since_epoch = TRY(coerce_to_integer(since_epoch));
  LeapSeconds leaps = leap_seconds_at(saturated(since_epoch) - (offset.is_fixnum() ? offset.as_fixnum() : 0));
  if (leaps.count != 0) since_epoch = subtract_integers(since_epoch, Value::fixnum(leaps.count));
  auto [cycles, rest] = divide_integers(since_epoch, Value::fixnum(cycle_seconds));
  sys_days today{days(rest.as_fixnum() / 86'400)};
  int64_t clock = rest.as_fixnum() % 86'400;
  year_month_day date(today);
  return array_of(add_cycles(cycles, cycle_years, int(date.year())), Value::fixnum(unsigned(date.month())),
                  Value::fixnum(unsigned(date.day())), Value::fixnum(clock / 3600), Value::fixnum(clock / 60 % 60),
                  Value::fixnum(clock % 60 + leaps.is_now), Value::fixnum(weekday(today).c_encoding()),
                  Value::fixnum((today - sys_days(date.year() / 1 / 1)).count() + 1), offset, is_dst, zone);
}

BUILTINS {
  define_primitive("calendar_day_start", calendar_day_start);
  define_primitive("calendar_fields", calendar_fields);
  define_primitive("leap_seconds_before", leap_seconds_before);
}

}  // namespace shinku

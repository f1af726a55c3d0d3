// What Time needs of the system: the clock and the local time zone.
#include "core/time/system.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "core/integer/arithmetic.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {

static Value clock_nanoseconds(Value /*self*/) {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return new_wide_integer(static_cast<__int128>(now.tv_sec) * 1'000'000'000 + now.tv_nsec);
}

static std::atomic<bool> is_zone_known;
static std::atomic<bool> counts_leap_seconds;

static LeapSeconds ask_for_leap_seconds(int64_t since_epoch) {
  using namespace std::chrono;
  constexpr int64_t after_all_tables = int64_t{1} << 33;
  time_t time = std::clamp<int64_t>(since_epoch, 0, after_all_tables);
  tm fields{};
  gmtime_r(&time, &fields);
  sys_days date{year(fields.tm_year + 1900) / (fields.tm_mon + 1) / fields.tm_mday};
  seconds shown =
      date.time_since_epoch() + hours(fields.tm_hour) + minutes(fields.tm_min) + seconds(std::min(fields.tm_sec, 59));
  return {time - shown.count(), fields.tm_sec == 60};
}

// tzset reads the zone's file each time, so call it only when TZ has changed.
static void follow_zone_variable() {
  static std::mutex mutex;
  static std::optional<std::string> last_setting;
  const char* variable = std::getenv("TZ");
  std::lock_guard lock(mutex);
  static bool has_begun = false;
  if (!std::exchange(has_begun, true) || (variable ? last_setting != variable : last_setting.has_value())) {
    tzset();
    last_setting = variable ? std::optional<std::string>(variable) : std::nullopt;
    counts_leap_seconds = ask_for_leap_seconds(INT64_MAX).count != 0;
  }
  is_zone_known.store(true, std::memory_order_release);
}

void note_environment_change() { is_zone_known = false; }

LeapSeconds leap_seconds_at(int64_t since_epoch) {
  if (!is_zone_known) follow_zone_variable();
  return counts_leap_seconds ? ask_for_leap_seconds(since_epoch) : LeapSeconds{};
}

// The calendar repeats every 400 years, so a time beyond the C library's range has the zone of one within it.
static time_t within_system_range(Value seconds) {
  constexpr int64_t cycle = int64_t{146'097} * 86'400;
  if (seconds.is_fixnum() && std::abs(seconds.as_fixnum()) < 1000 * cycle) return seconds.as_fixnum();
  return divide_integers(seconds, Value::fixnum(cycle)).remainder.as_fixnum() +
         (is_negative_integer(seconds) ? -2 * cycle : cycle);
}

static Result<tm> local_fields(Value seconds) {
  if (!is_zone_known) follow_zone_variable();
  time_t time = within_system_range(seconds);
  tm fields{};
  if (!localtime_r(&time, &fields)) return raise(classes.argument_error, "localtime error");
  return fields;
}

static Value local_offset(Value seconds) { return Value::fixnum(TRY(local_fields(seconds)).tm_gmtoff); }

// [offset, whether it is daylight saving time, abbreviation] at these seconds since the epoch.
static Value local_zone(Value seconds) {
  tm fields = TRY(local_fields(seconds));
  std::string_view name = fields.tm_zone ? fields.tm_zone : "";
  return array_of(Value::fixnum(fields.tm_gmtoff), Value::boolean(fields.tm_isdst > 0),
                  new_string(name, is_ascii(name) ? EncodingId::us_ascii : EncodingId::utf_8));
}

BUILTINS {
  classes.time->reserved_slots = 3;
  define_primitive("clock_nanoseconds", clock_nanoseconds);
  define_primitive("local_offset", local_offset);
  define_primitive("local_zone", local_zone);
}

}  // namespace shinku

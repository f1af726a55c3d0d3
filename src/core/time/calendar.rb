# frozen_string_literal: true

# The proleptic Gregorian calendar. Years start in March here, which puts the leap day last.

# Seconds since the epoch of this reading of a UTC clock. Days, hours and so on may overflow into the next.
def Primitive.calendar_seconds(year, month, day, hour, minute, second)
  year -= 1 if month < 3
  leap_days = (year / 4) - (year / 100) + (year / 400)
  days = (year * 365) + leap_days + (((153 * ((month + 9) % 12)) + 2) / 5) + day - 719_469
  (days * 86_400) + (hour * 3600) + (minute * 60) + second
end

# [year, month, day, hour, minute, second, day of the week, day of the year]
def Primitive.calendar_fields(seconds)
  days = seconds / 86_400
  clock = seconds % 86_400
  day_of_era = (days + 719_468) % 146_097
  year_of_era = (day_of_era - (day_of_era / 1460) + (day_of_era / 36_524) - (day_of_era / 146_096)) / 365
  since_march = day_of_era - (year_of_era * 365) - (year_of_era / 4) + (year_of_era / 100)
  month_index = ((5 * since_march) + 2) / 153
  year = ((days + 719_468) / 146_097 * 400) + year_of_era + (month_index / 10)
  [year, ((month_index + 2) % 12) + 1, since_march - (((153 * month_index) + 2) / 5) + 1,
   clock / 3600, clock / 60 % 60, clock % 60, (days + 4) % 7,
   days + 1 - (Primitive.calendar_seconds(year, 1, 1, 0, 0, 0) / 86_400)]
end

# The offset at which local clocks show this reading. `earlier` chooses between two when the clocks go back.
# A reading that they skip takes the offset from before the change.
def Primitive.local_offset_for(reading, earlier)
  before = Primitive.local_zone(reading - 86_400)[0]
  after = Primitive.local_zone(reading + 86_400)[0]
  offsets = earlier ? [before, after] : [after, before]
  offsets.find { |offset| Primitive.local_zone(reading - offset)[0] == offset } || before
end

# frozen_string_literal: true

# Seconds since the epoch of this reading of a UTC clock. Days, hours and so on may overflow into the next.
def Primitive.calendar_seconds(year, month, day, hour, minute, second)
  Primitive.calendar_day_start(year, month, day) + (hour * 3600) + (minute * 60) + second
end

# The offset at which local clocks show this reading. `earlier` chooses between two when the clocks go back.
# A reading that they skip takes the offset from before the change.
def Primitive.local_offset_for(reading, earlier)
  reading += Primitive.leap_seconds_before(reading, 0)
  before = Primitive.local_offset(reading - 86_400)
  after = Primitive.local_offset(reading + 86_400)
  return before if before == after || (earlier && Primitive.local_offset(reading - before) == before)

  Primitive.local_offset(reading - after) == after ? after : before
end

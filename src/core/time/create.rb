# frozen_string_literal: true

class Time
  class << self
    def now(in: nil)
      zone = Primitive.keyword(in:)
      place = Primitive.time_place(self, zone) unless Primitive.nil?(zone)
      Primitive.new_time(self, Primitive.clock_nanoseconds, place)
    end

    def at(time, fraction = Primitive.undefined, unit = :microsecond, in: nil)
      place = Primitive.time_place(self, Primitive.keyword(in:))
      if Primitive.kind_of?(time, Time) && Primitive.undefined?(fraction)
        return Primitive.new_time(self, Primitive.time_instant(time), place || Primitive.get_ivar(time, :place))
      end

      instant = Primitive.exact_nanoseconds(time)
      instant += Primitive.nanoseconds_in(unit) * Primitive.exact_number(fraction) unless Primitive.undefined?(fraction)
      Primitive.new_time(self, instant, place)
    end

    def utc(*fields) = Primitive.time_from_list(self, fields, :utc)
    alias gm utc

    def local(*fields) = Primitive.time_from_list(self, fields, nil)
    alias mktime local
  end

  private

  def initialize(year = Primitive.undefined, month = Primitive.undefined, day = nil, hour = nil, minute = nil,
                 second = nil, zone = nil, in: nil, precision: 9)
    Primitive.check_mutable(self)
    Primitive.raise(TypeError, "already initialized #{Primitive.class_of(self)}") if @instant
    named_zone = Primitive.keyword(in:)
    if zone && named_zone
      Primitive.raise(ArgumentError, "timezone argument given as positional and keyword arguments")
    end
    zone ||= named_zone
    if Primitive.undefined?(year)
      Primitive.time_initialize(self, Primitive.clock_nanoseconds, Primitive.time_place(Primitive.class_of(self), zone))
    elsif Primitive.undefined?(month) && Primitive.kind_of?(year, String)
      Primitive.time_from_text(self, year, zone, precision)
    else
      Primitive.time_in_zone(self, [year, Primitive.undefined?(month) ? nil : month, day, hour, minute, second], zone)
    end
  end
end

def Primitive.nanoseconds_in(unit)
  case unit
  when :millisecond then 1_000_000
  when :microsecond, :usec then 1000
  when :nanosecond, :nsec then 1
  else Primitive.raise(ArgumentError, "unexpected unit: #{unit}")
  end
end

def Primitive.time_in_zone(time, fields, zone)
  if Primitive.same?(zone, :dst) || Primitive.same?(zone, :std)
    return Primitive.time_from_fields(time, fields, nil, zone == :dst)
  end

  place = Primitive.time_place(Primitive.class_of(time), zone, :local_to_utc)
  Primitive.time_from_fields(time, fields, place, false, Primitive.same?(place, :utc))
end

# Ten fields are in the order of Time#to_a.
def Primitive.time_from_list(klass, fields, place)
  time = Primitive.allocate(klass)
  return Primitive.time_from_fields(time, fields.first(6).reverse, place, fields[8]) if fields.size == 10
  unless fields.size.between?(1, 8)
    Primitive.raise(ArgumentError, "wrong number of arguments (given #{fields.size}, expected 1..8)")
  end

  Primitive.time_from_fields(time, fields.size == 8 ? fields.first(6) : fields, place, false)
end

# Time.new leaves a UTC time's second 60 or February 30 as it is, until the day of the week or of the year is needed.
def Primitive.time_show_as_given(time, fields)
  view = Primitive.time_view(time)
  return if fields[3] == 24 || view.first(6) == fields

  Primitive.set_ivar(time, :view, [*fields, nil, nil, *view.last(3)])
end

def Primitive.time_from_fields(time, fields, place, earlier, as_given = false)
  year, month, day, hour, minute, second, microsecond = fields
  year = Primitive.kind_of?(year, String) ? Primitive.kernel_integer(year, 10) : Primitive.to_int(year)
  month = Primitive.time_field(Primitive.fixnum?(month) ? month : Primitive.month_by_name(month), "mon", 1, 12)
  day = Primitive.time_field(day, "mday", 1, 31)
  hour = Primitive.time_field(hour, "hour", 0, 24)
  minute = Primitive.time_field(minute, "min", 0, 59, hour == 24)
  fraction = 0
  second, fraction = Primitive.exact_time_field(second).divmod(1) unless Primitive.fixnum?(second)
  second = Primitive.time_field(second, "sec", 0, 60, hour == 24)
  fraction = Primitive.nil?(microsecond) ? fraction * 1_000_000_000 : Primitive.exact_time_field(microsecond) * 1000
  Primitive.raise(ArgumentError, "subsecx out of range") if fraction < 0 || fraction >= 1_000_000_000
  reading = Primitive.calendar_seconds(year, month, day, hour, minute, second)
  offset = Primitive.offset_for_reading(reading, place, earlier)
  seconds = reading - offset
  seconds += Primitive.leap_seconds_before(seconds, second)
  zoned = Primitive.timezone_object?(place)
  Primitive.time_initialize(time, (seconds * 1_000_000_000) + fraction, zoned ? offset : place)
  Primitive.time_show_as_given(time, [year, month, day, hour, minute, second]) if as_given && (second == 60 || day > 28)
  if zoned
    Primitive.set_ivar(time, :place, place)
    Primitive.time_show(time, offset, false, place)
  end
  Primitive.time_view(time) if Primitive.nil?(place)
  time
end

def Primitive.offset_for_reading(reading, place, earlier)
  return Primitive.local_offset_for(reading, earlier) if Primitive.nil?(place)
  return 0 if Primitive.same?(place, :utc)
  return place if Primitive.exact?(place)

  utc = place.local_to_utc(Primitive.utc_time(reading))
  Primitive.checked_utc_offset(reading - Primitive.to_int(utc.to_i))
end

def Primitive.month_by_name(month)
  name = Primitive.try_convert(month, String, :to_str)
  return month unless name

  index = %w[jan feb mar apr may jun jul aug sep oct nov dec].index(name.downcase(:ascii))
  index ? index + 1 : name
end

def Primitive.time_field(value, name, least, most, only_least = false)
  return least if Primitive.nil?(value)

  number = value
  unless Primitive.fixnum?(value) && value >= 0 && value <= most
    number = Primitive.to_int32(Primitive.kind_of?(value, String) ? Primitive.kernel_integer(value, 10) : value)
  end
  return number if number >= least && number <= (only_least ? least : most)
  Primitive.raise(ArgumentError, "#{number >> most.bit_length == 0 ? name : "argument"} out of range")
end

def Primitive.exact_time_field(value)
  return 0 if Primitive.nil?(value)

  Primitive.kind_of?(value, String) ? Primitive.kernel_integer(value, 10) : Primitive.exact_number(value)
end

def Primitive.time_from_text(time, text, zone, precision)
  precision = Primitive.nil?(precision) ? -1 : Primitive.to_long(precision)
  unless text.encoding.ascii_compatible?
    Primitive.raise(ArgumentError, "time string should have ASCII compatible encoding")
  end
  *fields, fraction, offset = Primitive.parse_time(text)
  fraction = fraction[0, precision] if fraction && precision >= 0
  if fraction && fraction.size <= 6
    fields[6] = fraction.to_i * (10**(6 - fraction.size))
  elsif fraction
    fields[6] = Primitive.rational(fraction.to_i, 10**(fraction.size - 6))
  end
  Primitive.time_in_zone(time, fields, offset || zone)
end

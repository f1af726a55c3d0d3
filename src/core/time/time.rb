# frozen_string_literal: true

# A Time is an exact count of nanoseconds since the epoch, and a place: nil for the local zone, :utc, a fixed offset
# in seconds, or a timezone object. @view caches how the place shows that instant, and is made at first use:
# [year, month, day, hour, minute, second, day of the week, day of the year, offset, daylight saving, zone].
class Time
  include Comparable

  def year = (@view || Primitive.time_view(self))[0]
  def month = (@view || Primitive.time_view(self))[1]
  def day = (@view || Primitive.time_view(self))[2]
  def hour = (@view || Primitive.time_view(self))[3]
  def min = (@view || Primitive.time_view(self))[4]
  def sec = (@view || Primitive.time_view(self))[5]
  def wday = (@view || Primitive.time_view(self))[6] || Primitive.time_whole_view(self)[6]
  def yday = (@view || Primitive.time_view(self))[7] || Primitive.time_whole_view(self)[7]
  def utc_offset = (@view || Primitive.time_view(self))[8]
  alias mon month
  alias mday day
  alias gmt_offset utc_offset
  alias gmtoff utc_offset

  def dst? = Primitive.time_dst?(self)
  alias isdst dst?

  def zone
    zone = Primitive.time_view(self)[10]
    Primitive.kind_of?(zone, String) ? zone.dup : zone
  end

  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6

  def to_i = (@instant || Primitive.time_instant(self)).div(1_000_000_000)
  def to_f = Primitive.float_seconds(Primitive.time_instant(self))
  def to_r = Primitive.time_instant(self).to_r / 1_000_000_000
  def nsec = Primitive.time_instant(self).floor % 1_000_000_000
  def usec = Primitive.time_instant(self).floor % 1_000_000_000 / 1000
  def subsec = Primitive.simplest_exact((Primitive.time_instant(self) % 1_000_000_000).to_r / 1_000_000_000)
  alias tv_sec to_i
  alias tv_nsec nsec
  alias tv_usec usec

  def +(other)
    Primitive.raise(TypeError, "time + time?") if Primitive.kind_of?(other, Time)
    Primitive.time_moved(self, Primitive.time_instant(self) + Primitive.exact_nanoseconds(other))
  end

  def -(other)
    instant = Primitive.time_instant(self)
    return Primitive.float_seconds(instant - Primitive.time_instant(other)) if Primitive.kind_of?(other, Time)

    Primitive.time_moved(self, instant - Primitive.exact_nanoseconds(other))
  end

  def <=>(other)
    return Primitive.time_reverse_comparison(self, other) unless Primitive.kind_of?(other, Time)

    (@instant || Primitive.time_instant(self)) <=> Primitive.time_instant(other)
  end

  def eql?(other) = Primitive.kind_of?(other, Time) && Primitive.time_instant(self) == Primitive.time_instant(other)
  def hash = Primitive.time_instant(self).hash

  def floor(digits = nil) = Primitive.time_rounded(self, digits, :floor)
  def round(digits = nil) = Primitive.time_rounded(self, digits, :round)
  def ceil(digits = nil) = Primitive.time_rounded(self, digits, :ceil)

  def utc?
    Primitive.time_instant(self)
    Primitive.same?(@place, :utc)
  end
  alias gmt? utc?

  def utc = utc? ? self : Primitive.time_relocate(self, :utc)
  alias gmtime utc

  def getutc = Primitive.new_time(Primitive.class_of(self), Primitive.time_instant(self), :utc)
  alias getgm getutc

  def localtime(zone = nil)
    place = Primitive.time_place(Primitive.class_of(self), zone)
    stays = Primitive.nil?(place) && (Primitive.nil?(@place) || Primitive.timezone_object?(@place))
    Primitive.time_relocate(self, place) unless stays
    Primitive.time_view(self)
    self
  end

  def getlocal(zone = nil)
    klass = Primitive.class_of(self)
    place = Primitive.time_place(klass, zone)
    time = Primitive.allocate(klass)
    if Primitive.nil?(place) && (Primitive.nil?(@place) || Primitive.timezone_object?(@place))
      Primitive.time_copy(time, self)
    else
      Primitive.time_initialize(time, Primitive.time_instant(self), place)
    end
    Primitive.time_view(time)
    time
  end

  def to_a
    view = Primitive.time_whole_view(self)
    [view[5], view[4], view[3], view[2], view[1], view[0], view[6], view[7], dst?, zone]
  end

  def deconstruct_keys(keys)
    unless Primitive.nil?(keys) || Primitive.kind_of?(keys, Array)
      Primitive.raise(TypeError, "wrong argument type #{Primitive.class_of(keys)} (expected Array or nil)")
    end
    Primitive.time_whole_view(self)
    parts = {}
    Primitive.array_each(keys || %i[year month day yday wday hour min sec subsec dst zone]) do |key|
      parts[key] = case key
                   when :year then year
                   when :month then month
                   when :day then day
                   when :yday then yday
                   when :wday then wday
                   when :hour then hour
                   when :min then min
                   when :sec then sec
                   when :subsec then subsec
                   when :dst then dst?
                   when :zone then zone
                   else next
                   end
    end
    parts
  end

  def to_s = Primitive.time_text(self, utc? ? "%Y-%m-%d %H:%M:%S UTC" : "%Y-%m-%d %H:%M:%S %z")

  def asctime = Primitive.time_whole_view(self) && Primitive.time_text(self, "%c")
  alias ctime asctime

  def inspect
    fraction = Primitive.time_instant(self) % 1_000_000_000
    text = Primitive.time_text(self, "%Y-%m-%d %H:%M:%S")
    if !Primitive.integer?(fraction)
      text << " #{subsec}"
    elsif fraction != 0
      text << Primitive.time_text(self, ".%N")
      text.chop! while text.end_with?("0")
    end
    return text << " UTC" if utc?

    text << Primitive.time_text(self, utc_offset.round % 60 == 0 ? " %:z" : " %::z").delete(":")
  end

  def xmlschema(digits = 0)
    digits = Primitive.to_int32(digits)
    return Primitive.time_text(self, utc? ? "%FT%TZ" : "%FT%T%:z") if digits <= 0

    Primitive.time_text(self, utc? ? "%FT%T.%#{digits}NZ" : "%FT%T.%#{digits}N%:z")
  end
  alias iso8601 xmlschema

  private

  def initialize_copy(original)
    return self if Primitive.same?(self, original)

    super
    Primitive.time_copy(self, original)
  end
end

# The copy shows what the original does, even if the local zone has changed since.
def Primitive.time_copy(time, original)
  Primitive.set_ivar(time, :instant, Primitive.time_instant(original))
  Primitive.set_ivar(time, :place, Primitive.get_ivar(original, :place))
  Primitive.set_ivar(time, :view, Primitive.get_ivar(original, :view))
  time
end

# Whole nanoseconds are rounded to a Float before they are divided, as in CRuby.
def Primitive.float_seconds(nanoseconds)
  return (nanoseconds / 1_000_000_000).to_f unless Primitive.integer?(nanoseconds) || nanoseconds.denominator == 1

  nanoseconds % 1_000_000_000 == 0 ? (nanoseconds / 1_000_000_000).to_f : nanoseconds.to_f / 1e9
end

def Primitive.time_instant(time)
  Primitive.get_ivar(time, :instant) || Primitive.raise(TypeError, "uninitialized #{Primitive.class_of(time)}")
end

def Primitive.time_seconds(time) = Primitive.time_instant(time).div(1_000_000_000)

def Primitive.time_initialize(time, instant, place)
  Primitive.set_ivar(time, :instant, Primitive.integer?(instant) ? instant : Primitive.simplest_exact(instant))
  Primitive.set_ivar(time, :place, place)
  Primitive.set_ivar(time, :view, nil)
  Primitive.time_view(time) if place && Primitive.timezone_object?(place)
  time
end

def Primitive.new_time(klass, instant, place) = Primitive.time_initialize(Primitive.allocate(klass), instant, place)

# A fixed offset has a name only if Marshal gave it one.
def Primitive.time_moved(time, instant)
  place = Primitive.get_ivar(time, :place)
  moved = Primitive.new_time(Time, instant, place)
  name = Primitive.fixnum?(place) && (view = Primitive.get_ivar(time, :view)) && view[10]
  Primitive.time_show(moved, place, false, name) if name
  moved
end

def Primitive.time_relocate(time, place)
  Primitive.check_mutable(time)
  Primitive.time_initialize(time, Primitive.time_instant(time), place)
end

def Primitive.time_view(time)
  view = Primitive.get_ivar(time, :view)
  return view if view

  offset, dst, zone = Primitive.zone_facts(time)
  Primitive.time_show(time, offset, dst, zone)
end

def Primitive.time_whole_view(time)
  view = Primitive.time_view(time)
  view[6] ? view : Primitive.time_show(time, view[8], view[9], view[10])
end

def Primitive.time_show(time, offset, dst, zone)
  seconds = (Primitive.time_instant(time) + (offset * 1_000_000_000)).div(1_000_000_000)
  view = Primitive.calendar_fields(seconds, offset, dst, zone)
  Primitive.set_ivar(time, :view, view)
  view
end

def Primitive.time_text(time, format) = Primitive.strftime(time, format).force_encoding(Encoding::US_ASCII)

def Primitive.time_fraction_digits(time, count)
  (Primitive.time_instant(time) % 1_000_000_000 * (10**count)).div(1_000_000_000)
end

def Primitive.time_rounded(time, digits, direction)
  digits = Primitive.nil?(digits) ? 0 : Primitive.to_long(digits)
  Primitive.raise(ArgumentError, "negative ndigits given") if digits < 0
  unit = 10**(9 - digits)
  instant = Primitive.time_instant(time)
  excess = instant % unit
  goes_up = direction == :round ? excess * 2 >= unit : direction == :ceil && excess > 0
  Primitive.time_moved(time, instant - excess + (goes_up ? unit : 0))
end

def Primitive.time_reverse_comparison(time, other)
  order = Primitive.guard_recursion(:<=>, time, other) do |recursive|
    recursive ? nil : Primitive.call_if_possible(other, :<=>, time)
  end
  Primitive.undefined?(order) || Primitive.nil?(order) ? nil : -Primitive.sign_of_comparison(order, time, other)
end

def Primitive.simplest_exact(number) = number.denominator == 1 ? number.numerator : number

def Primitive.exact_nanoseconds(seconds)
  (Primitive.fixnum?(seconds) ? seconds : Primitive.exact_number(seconds)) * 1_000_000_000
end

# An Integer or a Rational. String and nil have to_r, but are not numbers: those also have to_int.
def Primitive.exact_number(value)
  return value if Primitive.integer?(value)

  if Primitive.responds_to?(value, :to_int)
    number = Primitive.call_if_possible(value, :to_r)
    number = Primitive.to_int(value) if Primitive.undefined?(number)
    return Primitive.simplest_exact(number) if Primitive.exact?(number)
  end
  Primitive.raise(TypeError, "can't convert #{Primitive.class_of(value)} into an exact number")
end

# frozen_string_literal: true

# A marshalled Time is two words of UTC fields. What does not fit in them follows, or rides in the String's variables.
class Time
  def self._load(bytes) = Primitive.time_load(self, bytes)
  private_class_method :_load

  private

  def _dump(limit = -1)
    year, month, day, hour, minute, second = Primitive.calendar_fields(Primitive.time_seconds(self), 0, false, nil)
    microsecond, nanosecond = (Primitive.time_instant(self) % 1_000_000_000).divmod(1000)
    stored_year = (year - 1900).clamp(0, 0xffff)
    date = (1 << 31) | (utc? ? 1 << 30 : 0) | (stored_year << 14) | ((month - 1) << 10) | (day << 5) | hour
    bytes = [date, (minute << 26) | (second << 20) | microsecond].pack("VV")
    excess = (year - 1900 - stored_year).abs.digits(256).pack("C*")
    bytes << Marshal.dump(excess.size).byteslice(3..) << excess if year - 1900 != stored_year
    instance_variables.each { |name| Primitive.set_ivar(bytes, name, Primitive.get_ivar(self, name)) }
    Primitive.time_dump_nanosecond(bytes, nanosecond) if nanosecond != 0
    Primitive.set_ivar(bytes, :offset, utc_offset) unless utc?
    # The name is the same String for every Time, so Marshal writes it once.
    Primitive.set_ivar(bytes, :zone, Primitive.timezone_object?(@place) ? @place.name : zone&.dedup)
    bytes
  end
end

def Primitive.time_dump_nanosecond(bytes, nanosecond)
  Primitive.set_ivar(bytes, :nano_num, nanosecond.numerator)
  Primitive.set_ivar(bytes, :nano_den, nanosecond.denominator)
  packed_decimal = [nanosecond.floor.to_s.rjust(3, "0")].pack("H*").delete_suffix("\0")
  Primitive.set_ivar(bytes, :submicro, packed_decimal) if nanosecond >= 1
end

def Primitive.time_load(klass, bytes)
  bytes = Primitive.to_str(bytes)
  Primitive.raise(TypeError, "marshaled time format differ") if bytes.bytesize < 8
  date, clock = bytes.unpack("VV")
  return Primitive.new_time(klass, (date * 1_000_000_000) + (clock * 1000), nil) if date[31] == 0

  years, month = date[10, 4].divmod(12)
  seconds = Primitive.calendar_seconds(Primitive.time_load_year(bytes, date[14, 16]) + years, month + 1, date[5, 5],
                                       date[0, 5], clock[26, 6], clock[20, 6])
  seconds += Primitive.leap_seconds_before(seconds, clock[20, 6])
  instant = (seconds * 1_000_000_000) + (clock[0, 20] * 1000) + Primitive.time_load_nanosecond(bytes)
  time = Primitive.new_time(klass, instant, date[30] == 1 ? :utc : nil)
  Primitive.time_load_zone(time, Primitive.get_ivar(bytes, :offset), Primitive.get_ivar(bytes, :zone)) if date[30] == 0
  bytes.instance_variables.each { |name| Primitive.set_ivar(time, name, Primitive.get_ivar(bytes, name)) }
  time
end

def Primitive.time_load_year(bytes, stored_year)
  return stored_year + 1900 if bytes.bytesize == 8

  excess = Marshal.load("\x04\b\"".b << bytes.b.byteslice(8..)).reverse.unpack1("H*").to_i(16)
  stored_year + 1900 + (stored_year == 0 ? -excess : excess)
end

def Primitive.time_load_nanosecond(bytes)
  numerator = Primitive.get_ivar(bytes, :nano_num)
  denominator = Primitive.get_ivar(bytes, :nano_den)
  return Primitive.exact_number(numerator).quo(Primitive.exact_number(denominator)) if numerator && denominator

  packed_decimal = Primitive.get_ivar(bytes, :submicro)
  packed_decimal ? Primitive.to_str(packed_decimal).unpack1("H3").ljust(3, "0").to_i : 0
end

def Primitive.time_load_zone(time, offset, name)
  name = nil unless Primitive.kind_of?(name, String)
  zone = name && (Primitive.find_timezone(Primitive.class_of(time), name) rescue nil)
  return Primitive.time_relocate(time, zone) if zone
  return unless Primitive.exact?(offset) && offset.abs < 86_400

  Primitive.time_relocate(time, offset)
  Primitive.time_show(time, offset, false, name)
end

# frozen_string_literal: true

# The places that a Time can be in: how a zone argument names one, and what each says about an instant.

def Primitive.timezone_object?(place)
  !Primitive.nil?(place) && !Primitive.same?(place, :utc) && !Primitive.exact?(place)
end

# A timezone object needs only the one conversion that the caller is about to use.
def Primitive.time_place(klass, zone, conversion = :utc_to_local)
  return if Primitive.nil?(zone)
  return zone if !Primitive.integer?(zone) && Primitive.responds_to?(zone, conversion)

  name = Primitive.try_convert(zone, String, :to_str)
  return Primitive.checked_utc_offset(Primitive.exact_number(zone)) unless name

  Primitive.parse_utc_offset(name) || Primitive.find_timezone(klass, name) ||
    Primitive.raise(ArgumentError, '"+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: ' +
                                   name.b.force_encoding(Encoding::UTF_8))
end

def Primitive.find_timezone(klass, name)
  zone = Primitive.call_if_possible(klass, :find_timezone, name)
  Primitive.undefined?(zone) ? nil : zone
end

def Primitive.checked_utc_offset(offset)
  offset.abs < 86_400 ? offset : Primitive.raise(ArgumentError, "utc_offset out of range")
end

# [offset, whether it is daylight saving time, zone]
def Primitive.zone_facts(time)
  seconds = Primitive.time_seconds(time)
  place = Primitive.get_ivar(time, :place)
  return Primitive.local_zone(seconds) if Primitive.nil?(place)
  return [0, false, :UTC.name] if Primitive.same?(place, :utc)
  return [place, false, nil] if Primitive.exact?(place)

  local = place.utc_to_local(Primitive.utc_time(seconds))
  [Primitive.checked_utc_offset(Primitive.clock_reading(local) - seconds), false, place]
end

def Primitive.utc_time(seconds) = Primitive.new_time(Time, seconds * 1_000_000_000, :utc)

# What a timezone object answered, as seconds on a UTC clock that shows the same.
def Primitive.clock_reading(answer)
  return answer if Primitive.integer?(answer)
  return answer.to_i + answer.utc_offset if Primitive.kind_of?(answer, Time)

  fields = %i[year mon mday hour min sec].map do |name|
    Primitive.kind_of?(answer, Struct) ? answer[name] : answer.__send__(name)
  end
  Primitive.time_from_fields(Primitive.allocate(Time), fields, :utc, false).to_i
end

def Primitive.ask_timezone(time, question)
  utc = Primitive.utc_time(Primitive.time_seconds(time))
  answer = Primitive.call_if_possible(Primitive.time_view(time)[10], question, utc)
  Primitive.undefined?(answer) ? nil : answer
end

def Primitive.time_dst?(time)
  return Primitive.time_view(time)[9] unless Primitive.timezone_object?(Primitive.get_ivar(time, :place))

  Primitive.ask_timezone(time, :dst?) ? true : false
end

def Primitive.time_abbreviation(time)
  zone = Primitive.time_view(time)[10]
  return zone.to_s if Primitive.nil?(zone) || Primitive.kind_of?(zone, String)

  name = Primitive.ask_timezone(time, :abbr)
  name ||= zone.strftime("%Z", time.getutc) if Primitive.responds_to?(zone, :strftime)
  name ||= zone.name if Primitive.responds_to?(zone, :name)
  Primitive.to_s(name)
end

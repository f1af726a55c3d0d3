# frozen_string_literal: true

require_relative "../test_helper"

ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"

test "fields follow the Gregorian calendar, however far off" do
  assert_equal [59, 59, 23, 31, 12, 1969, 3, 365, false, "UTC"], Time.at(-1).utc.to_a
  assert_equal 951_782_400, Time.utc(2000, "feb", 29).to_i
  assert_equal Time.utc(1900, 3, 1), Time.utc(1900, 2, 29)
  far = Time.utc(10**20, 7, 4)
  assert_equal [10**20, 7, 4], [far.year, far.month, far.day]
  assert_raises(ArgumentError, "mon out of range") { Time.utc(2000, 13) }
end

test "arithmetic is exact" do
  time = Time.utc(2000) + Rational(1, 3)
  assert_equal [Rational(1, 3), 333_333_333], [time.subsec, time.nsec]
  assert_equal Time.utc(2000, 1, 1, 0, 0, 1), time + Rational(2, 3)
  assert_equal [0.33r, 0.34r, 0], [time.round(2), time.ceil(2), time.floor].map(&:subsec)
  assert_same 60.0, Time.at(90) - Time.at(30)
end

test "the local zone observes daylight saving time" do
  assert_equal([[-18_000, "EST", false], [-14_400, "EDT", true]],
               [1, 7].map { |month| Time.local(2023, month).then { [it.utc_offset, it.zone, it.dst?] } })
  assert_equal "2023-03-12 03:30:00 -0400", Time.local(2023, 3, 12, 2, 30).to_s
end

test "fixed offsets" do
  assert_equal "1970-01-01 05:30:00.5 +0530", Time.at(0.5, in: "+05:30").inspect
  assert_equal Time.utc(2020, 12, 24, 15), Time.new("2020-12-25 00:00:00 +09:00")
  assert Time.now(in: "Z").utc?
  assert_raises(ArgumentError) { Time.now(in: "+25:00") }
end

test "a timezone object converts in both directions" do
  zone = Object.new
  def zone.utc_to_local(time) = time + 3600
  def zone.local_to_utc(time) = time - 3600
  time = Time.new(2000, 1, 1, 12, 0, 0, zone)
  assert_equal [11, 13, zone], [time.getutc.hour, (time + 3600).hour, time.zone]
end

test "strftime" do
  time = Time.new(2021, 1, 3, 16, 5, 6.25r, "-03:30")
  assert_equal "2021-01-03 16:05:06.250 -03:30", time.strftime("%F %T.%L %:z")
  assert_equal "Sun January  3  4PM 003 2020-W53-7", time.strftime("%a %B %e %l%p %j %G-W%V-%u")
  assert_equal "3|    1|SUNDAY|0002021|%Q|%", time.strftime("%-d|%_5m|%^A|%7Y|%Q|%%")
  assert_equal "2021-01-03T16:05:06.25-03:30", time.xmlschema(2)
end

test "an allocated Time is refused" do
  assert_raises(TypeError) { Time.allocate.strftime("%Y") }
end

test "arithmetic on a subclass gives a Time" do
  time = Class.new(Time).at(0)
  assert_equal [Time], [time + 1, time - 1, time.round].map(&:class).uniq
end

test "the calendar holds for any year" do
  [-(10**20), -401, 0, 1969, 2400, 10**20].each do |year|
    time = Time.utc(year, 12, 31, 23, 59, 58)
    assert_equal [58, 59, 23, 31, 12, year], time.to_a.first(6)
    assert_equal [year + 1, 1], [(time + 2).year, (time + 2).yday]
  end
end

test "now calls neither new nor initialize" do
  klass = Class.new(Time) { def initialize = raise("called") }
  assert_equal 3600, klass.now(in: "+01:00").utc_offset
end

test "Time.new keeps a fraction of any length" do
  { "5" => 1r / 2, "000001" => 1r / (10**6), "1234567" => 1_234_567r / (10**7) }.each do |digits, fraction|
    assert_equal fraction, Time.new("2020-01-02 03:04:05.#{digits} UTC").subsec
  end
  assert_equal 1r / (10**12), Time.new("2020-01-02 03:04:05.000000000001 UTC", precision: 12).subsec
  assert_equal 9r / 10, Time.new("2020-01-02 03:04:05.99 UTC", precision: 1).subsec
end

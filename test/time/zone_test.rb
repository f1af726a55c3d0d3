# frozen_string_literal: true

require_relative "../test_helper"

def in_zone(name)
  before = ENV.fetch("TZ", nil)
  ENV["TZ"] = name
  yield
ensure
  ENV["TZ"] = before
end

test "a copy shows the zone of its original, and a sum the present one" do
  time = in_zone("AAA-9") { Time.local(2020) }
  in_zone("BBB-1") { assert_equal %w[AAA AAA BBB], [time.dup, time.getlocal, time + 1].map(&:zone) }
end

test "a Float of seconds is a Float of nanoseconds, divided" do
  time = Time.at(0, 977_018_930_433_727_433, :nsec)
  assert_equal [977_018_930.4337275] * 2, [time.to_f, time - Time.at(0)]
end

test "Time.new keeps second 60 in UTC until the day of the week is needed" do
  time = Time.new(2016, 12, 31, 23, 59, 60, "Z")
  assert_equal "2016-12-31 23:59:60 UTC", time.inspect
  assert_equal [0, "2017-01-01 00:00:00 UTC"], [time.wday, time.inspect]
end

if File.exist?("/usr/share/zoneinfo/right/Europe/Paris")
  test "a zone under right/ counts leap seconds" do
    in_zone("right/Europe/Paris") do
      leap = Time.utc(2008, 12, 31, 23, 59, 60)
      assert_equal [1_230_768_023, "00:59:60"], [leap.to_i, leap.getlocal.strftime("%T")]
      assert_equal 2, Time.local(2009, 1, 1, 1) - Time.local(2009, 1, 1, 0, 59, 59)
    end
  end
end

test "an offset has hours, and perhaps minutes and seconds, with or without colons" do
  offsets = %w[+09 -0930 +09:30 +093015 -09:30:15 A Y].map { Time.at(0, in: _1).utc_offset }
  assert_equal [32_400, -34_200, 34_200, 34_215, -34_215, 3600, -43_200], offsets
  assert(%w[-00:00 Z UTC].all? { Time.at(0, in: _1).utc? })
  ["", "+", "+9", "+09:", "+09:3", "+09:60", "+0930:15", "+09:3015", "+09:30:15:", "+24:00", "J", "0900"].each do |name|
    assert_raises(ArgumentError) { Time.at(0, in: name) }
  end
end

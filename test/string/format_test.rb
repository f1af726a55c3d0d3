# frozen_string_literal: true

require_relative "../test_helper"

def assert_formats(table)
  table.each { |(template, *values), text| assert_equal text, format(template, *values), template }
end

test "integers" do
  assert_formats ["%5d|%-5d|%05d", 42, 42, -42] => "   42|42   |-0042",
                 ["%+d % d %.3d", 1, 2, 3] => "+1  2 003",
                 ["%#x %#o %#b %X", 255, 8, 5, 255] => "0xff 010 0b101 FF",
                 ["%d %d", 2**70, "0x1f"] => "1180591620717411303424 31",
                 ["%d", -3.9] => "-3"
end

test "negative numbers outside base ten show their two's complement, unless they have a sign" do
  assert_formats ["%x %o %b", -255, -8, -5] => "..f01 ..70 ..1011",
                 ["%010x", -255] => "..ffffff01",
                 ["%+x", -255] => "-ff",
                 ["%x", -(2**64)] => "..f0000000000000000"
end

test "floats" do
  assert_formats ["%f %.2f %8.3f", 1.5, 2.345678, -1.0] => "1.500000 2.35   -1.000",
                 ["%e %.1E", 12_345.678, 0.00012] => "1.234568e+04 1.2E-04",
                 ["%g %g %#g", 100_000.0, 1e6, 1.0] => "100000 1e+06 1.00000",
                 ["%a", 0.75] => "0x1.8p-1",
                 ["%05f %+f", Float::INFINITY, Float::NAN] => "  Inf +NaN"
end

test "what is nearly a tie rounds to even" do
  assert_formats ["%.2f %.2f %.2f", 5.015, 5.025, 5.035] => "5.02 5.02 5.04"
end

test "%f keeps every digit of an Integer or a Rational" do
  assert_formats ["%.1f", 10**25] => "10000000000000000000000000.0", ["%.20f", 2/3r] => "0.66666666666666666667"
end

test "text is measured in characters" do
  assert_formats ["%3s|%-3s|%.2s", "é", :a, "éøü"] => "  é|a  |éø",
                 ["%p %c%c 100%%", "a", 0x20AC, "xyz"] => '"a" €x 100%'
end

test "arguments by position, by name, and for widths" do
  assert_formats ["%2$s %1$s", "a", "b"] => "b a",
                 ["%<count>03d %{name}", { count: 7, name: "x" }] => "007 x",
                 ["%*d|%*d|%.*f", 3, 1, -3, 2, 1, 0.25] => "  1|2  |0.2"
  assert_equal ["1 2", "[1]"], ["%d %d" % [1, 2], "%p" % [[1]]]
end

test "mistakes" do
  assert_raises(ArgumentError, "too few arguments") { format("%s %s", 1) }
  assert_raises(ArgumentError, "malformed format string - %y") { format("%y", 1) }
  assert_raises(ArgumentError, "unnumbered(1) mixed with numbered") { format("%1$s %s", 1) }
  assert_raises(ArgumentError, "width too big") { format("%99999999999d", 1) }
  assert_raises(TypeError) { format("%d", nil) }
  assert_equal :b, assert_raises(KeyError, "key<b> not found") { format("%<b>s", a: 1) }.key
end

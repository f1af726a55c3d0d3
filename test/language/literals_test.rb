require_relative "../test_helper"

test "integers keep their value on either side of each representation's limit" do
  literals = [1_073_741_823, 1_073_741_824, -1_073_741_825, 4_611_686_018_427_387_903, 4_611_686_018_427_387_904,
              -4_611_686_018_427_387_904, -4_611_686_018_427_387_905, 0x1_0000_0000_0000_0000]
  assert_equal [(2**30) - 1, 2**30, -(2**30) - 1, (2**62) - 1, 2**62, -(2**62), -(2**62) - 1, 2**64], literals
  assert_equal [Rational(3, 2), Complex(0, Rational(1, 4))], [1.5r, 0.25ri]
end

test "a literal Array, Hash or String is new each time" do
  make = -> { [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], { a: 1 }, "a" "b"] }
  make.call.each(&:clear)
  assert_equal [10, 1, 2], make.call.map(&:size)
end

test "long literals are built in order" do
  numbers = Array.new(300) { it }
  assert_equal numbers, eval("[#{numbers.map { it % 100 == 70 ? "*[#{it}]" : "0 + #{it}" }.join(", ")}]")
  assert_equal numbers, eval("{#{numbers.map { "#{it} => nil" }.join(", ")}}").keys
  assert_equal numbers.join, eval("\"#{numbers.map { "\#{#{it}}" }.join}\"")
end

test "escapes choose the encoding" do
  assert_equal Encoding::UTF_8, eval('"\u00e9"'.encode("US-ASCII")).encoding
  assert_equal Encoding::BINARY, eval('"\xff"'.encode("US-ASCII")).encoding
  assert_equal Encoding::US_ASCII, :plain.encoding
  assert_equal Encoding::EUC_JP, /#{1}/e.encoding
end

test "the magic comment freezes only strings without interpolation" do
  assert_equal [true, false], eval("# frozen_string_literal: true\n['a', \"a\#{1}\"]").map(&:frozen?)
end

test "a regexp with the o option interpolates once" do
  assert_equal([/1/, /1/], [1, 2].map { /#{it}/o })
end

test "defined? names what it finds and evaluates only receivers" do
  local = 0
  assert_equal ["local-variable", "method", "constant", "assignment", "expression", "self"],
               [defined?(local), defined?(local + 1), defined?(File::Stat), defined?(local = 1), defined?([1]),
                defined?(self)]
  assert_equal [nil] * 6,
               [defined?(@unset), defined?($unset), defined?(Unset::Name), defined?(1.puts), defined?(p(unset)),
                defined?(raise.anything)]
  assert_equal 0, local
end

test "empty keywords add nothing to an Array" do
  none = {}
  some = { a: 1 }
  assert_equal [[], [1], [1, { a: 1 }], [2, {}]], [[**none], [1, **none], [*[1], **none, **some], [2, none]]
end

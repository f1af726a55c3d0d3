# frozen_string_literal: false

# String and Hash operations that compiled code does by itself, or without a frame.
require_relative "warm_up"

test "a literal that is only read is still a String of its own" do
  table = { "name" => 1 }
  look_up = lambda do |hash|
    key = "name"
    [hash[key], hash.key?(key), hash.fetch(key, :none)].tap { key << "s" } << hash[key] << key
  end
  assert_equal([1, true, 1, nil, "names"], warm_up { look_up.call(table) })
  assert_equal [nil, false, :none, nil, "names"], look_up.call(table.dup.compare_by_identity)
  assert_equal ["NAME", false, :none, "NAMES", "names"], look_up.call(Hash.new { |_, key| key.upcase })
end

test "a default proc gets a literal key that it may change" do
  read = ->(hash) { hash["a"] }
  warm_up { read.call({ "a" => 1 }) }
  changing = Hash.new { |_, key| key << "!" }
  assert_equal %w[a! a!], [read.call(changing), read.call(changing)]
end

test "a literal is changed later in a loop" do
  count = lambda do
    text = "a"
    (1..3).count { (text == "a").tap { text.replace("b") } }
  end
  assert_equal 1, warm_up(&count)
end

test "keys of every kind reach one lookup" do
  twin = Struct.new(:value)
  object = Object.new
  keys = [:a, 1, 0.0, "text", "é", object, String, twin.new(1), [1], 2**70]
  table = keys.each_with_index.to_h
  find = ->(key) { [table[key], table.key?(key), table.fetch(key, :none)] }
  warm_up { find.call(:a) }
  others = [:a, 1, -0.0, "text".b, "é".dup, object, String, twin.new(1), [1], 2**70]
  assert_equal(Array.new(10) { [it, true, it] }, warm_up { others.map(&find) })
  assert_equal [[nil, false, :none]] * 2, ["é".b, Object.new].map(&find)
end

test "comparing with a short literal heeds encodings and types" do
  matches = ->(text) { [text == "a", "" == text, "é" == text, text != "ab"] } # rubocop:disable Style/YodaCondition
  warm_up { matches.call("abc"[0]) }
  texts = ["a", "a".b, "a".dup.force_encoding("UTF-16LE"), "".encode("UTF-16LE"), "é", "é".b, "ab", nil]
  expected = [[true, false, false, true], [true, false, false, true], [false, false, false, true],
              [false, true, false, true], [false, false, true, true], [false, false, false, true],
              [false, false, false, false], [false, false, false, true]]
  assert_equal(expected, warm_up { texts.map(&matches) })
end

test "setbyte keeps a String's validity, and those that share its bytes, right" do
  original = ("a" * 300).freeze
  change = lambda do |text, byte|
    before = text.length
    text.setbyte(1, byte)
    [before, text.getbyte(1), text.ascii_only?, text.valid_encoding?, text.length]
  end
  assert_equal([300, 98, true, true, 300], warm_up { change.call(original.dup, 98 + 256) })
  assert_equal([300, 255, false, false, 300], warm_up { change.call(original.dup, -1) })
  assert_equal([1, 97, false, false, 2], warm_up { change.call("é".dup, 97) })
  assert_equal "a" * 300, original
  assert_raises(FrozenError) { change.call(original, 1) }
  assert_raises(IndexError) { change.call("a".dup, 1) }
end

test "the length follows appends" do
  measure = ->(text, tail) { [text.length, (text << tail).length, text[-1], text[9]] }
  assert_equal([2, 3, "c", nil], warm_up { measure.call("ab".dup, "c") })
  assert_equal([2, 3, "é", nil], warm_up { measure.call("ab".dup, "é") })
  assert_equal [2, 3, "c", nil], measure.call("ab".dup, 99)
  assert_raises(Encoding::CompatibilityError) { measure.call("é".dup, "\xff".b) }
  assert_raises(FrozenError) { measure.call("ab".freeze, "c") }
end

test "dup copies defaults, and calls hooks that come later" do
  output, = run_ruby("-e", <<~RUBY)
    def copies(hash, array) = [hash.dup[:none], array.dup]
    hash = Hash.new { :default }
    100_000.times { copies(hash, [1]) }
    p copies(hash, [1]), copies(hash, [0] * 500)[1].size
    Array.prepend(Module.new { def initialize_copy(_) = replace([:hooked]) })
    p copies(hash, [1])
  RUBY
  assert_equal "[:default, [1]]\n500\n[:default, [:hooked]]\n", output
end

test "Array.new takes any size" do
  make = ->(size) { [Array.new(size), Array.new(size, 1), Array.new(size) { it }].map(&:last) }
  warm_up { make.call(2) }
  expected = [[nil] * 3, [nil, 1, 10], [nil, 1, 11], [nil, 1, 199_999], [nil, 1, 1]]
  assert_equal expected, [0, 11, 12, 200_000, 2.5].map(&make)
  assert_raises(ArgumentError) { make.call(-1) }
end

test "chomp heeds a separator that changes, and a frozen receiver" do
  trim = ->(text) { [text.chomp, text.chomp!, text] }
  assert_equal(%w[a a a], warm_up { trim.call("a\r\n".dup) })
  assert_equal [["a", nil, "a"], ["a\n"] * 3], ["a", "a\n\n"].map { trim.call(it.dup) }
  assert_raises(FrozenError) { trim.call("a\n".freeze) }
  $/ = "b" # rubocop:disable Style/SpecialGlobalVars
  assert_equal [%w[a a a], ["a\n", nil, "a\n"]], ["ab", "a\n"].map { trim.call(it.dup) }
ensure
  $/ = "\n" # rubocop:disable Style/SpecialGlobalVars
end

test "changing a literal starts to warn once that is turned on" do
  output, errors, = run_ruby("-e", <<~'RUBY')
    def change = ["a" << "b", "c\n".chomp!]
    3000.times { change.then { sleep 0.002 if rand(1000).zero? } }
    Warning[:deprecated] = true
    p change
  RUBY
  assert_equal [%(["ab", "c"]\n), 2], [output, errors.scan("will be frozen").size]
end

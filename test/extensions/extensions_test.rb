# frozen_string_literal: true

require_relative "../test_helper"

test "an extension builds with mkmf, and loads" do
  with_temp_dir do |folder|
    output = IO.popen([ruby_executable, "#{__dir__}/sample/extconf.rb"], chdir: folder, err: %i[child out], &:read)
    output += IO.popen(["make", "install", "sitearchdir=#{folder}/out"], chdir: folder, err: %i[child out], &:read)
    assert $?.success?, output
    assert_match(/checking for rb_no_such_function\(\)\.\.\. no/, output)
    assert require("#{folder}/out/sample")
    refute require("#{folder}/out/sample.so")
  end
end

test "arguments" do
  block = proc {}
  assert_equal [1, nil, [], 2, nil, nil], Sample.scan(1, 2)
  assert_equal [1, 2, [3, 4], 5, { a: 6 }, block], Sample.scan(1, 2, 3, 4, 5, a: 6, &block)
  assert_equal [1, nil, [], { a: 6 }, nil, nil], Sample.scan(1, { a: 6 })
  assert_raises(ArgumentError, "wrong number of arguments (given 1, expected 2+)") { Sample.scan(1) }
  assert_raises(ArgumentError, "wrong number of arguments (given 1, expected 2)") { Sample.add(1) }
  assert_equal [2, -1], [Sample.method(:add).arity, Sample.method(:scan).arity]
end

test "numbers and formats" do
  assert_equal [3, "ab"], [Sample.add(1, 2), Sample.add("a", "b")]
  assert_equal [(2**64) - 1] * 2, [Sample.widen(-1), Sample.widen((2**64) - 1)]
  assert_raises(RangeError) { Sample.widen(2**64) }
  assert_raises(TypeError) { Sample.widen("1") }
  assert_equal "7  |  2.2|a|:a", Sample.describe(:a)
end

test "every kind of jump crosses C, which can stop it and send it on" do
  %i[with_cleanup intercept].zip([:cleanup, true]) do |name, entry|
    log = []
    assert_raises(IOError) { Sample.send(name, log) { raise IOError } }
    assert_equal 1, catch(:tag) { Sample.send(name, log) { throw :tag, 1 } }
    assert_equal 2, Sample.send(name, log) { break 2 }
    assert_equal 3, -> { Sample.send(name, log) { return 3 } }.call
    Thread.new { Sample.send(name, log) { Thread.exit } }.join
    assert_equal [entry] * 5, log
  end
end

test "blocks written in C, and Enumerators that switch fibers inside it" do
  assert_equal 4, Sample.first_above(1.., 3)
  numbers = Array.new(2) { Sample.count_up(3) }
  assert_equal [0, 0, 1, 1, 2, 2], Array.new(3) { numbers.map(&:next) }.flatten
end

test "backtraces pass through C, from compiled code too" do
  def through_c(depth) = depth.zero? ? caller_locations(0, 6).map(&:base_label) : Sample.count_up(1) { return through_c(depth - 1) }
  assert_equal [%w[through_c through_c count_up through_c through_c count_up]], Array.new(3000) { through_c(2) }.uniq
end

test "a String's bytes" do
  assert_equal ("a".."z").to_a.join * 20, Sample.letters(520)
  text = "x" * 1000
  assert_equal 1000, Sample.c_length(text)
  assert_equal [600, 216], [Sample.c_length(text[400..]), Sample.c_length(("y" * 216).freeze)]
  assert_equal 999, Sample.c_length(text.chop!)
  assert_equal 1000, Sample.c_length(text << "z")
  assert Sample.stays_put("x" * 500) { it.dup }
end

test "old objects keep what C stores in them without a barrier" do
  box = Sample::Box.new
  array = Array.new(20)
  4.times { GC.start }
  box.put("kept" * 20)
  Sample.fill(array) { |index| GC.start(full_mark: false) || (index.to_s * 30) }
  Array.new(5000) { "other" * 16 }
  assert_equal "kept" * 20, box.get
  assert_equal Array.new(20) { it.to_s * 30 }, array
end

test "wrapped structures are checked, inherited and freed" do
  assert_raises(TypeError, "wrong argument type String (expected box)") { Sample.open_box("") }
  assert_equal 1, Class.new(Sample::Box).new.tap { it.put(1) }.get
  1000.times { Sample::Box.new }
  GC.start
  assert Sample.count_freed > 500
end

test "one thread at a time runs an extension" do
  before = Sample.bump
  Array.new(4) { Thread.new { 2000.times { Sample.bump } } }.each(&:join)
  assert_equal before + 8001, Sample.bump
end

test "blocking regions can be interrupted, and can call back" do
  thread = Thread.new { assert_raises(IOError) { Sample.wait_until_interrupted } }
  Thread.pass until thread.status == "sleep"
  GC.start
  thread.raise(IOError)
  thread.join
  assert_equal "aa", Sample.yield_from_region("a") { |text| GC.start || (text * 2) }
end

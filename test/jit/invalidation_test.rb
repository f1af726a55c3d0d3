# frozen_string_literal: true

require_relative "warm_up"

test "an inlined method is redefined" do
  klass = Class.new { def size = 1 }
  object = klass.new
  measure = -> { object.size + 1 }
  assert_equal 2, warm_up(&measure)
  klass.prepend(Module.new { def size = super + 10 })
  assert_equal 12, warm_up(&measure)
  def object.size = 100
  assert_equal 101, measure.call
end

test "a method is redefined in the middle of the loop that calls it" do
  klass = Class.new { def step = 1 }
  object = klass.new
  total = 0
  200_000.times do |index|
    klass.prepend(Module.new { def step = 3 }) if index == 150_000
    total += object.step
  end
  assert_equal 300_000, total
end

test "a constant changes while a fiber waits in code that read it" do
  home = Module.new
  home.const_set(:LIMIT, 1)
  fiber = Fiber.new { loop { Fiber.yield(home::LIMIT) } }
  assert_equal(1, warm_up { fiber.resume })
  home.send(:remove_const, :LIMIT)
  home.const_set(:LIMIT, 2)
  assert_equal 2, fiber.resume
end

test "an operator is redefined" do
  output, = run_ruby("-W0", "-e", <<~RUBY)
    def add(left, right) = left + right
    100_000.times { add(it, 1) }
    class Integer; def +(other) = :plus; end
    p add(1, 2)
  RUBY
  assert_equal ":plus\n", output
end

test "a TracePoint sees code that was compiled before it" do
  object = Class.new { def work = 1 }.new
  run = -> { object.work }
  warm_up(&run)
  calls = []
  TracePoint.new(:call) { calls << it.method_id }.enable(&run)
  assert_equal [:work], calls
end

test "an object is frozen after its writer was compiled" do
  object = Class.new { attr_accessor :count }.new
  list = []
  write = -> { object.count = 1 }
  append = -> { (list << 1).pop }
  [write, append].each { warm_up(&it) }
  [object, list].each(&:freeze)
  assert_raises(FrozenError, &write)
  assert_raises(FrozenError, &append)
end

class Counted
  def self.counted? = defined?(@@count)
  def self.count = (@@count ||= 0) # rubocop:disable Style/ClassVars
end

test "a class variable is defined only until it is removed" do
  assert_nil(warm_up { Counted.counted? })
  assert_equal [0, "class variable"], (warm_up { [Counted.count, Counted.counted?] })
  Counted.remove_class_variable(:@@count)
  assert_equal [nil, 0], [Counted.counted?, Counted.count]
end

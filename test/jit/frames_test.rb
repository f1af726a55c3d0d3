# frozen_string_literal: true

require_relative "warm_up"

class Pair
  attr_reader :left, :right

  def initialize(left, right)
    @left = left
    @right = right
  end

  def +(other) = Pair.new(@left + other.left, @right + other.right)
end

def innermost(fails) = fails ? raise(ArgumentError) : 1
def middle(fails) = [fails].map { innermost(it) }
def outermost(fails) = middle(fails).first
def descend(depth) = depth == 0 ? 0 : descend(depth - 1) + 1
def peek(&block) = block.binding.local_variable_get(:secret)

def first_above(limit, rows, log)
  rows.each do |row|
    row.each { return it if it > limit }
  ensure
    log << row.size
  end
  nil
end

test "a backtrace shows the frames that were inlined" do
  warm_up { outermost(false) }
  labels = assert_raises(ArgumentError) { outermost(true) }.backtrace_locations.first(5).map(&:label)
  assert_equal ["Object#innermost", "block in Object#middle", "Array#map", "Object#middle", "Object#outermost"], labels
end

test "endless recursion in compiled code raises" do
  warm_up { descend(10) }
  assert_raises(SystemStackError) { descend(-1) }
  assert_raises(SystemStackError) { Fiber.new { descend(-1) }.resume }
  assert_equal 1000, descend(1000)
end

test "an object that was optimised away is whole and single after an exit" do
  build = lambda do |number|
    pair = Pair.new(1, 2.5)
    both = [pair, pair]
    sum = number + 1
    [sum, both[0].equal?(both[1]), both[0].right]
  end
  warm_up { build.call(1) }
  assert_equal [2.5, true, 2.5], build.call(1.5)
end

test "an object that is carried around a loop keeps its fields" do
  step = Pair.new(1, 0.5)
  total = Pair.new(0, 0.0)
  100_000.times { |index| total += index == 90_000 ? Pair.new(2**70, 0.5) : step }
  assert_equal [(2**70) + 99_999, 50_000.0], [total.left, total.right]
end

test "return and break pass through ensure" do
  assert_equal([5, [2, 3]], warm_up { [first_above(4, [[1, 2], [3, 5, 9], [7]], log = []), log] })
  assert_equal(30, warm_up { 10.times { break it * 10 if it == 3 } })
end

test "a callee reaches the variables of a block's scope" do
  keep = lambda do |secret|
    secret += 1
    peek { nil }
  end
  assert_equal(5, warm_up { keep.call(4) })
end

test "an eval that is reached by a computed name reads and writes variables, and returns" do
  object = Class.new do
    def run(name, code)
      total = 1
      [2].each do |step|
        send(name, code)
        total += 1
      end
      total
    end
  end.new
  assert_equal(2, warm_up { object.run(:equal?, "") })
  assert_equal [21, :early], [object.run(:eval, "total = step * 10"), object.run("instance_eval", "return :early")]
end

test "each iteration's Proc has its own variable" do
  assert_equal([0, 1, 4], warm_up { Array.new(3) { |index| -> { index * index } }.map(&:call) })
end

test "another thread stops a loop that calls nothing" do
  started = Queue.new
  thread = Thread.new do
    started << true
    count = 0
    loop { count += 1 }
  end
  started.pop
  sleep 0.05
  assert_same thread, thread.kill.join
end

test "a forked child runs and changes compiled code alone" do
  klass = Class.new { def answer = 1 }
  object = klass.new
  ask = -> { object.answer }
  warm_up(&ask)
  child = fork do
    klass.prepend(Module.new { def answer = 7 })
    exit!(warm_up(&ask))
  end
  assert_equal [7, 1], [Process.wait2(child).last.exitstatus, ask.call]
end

class Ordered
  attr_reader :first, :second

  def initialize(number, swaps)
    if swaps
      @second = 2
      @first = 1
    else
      @first = 1
      @second = 2
    end
    @sum = number + 1
  end
end

test "an object that is made at an exit has its variables, in whichever order they were set" do
  read = ->(number, swaps) { Ordered.new(number, swaps).then { (it.first * 10) + it.second } }
  warm_up { [read.call(1, true), read.call(1, false)] }
  assert_equal [12, 12], [read.call(0.5, true), read.call(0.5, false)]
end

test "the backtrace of an endless recursion has both ends, however small the frames are" do
  warm_up { descend(10) }
  error = assert_raises(SystemStackError) { descend(-1) }
  assert_equal "Object#descend", error.backtrace_locations.first(3).last.label
  assert_equal caller(0).last, error.backtrace.last
  assert error.backtrace.size < 15_000
end

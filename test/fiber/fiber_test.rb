# frozen_string_literal: true

require_relative "../test_helper"

test "values pass both ways" do
  fiber = Fiber.new { |first, last:| [first, last, Fiber.yield(1, 2), Fiber.yield] }
  assert_equal [[1, 2], nil], [fiber.resume(:a, last: :b), fiber.resume(3, 4)]
  assert_equal [[:a, :b, [3, 4], 5], false], [fiber.resume(5), fiber.alive?]
end

test "only a suspended fiber of this thread can be resumed" do
  assert_raises(FiberError) { Fiber.new { 1 }.tap(&:resume).resume }
  assert_raises(FiberError) { Fiber.new { Fiber.current.resume }.resume }
  assert_raises(FiberError) { Thread.new { Fiber.new { 1 } }.value.resume }
  assert_raises(FiberError) { Fiber.yield }
end

test "exceptions cross in both directions" do
  assert_raises(IOError, "inside") { Fiber.new { raise IOError, "inside" }.resume }
  fiber = Fiber.new do
    Fiber.yield
  rescue IOError => e
    e.message
  end
  fiber.resume
  assert_equal "outside", fiber.raise(IOError, "outside")
end

test "break and throw stay inside their fiber" do
  assert_raises(LocalJumpError) { Fiber.new { break }.resume }
  assert_raises(UncaughtThrowError) { catch(:out) { Fiber.new { throw :out }.resume } }
end

test "kill runs ensure" do
  log = []
  fiber = Fiber.new do
    Fiber.yield
  ensure
    log << :ensure
  end
  fiber.resume
  assert_equal [false, [:ensure]], [fiber.kill.alive?, log]
end

test "transfer goes to any fiber" do
  root = Fiber.current
  second = Fiber.new { |value| root.transfer(value + 1) }
  assert_equal 3, Fiber.new { |value| second.transfer(value + 1) }.transfer(1)
end

test "storage is copied into new fibers" do
  Fiber[:key] = 1
  assert_equal [2, 1], [Fiber.new { Fiber[:key] += 1 }.resume, Fiber[:key]]
end

test "each fiber has its own $!" do
  raise IOError
rescue IOError => e
  assert_equal [nil, e], [Fiber.new { $! }.resume, $!]
end

test "endless recursion in a fiber raises" do
  recurse = -> { recurse.call }
  assert_raises(SystemStackError) { Fiber.new(&recurse).resume }
end

test "suspended fibers keep their objects, and abandoned ones are collected" do
  kept = Array.new(20) { |index| Fiber.new { ["held #{index}", Fiber.yield] }.tap(&:resume) }
  3000.times { Fiber.new { Fiber.yield }.resume }
  GC.start
  assert_equal (Array.new(20) { |index| ["held #{index}", 1] }), (kept.map { |fiber| fiber.resume(1) })
end

test "an Enumerator steps through a fiber" do
  numbers = Enumerator.new { |yielder| (yielder << 1 << 2) && :done }
  assert_equal [1, 2, 2], [numbers.next, numbers.peek, numbers.next]
  assert_equal :done, assert_raises(StopIteration) { numbers.next }.result
  assert_equal 1, numbers.rewind.next
end

test "Fiber.new ignores arguments, unless there are keywords too" do
  assert_equal [], Fiber.new(1, 2) { |*arguments| arguments }.resume
  assert_raises(ArgumentError) { Fiber.new(1, blocking: true) { nil } }
end

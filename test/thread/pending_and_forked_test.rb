# frozen_string_literal: true

require_relative "../test_helper"

test "a pending interrupt arrives inside the block that unmasks it" do
  steps = []
  Thread.handle_interrupt(IOError => :never) do
    Thread.current.raise IOError
    assert_raises(IOError) { Thread.handle_interrupt(IOError => :immediate) { steps << :entered and sleep } }
    Thread.current.raise IOError
    assert_raises(IOError) { Thread.handle_interrupt(IOError => :immediate) { steps << :again } }
  end
  assert_equal %i[entered again], steps
end

test "nobody waits for a queue in a fork's child" do
  queue = Queue.new
  waiter = Thread.new { queue.pop }
  Thread.pass until waiter.stop?
  assert Process.wait2(fork { exit!(queue.num_waiting) })[1].success?
  queue.close
  waiter.join
end

test "the fiber that forks is the child's root" do
  assert_equal "parent\n", run_ruby("-e", "Process.wait(Fiber.new { fork }.resume); puts :parent")[0]
end

test "a queue must be initialized" do
  assert_raises(TypeError) { Queue.allocate.push(1) }
  assert_raises(TypeError) { SizedQueue.allocate.pop }
end

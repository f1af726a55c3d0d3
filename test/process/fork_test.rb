# frozen_string_literal: true

require_relative "../test_helper"

test "a child that is forked while threads allocate can use threads itself" do
  started = Queue.new
  busy = Array.new(2) { Thread.new { started.push(true) && loop { Array.new(100, &:to_s) } } }
  busy.each { started.pop }
  statuses = Array.new(3) do
    child = fork { exit!(Array.new(4) { Thread.new { GC.start || 1 } }.sum(&:value)) }
    Process.wait2(child).last.exitstatus
  end
  busy.each(&:kill).each(&:join)
  assert_equal [4] * 3, statuses
end

test "so can one that is forked while threads sleep" do
  queue = Queue.new
  sleepers = [Thread.new { sleep }, Thread.new { queue.pop }, Thread.new { sleep 1000 }]
  Thread.pass until sleepers.all?(&:stop?)
  child = fork { exit!(Array.new(3) { Thread.new { sleep(0.001) && 1 } }.sum(&:value)) }
  assert_equal 3, Process.wait2(child).last.exitstatus
ensure
  sleepers.each(&:kill).each(&:join)
end

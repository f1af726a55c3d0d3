# frozen_string_literal: true

require "monitor"
require_relative "../test_helper"

TIME_SLICE = 0.1
MUTEX_METHODS = %i[lock try_lock unlock].freeze
MONITOR_METHODS = %i[enter try_enter exit].freeze

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

def compute(steps)
  sum = 0
  sum += (steps -= 1) % 7 while steps > 0
  sum
end

def together(count)
  start = Queue.new
  threads = Array.new(count) { |number| Thread.new { start.pop || yield(number) } }
  start.close
  threads.map(&:value)
end

# Whether a thread found its second lock taken, which is where one that waited for it could deadlock.
def meet_in_ring?(locks, steps, (lock, try_lock, unlock))
  together(4) do |number|
    outer, inner = locks.rotate(number)
    20.times.count do
      outer.public_send(lock)
      compute(steps)
      has_inner = inner.public_send(try_lock)
      inner.public_send(unlock) if has_inner
      outer.public_send(unlock)
      !has_inner
    end
  end.sum > 0
end

# The end of a time slice may bring that about, and so may the first reversal of the order.
def assert_seldom(&)
  start = now
  count = 60.times.count(&)
  assert count <= 1 + ((now - start) / TIME_SLICE), "#{count} of 60 rounds"
end

# Threads start to run in parallel once they have kept each other waiting.
warm_until = now + 0.3
together(2) { compute(10_000) while now < warm_until }

test "threads that lock two mutexes in opposite orders seldom meet" do
  locks = Array.new(2) { Mutex.new }
  assert_seldom { meet_in_ring?(locks, 5000, MUTEX_METHODS) }
end

test "threads that lock three monitors in a ring seldom meet" do
  locks = Array.new(3) { Monitor.new }
  assert_seldom { meet_in_ring?(locks, 5000, MONITOR_METHODS) }
end

test "threads that lock new mutexes in opposite orders seldom meet" do
  assert_seldom { meet_in_ring?(Array.new(2) { Mutex.new }, 1000, MUTEX_METHODS) }
end

def related_mutexes
  locks = Array.new(2) { Mutex.new }
  locks.permutation { |outer, inner| outer.synchronize { inner.lock.unlock } }
end

steps = { "sleeps" => -> { sleep 0.001 }, "passes" => -> { Thread.pass }, "computes" => -> { compute(100) } }
steps.each do |verb, step|
  test "a thread that #{verb} inside one mutex lets another lock a related one" do
    first, second = related_mutexes
    is_done = false
    other = nil
    first.synchronize do
      other = Thread.new { second.synchronize { is_done = true } }
      step.call until is_done
    end
    assert_equal true, other.value
  end
end

test "a thread that dies inside a mutex lets another lock a related one" do
  first, second = related_mutexes
  Thread.new { first.lock }.join
  assert_equal(:entered, second.synchronize { first.synchronize { :entered } })
end

test "a thread that waits for a related mutex to be unlocked is not asleep" do
  first, second = related_mutexes
  statuses = []
  first.synchronize do
    other = Thread.new { second.synchronize { nil } }
    statuses |= [other.status] while other.alive?
  end
  assert_equal [], statuses - ["run", false]
end

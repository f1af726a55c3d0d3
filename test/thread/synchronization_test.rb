# frozen_string_literal: true

require_relative "../test_helper"

def sleeping_thread(&) = Thread.new(&).tap { |thread| Thread.pass until thread.stop? }

test "a Mutex lets one thread in at a time" do
  mutex = Mutex.new
  total = 0
  add = proc do
    before = total
    Thread.pass
    total = before + 1
  end
  Array.new(4) { Thread.new { 50.times { mutex.synchronize(&add) } } }.each(&:join)
  assert_equal [200, false], [total, mutex.locked?]
end

test "a Mutex knows its owner" do
  mutex = Mutex.new
  assert_raises(ThreadError) { mutex.unlock }
  mutex.synchronize do
    assert_raises(ThreadError, "deadlock; recursive locking") { mutex.lock }
    assert_equal [false, false], Thread.new { [mutex.owned?, mutex.try_lock] }.value
  end
end

test "an exception, or the death of its owner, frees a Mutex" do
  mutex = Mutex.new
  assert_raises(IOError) { mutex.synchronize { raise IOError } }
  Thread.new { mutex.lock }.join
  assert mutex.try_lock
end

test "a ConditionVariable wakes its waiters with the Mutex held" do
  mutex = Mutex.new
  condition = ConditionVariable.new
  threads = Array.new(3) { sleeping_thread { mutex.synchronize { condition.wait(mutex) && mutex.owned? } } }
  condition.signal
  assert threads[0].value
  assert threads[1].alive?
  condition.broadcast
  assert threads.all?(&:value)
end

test "a Queue hands items over in order until it is closed" do
  queue = Queue.new([0])
  consumer = sleeping_thread { Enumerator.produce { queue.pop }.take_while(&:itself) }
  assert_equal 1, queue.num_waiting
  (1..3).each { |item| queue << item }
  queue.close
  assert_equal [0, 1, 2, 3], consumer.value
  assert_raises(ClosedQueueError) { queue << 4 }
end

test "an empty Queue need not block" do
  assert_nil Queue.new.pop(timeout: 0.01)
  assert_raises(ThreadError, "queue empty") { Queue.new.pop(true) }
end

test "a full SizedQueue holds its producer back" do
  queue = SizedQueue.new(2)
  producer = sleeping_thread { 5.times { |item| queue << item } }
  assert_equal [2, nil], [queue.size, queue.push(9, timeout: 0)]
  assert_equal [0, 1, 2, 3, 4], (Array.new(5) { queue.pop })
  producer.join
end

test "a Monitor can be entered again by its owner alone" do
  monitor = Monitor.new
  assert_equal false, (monitor.synchronize { monitor.synchronize { Thread.new { monitor.try_enter }.value } })
  refute monitor.mon_locked?
end

test "MonitorMixin gives an object a lock and conditions" do
  require "monitor"
  box = [].extend(MonitorMixin)
  filled = box.new_cond
  reader = sleeping_thread { box.synchronize { filled.wait_while { box.empty? } || box.shift } }
  box.synchronize { box.push(7) && filled.signal }
  assert_equal 7, reader.value
  assert_raises(ThreadError) { filled.signal }
end

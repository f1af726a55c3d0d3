# frozen_string_literal: true

require_relative "../test_helper"

Thread.report_on_exception = false

def sleeping_thread(&) = Thread.new(&).tap { |thread| Thread.pass until thread.stop? }

test "a thread takes arguments and gives a value" do
  thread = Thread.new(1, 2) { |left, right| [left + right, Thread.current] }
  assert_equal [3, thread], thread.value
  assert_equal [false, false], [thread.status, thread.alive?]
  assert_raises(ThreadError) { Thread.new }
  assert_raises(ThreadError) { Thread.current.join }
end

test "join raises what the thread died of" do
  thread = Thread.new { raise IOError, "lost" }
  assert_raises(IOError, "lost") { thread.join }
  assert_nil thread.status
end

test "a sleeping thread is woken, or outlasts a join" do
  thread = sleeping_thread { sleep && :woken }
  assert_equal ["sleep", nil], [thread.status, thread.join(0.01)]
  assert_equal :woken, thread.wakeup.value
end

test "raise and kill reach a sleeping thread and run its ensure" do
  log = []
  raised, killed = Array.new(2) do
    sleeping_thread do
      sleep
    rescue IOError => e
      log << e.message
    ensure
      log << :ensure
    end
  end
  raised.raise(IOError, "stop")
  raised.join
  assert_nil killed.kill.value
  assert_equal ["stop", :ensure, :ensure], log
end

test "a busy thread lets others run, and can be killed" do
  started = false
  thread = Thread.new { started = true while true }
  nil until started
  refute thread.kill.join.alive?
end

test "handle_interrupt holds an exception back" do
  log = []
  gate = Queue.new
  thread = sleeping_thread do
    Thread.handle_interrupt(IOError => :never) { log << gate.pop << Thread.pending_interrupt? }
    log << :too_far
  end
  thread.raise(IOError)
  gate << :through
  assert_raises(IOError) { thread.join }
  assert_equal [:through, true], log
end

test "[] belongs to the fiber, and thread variables to the thread" do
  thread = Thread.new do
    Thread.current[:local] = 1
    Thread.current.thread_variable_set(:wide, 2)
    Fiber.new { [Thread.current[:local], Thread.current.thread_variable_get(:wide)] }.resume
  end
  assert_equal [[nil, 2], 1, nil], [thread.value, thread[:local], Thread.current[:local]]
end

test "threads lose no change to a collection that they share" do
  array = []
  hash = {}
  string = +""
  threads = Array.new(4) do |number|
    Thread.new do
      500.times do |index|
        array << "#{number} #{index}"
        hash[[number, index]] = index
        string << "ab"
        Thread.pass if index % 50 == 0
      end
    end
  end
  threads.each(&:join)
  GC.start
  assert_equal [2000, 2000, "ab" * 2000], [array.uniq.size, hash.size, string]
end

test "the stack of a waiting thread keeps its objects" do
  gate = Queue.new
  thread = sleeping_thread { ["held".dup, gate.pop] }
  GC.start
  2000.times { |index| "filler #{index}" }
  gate << 1
  assert_equal ["held", 1], thread.value
end

test "endless recursion in a thread raises" do
  recurse = -> { recurse.call }
  assert_raises(SystemStackError) { Thread.new(&recurse).join }
end

test "a deadlock is fatal" do
  _, errors, status = run_ruby("-e", "Thread.new { Queue.new.pop }.join")
  assert_match "No live threads left. Deadlock?", errors
  assert_equal 1, status.exitstatus
end

test "an exception from another thread does not take what the target is rescuing as its cause" do
  thread = Thread.new do
    raise "first"
  rescue RuntimeError
    begin
      sleep
    rescue RuntimeError => e
      e
    end
  end
  Thread.pass until thread.stop?
  thread.raise
  assert_equal ["", nil], [thread.value.message, thread.value.cause]
end

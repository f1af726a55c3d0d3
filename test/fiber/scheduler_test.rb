# frozen_string_literal: true

require_relative "../test_helper"
require_relative "scheduler"
require "monitor"
require "socket"
require "timeout"

Warning[:experimental] = false

# Defines optional hooks that record their arguments, and then run as a blocking fiber would.
def hooks(**bodies)
  Module.new do
    bodies.each do |name, body|
      define_method(name) do |*arguments|
        calls << [name, *arguments]
        Fiber.blocking { body.call(*arguments) }
      end
    end
  end
end

test "a scheduler needs its four hooks, and only non-blocking fibers use it" do
  assert_raises(ArgumentError, "Scheduler must implement #block") { Fiber.set_scheduler(Object.new) }
  assert_raises(RuntimeError, "No scheduler is available!") { Fiber.schedule { nil } }
  scheduler = TestScheduler.run do
    assert_same Fiber.scheduler, Fiber.current_scheduler
    assert_nil(Fiber.blocking { Fiber.current_scheduler })
    assert_nil Thread.new { Fiber.scheduler }.tap { |thread| Fiber.blocking { thread.join } }.value
  end
  assert_equal [:close], scheduler.names
end

test "a scheduler is closed when it is replaced, and before the exit handlers" do
  assert_equal [:scheduler_close], TestScheduler.run(hooks(scheduler_close: -> {})) { nil }.names
  output, = run_ruby("-r", File.expand_path("scheduler", __dir__), "-e", <<~RUBY)
    at_exit { print 4 }
    Fiber.set_scheduler(TestScheduler.new)
    Fiber.schedule { sleep 0; print 1 }
    Fiber.set_scheduler(TestScheduler.new)
    Fiber.schedule { sleep 0; print 3 }
    print 2
    $stdout.flush
    Process.wait(fork { exit!(Fiber.scheduler.nil?) })
    print "inherited" unless $?.success?
  RUBY
  assert_equal "1234", output
end

test "sleeping fibers take turns" do
  order = []
  scheduler = TestScheduler.run do
    Fiber.schedule { sleep(0) && (order << 2) }
    order << 1
  end
  assert_equal [1, 2], order
  assert_equal [[0]], scheduler.arguments_of(:kernel_sleep)
end

test "a mutex blocks one fiber and not its thread" do
  mutex = Mutex.new
  order = []
  scheduler = TestScheduler.run do
    3.times { |index| Fiber.schedule { mutex.synchronize { (order << index) && sleep(0) && (order << index) } } }
  end
  assert_equal [0, 0, 1, 1, 2, 2], order
  assert_equal [mutex, nil], scheduler.arguments_of(:block)[0]
  assert_same mutex, scheduler.arguments_of(:unblock)[0][0]
end

test "a mutex passes to a fiber when its owner's thread ends" do
  mutex = Mutex.new
  gate = Queue.new
  owner = Thread.new { mutex.lock && gate.pop }
  Thread.pass until mutex.locked?
  TestScheduler.run do
    Fiber.schedule { assert(mutex.synchronize { true }) }
    gate << true
  end
  owner.join
end

test "a condition variable sleeps and is unblocked" do
  mutex = Mutex.new
  condition = ConditionVariable.new
  woken = 0
  scheduler = TestScheduler.run do
    3.times { Fiber.schedule { mutex.synchronize { condition.wait(mutex) && (woken += 1) } } }
    condition.signal
    condition.broadcast
  end
  assert_equal 3, woken
  assert_equal [[nil]] * 3, scheduler.arguments_of(:kernel_sleep)
end

test "a monitor belongs to a fiber" do
  monitor = Monitor.new
  condition = monitor.new_cond
  order = []
  TestScheduler.run do
    Fiber.schedule { monitor.synchronize { monitor.synchronize { condition.wait_until { order.any? } && nil } } }
    monitor.synchronize do
      Fiber.schedule { refute(monitor.try_enter) && monitor.synchronize { order << :second } }
      order << :first
      condition.signal
    end
  end
  assert_equal %i[first second], order
end

test "queues connect fibers with each other and with threads" do
  requests = SizedQueue.new(1)
  answers = Queue.new
  doubler = Thread.new { Enumerator.produce { requests.pop }.lazy.take_while(&:itself).each { answers << (_1 * 2) } }
  TestScheduler.run do
    Fiber.schedule { 200.times { |number| requests << number } && requests.close }
    assert_equal 199 * 200, Array.new(200) { answers.pop }.sum
    assert_nil answers.pop(timeout: 0.001)
  end
  doubler.join
end

test "joining a thread blocks only the fiber" do
  gate = Queue.new
  thread = Thread.new { gate.pop }
  scheduler = TestScheduler.run do
    assert_nil thread.join(0.001)
    Fiber.schedule { assert_equal [5, false], [thread.value, thread.alive?] }
    gate << 5
  end
  assert_equal [Thread], scheduler.arguments_of(:unblock).map { it[0].class }
end

test "reading and writing wait in io_wait" do
  IO.pipe do |reader, writer|
    scheduler = TestScheduler.run do
      assert_nil reader.wait_readable(0)
      Fiber.schedule { assert_equal ("a" * 200_000) + ("b" * 200_000), reader.read(400_000) }
      %w[a b].each { |letter| Fiber.schedule { writer.write(letter * 200_000) } }
    end
    assert_equal [[reader, IO::READABLE, 0], [reader, IO::READABLE, nil]], scheduler.arguments_of(:io_wait).first(2)
    assert scheduler.arguments_of(:io_wait).include?([writer, IO::WRITABLE, nil])
  end
end

test "io_read and io_write move the bytes" do
  transfers = hooks(io_read: ->(io, buffer, *range) { buffer.read(io, *range) },
                    io_write: ->(io, buffer, *range) { buffer.write(io, *range) })
  IO.pipe do |reader, writer|
    scheduler = TestScheduler.run(transfers) do
      Fiber.schedule { assert_equal "line\n", reader.gets }
      writer.write("line\n")
    end
    assert_equal %i[io_read io_wait io_write io_read close], scheduler.names
  end
  IO.pipe do |reader, _|
    TestScheduler.run(hooks(io_read: ->(*) { -Errno::EIO::Errno })) { assert_raises(Errno::EIO) { reader.read(1) } }
  end
end

test "io_pread and io_pwrite get the position" do
  transfers = hooks(io_pread: ->(io, buffer, *range) { buffer.pread(io, *range) },
                    io_pwrite: ->(io, buffer, *range) { buffer.pwrite(io, *range) })
  with_temp_dir do |folder|
    File.open("#{folder}/a", "w+") do |file|
      scheduler = TestScheduler.run(transfers) do
        assert_equal 3, file.pwrite("abc", 2)
        assert_equal "bc", file.pread(5, 3)
        assert_equal 1, IO::Buffer.new(2).pread(file, 4, 1, 1)
      end
      assert_equal([[2, 0, 0], [3, 0, 0], [4, 1, 1]], scheduler.calls.first(3).map { |call| call.drop(3) })
    end
  end
end

test "io_select and io_close replace the system calls" do
  IO.pipe do |reader, _|
    descriptor = reader.fileno
    scheduler = TestScheduler.run(hooks(io_select: ->(*) { :ready }, io_close: ->(_) { false })) do
      assert_equal :ready, IO.select([reader], nil, nil, 1)
      reader.close
    end
    assert_equal [[:io_select, [reader], nil, nil, 1], [:io_close, descriptor]], scheduler.calls.first(2)
  end
end

test "closing an IO interrupts the fiber that waits for it" do
  IO.pipe do |reader, _|
    scheduler = TestScheduler.run do
      Fiber.schedule { assert_raises(IOError, "stream closed in another thread") { reader.read(1) } }
      reader.close
    end
    assert scheduler.names.include?(:fiber_interrupt)
  end
end

test "process_wait waits for children" do
  scheduler = TestScheduler.run(hooks(process_wait: ->(id, flags) { Process::Status.wait(id, flags) })) do
    assert_equal false, system("exit 3")
    assert_equal 4, Process.wait2(spawn("exit 4"))[1].exitstatus
  end
  assert_equal 2, scheduler.arguments_of(:process_wait).size
end

test "Timeout leaves the work to timeout_after" do
  TestScheduler.run(hooks(timeout_after: ->(seconds, *) { seconds })) { assert_equal 7, Timeout.timeout(7) { nil } }
end

test "a masked interrupt makes a busy fiber yield" do
  scheduler = TestScheduler.run(hooks(yield: -> {})) do
    assert_raises(RuntimeError, "later") do
      Thread.handle_interrupt(RuntimeError => :never) do
        Thread.current.raise "later"
        File.write(File::NULL, "x")
      end
    end
  end
  assert scheduler.names.include?(:yield)
end

test "blocking_operation_wait may open a file on another thread" do
  scheduler = TestScheduler.run(hooks(blocking_operation_wait: ->(work) { Thread.new { work.call }.join })) do
    assert_equal "", File.read(File::NULL)
    assert_raises(Errno::ENOENT) { File.read("/no/such/file") }
  end
  assert scheduler.names.include?(:blocking_operation_wait)
end

test "sockets wait in io_wait, and names go to address_resolve" do
  scheduler = TestScheduler.run(hooks(address_resolve: ->(name) { ["127.0.0.1"] if name == "localhost" })) do
    assert_equal "127.0.0.1", Addrinfo.getaddrinfo("localhost", 80, nil, :STREAM)[0].ip_address
    TCPServer.open("127.0.0.1", 0) do |server|
      Fiber.schedule { server.accept.tap { |peer| peer.write(peer.recv(2).upcase) }.close }
      TCPSocket.open("127.0.0.1", server.addr[1]) { |client| client.write("hi") && assert_equal("HI", client.read) }
    end
  end
  assert_equal [["localhost"]], scheduler.arguments_of(:address_resolve)
end

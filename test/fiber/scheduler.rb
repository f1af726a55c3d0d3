# frozen_string_literal: true

# A small fiber scheduler that records which of its hooks are called.
class TestScheduler
  Wait = Struct.new(:io, :events, :deadline)

  attr_reader :calls

  # Runs the block in a scheduled fiber of a new thread until all fibers have ended, and returns the scheduler.
  def self.run(*hooks, &)
    scheduler = new
    hooks.each { |hook| scheduler.extend(hook) }
    Thread.new do
      Thread.current.report_on_exception = false
      Fiber.set_scheduler(scheduler)
      Fiber.schedule(&)
      scheduler.run
    end.join
    scheduler
  end

  def initialize
    @calls = []
    @waits = {}
    @ready = Queue.new
    @alarm, @bell = IO.pipe
  end

  def names = calls.map(&:first)
  def arguments_of(name) = calls.select { |call| call[0] == name }.map { |call| call.drop(1) }
  def fiber(&) = Fiber.new(&).tap(&:resume)

  def run
    until @waits.empty?
      readable, writable = IO.select([@alarm, *watched(IO::READABLE)], watched(IO::WRITABLE), nil, time_left)
      @alarm.read_nonblock(1024, exception: false)
      until @ready.empty?
        fiber, error = @ready.pop
        error ? fiber.raise(error) : fiber.resume(true) if @waits.key?(fiber)
      end
      @waits.dup.each { |fiber, wait| settle(fiber, wait, readable || [], writable || []) }
    end
  end

  def close
    calls << [:close]
    run
    [@alarm, @bell].each(&:close)
  end

  def block(blocker, timeout = nil)
    calls << [:block, blocker, timeout]
    suspend(timeout)
  end

  def unblock(blocker, fiber)
    calls << [:unblock, blocker, fiber]
    make_ready(fiber)
  end

  def fiber_interrupt(fiber, error)
    calls << [:fiber_interrupt, fiber, error]
    make_ready(fiber, error)
  end

  def kernel_sleep(*duration)
    calls << [:kernel_sleep, *duration]
    suspend(duration[0])
  end

  def io_wait(io, events, timeout)
    calls << [:io_wait, io, events, timeout]
    suspend(timeout, io, events)
  end

  private

  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  def watched(event) = @waits.values.select { |wait| wait.events.anybits?(event) }.map(&:io).reject(&:closed?)

  def time_left
    deadline = @ready.empty? ? @waits.values.filter_map(&:deadline).min : now
    [deadline - now, 0].max if deadline
  end

  def make_ready(fiber, error = nil)
    @ready << [fiber, error]
    Fiber.blocking { @bell.write_nonblock(".", exception: false) }
  end

  def suspend(timeout, io = nil, events = 0)
    @waits[Fiber.current] = Wait.new(io, events, timeout && (now + timeout))
    Fiber.yield
  ensure
    @waits.delete(Fiber.current)
  end

  def settle(fiber, wait, readable, writable)
    return unless @waits[fiber].equal?(wait)

    events = (readable.include?(wait.io) ? IO::READABLE : 0) | (writable.include?(wait.io) ? IO::WRITABLE : 0)
    return fiber.resume(events & wait.events) if events.anybits?(wait.events)

    fiber.resume(false) if wait.deadline && wait.deadline <= now
  end
end

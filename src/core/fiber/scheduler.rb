# frozen_string_literal: true

# Setting a thread's scheduler, and calling its hooks for input and output. Those for sleeping and waking are called
# from runtime/threads/scheduler.cpp.
class Fiber
  class << self
    def scheduler = Primitive.thread_scheduler
    def current_scheduler = Primitive.current_scheduler
    def schedule(...) = (scheduler || Primitive.raise(RuntimeError, "No scheduler is available!")).fiber(...)

    def set_scheduler(scheduler)
      Primitive.check_scheduler(scheduler) unless Primitive.nil?(scheduler)
      Primitive.close_scheduler
      Primitive.set_thread_scheduler(scheduler)
    end
  end
end

def Primitive.check_scheduler(scheduler)
  %i[block unblock io_wait kernel_sleep].each do |hook|
    Primitive.raise(ArgumentError, "Scheduler must implement ##{hook}") unless Primitive.responds_to?(scheduler, hook)
  end
  return if Primitive.responds_to?(scheduler, :fiber_interrupt)

  Primitive.warn(:always, "Scheduler should implement #fiber_interrupt")
end

def Primitive.close_scheduler
  return unless (scheduler = Primitive.thread_scheduler)

  result = Primitive.call_if_possible(scheduler, :scheduler_close)
  Primitive.call_if_possible(scheduler, :close) if Primitive.undefined?(result)
ensure
  Primitive.set_thread_scheduler(nil)
end

def Primitive.yield_to_scheduler
  scheduler = Primitive.current_scheduler
  scheduler.kernel_sleep(0) if Primitive.undefined?(Primitive.call_if_possible(scheduler, :yield))
end

# The events that are ready, or zero.
def Primitive.scheduler_io_wait(io, events, timeout)
  ready = Primitive.io_in_hook(io) { Primitive.current_scheduler.io_wait(io, events, timeout) }
  Primitive.fixnum?(ready) ? ready : ready ? events : 0
end

# Gives the hook a buffer over the String, for no longer than the call. The result is a count, or minus errno.
def Primitive.transfer_through_hook(io, hook, string, flags, *position)
  buffer = Primitive.allocate(IO::Buffer)
  size = string.bytesize
  Primitive.buffer_attach(buffer, string, 0, size, IO::Buffer::LOCKED | flags, nil)
  count = Primitive.io_in_hook(io) { Primitive.current_scheduler.__send__(hook, io, buffer, *position, 0, 0) }
  [Primitive.to_long(count), size].min
ensure
  Primitive.buffer_clear(buffer)
end

# A String, or minus errno.
def Primitive.scheduler_read(io, hook, length, *position)
  string = "\0".b * length
  count = Primitive.transfer_through_hook(io, hook, string, 0, *position)
  count < 0 ? count : string.byteslice(0, count)
end

def Primitive.scheduler_write(io, hook, string, *position)
  Primitive.transfer_through_hook(io, hook, string, IO::Buffer::READONLY, *position)
end

# frozen_string_literal: true

# Positioning an IO, waiting for it, and the calls that go straight to its descriptor.
class IO
  def self.select(*arguments)
    scheduler = Primitive.scheduler_for(:io_select)
    return scheduler.io_select(*arguments) if scheduler

    Primitive.check_argument_count(arguments, 1, 4)
    readers, writers, errors, timeout = arguments
    seconds = timeout.nil? || timeout == Float::INFINITY ? -1 : Primitive.time_interval(timeout)
    Primitive.io_select(readers, writers, errors, seconds)
  end

  def seek(offset, whence = SEEK_SET)
    Primitive.io_seek(self, offset, Primitive.seek_whence(whence))
    0
  end

  def sysseek(offset, whence = SEEK_SET)
    offset = Primitive.to_long(offset)
    Primitive.raise(IOError, "sysseek for buffered IO") if Primitive.io_buffered_count(self) > 0
    Primitive.warn(:always, "sysseek for buffered IO") if Primitive.io_has_output?(self)
    Primitive.io_seek(self, offset, Primitive.seek_whence(whence))
  end

  def pos=(offset)
    Primitive.io_seek(self, offset, SEEK_SET)
  end

  def rewind
    Primitive.io_seek(self, 0, SEEK_SET)
    Primitive.io_set_line_number(self, 0)
    0
  end

  def write_nonblock(object, exception: true)
    text = Primitive.to_s(object)
    Primitive.boolean_argument(exception, :exception)
    half = Primitive.io_flush(Primitive.io_check_writable(self))
    Primitive.nonblocking(Primitive.io_descriptor(half), true)
    count = Primitive.io_write_once(half, text)
    return Primitive.check_call(count, @path) unless Primitive.failed_with?(count, Errno::EAGAIN)

    Primitive.would_block(WRITABLE, "write", exception)
  end

  def pwrite(object, offset)
    text = Primitive.kind_of?(object, String) ? object : Primitive.to_s(object)
    offset = Primitive.to_long(offset)
    stream = Primitive.io_check_writable(self)
    hooked = Primitive.scheduler_write(stream, :io_pwrite, text, offset) if Primitive.scheduler_for(:io_pwrite)
    Primitive.check_call(hooked || Primitive.io_write_at(stream, text, offset), @path)
  end

  def printf(*arguments) = Primitive.io_printf(self, arguments)
  def putc(object) = Primitive.io_putc(self, object)

  def fsync = Primitive.check_call(Primitive.posix_fsync(Primitive.io_flushed_descriptor(self)), @path)
  def fdatasync = Primitive.check_call(Primitive.posix_fdatasync(Primitive.io_flushed_descriptor(self)), @path)

  def fcntl(command, argument = nil)
    command = Primitive.to_long(command)
    argument = Primitive.control_argument(argument, 256)
    Primitive.check_call(Primitive.file_control(Primitive.io_descriptor(self), command, argument), @path)
  end

  def ioctl(command, argument = nil)
    command = Primitive.to_long(command)
    argument = Primitive.control_argument(argument, [256, (command >> 16) & 0x3fff].max)
    Primitive.check_call(Primitive.device_control(Primitive.io_descriptor(self), command, argument), @path)
  end

  def advise(advice, offset = 0, length = 0)
    Primitive.check_type(advice, Symbol)
    number = %i[normal random sequential willneed dontneed noreuse].index(advice)
    Primitive.raise(NotImplementedError, "Unsupported advice: #{advice.inspect}") unless number
    offset = Primitive.to_long(offset || 0)
    length = Primitive.to_long(length || 0)
    error = Primitive.posix_posix_fadvise(Primitive.io_descriptor(self), offset, length, number)
    Primitive.check_call(-error, "#{@path} (#{offset}, #{length}, #{advice})") if error > 0
    nil
  end

  def wait_readable(timeout = nil)
    Primitive.io_buffered_count(Primitive.io_check_readable(self)) > 0 ||
      (Primitive.io_wait_for(self, READABLE, timeout) && self)
  end

  def wait_writable(timeout = nil) = Primitive.io_wait_for(Primitive.io_check_writable(self), WRITABLE, timeout) && self
  def wait_priority(timeout = nil) = Primitive.io_wait_for(Primitive.io_check_readable(self), PRIORITY, timeout) && self

  def wait(*arguments)
    modes, timeouts = arguments.partition { |argument| Primitive.kind_of?(argument, Symbol) }
    if arguments.size == 2 && modes.empty?
      events = Primitive.c_int(arguments[0])
      Primitive.raise(ArgumentError, "Events must be positive integer!") if events <= 0
      return Primitive.io_wait_for(self, events, arguments[1])
    end
    Primitive.raise(ArgumentError, "timeout given more than once") if timeouts.size > 1
    events = modes.inject(0) { |all, mode| all | Primitive.wait_events(mode) }
    Primitive.io_wait_for(self, events == 0 ? READABLE : events, timeouts[0]) && self
  end

  alias tell pos
end

def Primitive.check_type(value, klass)
  return value if Primitive.kind_of?(value, klass)

  name = value.nil? || true.equal?(value) || false.equal?(value) ? value.inspect : Primitive.class_of(value)
  Primitive.raise(TypeError, "wrong argument type #{name} (expected #{klass})")
end

def Primitive.would_block(event, operation, exception)
  return event == IO::READABLE ? :wait_readable : :wait_writable unless exception

  Primitive.raise(event == IO::READABLE ? IO::EAGAINWaitReadable : IO::EAGAINWaitWritable, "#{operation} would block")
end

def Primitive.seek_whence(whence)
  case whence
  when :SET then IO::SEEK_SET
  when :CUR then IO::SEEK_CUR
  when :END then IO::SEEK_END
  when :DATA then IO::SEEK_DATA
  when :HOLE then IO::SEEK_HOLE
  else Primitive.c_int(whence)
  end
end

def Primitive.io_flushed_descriptor(io) = Primitive.io_descriptor(Primitive.io_write_half(Primitive.io_flush(io)))

# A String is grown to the size that the call may fill.
def Primitive.control_argument(argument, size)
  return argument ? 1 : 0 if !argument || Primitive.same?(argument, true)

  buffer = Primitive.try_convert(argument, String, :to_str)
  return Primitive.to_long(argument) unless buffer

  buffer.append_as_bytes("\0" * [size - buffer.bytesize, 0].max)
end

def Primitive.wait_events(mode)
  case mode
  when :r, :read, :readable then IO::READABLE
  when :w, :write, :writable then IO::WRITABLE
  when :rw, :read_write, :readable_writable then IO::READABLE | IO::WRITABLE
  else Primitive.raise(ArgumentError, "unsupported mode: #{mode}")
  end
end

# The events that are ready, or nil.
def Primitive.io_wait_for(io, events, timeout)
  timeout = Primitive.get_ivar(io, :timeout) if timeout.nil?
  ready = if Primitive.current_scheduler && (events.nobits?(IO::READABLE) || Primitive.io_buffered_count(io) == 0)
            Primitive.scheduler_io_wait(io, events, timeout)
          else
            Primitive.io_wait(io, events, timeout.nil? ? -1 : Primitive.time_interval(timeout))
          end
  ready unless ready == 0
end

def Primitive.io_printf(io, arguments)
  io.write(Kernel.sprintf(*arguments)) unless arguments.empty?
  nil
end

def Primitive.io_putc(io, object)
  io.write(Primitive.kind_of?(object, String) ? object[0, 1] : (Primitive.to_long(object) & 0xff).chr)
  object
end

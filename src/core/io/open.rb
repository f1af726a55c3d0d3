# frozen_string_literal: true

# Opening, copying and closing an IO, and its settings.
class IO
  module WaitReadable; end
  module WaitWritable; end
  class TimeoutError < IOError; end

  class EAGAINWaitReadable < Errno::EAGAIN
    include WaitReadable
  end

  class EAGAINWaitWritable < Errno::EAGAIN
    include WaitWritable
  end

  class EINPROGRESSWaitReadable < Errno::EINPROGRESS
    include WaitReadable
  end

  class EINPROGRESSWaitWritable < Errno::EINPROGRESS
    include WaitWritable
  end

  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable

  class << self
    def new(*, **)
      Primitive.warn(:always, "#{self}::new() does not take block; use #{self}::open() instead") if defined?(yield)
      super(*, **, &nil)
    end

    def for_fd(descriptor, mode = nil, **options)
      Primitive.io_adopt(Primitive.allocate(self), descriptor, mode, options)
    end

    def open(*, **, &)
      io = new(*, **)
      defined?(yield) ? Primitive.io_yield_and_close(io, &) : io
    end

    def sysopen(path, mode = nil, permissions = nil)
      Primitive.open_path(Primitive.path(path), Primitive.parse_mode(mode, {}, permissions))
    end

    def pipe(external = nil, internal = nil, **options, &)
      mode = {}
      Primitive.parse_text_or_binary(options, mode)
      descriptors = Primitive.check_call(Primitive.open_pipe(false))
      ends = descriptors.zip([File::RDONLY, File::WRONLY]).map do |descriptor, flags|
        Primitive.allocate(self).tap { |io| io.__send__(:initialize, descriptor, flags) }
      end
      Primitive.io_set(ends[1], :sync, true)
      ends.each { |io| external.nil? ? Primitive.io_binmode(io) : Primitive.io_set(io, :binary, true) } if mode[:binary]
      Primitive.io_set_encoding(ends[0], external, internal, options) unless external.nil? && internal.nil?
      Primitive.lend_pair(ends, &)
    end

    def try_convert(object) = Primitive.try_convert(object, IO, :to_io)
  end

  def initialize(descriptor, mode = nil, **options) = Primitive.io_adopt(self, descriptor, mode, options)

  def initialize_copy(other)
    return self if Primitive.same?(self, other)

    Primitive.check_mutable(self)
    other = Primitive.to_io(other)
    Primitive.io_flush(other)
    descriptor = Primitive.check_call(Primitive.duplicate_descriptor(Primitive.io_descriptor(other), 3))
    Primitive.io_copy_settings(self, other, descriptor)
    half = Primitive.io_write_half(other)
    Primitive.io_set_write_half(self, half.dup) unless Primitive.same?(half, other)
    self
  end

  def reopen(target, mode = nil, **options)
    Primitive.check_mutable(self)
    other = IO.try_convert(target) if mode.nil? && options.empty?
    other ? Primitive.io_reopen_as(self, other) : Primitive.io_reopen_path(self, Primitive.path(target), mode, options)
    self
  end

  def close = Primitive.io_close_both(self)
  def closed? = Primitive.io_closed?(self) && Primitive.io_closed?(Primitive.io_write_half(self))

  def close_read
    return if Primitive.io_closed?(self)

    half = Primitive.io_write_half(self)
    if Primitive.same?(half, self)
      return Primitive.io_close_both(self) unless Primitive.io_is?(self, :writable)

      Primitive.raise(IOError, "closing non-duplex IO for reading") unless @pid
      return
    end
    Primitive.io_flush(half)
    Primitive.io_close(self)
    Primitive.io_attach(self, Primitive.io_descriptor(half), File::WRONLY)
    Primitive.io_set_write_half(self, nil)
    Primitive.io_attach(half, -1, File::WRONLY)
    nil
  end

  def close_write
    half = Primitive.io_write_half(self)
    return if Primitive.io_closed?(half)

    if Primitive.same?(half, self)
      return Primitive.io_close_both(self) unless Primitive.io_is?(self, :readable)

      Primitive.raise(IOError, "closing non-duplex IO for writing") unless @duplex
      return
    end
    Primitive.io_set_write_half(self, nil)
    Primitive.io_close(half)
  end

  def autoclose?
    Primitive.io_descriptor(self)
    !Primitive.io_is?(self, :borrowed)
  end

  def autoclose=(closes)
    Primitive.io_descriptor(self)
    Primitive.io_set(self, :borrowed, !closes)
  end

  def close_on_exec? = Primitive.close_on_exec(Primitive.io_descriptor(self))

  def close_on_exec=(closes)
    Primitive.close_on_exec(Primitive.io_descriptor(Primitive.io_write_half(self)), closes)
    Primitive.close_on_exec(Primitive.io_descriptor(self), closes)
    nil
  end

  def sync
    half = Primitive.io_write_half(self)
    Primitive.io_descriptor(half)
    Primitive.io_is?(half, :sync)
  end

  def sync=(syncs)
    half = Primitive.io_write_half(self)
    Primitive.io_descriptor(half)
    Primitive.io_set(half, :sync, syncs)
  end

  def timeout = @timeout

  def timeout=(seconds)
    Primitive.io_set_timeout(self, seconds.nil? ? -1 : Primitive.time_interval(seconds))
    @timeout = seconds
  end

  def pid
    Primitive.io_descriptor(self)
    @pid
  end

  def path = @path&.dup
  def to_io = self
  def tty? = Primitive.posix_isatty(Primitive.io_descriptor(self)) == 1

  def inspect
    return Primitive.default_to_s(self) unless Primitive.io_is?(self, :initialized)

    closed = Primitive.io_closed?(self)
    place = @path ? "#{@path}#{" (closed)" if closed}" : closed ? "(closed)" : "fd #{Primitive.io_descriptor(self)}"
    "#<#{Primitive.module_name(Primitive.class_of(self))}:#{place}>"
  end

  alias to_path path
  alias to_i fileno
  alias isatty tty?
end

def Primitive.to_io(object) = Primitive.convert(object, IO, :to_io)

def Primitive.raise_io_timeout = Primitive.raise(IO::TimeoutError, "Blocking operation timed out!")

def Primitive.open_path(path, mode, location = "rb_sysopen")
  permissions = mode[:permissions].nil? ? 0o666 : Primitive.to_long(mode[:permissions])
  Primitive.check_call(Primitive.open_file(path, mode[:flags], permissions), path, location)
end

def Primitive.io_set_up(io, descriptor, mode, path)
  Primitive.io_attach(io, descriptor, mode[:flags])
  Primitive.io_set(io, :binary, mode[:binary])
  Primitive.io_set(io, :sync, true) if descriptor == 2
  Primitive.set_ivar(io, :path, path)
  Primitive.io_apply_encodings(io, mode)
  marked = Primitive.io_take_bom(io) if mode[:bom]
  Primitive.io_apply_bom(io, mode.merge(encodings: [marked, mode[:encodings]&.last])) if marked
  io
end

def Primitive.io_adopt(io, descriptor, mode, options)
  descriptor = Primitive.c_int(descriptor)
  mode = Primitive.parse_mode(mode, options)
  actual = Primitive.check_call(Primitive.status_flags(descriptor))
  mode[:flags] = actual unless mode[:is_given]
  Kernel.raise Errno::EINVAL if actual & 3 != File::RDWR && actual & 3 != mode[:flags] & 3
  Primitive.io_set(io, :borrowed, true) if Primitive.same?(options[:autoclose], false)
  path = Primitive.to_str(options[:path]).dup.freeze unless options[:path].nil?
  Primitive.io_set_up(io, descriptor, mode, path)
end

def Primitive.io_close_both(io)
  half = Primitive.io_write_half(io)
  Primitive.io_close(half) unless Primitive.same?(half, io)
  return if Primitive.io_closed?(io)

  begin
    Primitive.io_close(io)
  ensure
    Primitive.io_reap(io)
  end
end

def Primitive.io_yield_and_close(io)
  yield io
ensure
  Primitive.io_close_after_block(io)
end

# Gives the two IOs to the block and then closes them, or returns them if there is no block.
def Primitive.lend_pair(pair)
  return pair unless defined?(yield)

  begin
    yield pair
  ensure
    pair.each { |io| Primitive.io_close_after_block(io) }
  end
end

def Primitive.io_close_after_block(io)
  closed = Primitive.call_if_possible(io, :closed?)
  Primitive.call_if_possible(io, :close) if Primitive.undefined?(closed) || !closed
rescue IOError => e
  Kernel.raise unless e.message == "closed stream"
end

def Primitive.io_reap(io)
  pid = Primitive.get_ivar(io, :pid)
  Primitive.set_ivar(io, :pid, nil)
  Primitive.set_last_status(Primitive.wait_for_status(pid, 0)) if pid
  nil
end

def Primitive.io_access_flags(io)
  return File::RDONLY unless Primitive.io_is?(io, :writable)

  Primitive.io_is?(io, :readable) ? File::RDWR : File::WRONLY
end

def Primitive.io_copy_settings(io, other, descriptor)
  Primitive.io_attach(io, descriptor, Primitive.io_access_flags(other))
  %i[sync binary].each { |flag| Primitive.io_set(io, flag, Primitive.io_is?(other, flag)) }
  %i[path pid].each { |name| Primitive.set_ivar(io, name, Primitive.get_ivar(other, name)) }
  Primitive.io_copy_conversion(io, other)
  Primitive.io_set_line_number(io, Primitive.io_line_number(other))
end

# Whatever a standard stream is reopened as must serve its direction.
def Primitive.io_check_standard_access(io, flags)
  descriptor = Primitive.io_descriptor(io)
  own = descriptor == 0 ? File::RDONLY : File::WRONLY
  return if descriptor > 2 || flags & 3 == File::RDWR || flags & 3 == own

  names = %w[r w r+]
  path = Primitive.get_ivar(io, :path)
  Primitive.raise(ArgumentError, %(#{path} can't change access mode from "#{names[own]}" to "#{names[flags & 3]}"))
end

def Primitive.redirect_descriptor(source, target)
  return if source == target

  Primitive.check_call(Primitive.posix_dup2(source, target))
  Primitive.close_on_exec(target, target > 2)
end

def Primitive.io_reopen_as(io, other)
  descriptor = Primitive.io_descriptor(io)
  source = Primitive.io_descriptor(other)
  Primitive.io_check_standard_access(io, Primitive.io_access_flags(other))
  Primitive.io_flush(io)
  Primitive.io_flush(other)
  Primitive.redirect_descriptor(source, descriptor)
  path = Primitive.get_ivar(io, :path)
  Primitive.io_copy_settings(io, other, descriptor)
  Primitive.set_ivar(io, :path, path) if descriptor <= 2 && !Primitive.get_ivar(io, :path)
  Primitive.io_change_class(io, Primitive.class_of(other))
end

def Primitive.io_reopen_path(io, path, mode, options)
  keeps_settings = mode.nil? && options.empty?
  mode = Primitive.parse_mode(mode, options)
  is_open = Primitive.io_is?(io, :initialized) && !Primitive.io_closed?(io)
  if !mode[:is_given] && Primitive.io_is?(io, :initialized)
    mode[:flags] = Primitive.io_access_flags(io)
    appends = is_open && Primitive.status_flags(Primitive.io_descriptor(io)).anybits?(File::APPEND)
    mode[:flags] |= appends ? File::CREAT | File::APPEND : mode[:flags] == File::WRONLY ? File::CREAT | File::TRUNC : 0
  end
  return Primitive.io_set_up(io, Primitive.open_path(path, mode), mode, path) unless is_open

  Primitive.io_check_standard_access(io, mode[:flags])
  Primitive.io_flush(io)
  opened = Primitive.open_path(path, mode, "rb_io_reopen")
  Primitive.redirect_descriptor(opened, Primitive.io_descriptor(io))
  Primitive.posix_close(opened)
  if keeps_settings
    Primitive.set_ivar(Primitive.io_attach(io, Primitive.io_descriptor(io), mode[:flags]), :path, path)
  else
    Primitive.io_set(Primitive.io_set_up(io, Primitive.io_descriptor(io), mode, path), :sync, false)
  end
end

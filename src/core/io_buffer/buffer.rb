# frozen_string_literal: true

# Making, slicing and freeing an IO::Buffer. It is a window of @size bytes at @start in @memory, which memory.cpp
# handles. A slice's @source is the buffer or String that the memory belongs to.
class IO
  class Buffer
    include Comparable

    class LockedError < RuntimeError; end
    class AllocationError < RuntimeError; end
    class AccessError < RuntimeError; end
    class InvalidatedError < RuntimeError; end
    class MaskError < ArgumentError; end

    PAGE_SIZE = Primitive.posix_getpagesize
    DEFAULT_SIZE = 65_536
    EXTERNAL = 1
    INTERNAL = 2
    MAPPED = 4
    SHARED = 8
    LOCKED = 32
    PRIVATE = 64
    READONLY = 128
    LITTLE_ENDIAN = 4
    BIG_ENDIAN = 8
    HOST_ENDIAN = LITTLE_ENDIAN
    NETWORK_ENDIAN = BIG_ENDIAN

    def self.for(string)
      string = Primitive.to_str(string)
      return Primitive.buffer_over_string(self, string.dup.freeze) unless defined?(yield)

      locks = !Primitive.frozen?(string) && Primitive.memory_lock(string, true)
      begin
        yield buffer = Primitive.buffer_over_string(self, string)
      ensure
        Primitive.memory_lock(string, false) if locks
        Primitive.buffer_clear(buffer) if buffer
      end
    end

    def self.string(length, &)
      length = Primitive.to_long(length)
      Primitive.raise(ArgumentError, "negative string size (or size too big)") if length < 0
      Primitive.raise(LocalJumpError, "no block given") unless defined?(yield)
      ("\0".b * length).tap { |string| self.for(string, &) }
    end

    def self.map(file, size = nil, offset = 0, flags = 0)
      file = Primitive.to_io(file)
      size = Primitive.mappable_size(File.size(Primitive.io_flush(file)), size, offset = Primitive.to_long(offset))
      flags = Primitive.c_unsigned(flags) & (READONLY | PRIVATE)
      is_shared = flags.nobits?(PRIVATE)
      memory = Primitive.memory_map(Primitive.io_descriptor(file), size, offset, is_shared, flags.nobits?(READONLY))
      Primitive.check_call(memory, "io_buffer_map_file:mmap")
      buffer = Primitive.allocate(self)
      Primitive.buffer_attach(buffer, memory, 0, size, flags | MAPPED | (is_shared ? EXTERNAL | SHARED : 0), nil)
      Primitive.set_ivar(buffer, :is_file, true)
      buffer
    end

    def initialize(size = DEFAULT_SIZE, flags = Primitive.undefined)
      size = Primitive.buffer_number(size, "Size")
      Primitive.buffer_allocate(self, size, Primitive.undefined?(flags) ? nil : Primitive.buffer_number(flags, "Flags"))
    end

    def initialize_copy(other)
      bytes = Primitive.buffer_bytes(Primitive.check_type(other, Buffer))
      Primitive.buffer_allocate(self, bytes.bytesize, nil)
      Primitive.buffer_write(self, 0, bytes)
    end

    def size = @size || 0
    def empty? = size == 0
    def null? = @memory.nil?
    def external? = Primitive.buffer_is?(self, EXTERNAL)
    def internal? = Primitive.buffer_is?(self, INTERNAL)
    def mapped? = Primitive.buffer_is?(self, MAPPED)
    def shared? = Primitive.buffer_is?(self, SHARED)
    def locked? = Primitive.buffer_is?(self, LOCKED)
    def private? = Primitive.buffer_is?(self, PRIVATE)
    def readonly? = Primitive.buffer_is?(self, READONLY)

    def valid?
      return true if @source.nil?
      return @start + @size <= @source.bytesize if Primitive.kind_of?(@source, String)

      Primitive.same?(Primitive.get_ivar(@source, :memory), @memory) && @start + @size <= @source.size
    end

    def locked
      Primitive.raise(LockedError, "Buffer already locked!") if locked?
      begin
        @flags = (@flags || 0) | LOCKED
        yield self
      ensure
        @flags &= ~LOCKED
      end
    end

    def slice(offset = nil, length = nil)
      offset, length = Primitive.buffer_range(self, offset, length)
      slice = Primitive.allocate(Primitive.class_of(self))
      Primitive.buffer_attach(slice, @memory, (@start || 0) + offset, length, readonly? ? READONLY : 0, @source || self)
    end

    def resize(size)
      size = Primitive.buffer_number(size, "Size")
      Primitive.raise(LockedError, "Cannot resize locked buffer!") if locked?
      Primitive.raise(AccessError, "Cannot resize external buffer!") if external?
      if internal? && size > 0
        size < @size ? @memory.slice!(size..) : @memory << ("\0" * (size - @size))
        @size = size
        return self
      end
      kept = Primitive.buffer_read(self, 0, [size, self.size].min)
      earlier = @memory unless @source
      Primitive.buffer_allocate(self, size, mapped? ? @flags : nil)
      Primitive.memory_write(@memory, 0, kept)
      Primitive.memory_release(earlier)
      self
    end

    def transfer
      Primitive.raise(LockedError, "Cannot transfer ownership of locked buffer!") if locked?
      heir = Primitive.allocate(Primitive.class_of(self))
      Primitive.buffer_attach(heir, @memory, @start, @size, @flags, @source)
      Primitive.set_ivar(heir, :is_file, @is_file)
      Primitive.buffer_clear(self)
      heir
    end

    def free
      Primitive.raise(LockedError, "Buffer is locked!") if locked?
      Primitive.memory_release(@memory) unless @source
      Primitive.buffer_clear(self)
    end

    def to_s
      states = { NULL: null?, EXTERNAL: external?, INTERNAL: internal?, MAPPED: mapped?, FILE: @is_file,
                 SHARED: shared?, LOCKED: locked?, READONLY: readonly?, PRIVATE: private?, SLICE: @source,
                 INVALID: !valid? }.filter_map { |name, holds| " #{name}" if holds }
      address = Primitive.memory_address(@memory) + (@start || 0)
      Primitive.binary_if_ascii(Kernel.format("#<%s 0x%016x+%d%s>", self.class, address, size, states.join))
    end

    def inspect
      return to_s if empty? || !valid?

      shown = size > 512 ? 256 : size
      to_s << "\n#{hexdump(0, shown)}#{"\n(and #{size - shown} more bytes not printed)" if shown < size}"
    end

    def hexdump(offset = nil, length = nil, width = 16)
      offset, length = Primitive.buffer_range(self, offset, length)
      width = Primitive.buffer_number(width, "Width")
      Primitive.raise(ArgumentError, "Width must be at least 1!") if width < 1
      return if null? || !valid?

      (offset...offset + length).step(width).map do |start|
        bytes = Primitive.buffer_read(self, start, [width, offset + length - start].min)
        digits = bytes.unpack1("H*").gsub(/../, '\0 ').ljust(3 * width)
        Kernel.format("0x%08x  %s%s", start, digits, bytes.tr("^ -~", "."))
      end.join("\n")
    end
  end
end

def Primitive.raise_buffer_invalidated = Primitive.raise(IO::Buffer::InvalidatedError, "Buffer has been invalidated!")
def Primitive.buffer_is?(buffer, flag) = (Primitive.get_ivar(buffer, :flags) || 0).anybits?(flag)
def Primitive.buffer_clear(buffer) = Primitive.buffer_attach(buffer, nil, 0, 0, 0, nil)

def Primitive.buffer_attach(buffer, memory, start, size, flags, source)
  Primitive.set_ivar(buffer, :memory, memory)
  Primitive.set_ivar(buffer, :start, start)
  Primitive.set_ivar(buffer, :size, size)
  Primitive.set_ivar(buffer, :flags, flags)
  Primitive.set_ivar(buffer, :source, source)
  Primitive.set_ivar(buffer, :is_file, false)
  buffer
end

def Primitive.buffer_number(value, role)
  Primitive.raise(TypeError, "not an Integer") unless Primitive.kind_of?(value, Integer)
  Primitive.raise(ArgumentError, "#{role} can't be negative!") if value < 0
  return value if Primitive.fixnum?(value) || value < 1 << 64

  Primitive.raise(RangeError, "bignum too big to convert into 'unsigned long'")
end

def Primitive.warn_of_buffers
  return if Primitive.get_ivar(IO::Buffer, :has_warned)

  Primitive.set_ivar(IO::Buffer, :has_warned, true)
  Primitive.warn(:experimental,
                 "IO::Buffer is experimental and both the Ruby and C interface may change in the future!")
end

def Primitive.buffer_allocate(buffer, size, flags)
  Primitive.warn_of_buffers
  return Primitive.buffer_clear(buffer) if size == 0

  flags ||= size < IO::Buffer::PAGE_SIZE ? IO::Buffer::INTERNAL : IO::Buffer::MAPPED
  memory = if flags.anybits?(IO::Buffer::INTERNAL)
             "\0".b * size
           elsif flags.anybits?(IO::Buffer::MAPPED)
             Primitive.memory_map(-1, size, 0, flags.anybits?(IO::Buffer::SHARED), true)
           else
             Primitive.raise(IO::Buffer::AllocationError, "Could not allocate buffer!")
           end
  Primitive.buffer_attach(buffer, Primitive.check_call(memory, "io_buffer_map_memory:mmap"), 0, size, flags, nil)
end

def Primitive.buffer_over_string(klass, string)
  Primitive.warn_of_buffers
  flags = IO::Buffer::EXTERNAL | (Primitive.frozen?(string) ? IO::Buffer::READONLY : 0)
  Primitive.buffer_attach(Primitive.allocate(klass), string, 0, string.bytesize, flags, string)
end

def Primitive.mappable_size(file_size, size, offset)
  Primitive.warn_of_buffers
  Primitive.raise(ArgumentError, "Invalid negative or zero file size!") if file_size <= 0
  unless size.nil?
    Primitive.raise(ArgumentError, "Size can't be zero!") if Primitive.buffer_number(size, "Size") == 0
    Primitive.raise(ArgumentError, "Size can't be larger than file size!") if size > file_size
  end
  Primitive.buffer_number(offset, "Offset")
  Primitive.raise(ArgumentError, "Offset too large!") if offset + (size || 0) > file_size
  size || (file_size - offset)
end

# The offset and the length, which default to all that is left.
def Primitive.buffer_range(buffer, offset, length)
  offset = offset.nil? ? 0 : Primitive.buffer_number(offset, "Offset")
  if length.nil?
    Primitive.raise(ArgumentError, "The given offset is bigger than the buffer size!") if offset > buffer.size
    return [offset, buffer.size - offset]
  end
  return [offset, length] if offset + Primitive.buffer_number(length, "Length") <= buffer.size

  Primitive.raise(ArgumentError, "Specified offset+length is bigger than the buffer size!")
end

def Primitive.buffer_read(buffer, offset, length)
  Primitive.raise_buffer_invalidated unless buffer.valid?
  Primitive.memory_read(Primitive.get_ivar(buffer, :memory), (Primitive.get_ivar(buffer, :start) || 0) + offset, length)
end

def Primitive.buffer_bytes(buffer) = Primitive.buffer_read(buffer, 0, buffer.size)

def Primitive.check_buffer_writable(buffer, flags, source)
  if flags&.anybits?(IO::Buffer::READONLY) || (source && Primitive.frozen?(source))
    Primitive.raise(IO::Buffer::AccessError, "Buffer is not writable!")
  end
  Primitive.raise_buffer_invalidated unless buffer.valid?
end

def Primitive.buffer_write(buffer, offset, bytes)
  Primitive.check_buffer_writable(buffer, Primitive.get_ivar(buffer, :flags), Primitive.get_ivar(buffer, :source))
  Primitive.buffer_range(buffer, offset, bytes.bytesize)
  Primitive.memory_write(Primitive.get_ivar(buffer, :memory), (Primitive.get_ivar(buffer, :start) || 0) + offset, bytes)
end

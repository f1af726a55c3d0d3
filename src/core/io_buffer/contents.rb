# frozen_string_literal: true

# Reading and changing the bytes of an IO::Buffer: as text, as numbers, with masks and through an IO.
class IO
  class Buffer
    def self.size_of(types)
      (Primitive.kind_of?(types, Array) ? types : [types]).sum { |type| Primitive.buffer_type_size(type) }
    end

    def <=>(other)
      (size <=> Primitive.check_type(other, Buffer).size).nonzero? ||
        Primitive.buffer_bytes(self) <=> Primitive.buffer_bytes(other)
    end

    def get_string(offset = nil, length = nil, encoding = nil)
      offset, length = Primitive.buffer_range(self, offset, length)
      Primitive.raise_buffer_invalidated unless valid?
      bytes = Primitive.memory_read(@memory, (@start || 0) + offset, length)
      encoding ? bytes.force_encoding(encoding) : bytes
    end

    def set_string(string, offset = nil, length = nil, source_offset = nil)
      Primitive.buffer_copy(self, Primitive.to_str(string), offset, length, source_offset)
    end

    def copy(source, offset = nil, length = nil, source_offset = nil)
      bytes = Primitive.buffer_bytes(Primitive.check_type(source, Buffer))
      Primitive.buffer_copy(self, bytes, offset, length, source_offset)
    end

    def clear(byte = 0, offset = nil, length = nil)
      offset, length = Primitive.buffer_range(self, offset, length)
      Primitive.buffer_write(self, offset, [Primitive.c_unsigned(byte)].pack("C") * length)
      self
    end

    def get_value(type, offset)
      Primitive.buffer_field_size(size, type, offset)
      Primitive.raise_buffer_invalidated unless valid?
      Primitive.memory_read_number(@memory, @start + offset, type)
    end

    def set_value(type, offset, value)
      count = Primitive.buffer_field_size(size, type, offset)
      value = Primitive.buffer_convert(type, value)
      Primitive.check_buffer_writable(self, @flags, @source)
      Primitive.memory_write_number(@memory, @start + offset, type, value)
      offset + count
    end

    def get_values(types, offset)
      Primitive.buffer_list(types, "buffer_types").map do |type|
        value = get_value(type, offset)
        offset += Primitive.buffer_type_size(type)
        value
      end
    end

    def set_values(types, offset, values)
      unless Primitive.buffer_list(types, "buffer_types").size == Primitive.buffer_list(values, "values").size
        Primitive.raise(ArgumentError, "Argument buffer_types and values should have the same length!")
      end
      types.size.times { |index| offset = set_value(types[index], offset, values[index]) }
      offset
    end

    def each(type = :U8, offset = nil, count = nil)
      return Primitive.enumerator(self, :each, type, offset, count) unless defined?(yield)

      step = Primitive.buffer_type_size(type)
      offset, length = Primitive.buffer_range(self, offset, nil)
      (count.nil? ? length / step : Primitive.buffer_number(count, "Count")).times do |index|
        yield offset + (index * step), get_value(type, offset + (index * step))
      end
      self
    end

    def values(type = :U8, offset = nil, count = nil)
      found = []
      each(type, offset, count) { |_, value| found << value }
      found
    end

    def each_byte(offset = nil, count = nil)
      return Primitive.enumerator(self, :each_byte, offset, count) unless defined?(yield)

      each(:U8, offset, count) { |_, byte| yield byte }
    end

    def &(other) = Primitive.buffer_holding(Primitive.buffer_masked(self, :&, other))
    def |(other) = Primitive.buffer_holding(Primitive.buffer_masked(self, :|, other))
    def ^(other) = Primitive.buffer_holding(Primitive.buffer_masked(self, :^, other))
    def ~ = Primitive.buffer_holding(Primitive.buffer_inverted(self))
    def and!(mask) = Primitive.buffer_mask_in_place(self, :&, mask)
    def or!(mask) = Primitive.buffer_mask_in_place(self, :|, mask)
    def xor!(mask) = Primitive.buffer_mask_in_place(self, :^, mask)
    def not! = Primitive.buffer_write(self, 0, Primitive.buffer_inverted(self)) && self

    def read(io, length = nil, offset = nil) = Primitive.buffer_fill(self, io, nil, length, offset)
    def write(io, length = nil, offset = nil) = Primitive.buffer_drain(self, io, nil, length, offset)

    def pread(io, from, length = nil, offset = nil)
      Primitive.buffer_fill(self, io, Primitive.to_long(from), length, offset)
    end

    def pwrite(io, from, length = nil, offset = nil)
      Primitive.buffer_drain(self, io, Primitive.to_long(from), length, offset)
    end
  end
end

def Primitive.buffer_field_size(buffer_size, type, offset)
  count = Primitive.buffer_type_size(type)
  return count if Primitive.buffer_number(offset, "Offset") + count <= buffer_size

  Primitive.raise(ArgumentError, "Type extends beyond end of buffer! (offset=#{offset} > size=#{buffer_size})")
end

def Primitive.buffer_list(list, name)
  Primitive.kind_of?(list, Array) ? list : Primitive.raise(ArgumentError, "Argument #{name} should be an array!")
end

def Primitive.buffer_copy(buffer, bytes, offset, length, source_offset)
  offset = offset.nil? ? 0 : Primitive.buffer_number(offset, "Offset")
  source_offset = source_offset.nil? ? 0 : Primitive.buffer_number(source_offset, "Offset")
  left = bytes.bytesize - source_offset
  Primitive.raise(ArgumentError, "The given source offset is bigger than the source itself!") if left < 0
  if !length.nil? && Primitive.buffer_number(length, "Length") > left
    Primitive.raise(ArgumentError, "The computed source range exceeds the size of the source buffer!")
  end
  Primitive.buffer_write(buffer, offset, bytes.byteslice(source_offset, length || left))
end

def Primitive.buffer_holding(bytes)
  IO::Buffer.new(bytes.bytesize).tap { |buffer| Primitive.buffer_write(buffer, 0, bytes) }
end

def Primitive.buffer_inverted(buffer) = Primitive.apply_mask(Primitive.buffer_bytes(buffer), :^, "\xFF")

def Primitive.buffer_masked(buffer, operator, mask)
  Primitive.raise(IO::Buffer::MaskError, "Zero-length mask given!") if Primitive.check_type(mask, IO::Buffer).empty?
  Primitive.apply_mask(Primitive.buffer_bytes(buffer), operator, Primitive.buffer_bytes(mask))
end

def Primitive.buffer_mask_in_place(buffer, operator, mask)
  bytes = Primitive.buffer_masked(buffer, operator, mask)
  if Primitive.same?(Primitive.get_ivar(buffer, :memory), Primitive.get_ivar(mask, :memory))
    distance = Primitive.get_ivar(mask, :start) - Primitive.get_ivar(buffer, :start)
    overlaps = distance < buffer.size && -distance < mask.size
    Primitive.raise(IO::Buffer::MaskError, "Mask overlaps source buffer!") if overlaps
  end
  Primitive.buffer_write(buffer, 0, bytes)
  buffer
end

# Repeats a system call until at least the length has moved. Returns the total, or minus errno.
def Primitive.buffer_move(buffer, io, hook, position, length, offset)
  offset, length = Primitive.buffer_range(buffer, offset, length)
  scheduler = Primitive.scheduler_for(hook)
  return Primitive.io_in_hook(io) { scheduler.__send__(hook, io, buffer, *position, length, offset) } if scheduler

  total = 0
  while true
    count = yield offset + total, buffer.size - offset - total, position && (position + total)
    return count if count < 0
    return total + count if count == 0 || total + count >= length

    total += count
  end
end

def Primitive.buffer_fill(buffer, io, position, length, offset)
  io = Primitive.to_io(io)
  Primitive.buffer_write(buffer, 0, "")
  Primitive.buffer_move(buffer, io, position ? :io_pread : :io_read, position, length, offset) do |start, room, at|
    bytes = Primitive.read_descriptor(Primitive.io_descriptor(io), room, at)
    Primitive.fixnum?(bytes) ? bytes : Primitive.buffer_write(buffer, start, bytes)
  end
end

def Primitive.buffer_drain(buffer, io, position, length, offset)
  io = Primitive.io_write_half(Primitive.to_io(io))
  Primitive.buffer_move(buffer, io, position ? :io_pwrite : :io_write, position, length, offset) do |start, room, at|
    Primitive.write_descriptor(Primitive.io_descriptor(io), Primitive.buffer_read(buffer, start, room), at)
  end
end

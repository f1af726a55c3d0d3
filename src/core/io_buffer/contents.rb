# frozen_string_literal: true

# Reading and changing the bytes of an IO::Buffer: as text, as numbers, with masks and through an IO.
class IO
  class Buffer
    def self.size_of(types)
      (Primitive.kind_of?(types, Array) ? types : [types]).sum { |type| Primitive.buffer_type(type)[0] }
    end

    def <=>(other)
      (size <=> Primitive.check_type(other, Buffer).size).nonzero? ||
        Primitive.buffer_bytes(self) <=> Primitive.buffer_bytes(other)
    end

    def get_string(offset = nil, length = nil, encoding = nil)
      Primitive.buffer_read(self, *Primitive.buffer_range(self, offset, length)).force_encoding(encoding || Encoding::BINARY)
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
      count, directive = Primitive.buffer_field(self, type, offset)
      bytes = Primitive.buffer_read(self, offset, count)
      return bytes.unpack1(directive) if count < 16

      low, high = (type.start_with?("U", "S") ? bytes.reverse : bytes).unpack(directive)
      (high << 64) | low
    end

    def set_value(type, offset, value)
      count, directive = Primitive.buffer_field(self, type, offset)
      bytes = if count == 16
                value = Primitive.to_int(value)
                [value, value >> 64].pack(directive).then { |all| type.start_with?("U", "S") ? all.reverse : all }
              else
                is_float = type.start_with?("f", "F")
                [is_float ? Primitive.to_float(value) : Primitive.buffer_integer(value)].pack(directive)
              end
      offset + Primitive.buffer_write(self, offset, bytes)
    end

    def get_values(types, offset)
      Primitive.buffer_list(types, "buffer_types").map do |type|
        get_value(type, offset).tap { offset += Primitive.buffer_type(type)[0] }
      end
    end

    def set_values(types, offset, values)
      unless Primitive.buffer_list(types, "buffer_types").size == Primitive.buffer_list(values, "values").size
        Primitive.raise(ArgumentError, "Argument buffer_types and values should have the same length!")
      end
      types.zip(values).inject(offset) { |at, (type, value)| set_value(type, at, value) }
    end

    def each(type = :U8, offset = nil, count = nil)
      return Primitive.enumerator(self, :each, type, offset, count) unless defined?(yield)

      step = Primitive.buffer_type(type)[0]
      offset, length = Primitive.buffer_range(self, offset, nil)
      (count.nil? ? length / step : Primitive.buffer_number(count, "Count")).times do |index|
        yield offset + (index * step), get_value(type, offset + (index * step))
      end
      self
    end

    def values(type = :U8, offset = nil, count = nil) = each(type, offset, count).map { |_, value| value }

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

# The size in bytes and the directive for pack. Those of 128 bits are reversed apart if they are big-endian.
def Primitive.buffer_types
  { U8: [1, "C"], S8: [1, "c"], u16: [2, "S<"], U16: [2, "S>"], s16: [2, "s<"], S16: [2, "s>"],
    u32: [4, "L<"], U32: [4, "L>"], s32: [4, "l<"], S32: [4, "l>"], u64: [8, "Q<"], U64: [8, "Q>"], s64: [8, "q<"],
    S64: [8, "q>"], u128: [16, "Q<Q<"], U128: [16, "Q<Q<"], s128: [16, "Q<q<"], S128: [16, "Q<q<"],
    f32: [4, "e"], F32: [4, "g"], f64: [8, "E"], F64: [8, "G"] }
end

def Primitive.buffer_type(type)
  types = Primitive.get_ivar(IO::Buffer, :types) || Primitive.set_ivar(IO::Buffer, :types, Primitive.buffer_types)
  types[Primitive.check_type(type, Symbol)] || Primitive.raise(ArgumentError, "Invalid type name!")
end

def Primitive.buffer_field(buffer, type, offset)
  field = Primitive.buffer_type(type)
  return field if Primitive.buffer_number(offset, "Offset") + field[0] <= buffer.size

  Primitive.raise(ArgumentError, "Type extends beyond end of buffer! (offset=#{offset} > size=#{buffer.size})")
end

def Primitive.buffer_integer(value)
  value = Primitive.to_int(value)
  value.bit_length <= 64 ? value : Primitive.raise(RangeError, "bignum too big to convert into 'unsigned long long'")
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

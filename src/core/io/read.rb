# frozen_string_literal: true

# Reading from an IO. What it shares with StringIO is in reader.rb.
class IO
  def readpartial(length, buffer = nil)
    length = Primitive.read_length(length)
    buffer = Primitive.read_buffer(buffer)
    Primitive.io_read_once(Primitive.io_check_bytes_readable(self), length, buffer) || Primitive.raise_eof
  end

  def read_nonblock(length, buffer = nil, exception: true)
    length = Primitive.read_length(length)
    buffer = Primitive.read_buffer(buffer)
    Primitive.boolean_argument(exception, :exception)
    Primitive.nonblocking(Primitive.io_descriptor(Primitive.io_check_bytes_readable(self)), true)
    return Primitive.would_block(READABLE, "read", exception) if length > 0 && Primitive.io_wait(self, READABLE, 0) == 0

    Primitive.io_read_once(self, length, buffer) || (Primitive.raise_eof if exception)
  end

  def sysread(length, buffer = nil)
    length = Primitive.to_long(length)
    Primitive.raise(ArgumentError, "negative length") if length < 0
    buffer = Primitive.read_buffer(buffer)
    return buffer || "".b if length == 0

    Primitive.io_check_bytes_readable(self)
    Primitive.raise(IOError, "sysread for buffered IO") if Primitive.io_buffered_count(self) > 0
    Primitive.io_read_once(self, length, buffer) || Primitive.raise_eof
  end

  def pread(length, offset, buffer = nil)
    length = Primitive.to_long(length)
    offset = Primitive.to_long(offset)
    Primitive.raise(ArgumentError, "negative string size (or size too big)") if length < 0
    buffer = Primitive.read_buffer(buffer)
    return buffer || "".b if length == 0

    Primitive.io_check_bytes_readable(self)
    hooked = Primitive.scheduler_read(self, :io_pread, length, offset) if Primitive.scheduler_for(:io_pread)
    data = Primitive.check_call(hooked, @path) || Primitive.io_read_at(self, length, offset)
    data = Primitive.fill_buffer(buffer, data) if buffer
    data.empty? ? Primitive.raise_eof : data
  end

  def readchar = Primitive.read_character(self) || Primitive.raise_eof
  def readbyte = Primitive.read_byte(self) || Primitive.raise_eof

  def readline(first = Primitive.undefined, second = Primitive.undefined, chomp: false)
    line = Primitive.next_line(self, chomp, first, second)
    Primitive.set_last_line(line)
    line || Primitive.raise_eof
  end

  def ungetc(character)
    Primitive.io_check_readable(self)
    encoding = Primitive.io_internal(self) || Primitive.io_external(self) || Encoding.default_external
    text = Primitive.kind_of?(character, Integer) ? character.chr(encoding) : Primitive.to_str(character)
    Primitive.io_push_back_text(self, text)
  end

  def lineno = Primitive.io_line_number(Primitive.io_check_readable(self))

  def lineno=(number)
    Primitive.io_set_line_number(Primitive.io_check_readable(self), Primitive.c_int(number))
  end

  alias eof eof?
end

# nil at the end.
def Primitive.io_read_once(io, length, buffer)
  data = length == 0 ? "".b : Primitive.io_read_partial(io, length, buffer)
  data = Primitive.fill_buffer(buffer, data) if buffer
  data unless data.empty? && length > 0
end

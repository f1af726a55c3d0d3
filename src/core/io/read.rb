# frozen_string_literal: true

# Reading from an IO.
class IO
  def read(length = nil, buffer = nil)
    length = Primitive.read_length(length) unless length.nil?
    buffer = Primitive.read_buffer(buffer)
    data = Primitive.io_read_bytes(self, length || -1, buffer)
    if length
      data = Primitive.fill_buffer(buffer, data) if buffer
      data unless data.empty? && length > 0
    else
      buffer ? buffer.replace(data) : data
    end
  end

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

  def getc = Primitive.io_read_character(self)
  def readchar = Primitive.io_read_character(self) || Primitive.raise_eof
  def readbyte = Primitive.io_read_byte(self) || Primitive.raise_eof

  def readline(first = Primitive.undefined, second = Primitive.undefined, chomp: false)
    line = Primitive.io_next_line(self, first, second, chomp)
    Primitive.set_last_line(line)
    line || Primitive.raise_eof
  end

  def readlines(first = Primitive.undefined, second = Primitive.undefined, chomp: false, **)
    lines = []
    Primitive.io_each_line(self, first, second, chomp, :readlines) { |line| lines << line }
    lines
  end

  def each_line(first = Primitive.undefined, second = Primitive.undefined, chomp: false, **, &)
    return Primitive.line_enumerator(self, :each_line, [first, second], { chomp: }) unless defined?(yield)

    Primitive.io_each_line(self, first, second, chomp, :each_line, &)
    self
  end

  def each_byte
    return Primitive.enumerator(self, :each_byte) unless defined?(yield)

    while (byte = Primitive.io_read_byte(self))
      yield byte
    end
    self
  end

  def each_char
    return Primitive.enumerator(self, :each_char) unless defined?(yield)

    while (character = Primitive.io_read_character(self))
      yield character
    end
    self
  end

  def each_codepoint
    return Primitive.enumerator(self, :each_codepoint) unless defined?(yield)

    while (character = Primitive.io_read_character(self))
      yield character.ord
    end
    self
  end

  def ungetbyte(byte)
    Primitive.io_check_bytes_readable(self)
    return if byte.nil?

    Primitive.io_push_back(self, Primitive.kind_of?(byte, Integer) ? (byte & 0xff).chr : Primitive.to_str(byte))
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

  alias each each_line
  alias eof eof?
end

def Primitive.raise_eof = Primitive.raise(EOFError, "end of file reached")

def Primitive.read_length(length)
  length = Primitive.to_long(length)
  length < 0 ? Primitive.raise(ArgumentError, "negative length #{length} given") : length
end

def Primitive.read_buffer(buffer)
  return if buffer.nil?

  buffer = Primitive.to_str(buffer)
  Primitive.check_mutable(buffer)
  buffer
end

# nil at the end.
def Primitive.io_read_once(io, length, buffer)
  data = length == 0 ? "".b : Primitive.io_read_partial(io, length, buffer)
  data = Primitive.fill_buffer(buffer, data) if buffer
  data unless data.empty? && length > 0
end

# The separator and the limit, from the arguments of gets.
def Primitive.line_arguments(first, second)
  return [$/, -1] if Primitive.undefined?(first)
  unless Primitive.undefined?(second)
    return [first.nil? ? nil : Primitive.to_str(first), second.nil? ? -1 : Primitive.to_long(second)]
  end
  return [nil, -1] if first.nil?

  separator = Primitive.try_convert(first, String, :to_str)
  separator ? [separator, -1] : [$/, Primitive.to_long(first)]
end

def Primitive.given_arguments(arguments)
  arguments.pop while !arguments.empty? && Primitive.undefined?(arguments[-1])
  arguments
end

def Primitive.line_enumerator(receiver, name, arguments, options)
  Primitive.enumerator(receiver, name, *Primitive.given_arguments(arguments), **options)
end

def Primitive.io_next_line(io, first, second, chomp)
  return Primitive.io_read_line(io, $/, -1, chomp) if Primitive.undefined?(first)

  separator, limit = Primitive.line_arguments(first, second)
  Primitive.io_read_line(io, separator, limit, chomp)
end

def Primitive.check_line_limit(limit, name)
  Primitive.raise(ArgumentError, "invalid limit: 0 for #{name}") if limit == 0
end

def Primitive.io_each_line(io, first, second, chomp, name)
  separator, limit = Primitive.line_arguments(first, second)
  Primitive.check_line_limit(limit, name)
  while (line = Primitive.io_read_line(io, separator, limit, chomp))
    yield line
  end
end

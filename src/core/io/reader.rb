# frozen_string_literal: true

# The methods that IO and StringIO share, written over a Reader (reader.h). A module would show among their ancestors.
def Primitive.define_reading(klass)
  klass.class_eval do
    def read(length = nil, buffer = nil)
      length = Primitive.read_length(length) unless length.nil?
      buffer = Primitive.read_buffer(buffer)
      data = Primitive.read_bytes(self, length || -1, buffer)
      data = length ? Primitive.fill_buffer(buffer, data) : buffer.replace(data) if buffer
      data unless length && length > 0 && data.empty?
    end

    def readlines(first = Primitive.undefined, second = Primitive.undefined, chomp: false, **)
      lines = []
      Primitive.each_line(self, first, second, chomp, :readlines) { |line| lines << line }
      lines
    end

    def each_line(first = Primitive.undefined, second = Primitive.undefined, chomp: false, **, &)
      return Primitive.line_enumerator(self, :each_line, [first, second], { chomp: }) unless defined?(yield)

      Primitive.each_line(self, first, second, chomp, :each_line, &)
      self
    end

    def each_byte
      return Primitive.enumerator(self, :each_byte) unless defined?(yield)

      while (byte = Primitive.read_byte(self))
        yield byte
      end
      self
    end

    def each_char
      return Primitive.enumerator(self, :each_char) unless defined?(yield)

      while (character = Primitive.read_character(self))
        yield character
      end
      self
    end

    def each_codepoint
      return Primitive.enumerator(self, :each_codepoint) unless defined?(yield)

      while (character = Primitive.read_character(self))
        yield character.ord
      end
      self
    end

    def ungetbyte(byte)
      Primitive.unget_bytes(self, nil)
      return if byte.nil?

      Primitive.unget_bytes(self, Primitive.kind_of?(byte, Integer) ? (byte & 0xff).chr : Primitive.to_str(byte))
    end

    alias each each_line
  end
end

Primitive.define_reading(IO)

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

def Primitive.given_arguments(arguments)
  arguments.pop while !arguments.empty? && Primitive.undefined?(arguments[-1])
  arguments
end

def Primitive.line_enumerator(receiver, name, arguments, options)
  Primitive.enumerator(receiver, name, *Primitive.given_arguments(arguments), **options)
end

def Primitive.check_line_limit(limit, name)
  Primitive.raise(ArgumentError, "invalid limit: 0 for #{name}") if limit == 0
end

def Primitive.each_line(io, first, second, chomp, name)
  separator, limit = Primitive.line_arguments(first, second)
  Primitive.check_line_limit(limit, name)
  while (line = Primitive.read_line(io, separator, limit, chomp))
    yield line
  end
end

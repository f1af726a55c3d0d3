# frozen_string_literal: true

# An IO's interface over a String. Its state, and the methods that move bytes, are in stringio.cpp.
class StringIO
  include Enumerable

  VERSION = "3.2.0"
  SEEK_SET = IO::SEEK_SET
  SEEK_CUR = IO::SEEK_CUR
  SEEK_END = IO::SEEK_END

  def self.new(*, **)
    Primitive.warn(:always, "#{self}::new() does not take block; use #{self}::open() instead") if defined?(yield)
    super(*, **, &nil)
  end

  def self.open(*, **)
    io = Primitive.allocate(self)
    io.__send__(:initialize, *, **)
    return io unless defined?(yield)

    begin
      yield io
    ensure
      Primitive.stringio_close(Primitive.stringio_attach(io, nil, File::RDONLY, nil), true, true)
    end
  end

  def initialize(string = Primitive.undefined, mode = nil, **options)
    Primitive.stringio_open(self, string, mode, options)
  end

  def initialize_copy(other) = Primitive.stringio_share(self, Primitive.convert(other, StringIO, :to_strio))

  def reopen(string = Primitive.undefined, mode = Primitive.undefined, **options)
    Primitive.check_mutable(self)
    if Primitive.undefined?(string)
      Primitive.stringio_attach(self, Primitive.stringio_string(self), File::RDWR, nil)
    elsif Primitive.undefined?(mode) && options.empty? && !Primitive.kind_of?(string, String)
      Primitive.stringio_share(self, Primitive.convert(string, StringIO, :to_strio))
    else
      Primitive.stringio_open(self, string, Primitive.undefined?(mode) ? nil : mode, options)
    end
  end

  def string=(string)
    string = Primitive.to_str(string) unless string.nil?
    Primitive.stringio_replace(self, string, Primitive.frozen?(string) ? File::RDONLY : File::RDWR)
    string
  end

  def size = Primitive.stringio_string(self)&.bytesize || 0

  def rewind
    Primitive.stringio_set_line_number(self, 0)
    Primitive.stringio_set_position(self, 0)
  end

  def seek(offset, whence = SEEK_SET)
    offset = Primitive.to_long(offset)
    is_closed = Primitive.stringio_closed_read?(self) && Primitive.stringio_closed_write?(self)
    Primitive.raise(IOError, "closed stream") if is_closed
    origin = case Primitive.to_long(whence || SEEK_SET)
             when SEEK_SET then 0
             when SEEK_CUR then Primitive.stringio_position(self)
             when SEEK_END then Primitive.stringio_string(self)&.bytesize || 0
             else Kernel.raise Errno::EINVAL, "Invalid whence"
             end
    Primitive.stringio_set_position(self, origin + offset > MAX_LENGTH ? -1 : origin + offset)
    0
  end

  def close = Primitive.stringio_close(self, true, true)
  def closed? = Primitive.stringio_closed_read?(self) && Primitive.stringio_closed_write?(self)

  def close_read
    Primitive.raise(IOError, "closing non-duplex IO for reading") if Primitive.stringio_flags(self) & 3 == File::WRONLY
    Primitive.stringio_close(self, true, false)
  end

  def close_write
    Primitive.raise(IOError, "closing non-duplex IO for writing") if Primitive.stringio_flags(self) & 3 == File::RDONLY
    Primitive.stringio_close(self, false, true)
  end

  def internal_encoding = nil
  def binmode = Primitive.stringio_label(self, Encoding::BINARY)
  def set_encoding_by_bom = Primitive.stringio_take_bom(Primitive.check_mutable(self) && self)

  def set_encoding(external, _internal = nil, _options = nil)
    external = Primitive.parse_encoding_options({ encoding: external }, {})[0] unless external.nil?
    external ||= Encoding.default_external
    return Primitive.stringio_set_external(self, external) if Primitive.chilled?(Primitive.stringio_string(self))

    Primitive.stringio_label(self, external)
  end

  Primitive.define_reading(self)

  def pread(length, offset, buffer = nil)
    length = Primitive.to_long(length)
    Primitive.raise(ArgumentError, "negative string size (or size too big): #{length}") if length < 0
    return buffer || "".b if length == 0

    offset = Primitive.to_long(offset)
    Kernel.raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset < 0
    Primitive.read_bytes(self, 0)
    data = Primitive.stringio_string(self)&.byteslice(offset, length)&.b
    Primitive.raise_eof if data.nil? || data.empty?
    buffer.nil? ? data : Primitive.fill_buffer(Primitive.read_buffer(buffer), data)
  end

  def ungetc(character)
    Primitive.unget_bytes(self, nil)
    return if character.nil?

    encoding = Primitive.stringio_string(self)&.encoding || Encoding::BINARY
    text = Primitive.kind_of?(character, Integer) ? character.chr(encoding) : Primitive.to_str(character)
    text = Primitive.try_transcode(text, encoding) || text unless encoding == Encoding::BINARY
    Primitive.unget_bytes(self, text)
  end

  def putc(object)
    Primitive.stringio_write(self)
    text = Primitive.kind_of?(object, String) ? object[0, 1] : [Primitive.to_long(object)].pack("C")
    Primitive.stringio_write(self, text)
    object
  end

  def flush = self
  def fsync = 0
  def sync = true
  def tty? = false
  def pid = nil
  def fileno = nil
  def fcntl(*) = Primitive.raise(NotImplementedError, "fcntl() function is unimplemented on this machine")
  def inspect = Primitive.default_to_s(self)

  def sync=(syncs)
    syncs
  end

  alias length size
  alias tell pos
  alias eof eof?
  alias isatty tty?
end

# io/console gives this module getch and getpass.
Primitive.open_io_module("generic_readable").module_eval do
  def sysread(*) = read(*) || Primitive.raise_eof
  def readchar = getc || Primitive.raise_eof
  def readbyte = getbyte || Primitive.raise_eof
  def readline(*, **) = gets(*, **) || Primitive.raise_eof

  def read_nonblock(length, buffer = nil, exception: true)
    read(length, buffer) || (Primitive.raise_eof if exception)
  end

  alias_method :readpartial, :sysread
  StringIO.include(self)
end

Primitive.define_printing(Primitive.open_io_module("generic_writable")).module_eval do
  def printf(*arguments) = Primitive.io_printf(self, arguments)
  def syswrite(object) = write(object)
  def write_nonblock(object, **) = write(object)

  StringIO.include(self)
end

def Primitive.stringio_open(io, string, mode, options)
  string = String.new(encoding: Encoding.default_external) if Primitive.undefined?(string)
  string = Primitive.to_str(string) unless string.nil?
  mode = Primitive.parse_mode(mode, options) unless mode.nil? && options.empty?
  is_frozen = string && Primitive.frozen?(string)
  flags = mode && mode[:is_given] ? mode[:flags] : is_frozen ? File::RDONLY : File::RDWR
  Kernel.raise Errno::EACCES if is_frozen && flags & 3 != File::RDONLY
  string&.clear if flags.anybits?(File::TRUNC)
  Primitive.stringio_attach(io, string, flags, mode && (mode.dig(:encodings, 1) || mode.dig(:encodings, 0)))
  Primitive.stringio_take_bom(io) if mode && mode[:bom]
  io
end

def Primitive.stringio_label(io, encoding)
  string = Primitive.stringio_string(io)
  string.force_encoding(encoding) unless Primitive.frozen?(string) || Primitive.stringio_closed_write?(io)
  Primitive.stringio_set_external(io, encoding)
end

def Primitive.stringio_take_bom(io)
  return if Primitive.stringio_closed_read?(io)

  start = Primitive.stringio_string(io)&.byteslice(0, 4)&.b
  mark, encoding = Primitive.byte_order_marks.find { |bytes, _| start&.start_with?(bytes) }
  return unless mark

  Primitive.stringio_set_position(Primitive.stringio_set_external(io, encoding), mark.bytesize)
  encoding
end

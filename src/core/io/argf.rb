# frozen_string_literal: true

# ARGF reads the files that ARGV names, one after another, or else standard input.
Primitive.define_printing(Primitive.class_of(ARGF)).class_eval do
  include Enumerable

  def initialize(*argv)
    @argv = argv
  end

  def initialize_copy(other) = @argv = other.argv.dup

  def argv = @argv ||= ARGV
  def to_s = "ARGF"
  def file = Primitive.argf_current(self) || @file
  def filename = file && @filename.dup
  def to_io = file.to_io
  def lineno = @lineno || 0

  def lineno=(number)
    Primitive.argf_count_lines(self, Primitive.c_int(number))
  end

  def fileno = Primitive.argf_open_file(self, "no stream").fileno
  def pos = Primitive.argf_open_file(self, "no stream to tell").pos
  def seek(*) = Primitive.argf_open_file(self, "no stream to seek").seek(*)

  def pos=(offset)
    Primitive.argf_open_file(self, "no stream to set position").pos = offset
  end

  def rewind
    file = Primitive.argf_open_file(self, "no stream to rewind")
    @lineno = lineno - file.lineno
    file.rewind
  end

  def eof? = (Primitive.argf_current(self) || Primitive.raise(IOError, "closed stream")).eof?
  def closed? = file.closed?

  def close
    Primitive.argf_finish_file(self) if Primitive.argf_current(self)
    @lineno = 0 if argv.empty?
    self
  end

  def skip
    Primitive.argf_finish_file(self) if @is_reading
    self
  end

  def binmode
    @binary = true
    @file.binmode if @is_reading
    self
  end

  def binmode? = @binary || false
  def external_encoding = @file ? @file.external_encoding : Encoding.default_external
  def internal_encoding = @file ? @file.internal_encoding : Encoding.default_external

  def set_encoding(*, **)
    file = Primitive.argf_open_file(self, "no stream to set encoding").set_encoding(*, **)
    @encodings = [file.external_encoding, file.internal_encoding]
    self
  end

  def inplace_mode = @backup_suffix&.dup

  def inplace_mode=(suffix)
    suffix &&= Primitive.to_str(suffix)
    suffix = suffix.encode(Encoding::UTF_8) if suffix && !suffix.encoding.ascii_compatible?
    @backup_suffix = suffix ? Primitive.c_string(suffix).dup.freeze : nil
  end

  def to_write_io = @output || Primitive.raise(IOError, "not opened for writing")
  def write(*) = to_write_io.write(*)
  def printf(*arguments) = Primitive.io_printf(self, arguments)
  def putc(object) = Primitive.io_putc(self, object)

  def gets(first = Primitive.undefined, second = Primitive.undefined, chomp: false, **)
    line = Primitive.argf_gets(self, first, second, chomp)
    Primitive.set_last_line(line)
    line
  end

  def readline(*, **) = gets(*, **) || Primitive.raise_eof

  # After it, reading goes on with standard input.
  def readlines(*, **)
    lines = []
    each_line(*, **) { |line| lines << line }
    @has_files = false
    lines
  end

  def getc = Primitive.argf_read(self, &:getc)
  def getbyte = Primitive.argf_read(self, &:getbyte)
  def readchar = getc || Primitive.raise_eof
  def readbyte = getbyte || Primitive.raise_eof

  def read(length = nil, buffer = nil)
    length = Primitive.read_length(length) unless length.nil?
    result = Primitive.read_buffer(buffer)&.clear
    Primitive.argf_read(self) do |file|
      data = file.read(length)
      result = result ? result << data : data if data
      length && data && (length -= data.bytesize) == 0
    end
    result
  end

  def readpartial(length, buffer = nil)
    Primitive.argf_read_partial(self, buffer) { |file| file.readpartial(length, buffer) } || Primitive.raise_eof
  end

  def read_nonblock(length, buffer = nil, exception: true)
    data = Primitive.argf_read_partial(self, buffer) { |file| file.read_nonblock(length, buffer, exception:) }
    data || (Primitive.raise_eof if exception)
  end

  def each_line(first = Primitive.undefined, second = Primitive.undefined, chomp: false, **)
    return Primitive.line_enumerator(self, :each_line, [first, second], { chomp: }) unless defined?(yield)

    unless Primitive.undefined?(first)
      first, second = Primitive.line_arguments(first, second)
      Primitive.check_line_limit(second, :each_line)
    end
    while (line = Primitive.argf_gets(self, first, second, chomp))
      yield line
    end
    self
  end

  def each_byte(&) = Primitive.argf_each(self, :each_byte, :getbyte, &)
  def each_char(&) = Primitive.argf_each(self, :each_char, :getc, &)

  def each_codepoint
    return Primitive.enumerator(self, :each_codepoint) unless defined?(yield)

    each_char { |character| yield character.ord }
  end

  alias_method :inspect, :to_s
  alias_method :path, :filename
  alias_method :to_i, :fileno
  alias_method :tell, :pos
  alias_method :eof, :eof?
  alias_method :each, :each_line
  alias_method :to_a, :readlines
end

# The file to read from, which it opens if need be. nil after the last.
def Primitive.argf_current(argf)
  return Primitive.get_ivar(argf, :file) if Primitive.get_ivar(argf, :is_reading)

  if argf.argv.empty?
    return if Primitive.get_ivar(argf, :has_files)

    Primitive.warn(:always, "Can't do inplace edit for stdio") if Primitive.get_ivar(argf, :backup_suffix)
    Primitive.set_ivar(argf, :filename, "-")
    Primitive.set_ivar(argf, :file, $stdin)
    return $stdin
  end
  Primitive.set_ivar(argf, :has_files, true)
  Primitive.argf_open(argf, Primitive.path(argf.argv.shift)) || Primitive.argf_current(argf)
end

# nil if the file is to be skipped.
def Primitive.argf_open(argf, path)
  Primitive.set_ivar(argf, :filename, path)
  file = path == "-" ? $stdin : File.new(path)
  return if argf.inplace_mode && !Primitive.argf_edit_in_place(argf, file, argf.inplace_mode)

  encodings = Primitive.get_ivar(argf, :encodings)
  file.set_encoding(*encodings) if encodings
  file.binmode if argf.binmode?
  Primitive.set_ivar(argf, :file, file)
  Primitive.set_ivar(argf, :is_reading, true)
  file
end

def Primitive.argf_edit_in_place(argf, file, suffix)
  return Primitive.warn(:always, "Can't do inplace edit for stdio; skipping") if Primitive.same?(file, $stdin)

  begin
    suffix.empty? ? File.unlink(file.path) : File.rename(file.path, file.path + suffix)
  rescue SystemCallError => e
    action = suffix.empty? ? "remove #{file.path}" : "rename #{file.path} to #{file.path}#{suffix}"
    Primitive.warn(:always, "Can't #{action}: #{SystemCallError.new(nil, e.errno).message}, skipping file")
    return file.close
  end
  Primitive.get_ivar(argf, :last_output)&.close
  $stdout = Primitive.set_ivar(argf, :last_output, File.new(file.path, "w"))
  $stdout.chmod(file.stat.mode)
  Primitive.set_ivar(argf, :output, $stdout)
end

def Primitive.argf_finish_file(argf)
  file = Primitive.get_ivar(argf, :file)
  file.close unless Primitive.same?(file, $stdin)
  Primitive.set_ivar(argf, :is_reading, false)
  # $stdout goes on writing to it.
  output = Primitive.get_ivar(argf, :output)
  output.flush if output && !output.closed?
  Primitive.set_ivar(argf, :output, nil)
end

def Primitive.argf_open_file(argf, message) = Primitive.argf_current(argf) || Primitive.raise(ArgumentError, message)

# Yields each file until the block returns something.
def Primitive.argf_read(argf)
  while (file = Primitive.argf_current(argf))
    result = yield file
    return result if result || !Primitive.get_ivar(argf, :is_reading)

    Primitive.argf_finish_file(argf)
  end
end

def Primitive.argf_count_lines(argf, number)
  Primitive.set_ivar(argf, :lineno, number)
  Primitive.set_last_line_number(number) if Primitive.same?(argf, ARGF)
end

def Primitive.argf_gets(argf, first, second, chomp)
  while (file = Primitive.argf_current(argf))
    if (line = Primitive.line_from(file, first, second, chomp))
      Primitive.argf_count_lines(argf, (Primitive.get_ivar(argf, :lineno) || 0) + 1)
      return line
    end
    return unless Primitive.get_ivar(argf, :is_reading)

    Primitive.argf_finish_file(argf)
  end
end

# Calls `gets`, by a short cut if that is the core's. $stdin may be any object.
def Primitive.line_from(source, first, second, chomp)
  if Primitive.core_method?(source, :gets)
    return Primitive.next_line(source, chomp, first, second) if Primitive.kind_of?(source, IO)
    return Primitive.argf_gets(source, first, second, chomp) if Primitive.same?(source, ARGF)
  end
  arguments = Primitive.given_arguments([first, second])
  chomp ? source.gets(*arguments, chomp:) : source.gets(*arguments)
end

# The end of a file that is not the last gives an empty String.
def Primitive.argf_read_partial(argf, buffer)
  buffer = Primitive.read_buffer(buffer)&.clear
  return unless (file = Primitive.argf_current(argf))

  data = begin
    yield file
  rescue EOFError
    nil
  end
  return data if data || !Primitive.get_ivar(argf, :is_reading)

  Primitive.argf_finish_file(argf)
  buffer || +"" unless argf.argv.empty?
end

def Primitive.argf_each(argf, name, reader)
  return Primitive.enumerator(argf, name) unless defined?(yield)

  while (item = argf.__send__(reader))
    yield item
  end
  argf
end

def Primitive.argf_set_line_number(number) = Primitive.set_ivar(ARGF, :lineno, number)
def Primitive.argf_file_name = ARGF.filename
def Primitive.argf_in_place_mode = ARGF.inplace_mode
def Primitive.set_argf_in_place_mode(suffix) = ARGF.inplace_mode = suffix

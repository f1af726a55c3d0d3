# frozen_string_literal: true

# The methods that open a file, use it and close it.
class IO
  class << self
    def read(path, length = nil, offset = nil, **options)
      offset = Primitive.to_long(offset || 0)
      Primitive.raise(ArgumentError, "negative offset #{offset} given") if offset < 0
      length = Primitive.read_length(length) unless length.nil?
      Primitive.with_file(path, options, File::RDONLY) do |file|
        file.seek(offset) if offset > 0
        file.read(length)
      end
    end

    def binread(path, length = nil, offset = nil)
      Primitive.with_file(path, { binmode: true }, File::RDONLY) do |file|
        file.seek(offset) unless offset.nil?
        file.read(length)
      end
    end

    def write(path, object, offset = nil, **options) = Primitive.write_file(path, object, offset, options, false)
    def binwrite(path, object, offset = nil, **options) = Primitive.write_file(path, object, offset, options, true)

    def readlines(path, first = Primitive.undefined, second = Primitive.undefined, chomp: false, **options)
      lines = []
      separator, limit = Primitive.line_arguments(first, second)
      Primitive.with_file(path, options, File::RDONLY) do |file|
        Primitive.each_line(file, separator, limit, chomp, :readlines) { |line| lines << line }
      end
      lines
    end

    def foreach(path, first = Primitive.undefined, second = Primitive.undefined, chomp: false, **options)
      unless defined?(yield)
        return Primitive.line_enumerator(self, :foreach, [path, first, second], { chomp:, **options })
      end

      separator, limit = Primitive.line_arguments(first, second)
      Primitive.with_file(path, options, File::RDONLY) do |file|
        Primitive.each_line(file, separator, limit, chomp, :foreach) do |line|
          Primitive.set_last_line(line)
          yield line
        end
      end
      Primitive.set_last_line(nil)
      nil
    end

    def copy_stream(source, target, length = nil, offset = nil)
      length = Primitive.to_long(length) unless length.nil?
      offset = Primitive.to_long(offset) unless offset.nil?
      Primitive.with_copy_end(source, %i[readpartial read], File::RDONLY) do |input|
        Primitive.io_check_bytes_readable(input) if Primitive.kind_of?(input, IO)
        if offset && !Primitive.kind_of?(input, IO)
          Primitive.raise(ArgumentError, "cannot specify src_offset for non-IO")
        end
        Primitive.with_copy_end(target, %i[write], File::WRONLY | File::CREAT | File::TRUNC) do |output|
          Primitive.copy_between(input, output, length, offset)
        end
      end
    end
  end
end

def Primitive.with_file(path, options, default_flags)
  path = Primitive.path(path)
  file = if options[:open_args]
           arguments = Primitive.to_ary(options[:open_args]).dup
           keywords = arguments.pop if Primitive.kind_of?(arguments.last, Hash)
           File.new(path, *arguments, **keywords)
         else
           Primitive.file_open(Primitive.allocate(File), path, options[:mode].nil? ? default_flags : nil, nil, options)
         end
  yield file
ensure
  Primitive.io_close(file) if file
end

def Primitive.write_file(path, object, offset, options, binary)
  Primitive.with_file(path, options, File::WRONLY | File::CREAT | (offset.nil? ? File::TRUNC : 0)) do |file|
    file.binmode if binary
    file.seek(offset) unless offset.nil?
    Primitive.io_write(file, object)
  end
end

def Primitive.with_copy_end(object, method_names, flags, &)
  return yield object if Primitive.kind_of?(object, IO)

  if method_names.any? { |name| Primitive.responds_to?(object, name) } && !Primitive.responds_to?(object, :to_path)
    return yield object
  end

  io = IO.try_convert(object)
  io ? yield(io) : Primitive.with_file(object, { binmode: true }, flags, &)
end

def Primitive.copy_between(input, output, length, offset)
  Primitive.io_binmode(stream = Primitive.io_check_writable(output)) if Primitive.kind_of?(output, IO)
  total = 0
  if stream && Primitive.kind_of?(input, IO)
    total, is_done = Primitive.io_copy_file(input, stream, length || -1, offset)
    return total if is_done
  end
  until total == length
    size = length && length >= 0 ? [length - total, 65_536].min : 65_536
    chunk = Primitive.read_chunk(input, size, offset && (offset + total))
    break unless chunk

    stream && Primitive.kind_of?(input, IO) ? Primitive.io_write(stream, chunk) : output.write(chunk)
    Primitive.io_flush(stream) if stream
    total += chunk.bytesize
  end
  total
end

def Primitive.read_chunk(input, size, offset)
  return input.pread(size, offset) if offset

  buffer = "".b
  return Primitive.io_read_once(input, size, buffer) if Primitive.kind_of?(input, IO)

  (Primitive.responds_to?(input, :readpartial) ? input.readpartial(size, buffer) : input.read(size, buffer)) && buffer
rescue EOFError
  nil
end

# frozen_string_literal: true

# The encodings of an IO, and converting what passes through it.
class IO
  def external_encoding
    Primitive.io_external(self) || (Encoding.default_external unless Primitive.io_is?(self, :writable))
  end

  def set_encoding(external, internal = nil, **options) = Primitive.io_set_encoding(self, external, internal, options)

  def set_encoding_by_bom
    Primitive.check_mutable(self)
    Primitive.raise(ArgumentError, "ASCII incompatible encoding needs binmode") unless binmode?
    Primitive.raise(ArgumentError, "encoding conversion is set") if Primitive.io_internal(self)
    external = Primitive.io_external(self)
    if external && external != Encoding::BINARY
      Primitive.raise(ArgumentError, "encoding is set to #{external.name} already")
    end
    Primitive.io_take_bom(self)
  end

  def binmode
    Primitive.io_descriptor(self)
    Primitive.io_binmode(self)
    Primitive.io_binmode(Primitive.io_write_half(self))
    self
  end

  def binmode?
    Primitive.io_descriptor(self)
    Primitive.io_is?(self, :binary)
  end
end

def Primitive.io_binmode(io)
  Primitive.io_set(io, :binary, true)
  Primitive.io_apply_encodings(io, { encodings: [Encoding::BINARY, nil] })
end

def Primitive.io_set_encoding(io, external, internal, options)
  Primitive.io_descriptor(io)
  mode = { flags: Primitive.io_is?(io, :readable) ? File::RDONLY : File::WRONLY,
           binary: Primitive.io_is?(io, :binary), conversion: Primitive.io_conversion_flags(io) }
  if !internal.nil?
    external = Primitive.supported_encoding(external) || Encoding.default_external
    internal = Primitive.try_convert(internal, String, :to_str) || internal
    mode[:encodings] =
      [external, internal != "-" && (Primitive.supported_encoding(internal) || Encoding.default_external)]
  elsif !external.nil?
    mode[:encodings] = Primitive.parse_encoding_options({ encoding: external }, {})
  end
  Primitive.parse_conversion_options(options, mode) if mode[:encodings]
  Primitive.io_apply_encodings(io, Primitive.check_mode(mode))
  io
end

def Primitive.io_apply_encodings(io, mode)
  named_external, named_internal = mode[:encodings]
  external, internal = Primitive.settle_encodings(named_external, named_internal)
  Primitive.io_set_external(io, external)
  Primitive.io_set_conversion(io, internal, mode[:conversion] || 0, mode[:options])
end

def Primitive.io_apply_bom(io, mode)
  Primitive.io_apply_encodings(io, Primitive.check_mode(mode))
rescue ArgumentError
  Primitive.io_close(io)
  Kernel.raise
end

def Primitive.byte_order_marks
  { "\xFF\xFE\0\0".b => Encoding::UTF_32LE, "\0\0\xFE\xFF".b => Encoding::UTF_32BE, "\xEF\xBB\xBF".b => Encoding::UTF_8,
    "\xFF\xFE".b => Encoding::UTF_16LE, "\xFE\xFF".b => Encoding::UTF_16BE }
end

def Primitive.io_take_bom(io)
  return unless Primitive.io_is?(io, :readable)

  marks = Primitive.byte_order_marks
  start = "".b
  while marks.any? { |mark, _| mark != start && mark.start_with?(start) } && (byte = Primitive.read_byte(io))
    start << byte
  end
  mark, encoding = marks.find { |bytes, _| start.start_with?(bytes) }
  Primitive.unget_bytes(io, start.byteslice(mark ? mark.bytesize : 0, 4))
  Primitive.io_set_external(io, encoding) if encoding
  encoding
end

def Primitive.ends_in_newline?(text) = !text.empty? && text[-1].valid_encoding? && text[-1].ord == 10

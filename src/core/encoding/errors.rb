# frozen_string_literal: true

class Encoding
  class ConverterNotFoundError < EncodingError; end

  class UndefinedConversionError < EncodingError
    def source_encoding = @source_encoding
    def destination_encoding = @destination_encoding
    def source_encoding_name = @source_encoding&.name
    def destination_encoding_name = @destination_encoding&.name
    def error_char = @error_bytes&.dup&.force_encoding(@source_encoding)
  end

  class InvalidByteSequenceError < EncodingError
    def source_encoding = @source_encoding
    def destination_encoding = @destination_encoding
    def source_encoding_name = @source_encoding&.name
    def destination_encoding_name = @destination_encoding&.name
    def error_bytes = @error_bytes
    def readagain_bytes = @readagain_bytes
    def incomplete_input? = @incomplete_input
  end
end

# The exception for the error at which a stream stopped. The path is the converter's list of encodings.
def Primitive.conversion_exception(stream, outcome, path)
  source, destination, bytes, again = Primitive.conversion_error(stream)
  if outcome == :undefined_conversion
    message = Primitive.undefined_conversion_message(source, destination, bytes, path)
    error = Encoding::UndefinedConversionError.new(message)
  else
    shown = again.empty? ? bytes.dump : "#{bytes.dump} followed by #{again.dump}"
    shown = "incomplete #{shown}" if outcome == :incomplete_input
    error = Encoding::InvalidByteSequenceError.new("#{shown} on #{source}")
    Primitive.set_ivar(error, :readagain_bytes, again.empty? ? nil : again)
    Primitive.set_ivar(error, :incomplete_input, outcome == :incomplete_input)
  end
  Primitive.set_ivar(error, :source_encoding, source)
  Primitive.set_ivar(error, :destination_encoding, destination)
  Primitive.set_ivar(error, :error_bytes, bytes)
  error
end

def Primitive.undefined_conversion_message(source, destination, bytes, path)
  shown = source == Encoding::UTF_8 ? Kernel.format("U+%04X", bytes.unpack1("U")) : bytes.dump
  return "#{shown} from #{source} to #{destination}" if path == [source, destination]

  "#{shown} to #{destination} in conversion from #{path.join(" to ")}"
end

# frozen_string_literal: true

class Encoding
  class ConverterNotFoundError < EncodingError; end

  class UndefinedConversionError < EncodingError
    def error_char = @error_char
  end

  class InvalidByteSequenceError < EncodingError
    def error_bytes = @error_bytes
    def readagain_bytes = @readagain_bytes
    def incomplete_input? = @incomplete_input
  end

  [UndefinedConversionError, InvalidByteSequenceError].each do |error|
    error.class_eval do
      def source_encoding = @names && Encoding.find(@names[0])
      def destination_encoding = @names && Encoding.find(@names[1])
      def source_encoding_name = @names && @names[0]
      def destination_encoding_name = @names && @names[1]
    end
  end
end

def Primitive.no_converter_error(description)
  Encoding::ConverterNotFoundError.new(Primitive.binary_if_ascii("code converter not found (#{description})"))
end

def Primitive.raise_unusable_replacement
  Primitive.raise(Encoding::UndefinedConversionError, "replacement character setup failed")
end

# The names are those of the two ends of the step that failed.
def Primitive.invalid_bytes_error(names, bytes, again, is_incomplete)
  shown = again.empty? ? bytes.dump : "#{bytes.dump} followed by #{again.dump}"
  error = Encoding::InvalidByteSequenceError.new("#{"incomplete " if is_incomplete}#{shown} on #{names[0]}".b)
  Primitive.set_ivar(error, :names, names)
  Primitive.set_ivar(error, :error_bytes, bytes)
  Primitive.set_ivar(error, :readagain_bytes, again.empty? ? nil : again)
  Primitive.set_ivar(error, :incomplete_input, is_incomplete)
  error
end

# The route is nil if that step is the whole conversion.
def Primitive.undefined_conversion_error(names, character, route)
  shown = names[0] == "UTF-8" && character.size == 1 ? Kernel.format("U+%04X", character.ord) : character.b.dump
  place = route ? "to #{names[1]} in conversion from #{route}" : "from #{names[0]} to #{names[1]}"
  error = Encoding::UndefinedConversionError.new("#{shown} #{place}".b)
  Primitive.set_ivar(error, :names, names)
  Primitive.set_ivar(error, :error_char, character)
  error
end

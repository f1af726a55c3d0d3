# frozen_string_literal: true

class Encoding
  # Its @path lists the encodings that text passes through, and is empty if it only decorates.
  class Converter
    def self.asciicompat_encoding(encoding)
      encoding = Primitive.encoding_or_name(encoding)
      return unless Encoding === encoding && !encoding.ascii_compatible?
      return Encoding::STATELESS_ISO_2022_JP if encoding == Encoding::ISO_2022_JP

      Encoding::UTF_8 if Primitive.open_conversion(encoding, Encoding::UTF_8, 0)
    end

    def self.search_convpath(...) = Converter.new(...).convpath

    def initialize(source, destination = Primitive.undefined, flags = nil, **options)
      if Primitive.undefined?(destination)
        steps = Primitive.try_convert(source, Array, :to_ary)
        Primitive.raise(ArgumentError, "wrong number of arguments (given 1, expected 2..3)") unless steps
        source, destination, flags = Primitive.parse_convpath(steps)
      end
      flags = flags.nil? ? Primitive.conversion_flags(options) : Primitive.to_long(flags)
      source = Primitive.encoding_or_name(source)
      destination = Primitive.encoding_or_name(destination)
      Primitive.raise_no_converter(source, destination, flags) if source == destination && source != ""
      Primitive.start_converter(self, source, destination, flags, options[:replace])
    end

    def source_encoding = Primitive.converter_path(self).first
    def destination_encoding = Primitive.converter_path(self).last

    def convpath
      path = Primitive.converter_path(self)
      steps = path.each_cons(2).to_a
      steps.insert(path.empty? || path.last.ascii_compatible? ? -1 : -2, *Primitive.decorator_names(@flags).map(&:dup))
    end

    def ==(other)
      return unless Converter === other

      Primitive.converter_path(self) == Primitive.get_ivar(other, :path) &&
        @flags == Primitive.get_ivar(other, :flags) && replacement == other.replacement
    end

    def inspect
      description = @path ? Primitive.describe_conversion(@path.first, @path.last, @flags) : "uninitialized"
      "#<#{Primitive.module_name(Primitive.class_of(self))}: #{description}>"
    end

    def replacement = (@replacement || Primitive.default_replacement(Primitive.converter_path(self).last)).dup

    def replacement=(text)
      text = Primitive.replacement_for(Primitive.converter_path(self).last, text)
      Primitive.raise(UndefinedConversionError, "replacement character setup failed") unless text
      @replacement = text
    end

    def primitive_convert(source, destination, offset = nil, size = nil, flags = nil, **options)
      offset &&= Primitive.to_long(offset)
      size &&= Primitive.to_long(size)
      options = flags if Hash === flags
      has_bits = !flags.nil? && !(Hash === flags)
      partial = has_bits ? Primitive.to_long(flags).anybits?(PARTIAL_INPUT) : options[:partial_input]
      destination = Primitive.to_str(destination)
      source = source.nil? ? +"" : Primitive.to_str(source)
      Primitive.check_mutable(destination)
      Primitive.raise(ArgumentError, "negative output_byteoffset") if offset&.negative?
      Primitive.raise(ArgumentError, "output_byteoffset too big") if offset && offset > destination.bytesize
      Primitive.raise(ArgumentError, "negative output_bytesize") if size&.negative?
      destination.replace(destination.byteslice(0, offset)) if offset
      Primitive.run_converter(self, source, destination, size, partial)
    end

    def convert(text)
      text = Primitive.string_copy(Primitive.to_str(text))
      Primitive.raise(ArgumentError, "converter already finished") if @outcome == :finished
      Primitive.convert_or_raise(self, text, true)
    end

    def finish = Primitive.convert_or_raise(self, +"", false)

    def primitive_errinfo
      Primitive.converter_path(self)
      return [@outcome || :source_buffer_empty, nil, nil, nil, nil] unless Primitive.conversion_failed?(@outcome)

      source, destination, bytes, again = Primitive.conversion_error(@stream)
      [@outcome, source.name.dup, destination.name.dup, bytes, again]
    end

    def last_error
      path = Primitive.converter_path(self)
      Primitive.conversion_exception(@stream, @outcome, path) if Primitive.conversion_failed?(@outcome)
    end

    def insert_output(text)
      text = Primitive.to_str(text)
      target = Primitive.converter_path(self).last
      return if Primitive.insert_into_conversion(@stream, text)

      text.encode(target) # It raises the error that says why.
      Primitive.raise(ArgumentError, "too big string")
    end

    def putback(limit = nil)
      Primitive.converter_path(self)
      Primitive.put_back_from_conversion(@stream, limit.nil? ? Primitive.undefined : limit)
    end
  end
end

# Runs the stream, and mends the errors that the flags say to.
def Primitive.run_converter(converter, source, destination, room, partial)
  target = Primitive.converter_path(converter).last
  destination.force_encoding(target) if target
  stream = Primitive.get_ivar(converter, :stream)
  limit = room && (destination.bytesize + room)
  replacement = Primitive.get_ivar(converter, :replacement) || Primitive.default_replacement(target)
  while true
    room = limit && (limit - destination.bytesize)
    outcome = Primitive.run_conversion(stream, source, destination, room, partial, replacement)
    substitute = outcome == :undefined_conversion && Primitive.character_reference(converter, stream)
    recovered = substitute && Primitive.insert_into_conversion(stream, substitute)
    return Primitive.set_outcome(converter, outcome) unless recovered
  end
end

def Primitive.character_reference(converter, stream)
  action = Primitive.get_ivar(converter, :flags) & Encoding::Converter::UNDEF_MASK
  return unless action == Encoding::Converter::UNDEF_HEX_CHARREF

  source, _, bytes = Primitive.conversion_error(stream)
  Kernel.format("&#x%X;", bytes.unpack1("U")) if source == Encoding::UTF_8
end

def Primitive.set_outcome(converter, outcome)
  Primitive.set_ivar(converter, :outcome, outcome)
  outcome
end

def Primitive.conversion_failed?(outcome)
  outcome == :invalid_byte_sequence || outcome == :incomplete_input || outcome == :undefined_conversion
end

def Primitive.convert_or_raise(converter, source, partial)
  result = String.new
  outcome = Primitive.run_converter(converter, source, result, nil, partial)
  Primitive.conversion_failed?(outcome) ? Kernel.raise(converter.last_error) : result
end

def Primitive.converter_path(converter)
  Primitive.get_ivar(converter, :path) || Primitive.raise(TypeError, "uninitialized encoding converter")
end

# An unknown name stays a String, for the error message.
def Primitive.encoding_or_name(value)
  return value if Encoding === value

  name = Primitive.to_str(value)
  Primitive.encoding_named(name) || name
end

# The encodings are both "" for decorators alone.
def Primitive.start_converter(converter, source, destination, flags, replacement)
  path = source == "" && destination == "" ? [] : [source, destination]
  path.insert(1, Encoding::UTF_8) unless path.empty? || path.include?(Encoding::UTF_8)
  possible = path.all?(Encoding) && !Primitive.conflicting_decorators?(flags)
  stream = possible && Primitive.open_conversion(path.first, path.last, flags)
  text = Primitive.replacement_for(path.last, replacement) if stream && !replacement.nil?
  Primitive.raise_no_converter(source, destination, flags) unless stream && (text || replacement.nil?)
  Primitive.set_ivar(converter, :stream, stream)
  Primitive.set_ivar(converter, :path, path)
  Primitive.set_ivar(converter, :flags, flags)
  Primitive.set_ivar(converter, :replacement, text)
  converter
end

def Primitive.parse_convpath(steps)
  pairs, names = steps.partition { |step| Array === step }
  Primitive.raise(ArgumentError, "not a 2-element array") unless pairs.all? { |pair| pair.size == 2 }
  flags = names.sum do |name|
    Primitive.conversion_decorators[Primitive.to_str(name).to_sym] ||
      Primitive.raise(ArgumentError, "decoration failed: #{name}")
  end
  pairs.empty? ? ["", "", flags] : [pairs.first[0], pairs.last[1], flags]
end

def Primitive.default_replacement(target)
  target&.name&.start_with?("UTF-8", "UTF-16", "UTF-32") ? "\uFFFD" : :"?".name
end

# The text as a converter keeps it, or nil if the target cannot hold it.
def Primitive.replacement_for(target, text)
  text = Primitive.checked_replacement(text)
  converted = Primitive.try_transcode(text, target || text.encoding)
  converted && (converted.encoding.ascii_compatible? ? converted : Primitive.try_transcode(text, Encoding::UTF_8))
end

def Primitive.describe_conversion(source, destination, flags)
  decorators = Primitive.decorator_names(flags).map { |name| name.delete_suffix("_escape") }
  decorators = decorators.partition { |name| name.end_with?("newline") }.flatten.join(",")
  parts = [[source, destination].map(&:to_s).reject(&:empty?).join(" to "), decorators].reject(&:empty?)
  parts.empty? ? "no-conversion" : parts.join(" with ")
end

def Primitive.raise_no_converter(source, destination, flags)
  description = Primitive.describe_conversion(source, destination, flags)
  Primitive.raise(Encoding::ConverterNotFoundError, "code converter not found (#{description})")
end

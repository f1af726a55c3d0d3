# frozen_string_literal: true

# Reading modes such as "rb:utf-8" and the options that go with them.
#
# The result is a Hash: :flags for open(2), :binary, :text, :bom, :permissions, :conversion (flags as for
# Encoding::Converter), :options (as for String#encode) and :encodings, which is [external, internal] if any were named.
# An internal of false means none.
def Primitive.parse_mode(mode, options, permissions = nil)
  unless options[:mode].nil?
    Primitive.raise(ArgumentError, "mode specified twice") unless mode.nil?
    mode = options[:mode]
  end
  unless options[:perm].nil?
    Primitive.raise(ArgumentError, "perm specified twice") unless permissions.nil?
    permissions = options[:perm]
  end
  result = { flags: File::RDONLY, permissions:, is_given: !mode.nil? }
  unless mode.nil?
    flags = Primitive.try_convert(mode, Integer, :to_int) unless Primitive.kind_of?(mode, String)
    flags ? result[:flags] = Primitive.c_int(flags) : Primitive.parse_mode_string(Primitive.c_string(mode), result)
  end
  Primitive.parse_mode_options(options, result) unless options.empty?
  if result[:text] && result[:flags] & 3 != File::WRONLY
    result[:conversion] = Encoding::Converter::UNIVERSAL_NEWLINE_DECORATOR
  end
  Primitive.parse_conversion_options(options, result) unless options.empty?
  result[:encodings] ||= [Encoding::BINARY, nil] if result[:binary]
  Primitive.check_mode(result)
end

def Primitive.parse_mode_string(mode, result)
  colon = mode.byteindex(":")
  letters = colon ? mode.byteslice(0, colon) : mode
  flags = case letters[0]
          when "r" then File::RDONLY
          when "w" then File::WRONLY | File::CREAT | File::TRUNC
          when "a" then File::WRONLY | File::CREAT | File::APPEND
          end
  index = 0
  while flags && (letter = letters[index += 1])
    case letter
    when "+" then flags = (flags & ~File::WRONLY) | File::RDWR
    when "b" then result[:binary] = true
    when "t" then result[:text] = true
    when "x" then flags = letters[0] == "w" && (flags | File::EXCL)
    else flags = nil
    end
  end
  Primitive.raise(ArgumentError, "invalid access mode #{mode}") if !flags || (result[:binary] && result[:text])
  result[:flags] = flags
  result[:encodings] = Primitive.parse_encoding_names(mode.byteslice(colon + 1, mode.bytesize), result) if colon
end

def Primitive.parse_encoding_names(names, result)
  colon = names.rindex(":")
  external = colon ? names[0, colon] : names
  if external[0, 4].casecmp?("bom|")
    external = external[4, external.size]
    result[:bom] = external[0, 3].casecmp?("utf")
    Primitive.warn(:always, "BOM with non-UTF encoding #{external} is nonsense") unless result[:bom]
  end
  internal = names[colon + 1, names.size] if colon
  [Primitive.supported_encoding(external), internal && internal != "-" && Primitive.supported_encoding(internal)]
end

def Primitive.supported_encoding(name)
  Encoding.find(name)
rescue ArgumentError => e
  Kernel.raise unless e.message.start_with?("unknown")
  Primitive.warn(:always, "Unsupported encoding #{name} ignored")
  nil
end

def Primitive.parse_text_or_binary(options, result)
  { textmode: %i[text binary], binmode: %i[binary text] }.each do |name, (key, opposite)|
    next if options[name].nil?

    Primitive.raise(ArgumentError, "#{name} specified twice") if result[key]
    if result[opposite] && (options[name] || options[:textmode].nil? || options[:binmode].nil?)
      Primitive.raise(ArgumentError, "both textmode and binmode specified")
    end
    result[key] = true if options[name]
  end
end

def Primitive.parse_mode_options(options, result)
  Primitive.parse_text_or_binary(options, result)
  result[:flags] |= Primitive.c_int(options[:flags]) unless options[:flags].nil?
  if (encodings = Primitive.parse_encoding_options(options, result))
    Primitive.raise(ArgumentError, "encoding specified twice") if result[:encodings]
    result[:encodings] = encodings
  end
end

def Primitive.parse_encoding_options(options, result)
  both = options[:encoding]
  external = options[:external_encoding]
  if !external.nil? || options.key?(:internal_encoding)
    unless both.nil?
      used = external.nil? ? "internal" : "external"
      Primitive.warn(:always, "Ignoring encoding parameter '#{both}': #{used}_encoding is used")
    end
    internal = Primitive.internal_encoding_argument(options[:internal_encoding]) if options.key?(:internal_encoding)
    [external.nil? ? nil : Encoding.find(external), internal]
  elsif !both.nil?
    names = Primitive.try_convert(both, String, :to_str)
    return Primitive.parse_encoding_names(names, result) if names&.encoding&.ascii_compatible?

    [Encoding.find(names || both), nil]
  end
end

def Primitive.internal_encoding_argument(value)
  return false if value.nil?

  value = Primitive.to_str(value) unless Primitive.kind_of?(value, Encoding)
  value != "-" && Encoding.find(value)
end

def Primitive.parse_conversion_options(options, result)
  result[:conversion] = Primitive.conversion_flags(result[:conversion] || 0, options)
  result[:options] = options.slice(:replace, :fallback) if options[:replace] || options[:fallback]
end

def Primitive.check_mode(mode)
  if mode[:binary]
    newline_decorators = 0x7f00
    if mode[:conversion]&.anybits?(newline_decorators)
      Primitive.raise(ArgumentError, "newline decorator with binary mode")
    end
  elsif mode[:flags] & 3 != File::WRONLY
    named_external, named_internal = mode[:encodings]
    external, internal = Primitive.settle_encodings(named_external, named_internal)
    if !internal && !(external || Encoding.default_external).ascii_compatible?
      Primitive.raise(ArgumentError, "ASCII incompatible encoding needs binmode")
    end
  end
  mode
end

# The pair that a stream keeps. An external encoding of nil follows the default.
def Primitive.settle_encodings(named_external, internal)
  external = named_external || Encoding.default_external
  internal = Encoding.default_internal if internal.nil?
  internal = nil if external == Encoding::BINARY
  return [named_external, nil] unless internal

  [external, internal == external ? nil : internal]
end

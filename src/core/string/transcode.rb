# frozen_string_literal: true

class String
  def encode(target = Primitive.undefined, source = Primitive.undefined, **options)
    Primitive.encode_string(self, target, source, options)
  end

  def encode!(target = Primitive.undefined, source = Primitive.undefined, **options)
    Primitive.check_mutable(self)
    replace(Primitive.encode_string(self, target, source, options))
  end
end

def Primitive.encode_string(string, target, source, options)
  if Primitive.undefined?(target)
    target = Encoding.default_internal || string.encoding
    options = { invalid: :replace, undef: :replace, **options.compact } if target != string.encoding
  end
  target = Primitive.encoding_or_name(target)
  source = Primitive.undefined?(source) ? string.encoding : Primitive.encoding_or_name(source)
  is_plain = options.empty? && Encoding === target && source == string.encoding
  (is_plain && Primitive.try_transcode(string, target)) || Primitive.convert_text(string, source, target, options)
end

def Primitive.convert_text(string, source, target, options)
  flags = Primitive.conversion_flags(options)
  replacement = options[:replace] && Primitive.checked_replacement(options[:replace])
  text = Primitive.string_copy(string)
  text.force_encoding(source) if Encoding === source
  decorates = flags > Encoding::Converter::UNDEF_MASK | Encoding::Converter::INVALID_MASK
  if source == target
    text.scrub!(replacement) if flags.anybits?(Encoding::Converter::INVALID_MASK)
    return text unless decorates
  elsif !decorates && Encoding === source && Encoding === target && text.ascii_only? && target.ascii_compatible?
    return text.force_encoding(target)
  end
  # Decorators look for ASCII bytes, which a dummy encoding may use for something else.
  text = text.encode(source = Encoding::UTF_8) if decorates && Encoding === source && source.dummy?
  result = String.new(encoding: text.encoding)
  source = target = "" if source == target && text.encoding.ascii_compatible?
  converter = Primitive.start_converter(Encoding::Converter.allocate, source, target, flags, replacement)
  while (outcome = Primitive.run_converter(converter, text, result, nil, false)) != :finished
    Primitive.apply_fallback(converter, outcome == :undefined_conversion && options[:fallback])
  end
  result
end

# Inserts what the fallback gives for the character that could not be converted, or raises the converter's error.
def Primitive.apply_fallback(converter, fallback)
  error = converter.last_error
  fallback &&= Primitive.try_convert(fallback, Hash, :to_hash) || fallback
  text = fallback[error.error_char] if fallback && Primitive.responds_to?(fallback, :[])
  Kernel.raise error if text.nil?
  return if Primitive.insert_into_conversion(Primitive.get_ivar(converter, :stream), Primitive.to_str(text))

  Primitive.raise(ArgumentError, "too big fallback string")
end

# frozen_string_literal: true

# The options of String#encode and Encoding::Converter.new, as flags.

class Encoding
  class Converter
    INVALID_MASK = 0xf
    INVALID_REPLACE = 0x2
    UNDEF_MASK = 0xf0
    UNDEF_REPLACE = 0x20
    UNDEF_HEX_CHARREF = 0x30
    PARTIAL_INPUT = 0x20000
    AFTER_OUTPUT = 0x40000
    UNIVERSAL_NEWLINE_DECORATOR = 0x100
    CRLF_NEWLINE_DECORATOR = 0x1000
    CR_NEWLINE_DECORATOR = 0x2000
    LF_NEWLINE_DECORATOR = 0x4000
    XML_TEXT_DECORATOR = 0x8000
    XML_ATTR_CONTENT_DECORATOR = 0x10000
    XML_ATTR_QUOTE_DECORATOR = 0x100000
  end
end

def Primitive.newline_decorators
  { universal_newline: Encoding::Converter::UNIVERSAL_NEWLINE_DECORATOR,
    crlf_newline: Encoding::Converter::CRLF_NEWLINE_DECORATOR,
    cr_newline: Encoding::Converter::CR_NEWLINE_DECORATOR,
    lf_newline: Encoding::Converter::LF_NEWLINE_DECORATOR }
end

# By name, in the order in which they apply.
def Primitive.conversion_decorators
  { xml_text_escape: Encoding::Converter::XML_TEXT_DECORATOR,
    xml_attr_content_escape: Encoding::Converter::XML_ATTR_CONTENT_DECORATOR,
    xml_attr_quote: Encoding::Converter::XML_ATTR_QUOTE_DECORATOR, **Primitive.newline_decorators }
end

def Primitive.conversion_flags(options)
  return 0 if options.empty?

  flags = Primitive.xml_flags(options[:xml]) | Primitive.newline_flags(options)
  flags |= Encoding::Converter::INVALID_REPLACE if Primitive.replace_option?(options[:invalid], "invalid")
  flags |= Encoding::Converter::UNDEF_REPLACE if Primitive.replace_option?(options[:undef], "undefined")
  flags |= Encoding::Converter::UNDEF_REPLACE if options[:replace] && flags.nobits?(Encoding::Converter::INVALID_REPLACE)
  flags
end

def Primitive.replace_option?(value, subject)
  return !value.nil? if value.nil? || value == :replace

  Primitive.raise(ArgumentError, "unknown value for #{subject} character option")
end

def Primitive.xml_flags(value)
  case value
  when nil then 0
  when :text then Encoding::Converter::XML_TEXT_DECORATOR | Encoding::Converter::UNDEF_HEX_CHARREF
  when :attr
    Encoding::Converter::XML_ATTR_CONTENT_DECORATOR | Encoding::Converter::XML_ATTR_QUOTE_DECORATOR |
      Encoding::Converter::UNDEF_HEX_CHARREF
  else Primitive.raise_unexpected_option("xml", value)
  end
end

def Primitive.newline_flags(options)
  style = options[:newline]
  asked = style || options[:universal_newline] || options[:crlf_newline] || options[:cr_newline] || options[:lf_newline]
  return 0 if !asked && style.nil?

  decorators = Primitive.newline_decorators
  return decorators.sum { |name, flag| options[name] ? flag : 0 } if style.nil?

  (Symbol === style && decorators[:"#{style}_newline"]) || Primitive.raise_unexpected_option("newline", style)
end

def Primitive.raise_unexpected_option(name, value)
  Primitive.raise(ArgumentError, "unexpected value for #{name} option#{": #{value}" if Symbol === value}")
end

def Primitive.checked_replacement(value)
  text = Primitive.to_str(value)
  return text if text.valid_encoding?

  Primitive.raise(ArgumentError, "replacement string is broken: #{text.dump} as #{text.encoding}")
end

def Primitive.decorator_names(flags)
  Primitive.conversion_decorators.filter_map { |name, flag| name.name if flags.anybits?(flag) }
end

def Primitive.conflicting_decorators?(flags)
  return false if flags < Encoding::Converter::UNIVERSAL_NEWLINE_DECORATOR

  flags.allbits?(Encoding::Converter::XML_TEXT_DECORATOR | Encoding::Converter::XML_ATTR_CONTENT_DECORATOR) ||
    Primitive.newline_decorators.count { |_, flag| flags.anybits?(flag) } > 1
end

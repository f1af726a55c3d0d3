# frozen_string_literal: true

# How messages speak of objects.

class << Primitive.main_object
  def to_s = +"main"
  alias inspect to_s
end

def Primitive.name_for_error(klass)
  Primitive.text_if_possible(klass, :name) || Primitive.text_if_possible(klass, :inspect) ||
    Primitive.module_name(klass)
end

def Primitive.text_if_possible(object, name)
  text = Primitive.call_if_possible(object, name)
  text if !Primitive.undefined?(text) && Primitive.kind_of?(text, String)
rescue StandardError
  nil
end

def Primitive.describe_receiver(object)
  if Primitive.kind_of?(object, Module)
    "#{Primitive.kind_of?(object, Class) ? "class" : "module"} #{Primitive.name_for_error(object)}"
  elsif Primitive.same?(object, Primitive.main_object) then "main"
  elsif Primitive.nil?(object) then "nil"
  elsif Primitive.same?(object, true) then "true"
  elsif Primitive.same?(object, false) then "false"
  elsif Primitive.singleton?(object) then Primitive.default_to_s(object)
  else "an instance of #{Primitive.name_for_error(Primitive.class_of(object))}"
  end
end

def Primitive.inspect_frozen(object)
  Primitive.guard_recursion(:frozen_error, object) { |recursive| recursive ? " ..." : Primitive.inspect(object) }
end

# What inspect returned, escaped if it could not be joined with other output.
def Primitive.escape_foreign_text(text)
  return text if text.encoding == (Encoding.default_internal || Encoding.default_external)

  text.each_char.map { |char| char.ascii_only? ? char : Primitive.escape_character(char) }.join
end

def Primitive.escape_character(char)
  return char.b.dump[1..-2] unless char.valid_encoding?

  code = char.ord
  return code.chr if code < 0x80
  return format(code > 0xFFFF ? "\\u{%X}" : "\\u%04X", code) if char.encoding.name.start_with?("UTF")

  format(code > 0xFF ? "\\x{%X}" : "\\x%02X", code)
end

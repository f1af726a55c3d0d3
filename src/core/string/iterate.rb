# frozen_string_literal: true

class String
  def each_byte
    return Primitive.string_enumerator(self, :each_byte) unless defined?(yield)

    offset = 0
    while (byte = Primitive.string_getbyte(self, offset))
      yield byte
      offset += 1
    end
    self
  end

  def each_char
    return Primitive.string_enumerator(self, :each_char) unless defined?(yield)

    text = Primitive.string_copy(self)
    offset = 0
    while offset < Primitive.string_bytesize(text)
      char = Primitive.string_char_at(text, offset)
      offset += Primitive.string_bytesize(char)
      yield char
    end
    self
  end

  def each_codepoint(&)
    defined?(yield) ? Primitive.string_codepoints(self, &) : Primitive.string_enumerator(self, :each_codepoint)
  end

  def each_grapheme_cluster(&)
    return Primitive.string_enumerator(self, :each_grapheme_cluster) unless defined?(yield)

    Primitive.string_grapheme_clusters(self, &)
  end

  def each_line(*arguments, **options, &)
    return Primitive.enumerator(self, :each_line, *arguments, **options) unless defined?(yield)

    Primitive.string_lines(self, *arguments, **options, &)
  end

  def upto(last, exclusive = Primitive.undefined, &)
    return Primitive.enumerator(self, :upto, last, *Primitive.given(exclusive)) unless defined?(yield)

    Primitive.string_upto(self, Primitive.to_str(last), !Primitive.undefined?(exclusive) && exclusive, &)
  end
end

def Primitive.string_enumerator(string, name)
  Primitive.enumerator(string, name) do
    case name
    when :each_byte then Primitive.string_bytesize(string)
    when :each_grapheme_cluster then Primitive.array_size(Primitive.string_grapheme_clusters(string))
    else Primitive.string_length(string)
    end
  end
end

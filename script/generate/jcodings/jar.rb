# frozen_string_literal: true

require "zlib"

# Reads the files in a Java archive.
class Jar
  def initialize(path)
    @bytes = File.binread(path)
    count, at = @bytes.unpack("x10vx4V", offset: @bytes.rindex("PK\5\6"))
    @entries = Array.new(count) do
      method, size, name_size, *other_sizes, start = @bytes.unpack("x10vx8Vx4v3x8V", offset: at)
      name = @bytes.byteslice(at + 46, name_size)
      at += 46 + name_size + other_sizes.sum
      [name, [method, size, start]]
    end.to_h
  end

  def read(name)
    method, size, start = @entries.fetch(name)
    data = @bytes.byteslice(start + 30 + @bytes.unpack("x26vv", offset: start).sum, size)
    method.zero? ? data : Zlib::Inflate.new(-Zlib::MAX_WBITS).inflate(data)
  end
end

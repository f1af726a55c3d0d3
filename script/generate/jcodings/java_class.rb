# frozen_string_literal: true

require "stringio"

# Reads the constants out of a compiled Java class, which is where JCodings keeps the index of its tables.
class JavaClass
  # The bytes that follow a tag in the constant pool, and an opcode, where they are not two and none.
  CONSTANT_SIZES = { 3 => 4, 4 => 4, 5 => 8, 6 => 8, 9 => 4, 10 => 4, 11 => 4, 12 => 4, 15 => 3, 17 => 4,
                     18 => 4 }.freeze
  OPERAND_SIZES = { [16, 18, *21..25, *54..58, 188] => 1, [17, 19, 20, 132, *153..168, *178..184, 187, 189, 192] => 2,
                    [185, 186] => 4 }.flat_map { |opcodes, size| opcodes.product([size]) }.to_h.freeze

  def initialize(bytes)
    @input = StringIO.new(bytes)
    @input.read(8)
    read_constants
    @input.read(6)
    @input.read(2 * short)
    _fields, @methods = Array.new(2) { read_members }
  end

  # The Strings and Integers that a method loads, in order, and as Symbols the static fields that it sets.
  def constants_in(method)
    attribute = @methods.fetch(method).fetch("Code")
    code = StringIO.new(attribute.byteslice(8, attribute.unpack1("x4N")))
    code.each_byte.filter_map { |opcode| constant_of(opcode, code.read(OPERAND_SIZES.fetch(opcode, 0))) }
  end

  private

  def short = @input.read(2).unpack1("n")
  def text(index) = @constants[index].last
  def follow(index, layout = "n") = text(index).unpack1(layout)

  def read_constants
    count = short
    @constants = [nil]
    while @constants.size < count
      tag = @input.getbyte
      @constants << [tag, @input.read(tag == 1 ? short : CONSTANT_SIZES.fetch(tag, 2))]
      @constants << nil if CONSTANT_SIZES[tag] == 8
    end
  end

  def read_members
    Array.new(short) do
      name = text(@input.read(6).unpack1("x2n"))
      [name, Array.new(short) { [text(short), @input.read(@input.read(4).unpack1("N"))] }.to_h]
    end.to_h
  end

  def constant_of(opcode, operand)
    case opcode
    when 2..8 then opcode - 3
    when 16, 17 then operand.unpack1(opcode == 16 ? "c" : "s>")
    when 18, 19 then pooled(operand.unpack1(opcode == 18 ? "C" : "n"))
    when 179 then text(follow(follow(operand.unpack1("n"), "x2n"))).to_sym
    end
  end

  def pooled(index)
    case @constants[index].first
    when 3 then follow(index, "l>")
    when 8 then text(follow(index))
    end
  end
end

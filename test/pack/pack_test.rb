# frozen_string_literal: true

require_relative "../test_helper"

def assert_round_trip(bytes, template, *values)
  assert_equal bytes.b, values.pack(template).b, template
  assert_equal values, bytes.b.unpack(template), template
end

test "integers of each size, sign and byte order" do
  assert_round_trip "\xFF\xFF", "cC", -1, 255
  assert_round_trip "\x01\x02\x02\x01\xFF\xFE", "nvs>", 0x102, 0x102, -2
  assert_round_trip "\0\0\0\x01\x02\0\0\0", "N L< # a comment", 1, 2
  assert_round_trip "\xFF" * 16, "qQ", -1, (2**64) - 1
  assert_equal "\x01", [(2**70) + 1].pack("C")
end

test "floats" do
  assert_round_trip "\x3F\xC0\0\0\0\0\0\0\0\0\x04\xC0", "gE", 1.5, -2.5
end

test "integers of varying size" do
  assert_round_trip "a€😀", "U*", 97, 0x20AC, 0x1F600
  assert_round_trip "\x7F\x81\x00\x82#{"\x80" * 8}\x00", "w*", 127, 128, 2**64
  assert_raises(ArgumentError) { "\xC0\x80".unpack("U") }
end

test "text, bits and nibbles" do
  assert_round_trip "ab  cd\0e\0", "A4Z*a2", "ab", "cd", "e\0"
  assert_round_trip "\xA0\x05\x1F\xF1", "B3b3H2h2", "101", "101", "1f", "1f"
end

test "printable forms" do
  assert_round_trip "aGVsbG8=\n", "m", "hello"
  assert_round_trip "aGk=", "m0", "hi"
  assert_round_trip "#86)C\n", "u", "abc"
  assert_round_trip "a=3D=FF=\n", "M", "a=\xFF".b
  assert_raises(ArgumentError, "invalid base64") { "aGk".unpack("m0") }
end

test "moving about" do
  assert_equal "\x01\0\x03\0\0", [1, 2, 3].pack("CxCXC@5")
  assert_equal [98, 98, 97], "abc".unpack("xCXC@0C")
  assert_equal 99, "abc".unpack1("C", offset: 2)
  assert_raises(ArgumentError, "x outside of string") { "a".unpack("x2") }
end

test "the encoding follows the directives" do
  assert_equal %w[UTF-8 ASCII-8BIT US-ASCII], [[1, 2].pack("UU"), [1, 2].pack("CU"), ["a"].pack("m")].map {
    _1.encoding.name
  }
end

test "a buffer, a block, and too little data" do
  assert_equal "ab", [98].pack("C", buffer: +"a")
  seen = []
  assert_nil("ab".unpack("C*") { |byte| seen << byte })
  assert_equal [[97, 98], [97, nil]], [seen, "a".unpack("C2")]
  assert_raises(ArgumentError, "too few arguments") { [1].pack("CC") }
  assert_raises(ArgumentError, "unknown pack directive 'y' in 'Cy'") { [1].pack("Cy") }
end

test "only a pointer that pack made is followed" do
  assert_equal ["hello"], ["hello"].pack("p").unpack("p")
  assert_raises(ArgumentError, "no associated pointer") { "12345678".unpack("p") }
end

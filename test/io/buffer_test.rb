# frozen_string_literal: true

require_relative "../test_helper"

Warning[:experimental] = false

test "numbers are stored in either byte order" do
  buffer = IO::Buffer.new(24)
  assert_equal 6, buffer.set_values(%i[U16 s32], 0, [0x0102, -2])
  assert_equal "\x01\x02\xFE\xFF\xFF\xFF".b, buffer.get_string(0, 6)
  buffer.set_value(:S128, 8, -3)
  assert_equal [-3, 0xFD], [buffer.get_value(:S128, 8), buffer.get_value(:U8, 23)]
  assert_raises(ArgumentError, /beyond end of buffer/) { buffer.get_value(:f64, 17) }
end

test "a slice shares its bytes, until they are freed" do
  [8, 10_000].each do |size|
    buffer = IO::Buffer.new(size)
    (slice = buffer.slice(2, 4)).set_string("ab")
    assert_equal "\0\0ab", buffer.get_string(0, 4)
    buffer.free
    assert_raises(IO::Buffer::InvalidatedError) { slice.get_string }
  end
end

test "a buffer over a String is writable only in a block" do
  text = +"abc"
  IO::Buffer.for(text) { _1.xor!(IO::Buffer.for(" ")) }
  assert_equal "ABC", text
  assert_raises(IO::Buffer::AccessError) { IO::Buffer.for(text).clear(0) }
end

test "a mapped file changes with the buffer" do
  with_temp_dir do |folder|
    File.write("#{folder}/a", "abcd")
    File.open("#{folder}/a", "r+") do |file|
      IO::Buffer.map(file).set_string("X", 1)
      copy = IO::Buffer.new(3)
      assert_equal [3, "Xcd"], [copy.pread(file, 1), copy.get_string]
    end
  end
end

test "numbers of each type keep their bits" do
  buffer = IO::Buffer.new(16)
  { U8: 200, S8: -100, u16: 0xFFFE, S16: -2, U32: 0xFFFF_FFFE, s32: -3, u64: (2**64) - 2, S64: -(2**63), f32: 1.5,
    F64: -0.1, U128: (2**128) - 5, s128: -(2**100) }.each do |type, number|
    assert_equal IO::Buffer.size_of(type), buffer.set_value(type, 0, number)
    assert_equal number, buffer.get_value(type, 0)
  end
  buffer.set_values(%i[U16 u16], 0, [0x0102, 0x0102])
  assert_equal [1, 2, 2, 1], buffer.get_string(0, 4).bytes
  %i[u8 f16 x32 U].each { |type| assert_raises(ArgumentError) { buffer.get_value(type, 0) } }
end

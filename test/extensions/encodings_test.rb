# frozen_string_literal: true

require_relative "../test_helper"

with_temp_dir do |folder|
  headers = RbConfig::CONFIG.values_at("rubyhdrdir", "rubyarchhdrdir").map { "-I#{it}" }
  source = "#{__dir__}/encodings/encodings.c"
  system("cc", "-shared", "-fPIC", *headers, source, "-o", "#{folder}/encodings.so", exception: true)
  require "#{folder}/encodings.so"
end

test "a Regexp takes another encoding" do
  assert_equal Encoding::BINARY, Encodings.label(Regexp.new("a"), "BINARY").encoding
end

test "a converter is decorated, and gives bytes back" do
  assert_equal ["&lt;\n", "b"], Encodings.escape("<\n\xE3bc")
end

test "dummy encodings can be added, up to a limit" do
  index = Encodings.define("Morse-1")
  assert_equal [Encoding::MORSE_1] * 2, [Encoding.list[index], Encoding.find("morse-1")]
  assert "é".dup.force_encoding("Morse-1").encoding.dummy?
  assert_raises(Encoding::ConverterNotFoundError) { "é".encode("Morse-1") }
  assert_raises(ArgumentError) { Encodings.define("Morse-1") }
  assert_raises(EncodingError) { 256.times { Encodings.define("Code#{it}") } }
  assert_equal 256, Encoding.list.size
end

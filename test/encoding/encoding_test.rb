# frozen_string_literal: true

require_relative "../test_helper"

test "names, aliases and constants lead to one object" do
  assert_equal [Encoding::BINARY], [Encoding::ASCII_8BIT, Encoding.find("binary"), Encoding.find("Ascii-8bit")].uniq
  assert_same Encoding::EucJP_ms, Encoding::EUCJP_MS
  assert_equal "Windows-31J", Encoding.aliases["SJIS"]
  assert_equal ["#<Encoding:BINARY (ASCII-8BIT)>", "#<Encoding:UTF-7 (dummy)>"],
               [Encoding::BINARY, Encoding::UTF_7].map(&:inspect)
  assert_raises(ArgumentError, "unknown encoding name - nothing") { Encoding.find("nothing") }
end

test "which encodings mix" do
  assert_equal Encoding::UTF_8, Encoding.compatible?("a".b, "é")
  assert_equal Encoding::BINARY, Encoding.compatible?("a".b, "a")
  assert_equal Encoding::UTF_16LE, Encoding.compatible?("", "a".encode("UTF-16LE"))
  assert_nil Encoding.compatible?("é".b, "é")
  assert_nil Encoding.compatible?("a", 1)
end

test "the default external encoding follows the locale" do
  assert_equal "US-ASCII", run_ruby("-e", "print Encoding.default_external", env: { "LC_ALL" => "C" }).first
  assert_equal "UTF-8", run_ruby("-e", "print Encoding.default_external", env: { "LC_ALL" => "C.UTF-8" }).first
end

test "scrub" do
  broken = "a\xE3\x81b\xFF"
  assert_equal ["a\uFFFDb\uFFFD", "a?b?"], [broken.scrub, broken.scrub("?")]
  assert_equal "a<e381>b<ff>", (broken.scrub { |bytes| "<#{bytes.unpack1("H*")}>" })
end

test "encode" do
  assert_equal [0xE9], "é".encode("ISO-8859-1").bytes
  assert_equal [0xD8, 0x3D, 0xDE, 0x00], "😀".encode("UTF-16BE").bytes
  assert_equal "é", "\xE9".encode("UTF-8", "ISO-8859-1")
  assert_equal "日本", "日本".encode("Shift_JIS").encode!("UTF-8")
end

test "encode says what it could not convert" do
  error = assert_raises(Encoding::UndefinedConversionError, "U+00E9 from UTF-8 to US-ASCII") { "é".encode("US-ASCII") }
  assert_equal "é", error.error_char
  error = assert_raises(Encoding::InvalidByteSequenceError) { "\xE3a".encode("UTF-16LE") }
  assert_equal ["\xE3".b, "a", false], [error.error_bytes, error.readagain_bytes, error.incomplete_input?]
  assert_raises(Encoding::ConverterNotFoundError) { "é".encode("UTF-7") }
end

test "encode's options" do
  assert_equal "a??", "aé\xFF".encode("US-ASCII", invalid: :replace, undef: :replace)
  assert_equal "ae", "aé".encode("US-ASCII", fallback: { "é" => "e" })
  assert_equal '"&lt;&#xE9;&quot;"', '<é"'.encode("US-ASCII", xml: :attr)
  assert_equal ["a\nb\n", "a\r\n"], ["a\r\nb\r".encode(newline: :universal), "a\n".encode(crlf_newline: true)]
  assert_raises(ArgumentError) { "a".encode(invalid: :ignore) }
end

test "a Converter holds half a character until the rest comes" do
  converter = Encoding::Converter.new("UTF-8", "UTF-16BE")
  assert_equal [[0, 97], [0x20, 0xAC]], ["a\xE2\x82", "\xAC"].map { |piece| converter.convert(piece).bytes }
  converter.convert("\xE2")
  assert_raises(Encoding::InvalidByteSequenceError) { converter.finish }
end

test "a Converter stops when it has no room or meets an error, and goes on" do
  converter = Encoding::Converter.new("UTF-8", "ISO-8859-1")
  source = +"ab€c"
  output = +""
  assert_equal :destination_buffer_full, converter.primitive_convert(source, output, nil, 1)
  assert_equal :undefined_conversion, converter.primitive_convert(source, output)
  assert_equal [:undefined_conversion, "UTF-8", "ISO-8859-1", "€".b, ""], converter.primitive_errinfo
  converter.insert_output("EUR")
  assert_equal [:finished, "abEURc"], [converter.primitive_convert(source, output), output]
end

test "UTF8-MAC is decomposed" do
  assert_equal [0x65, 0x301, 0x304B, 0x3099, 0x2126], "éが\u2126".encode("UTF8-MAC").codepoints
  assert_equal "é\u1E69", "e\u0301s\u0323\u0307".encode("UTF-8", "UTF8-MAC")
end

test "a finished converter takes no more text" do
  converter = Encoding::Converter.new("UTF-8", "ISO-8859-1")
  converter.finish
  assert_raises(ArgumentError) { converter.convert("a") }
end

test "converts where other libraries have no table or another" do
  { "macGreek" => ["Γα", "\xA1\xE1"], "macTurkish" => ["Ğ", "\xDA"], "IBM720" => ["\u0627", "\x9F"],
    "macIceland" => ["Ýð", "\xA0\xDD"], "EUC-JP" => ["—", "\xA1\xBD"],
    "stateless-ISO-2022-JP" => ["aあ", "a\x92\xA4\xA2"] }.each do |encoding, (text, bytes)|
    assert_equal [bytes.b, text], [text.encode(encoding).b, bytes.encode("UTF-8", encoding)]
  end
end

test "in GB18030 a character that is cut off is chopped at once" do
  assert_equal "a", "a\x81\x30\x81".dup.force_encoding("GB18030").chop
end

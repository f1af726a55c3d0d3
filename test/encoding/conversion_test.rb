# frozen_string_literal: true

require_relative "../test_helper"

test "converts vendors' characters" do
  { "CP51932" => ["①纊", "\xAD\xA1\xF9\xA1"], "CP50221" => ["①ｶ", "\e$B-!\e(I6\e(B"], "Big5-HKSCS" => ["𠄌", "\x88\x45"],
    "GB18030" => ["ࠀ😀", "\x811\xB32\x949\xFC6"], "SJIS-DoCoMo" => ["☀", "\xF8\x9F"], "IBM037" => ["A", "\xC1"],
    "UTF8-MAC" => ["がé", "か\u3099e\u0301"], "UTF8-KDDI" => ["☀", "\uE488"] }.each do |encoding, (text, bytes)|
    assert_equal [bytes.b, text], [text.encode(encoding).b, bytes.encode("UTF-8", encoding)]
  end
end

test "CP50220 widens katakana, with their sound marks" do
  assert_equal "ガパア゛カ", "ｶﾞﾊﾟｱﾞｶ".encode("CP50220").encode("UTF-8")
end

test "takes the shortest route, and names its steps" do
  route = Encoding::Converter.search_convpath("ISO-2022-JP", "Shift_JIS").flatten.uniq.map(&:name)
  assert_equal %w[ISO-2022-JP stateless-ISO-2022-JP EUC-JP Shift_JIS], route
  assert_equal "\xEF\xFC".b, "\xFE\xFE".encode("Shift_JIS", "EUC-JP").b
  error = assert_raises(Encoding::UndefinedConversionError) { "語".encode("Windows-1252") }
  assert_equal "U+8A9E to WINDOWS-1252 in conversion from UTF-8 to WINDOWS-1252", error.message
end

test "the input stands just behind an error in a later step" do
  converter = Encoding::Converter.new("EUC-JP", "ISO-8859-1")
  input = "a\xA4\xA2bc".b
  assert_equal :undefined_conversion, converter.primitive_convert(input, output = +"")
  assert_equal ["a", "bc", "あ"], [output, input, converter.last_error.error_char]
end

test "stops after output when asked to" do
  converter = Encoding::Converter.new("UTF-8", "UTF-16LE")
  input = +"ab"
  assert_equal [:after_output, "b"], [converter.primitive_convert(input, +"", nil, nil, after_output: true), input]
end

test "decorators work alone and in any order" do
  assert_equal "&amp;<", Encoding::Converter.new("", "amp_escape").convert("&<")
  assert_equal "&lt;\r\n", Encoding::Converter.new(["xml_text_escape", %w[UTF-8 EUC-JP], "crlf_newline"]).convert("<\n")
  assert_equal '"&#xE9;"', "é".encode("US-ASCII", xml: :attr)
end

test "encode keeps a subclass" do
  subclass = Class.new(String)
  assert_equal subclass, subclass.new("é").encode("UTF-16LE").class
end

test "text of any size is converted" do
  text = "é語" * 400_000
  assert_equal text, text.encode("UTF-32BE").encode("GB18030").encode("UTF-8")
end

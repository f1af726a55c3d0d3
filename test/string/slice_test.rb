# frozen_string_literal: true

require_relative "../test_helper"

test "indexes count characters, from either end" do
  text = "añb€c"
  assert_equal ["a", "€", "c", nil, nil], [text[0], text[3], text[-1], text[5], text[-6]]
  assert_equal ["ñb", "", nil, nil, "€c"], [text[1, 2], text[5, 1], text[6, 1], text[0, -1], text[-2, 9]]
  assert_equal ["ñb€", "ñb", "añ", "", nil], [text[1..3], text[1...-2], text[..1], text[3..1], text[6..]]
end

test "a substring or a Regexp selects its first occurrence" do
  assert_equal ["ll", nil], ["hello"["ll"], "hello"["x"]]
  assert_equal %w[ell l o], ["hello"[/e(l+)/], "hello"[/(?<first>l)/, :first], "hello"[/(l)(o)/, -1]]
  assert_nil "é"["\xA9"]
end

test "assignment replaces what was selected" do
  text = +"héllo"
  text[1] = "e"
  text[-1..] = "ø!"
  text["ll"] = "L"
  text[/(h)(e)/, 2] = "E"
  text[0, 0] = ">"
  assert_equal ">hELø!", text
end

test "assignment raises when it selects nothing" do
  text = +"abc"
  assert_raises(IndexError, "index 4 out of string") { text[4] = "x" }
  assert_raises(IndexError, "negative length -1") { text[0, -1] = "x" }
  assert_raises(RangeError, "4..5 out of range") { text[4..5] = "x" }
  assert_raises(IndexError, "string not matched") { text["x"] = "y" }
  assert_raises(IndexError, "regexp group 1 not matched") { text[/a(x)?/, 1] = "y" }
  assert_raises(FrozenError) { "abc"[0] = "x" }
end

test "slice! and insert" do
  text = +"one twö three"
  assert_equal ["one ", "ö", nil], [text.slice!(0, 4), text.slice!(/ö/), text.slice!(40)]
  assert_equal "<tw thre-e>", text.insert(0, "<").insert(-2, "-").insert(-1, ">")
end

test "an index that shortens the String while it is converted" do
  text = "x" * 500
  index = Object.new
  index.define_singleton_method(:to_int) { text.clear.size + 400 }
  assert_nil text[index, 5]
end

test "bytes" do
  text = +"añb"
  assert_equal [4, 0xC3, 98, nil], [text.bytesize, text.getbyte(1), text.getbyte(-1), text.getbyte(4)]
  assert_equal ["ñ", "\xC3", "b", nil],
               [text.byteslice(1, 2), text.byteslice(1), text.byteslice(3..), text.byteslice(5, 1)]
  assert_equal "ayzb", text.dup.bytesplice(1, 2, "xyz", 1, 2)
  assert_raises(IndexError, "offset 2 does not land on character boundary") { text.bytesplice(2, 1, "") }
  text.setbyte(0, 256 + 65)
  assert_equal "Añb", text
end

test "each way of dividing a String" do
  text = "e\u0301\r\nx"
  assert_equal [101, 0xCC, 0x81, 13, 10, 120], text.each_byte.to_a
  assert_equal [101, 0x301, 13, 10, 120], text.codepoints
  assert_equal ["e", "\u0301", "\r", "\n", "x"], text.each_char.to_a
  assert_equal ["e\u0301", "\r\n", "x"], text.grapheme_clusters
  assert_equal [6, 5, 3], [text.each_byte.size, text.each_char.size, text.each_grapheme_cluster.size]
  assert_equal ["a", "\xFF", "b"], "a\xFFb".chars
end

test "lines" do
  assert_equal ["a\r\n", "\n", "b"], "a\r\n\nb".lines
  assert_equal ["a", "", "b"], "a\r\n\nb".each_line(chomp: true).to_a
  assert_equal ["a--", "b"], "a--b".lines("--")
  assert_equal ["a\nb\n\n", "c"], "a\nb\n\n\n\nc".lines("")
  assert_equal ["a\nb"], "a\nb".lines(nil)
end

test "a block that changes the String does not disturb the iteration" do
  text = +"ab\ncd\n"
  seen = []
  text.each_line { |line| seen << line << text.clear.dup }
  assert_equal ["ab\n", "", "cd\n", ""], seen
end

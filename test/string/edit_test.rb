# frozen_string_literal: true

require_relative "../test_helper"

test "equality and order go by bytes, and by encoding beyond ASCII" do
  assert_equal "abc", "abc".b
  assert_equal "abc".hash, "abc".b.hash
  refute "é" == "é".b
  assert_equal [-1, 0, 1, nil], ["a" <=> "ab", "a" <=> "a".b, "é" <=> "z", "a" <=> 1]
  assert_equal [0, 1, true], ["aB".casecmp("Ab"), "é".casecmp("É"), "Straße".casecmp?("STRASSE")]
end

test "appending takes Strings and code points" do
  assert_equal "ab€", +"a" << "b" << 0x20AC
  assert_equal Encoding::BINARY, ("a".encode("US-ASCII") << 200).encoding
  assert_equal "xya", (+"a").prepend("x", "y")
  assert_raises(RangeError) { +"a" << -1 }
  assert_raises(TypeError) { +"a" << :b }
  assert_raises(Encoding::CompatibilityError) { +"é" << "é".b }
end

test "results are plain Strings, even of a subclass" do
  text = Class.new(String).new(" ab ")
  assert_equal [String], [text * 2, text.strip, text.upcase, text[1], text.reverse, text.to_s].map(&:class).uniq
  assert_same text.class, text.dup.class
end

test "the ends" do
  assert_equal ["a", "a\n", "a", "a"], ["a\r\n".chomp, "a\n\n".chomp, "a\n\r\n".chomp(""), "ab".chomp("b")]
  assert_equal ["a", "a", ""], ["a\r\n".chop, "aé".chop, "".chop]
  assert_equal ["a b", "é ", " é", "b"], ["\0 a b\t\n".strip, " é ".lstrip, " é ".rstrip, "-ab-a".strip("a-")]
  assert_equal %w[lo hel é], ["hello".delete_prefix("hel"), "hello".delete_suffix("lo"), "é".delete_suffix("\xA9")]
  assert "hello".end_with?("x", "lo")
end

test "a bang method returns nil if nothing changed" do
  text = +"abc"
  assert_equal [nil],
               [text.strip!, text.chomp!, text.downcase!, text.squeeze!, text.delete!("x"), text.tr!("x", "y")].uniq
  assert_same text, text.upcase!
  assert_raises(FrozenError) { "abc".strip! }
end

test "padding" do
  assert_equal ["é  ", "éøéa", "-ab-=", "abc"],
               ["é".ljust(3), "a".rjust(4, "éø"), "ab".center(5, "-="), "abc".center(2)]
  assert_raises(ArgumentError, "zero width padding") { "a".center(5, "") }
end

test "case" do
  assert_equal ["STRASSE", "Élan vital", "aBç", "éA"],
               ["straße".upcase, "éLAN VITAL".capitalize, "AbÇ".swapcase, "éa".upcase(:ascii)]
  assert_equal %w[ı ss], ["I".downcase(:turkic), "ß".downcase(:fold)]
  assert_raises(ArgumentError) { "\xFF".upcase }
  assert_raises(ArgumentError) { "a".upcase(:fold) }
end

test "selectors" do
  assert_equal [3, 2, 1, 2], ["hello".count("lo"), "hello".count("a-z", "^lo"), "a-b".count("\\-"), "αβγ".count("β-ω")]
  assert_equal %w[heo helo aab], ["hello".delete("l"), "hello".squeeze, "aabb".squeeze("b-z")]
  assert_equal %w[hippo *e**o xxxxo hαllo], [%w[el ip], %w[^aeiou *], %w[e-l x], %w[e α]].map { |pair|
    "hello".tr(*pair)
  }
  assert_equal %w[h*o abc], ["hello".tr_s("el", "*"), "αβγ".tr("α-γ", "a-c")]
  assert_raises(ArgumentError) { "a".count("z-a") }
end

test "successors" do
  pairs = { "az" => "ba", "zz" => "aaa", "Z9" => "AA0", "1.9" => "2.0", "a-9" => "a-10", "-" => ".", "" => "",
            "α" => "β" }
  assert_equal pairs.values, pairs.keys.map(&:succ)
  assert_equal "\x01\x00".b, "\xFF".b.succ
  assert_equal %w[9 10 11], "9".upto("11").to_a
  assert_equal %w[ay az ba], "ay".upto("bb", true).to_a
  assert_equal [], "b".upto("a").to_a
end

test "inspect, dump and undump" do
  assert_equal '"a\"\\\\\n\e\#{ #a\xFF"', "a\"\\\n\e\#{ #a\xFF".inspect
  assert_equal '"\u00E9\u{1F600}\x00"', "é😀\0".dump
  ["é😀\0\t#$x", "\xFF", "é".encode("UTF-16LE")].each { |text| assert_equal text, text.dump.undump }
  assert_raises(RuntimeError, "unterminated dumped string") { '"abc'.undump }
end

test "crypt" do
  assert_equal "abxxB7HlIeckU", "a".crypt("ab")
  assert_raises(ArgumentError) { "a".crypt("a") }
end

test "normalization" do
  assert_equal ["é", "e\u0301", "fi", "ﬁ"],
               ["e\u0301".unicode_normalize, "é".unicode_normalize(:nfd), "ﬁ".unicode_normalize(:nfkc),
                "ﬁ".unicode_normalize]
  assert_equal "\u1E0D\u0307", "d\u0307\u0323".unicode_normalize
  assert_equal [[0x1112, 0x1161, 0x11AB], "한"],
               ["한".unicode_normalize(:nfd).codepoints, "\u1112\u1161\u11AB".unicode_normalize]
  refute "e\u0301".unicode_normalized?
  assert_raises(Encoding::CompatibilityError) { "a".b.unicode_normalize }
end

test "a backslash in a selector stands for the character after it" do
  assert_equal [1, "\\b", "ab"], ["a\\b".count("\\b"), "a\\b".delete("\\a"), "a\\b".delete("\\")]
  assert_equal "011", "abc".tr("abc", "\\0\\1")
end

test "lines of a dummy encoding end at its own newline" do
  assert_equal 2, "a\nb".encode("IBM037").lines.size
  assert_raises(Encoding::ConverterNotFoundError) { "a".dup.force_encoding("UTF-7").lines }
end

test "a block must not resize the String that split or scrub is reading" do
  assert_raises(RuntimeError, /string modified/) { (+"a,b,c").then { |text| text.split(",") { text.clear } } }
  assert_raises(RuntimeError, /string modified/) { (+"a\xFFb\xFF").then { |text| text.scrub { text.clear } } }
end

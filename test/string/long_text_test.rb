# frozen_string_literal: true

# Long text is read many bytes at a time, so these put what matters at every offset.
require_relative "../test_helper"

VALID = ["\u0080", "\u07FF", "\u0800", "\uD7FF", "\uE000", "\u{10000}", "\u{10FFFF}"].freeze
BROKEN = ["\x80", "\xC1\xBF", "\xC3", "\xE0\x9F\xBF", "\xE3\x81", "\xED\xA0\x80", "\xF0\x8F\xBF\xBF", "\xF0\x9F\x98",
          "\xF4\x90\x80\x80", "\xF5\x80\x80\x80", "\xFF", "\xC3\xA9\xA9"].freeze

def around(part) = (0..40).to_a.product([0, 1, 40]).map { |before, after| "é#{"a" * before}#{part}#{"b" * after}" }

test "UTF-8 is validated wherever a character lies" do
  assert(VALID.flat_map { around(it) }.all? { it.b.force_encoding("UTF-8").valid_encoding? })
  assert(BROKEN.flat_map { around(it) }.none? { it.b.force_encoding("UTF-8").valid_encoding? })
  assert_equal around("?"), around("\xE3\x81").map { it.scrub("?") }
end

test "characters are counted and found" do
  chars = %w[a é 語 😀 b].cycle.first(3000)
  text = chars.join
  assert_equal [3000, 600], [text.length, text.count("b")]
  assert_equal chars.values_at(*0.step(2999, 7)), 0.step(2999, 7).map { text[it] }
  assert_equal 9000, ("\n" * 9000).count("\n")
end

test "a substring is found among near misses" do
  (0..150).each { assert_equal it * 4, "#{"abxc" * it}abbc#{"a" * (it % 50)}".index("abbc") }
  assert_equal 5000, "#{"a" * 5040}b#{"a" * 40}".index("#{"a" * 40}b#{"a" * 40}")
  refute ("abxc" * 500).include?("abbc")
end

test "case changes that alter a text's size are right at any length" do
  [1, 41, 42, 43, 300].each do |count|
    assert_equal "AΪ́SS日\u{1E921}\u{10FFFF}".unicode_normalize(:nfd) * count,
                 ("aΐß日\u{1E943}\u{10FFFF}" * count).upcase.unicode_normalize(:nfd)
    assert_equal "kя" * count, ("\u212AЯ" * count).downcase
    assert_equal ("SSÉ" * count).encode("UTF-16LE"), ("ßé" * count).encode("UTF-16LE").upcase
  end
end

test "ASCII is mapped and converted at any length" do
  (1..40).map { "@AZ[`az{".chars.cycle.first(it).join }.each do |text|
    assert_equal [text.tr("az", "AZ"), text.tr("AZ", "az")], [text.upcase, text.downcase]
    assert_equal [text.tr("azAZ", "AZaz"), text.gsub("@", "#")], [text.swapcase, text.tr("@", "#")]
    assert_equal text, [text].pack("m0").unpack1("m0")
    { "UTF-16LE" => "v*", "UTF-16BE" => "n*", "UTF-32LE" => "V*", "UTF-32BE" => "N*" }.each do |encoding, units|
      wide = "#{text}Ā#{text}".encode(encoding)
      assert_equal ["#{text}Ā#{text}".codepoints, "#{text}Ā#{text}"], [wide.unpack(units), wide.encode("UTF-8")]
    end
  end
end

test "searching text whose trail bytes look like lead bytes is linear" do
  text, letter = ["あ" * 300_000, "あ"].map { it.encode("EUC-JP") }
  assert_equal 300_001, text.split(letter, -1).size
  refute text.include?(letter.b.reverse.force_encoding("EUC-JP"))
end

test "a Regexp steps back through legacy multibyte text in linear time" do
  %w[EUC-JP Shift_JIS].each do |name|
    text, behind, greedy = ["あい" * 150_000, "(?<=あ)い", "\\A.*う"].map { it.encode(name) }
    assert_equal 300_000, text.gsub(Regexp.new(behind), "x").size if name == "Shift_JIS" # CRuby is slow on EUC.
    refute text.match?(Regexp.new(greedy))
  end
  assert_equal 3, "aあ丂あ".encode("EUC-JP") =~ Regexp.new("(?<=あ.)あ".encode("EUC-JP"))
end

test "texts are ordered by their first difference, wherever it lies" do
  (0..40).to_a.product([0, 1, 3, 20]) do |before, after|
    low, high, upper = %w[b é C].map { "#{"Ab" * before}"[0, before] + it + ("z" * after) }
    assert_equal [-1, 1, 1, -1], [low <=> high, high <=> low, low <=> upper, low[0, before] <=> low]
    assert_equal [-1, -1, 0], [low.casecmp(high), low.casecmp(upper), low.casecmp(low.swapcase)]
    assert_equal [1, -1], ["#{low}{".casecmp("#{low}[#{low}"), "#{low}@".casecmp("#{low}`#{low}")]
  end
end

test "reversing, dumping and unpacking digits work at every length" do
  20.times do |length|
    text = "0123456789\"abc\#{\ndefghij"[0, length]
    bits = text.bytes.map { it.to_s(2).rjust(8, "0") }
    assert_equal [text.chars.reverse.join, text], [text.reverse, text.dump.undump]
    assert_equal [bits.join, bits.map(&:reverse).join[0, 13]], [text.unpack1("B*"), text.unpack1("b13")]
    assert_equal text.bytes.map { format("%02x", it).reverse }.join[0, 5], text.unpack1("h5")
  end
end

test "count, delete and squeeze take characters of every width" do
  around("€€😀😀ééaa").each do |text|
    assert_equal [4, text.gsub(/[€é]/, "")], [text.count("€😀"), text.delete("€é")]
    assert_equal text.gsub(/([^€])\1+/, '\1'), text.squeeze("^€")
  end
end

test "succ carries through letters and digits" do
  assert_equal %w[ba00 Ba 10a 2.0 a-10 aaa 1A0 -10], %w[az99 Az 9z 1.9 a-9 zz 0Z9 -9].map(&:succ)
end

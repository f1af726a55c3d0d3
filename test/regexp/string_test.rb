# frozen_string_literal: true

require_relative "../test_helper"

test "index and rindex count characters or bytes" do
  text = "éa éa"
  assert_equal [4, 1, 6, 2], [text.index("a", 2), text.rindex(/a/, -2), text.byteindex(/a/, 3), text.byterindex("a", 4)]
  assert_equal [5, nil, 5], [text.index("", 5), text.index("", 6), text.rindex("", 99)]
  assert_raises(IndexError) { text.byteindex("a", 1) }
end

test "partition and start_with?" do
  assert_equal [%w[a = b=c], %w[a=b = c]], ["a=b=c".partition("="), "a=b=c".rpartition(/=/)]
  assert_equal [["a", "", ""], ["", "", "a"]], ["a".partition(/=/), "a".rpartition("=")]
  assert "hello".start_with?("x", /h./)
  refute "hello".start_with?(/e/)
end

test "a replacement may refer to the match" do
  assert_equal 'x<b|a|ab|x|y|\|\z>y', "xaby".sub(/(a)(b)/, '<\2|\1|\0|\`|\\\'|\\\\|\z>')
  assert_equal "2=a", "a=2".sub(/(?<k>\w)=(?<v>\w)/, '\k<v>=\k<k>')
  assert_equal "1-", "a-b".gsub(/\w/, "a" => 1)
  assert_equal("b1 b2", "1a 2a".gsub(/(\d)a/) { "b#{$1}" })
end

test "gsub steps over empty matches by characters" do
  assert_equal "-é--b-", "éaab".gsub(/a*/, "-")
  assert_equal "-é-b-", "éb".gsub("", "-")
  assert_equal %w[a b], "ab".gsub(/./).to_a
end

test "broken text is never found, and cannot be replaced" do
  assert_nil "a\xFF".index("\xFF")
  assert_raises(RegexpError) { "a\xFF".gsub("\xFF", "") }
end

test "an index past the end is the end for match, and a failure for match?" do
  assert_equal 2, "ab".match(//, 5).begin(0)
  refute "ab".match?(//, 5)
end

test "the changing forms tell whether anything matched" do
  text = +"aa"
  assert_nil text.gsub!("b", "c")
  assert_same text, text.sub!("a", "é")
  assert_equal "éa", text
  assert_raises(FrozenError) { "a".gsub!("b", "c") }
  assert_raises(RuntimeError, "string modified") { text.gsub!(/./) { text << "more" } }
end

test "scan gives matches or their groups" do
  assert_equal %w[1 22], "1 22".scan(/\d+/)
  assert_equal [%w[a 1], ["b", nil]], "a1b".scan(/([a-z])(\d)?/)
  seen = []
  "a.b.".scan(".") { seen << $~.begin(0) }
  assert_equal [1, 3], seen
end

test "split" do
  assert_equal [%w[a b], ["a", "b "], ["a", "b", ""]], [" a\t b ".split, " a b ".split(" ", 2), "a b ".split(nil, -1)]
  assert_equal [["", "a", "", "b"], ["a", "", ""]], [",a,,b,,".split(","), "a,,".split(",", -1)]
  assert_equal [%w[é a b], %w[é ab], %w[1 + 2]], ["éab".split(""), "éab".split(//, 2), "1 + 2".split(/ (\+) /)]
  assert_equal [], "".split(",", -1)
end

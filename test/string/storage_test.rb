# frozen_string_literal: true

require_relative "../test_helper"

# Around the sizes at which bytes move from the String to a buffer, and start to be shared.
SIZES = [0, 1, 15, 16, 17, 96, 97, 224, 225, 1000, 20_000].freeze

def letters(size) = Array.new(size) { |index| 97 + (index % 26) }.pack("C*")

test "a copy and its original change apart" do
  SIZES.each do |size|
    original = letters(size)
    copy = original.dup
    original << "1"
    copy << "2"
    original.setbyte(0, 33)
    assert_equal "#{letters(size)}2", copy
    assert_equal "!#{"#{letters(size)}1"[1..]}", original
  end
end

test "a shortened String does not append over bytes that it lent" do
  text = letters(500) << "end"
  tail = text[100..]
  text.chop!
  text << "!"
  assert_equal "end", tail[-3..]
  assert_equal "en!", text[-3..]
end

test "a String can be appended to and spliced into itself" do
  SIZES.each do |size|
    text = letters(size)
    assert_equal letters(size) * 2, text << text
    text = letters(size)
    assert_equal letters(size) * 3, text.concat(text, text)
    text = letters(size)
    text[size / 2, 0] = text
    assert_equal letters(size)[0, size / 2] + letters(size) + letters(size)[(size / 2)..], text
  end
end

test "a String works as a queue" do
  queue = +""
  taken = +""
  300.times do |index|
    queue << "item #{index};"
    taken << queue.slice!(0, 5)
  end
  assert_equal Array.new(300) { |index| "item #{index};" }.join, taken + queue
end

test "replace takes text and encoding, and both survive a collection" do
  targets = SIZES.map { +"old" }
  GC.start
  targets.zip(SIZES) { |target, size| target.replace(letters(size)) }
  GC.start
  assert_equal SIZES.map { |size| letters(size) }, targets
  assert_equal [Encoding::BINARY], targets.map(&:encoding).uniq
end

test "what is known of the text follows each change" do
  text = +"abc"
  assert text.ascii_only?
  text.append_as_bytes(0xC3)
  refute text.valid_encoding?
  text.append_as_bytes(0xA9)
  assert_equal [4, true, false], [text.size, text.valid_encoding?, text.ascii_only?]
  text.chop!
  assert text.ascii_only?
  text.setbyte(0, 0xFF)
  refute text.valid_encoding?
  assert text.force_encoding(Encoding::BINARY).valid_encoding?
end

test "deduplication gives one frozen String for each text and encoding" do
  kept = Array.new(2000) { |index| -"name #{index}" }
  2000.times { |index| -"garbage #{index}" }
  GC.start
  assert(kept.each_with_index.all? { |text, index| text.frozen? && text.equal?(-"name #{index}") })
  refute((-"name 1".b).equal?(kept[1]))
end

test "sizes that cannot be are refused" do
  assert_raises(ArgumentError) { "ab" * (2**62) }
  assert_raises(ArgumentError) { "ab" * -1 }
  assert_raises(NoMemoryError) { "ab" * (2**55) }
  assert_raises(RangeError) { "ab".ljust(2**64) }
end

test "threads that append to one String lose nothing" do
  log = +""
  %w[a b c].map { |letter| Thread.new { 2000.times { log << letter } } }.each(&:join)
  assert_equal [2000] * 3, %w[a b c].map { |letter| log.count(letter) }
end

test "a long part of valid text knows whether it is valid" do
  text = "é#{"a" * 200}é"
  assert text.valid_encoding?
  parts = [text.byteslice(1..), text.byteslice(..-2), text.byteslice(2..), text.byteslice(2..-3)]
  assert_equal [false, false, true, true], parts.map(&:valid_encoding?)
  assert_equal [false, true], parts.last(2).map(&:ascii_only?)
  assert text.dup.tap(&:chop!).delete_prefix!("é").ascii_only?
end

test "long Strings that reuse memory show nothing of what it held" do
  20.times { "x" * 1_000_000 }
  GC.start
  grown = String.new(capacity: 500_000) << "12"
  assert_equal [12, "12"], [Integer(grown), grown.unpack1("Z*")]
  assert_equal "#{"a" * 100_000}#{"\0" * 400_000}", ["a" * 100_000].pack("a*@500000")
  assert_equal 1.5, Float("#{" " * 100_000}1.5".byteslice(1..-1).dup << "0")
end

test "long Strings that grow side by side keep their bytes, and those of their copies" do
  texts = Array.new(3) { +"" }
  copies = Array.new(40) do |round|
    texts.each_with_index { |text, index| text << ((index + 97).chr * 20_000 * (index + 1)) }
    GC.start(full_mark: round % 4 == 0) if round.even?
    texts[0] << texts[0] if round == 20
    texts[1].dup if round % 10 == 0
  end
  assert_equal ["a" * 1_220_000, "b" * 1_600_000, "c" * 2_400_000], texts
  assert_equal [1, 11, 21, 31].map { "b" * 40_000 * _1 }, copies.compact
end

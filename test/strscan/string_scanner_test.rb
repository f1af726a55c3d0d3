# frozen_string_literal: true

require "strscan"
require_relative "../test_helper"

test "scanning advances only over a match at the position" do
  scanner = StringScanner.new("é = 42;")
  assert_nil scanner.scan(/=/)
  assert_equal ["é", 3, "4", 5, 4],
               [scanner.getch, scanner.skip(" = "), scanner.check(/\d/), scanner.pos, scanner.charpos]
  assert_equal [42, 59, true], [scanner.scan_integer, scanner.scan_byte, scanner.eos?]
end

test "searching returns all up to the end of the match" do
  scanner = StringScanner.new("a, key=1, b")
  scanner.getch
  assert_equal ", key=1", scanner.scan_until(/(?<name>\w+)=(?<value>\d)/)
  assert_equal ["a, ", "key=1", ", b"], [scanner.pre_match, scanner.matched, scanner.post_match]
  assert_equal [%w[key 1], "1", { "name" => "key", "value" => "1" }],
               [scanner.captures, scanner[:value], scanner.named_captures]
  assert_equal 1, scanner.unscan.pos
  assert_raises(StringScanner::Error) { scanner.unscan }
end

test "the position is the start of the text unless the anchor is fixed" do
  loose, fixed = [false, true].map { |choice| StringScanner.new("ab", fixed_anchor: choice).tap(&:getch) }
  assert_equal [1, nil, nil, 1],
               [loose.match?(/\Ab/), loose.match?(/(?<=a)b/), fixed.match?(/\Ab/), fixed.match?(/(?<=a)b/)]
end

test "the String may shrink under the scanner" do
  scanner = StringScanner.new(+"abc")
  scanner.scan(/ab(c)/)
  scanner.string.clear
  assert_equal [nil, "", nil, true], [scanner[1], scanner.rest, scanner.scan(//), scanner.eos?]
end

test "inspect shows the text around the position" do
  scanner = StringScanner.new("one two three four")
  scanner.pos = 7
  assert_equal '#<StringScanner 7/18 "...e two" @ " thre...">', scanner.inspect
end

test "forgetting a match forgets its names" do
  %i[reset terminate unscan].each do |name|
    assert_equal({}, StringScanner.new("ab").tap { it.scan(/(?<first>a)/) }.send(name).named_captures)
  end
end

# frozen_string_literal: true

require_relative "../test_helper"

test "a newline of any encoding chomps" do
  assert_equal "a".encode("UTF-16BE"), "a\r\n".encode("UTF-16BE").chomp("\n")
  assert_raises(Encoding::CompatibilityError) { "éé".chomp("\xE9".b) }
end

test "a broken prefix is mere bytes" do
  text = "ソ".encode("Shift_JIS")
  assert_equal text, text.delete_prefix("\x83")
end

test "an empty String or selector needs no valid partner" do
  assert_equal ["", "a"], ["".delete("\xFF"), "a".tr("", "\xFF")]
end

test "[]= checks the encoding before the index" do
  assert_raises(Encoding::CompatibilityError) { (+"é")[5] = "\xE9".b }
end

test "a character that is cut short at the end is no grapheme cluster" do
  assert_equal [["a"], ["a", "\xFF"]], ["a\xE3\x81".grapheme_clusters, "a\xFF".grapheme_clusters]
end

test "match passes on all its arguments" do
  pattern = Regexp.new("a")
  def pattern.match(*arguments) = arguments
  assert_equal ["a", 1, 2], "a".match(pattern, 1, 2)
end

test "inspect takes no byte of a dummy encoding for a quote" do
  assert_equal '"\e\x22"', "\e\"".dup.force_encoding("ISO-2022-JP").inspect
end

test "a complaint about $; names the alias that was used" do
  assert_match "value of $fields must", run_ruby("-e", "alias $fields $;\n$fields = 1")[1]
end

test "join takes the encoding of its first part, unless a later one needs its own" do
  describe = ->(text) { [text.b, text.encoding, text.ascii_only?, text.valid_encoding?] }
  assert_equal describe.("a→b"), describe.(["a", "b".b].join("→"))
  assert_equal describe.("a"), describe.(["a"].join("→"))
  assert_equal describe.("b"), describe.(["", "b".b].join)
  assert_equal describe.("a,b".b), describe.(["a".b, "b"].join(","))
  assert_equal describe.("a\xFFb".b), describe.(%w[a b].join("\xFF".b))
  assert_equal describe.("é"), describe.(["\xC3", "\xA9"].join)
end

test "interpolation writes Integers of any length and sign" do
  numbers = (0..19).flat_map { [10**_1, (10**_1) - 1, -(10**_1)] } + [(2**62) - 1, -(2**62)]
  200.times { numbers.each { |number| assert_equal ["é", number.to_s, "."].join, "é#{number}." } }
end

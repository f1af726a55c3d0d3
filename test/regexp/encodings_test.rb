# frozen_string_literal: true

require_relative "../test_helper"

def caseless(source, encoding) = Regexp.new(source.encode(encoding), Regexp::IGNORECASE)

test "Japanese encodings fold full-width, Greek and Cyrillic letters" do
  %w[EUC-JP Shift_JIS].each do |encoding|
    assert_match(caseless("\\AａΩ[п](я)\\1\\z", encoding), "ＡωПЯя".encode(encoding))
  end
end

test "code pages fold the sharp s" do
  assert_match(caseless("\\Astraße\\z", "Windows-1252"), "STRASSE")
  assert_match(caseless("\\ASS[ßé]\\z", "ISO-8859-1"), "ßss".encode("ISO-8859-1"))
  assert_match(/\As{2}\z/i, "ß")
end

test "code pages have types of their own" do
  refute "\x85".dup.force_encoding("ISO-8859-1").match?(/[[:space:]]/)
  assert "²".encode("ISO-8859-1").match?(/[[:word:]]/)
  assert_equal %w[i I], ["İ".encode("ISO-8859-9").downcase, "i".encode("ISO-8859-1").upcase(:turkic)]
end

test "each part of an interpolated literal has whole escapes" do
  lead = '\xE3'
  assert_raises(ArgumentError) { /#{lead}\u3042/ }
  assert_raises(SyntaxError) { eval('/\xE3#{1}/') } # rubocop:disable Lint/InterpolationCheck, Style/EvalWithLocation
  comment = "a # \\u\n"
  assert_match(/#{comment}/x, "a")
end

test "a union leaves slashes as they are" do
  assert_equal "(?-mix:/)|a", Regexp.union(%r{/}, "a").source
end

test "lookahead in a loop takes linear time" do
  assert_equal 0, /(?:(?=a*)a)*/ =~ ("a" * 300_000)
end

test "a match is indexed by whatever serves as a Range" do
  ends = Struct.new(:begin, :end) { def exclude_end? = false }
  match = "abc".match(/(a)(b)(c)/)
  assert_equal [%w[a b], %w[b c], nil, nil], [match[ends.new(1, 2)], match[-2, 5], match[5, 1], match[-4]]
end

test "in US-ASCII source, an escaped byte that is interpolated first ties it to no encoding" do
  source = "# encoding: us-ascii\n[/\#{'\\x80'}/, /a\#{'\\x80'}/].map(&:encoding)"
  assert_equal [Encoding::US_ASCII, Encoding::BINARY], eval(source) # rubocop:disable Security/Eval
end

test "interpolating only literals makes a literal" do
  assert_raises(SyntaxError) { eval('-> { /#{"("}/ }') } # rubocop:disable Lint/InterpolationCheck, Style/EvalWithLocation
  assert_equal 1, Array.new(2) { /a#{"b"}/ }.uniq(&:object_id).size # rubocop:disable Lint/LiteralInInterpolation
end

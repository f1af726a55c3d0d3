# frozen_string_literal: true

require_relative "../test_helper"

test "a Regexp describes itself" do
  regexp = Regexp.new("a/(?<n>b)\x01", "im")
  assert_equal '/a\/(?<n>b)\x01/mi', regexp.inspect
  assert_equal '(?mi-x:a\/(?<n>b)\x01)', regexp.to_s
  assert_equal({ "n" => [1] }, regexp.named_captures)
  assert_equal "(?i-mx:a)", /(?i:a)/.to_s
  assert_equal "(?-mix:(?i:a)(?m:b))", /(?i:a)(?m:b)/.to_s
end

test "equal sources and options make equal Regexps" do
  letter = "a"
  assert_equal 1, [/a/, /#{letter}/, Regexp.new(letter), /a/.dup].uniq.size
  refute(Regexp.new(letter) == /a/i)
end

test "the source decides the encoding" do
  assert_equal([Encoding::US_ASCII, Encoding::UTF_8, Encoding::BINARY], [/a/, /\u00e9/, /\xFF/n].map(&:encoding))
  assert_raises(Encoding::CompatibilityError) { /é/.match?("\xFF".b) }
  assert_raises(ArgumentError, "invalid byte sequence in UTF-8") { /a/.match?("\xFF") }
end

test "quote and union" do
  assert_equal 'a\.b\ \n\-', Regexp.quote("a.b \n-")
  assert_equal(/a\+|(?i-mx:b)/, Regexp.union("a+", /b/i))
  refute Regexp.union.match?("")
end

test "an uninitialized Regexp cannot be used" do
  assert_raises(TypeError, "uninitialized Regexp") { Regexp.allocate.match("a") }
end

test "MatchData gives groups by number and name, and positions in characters and bytes" do
  match = /(?<key>\p{L}+)=(?<value>\d+)?/.match("¡ clé=;")
  assert_equal ["clé", nil, "clé", ["clé", nil]], [match[1], match[-1], match[:key], match[1..]]
  assert_equal [[2, 5], [3, 7], [nil, nil]], [match.offset(:key), match.byteoffset(1), match.offset(2)]
  assert_equal ["¡ ", ";"], [match.pre_match, match.post_match]
  assert_equal '#<MatchData "clé=" key:"clé" value:nil>'.b, match.inspect.b if Encoding.default_external == Encoding::UTF_8
  assert_equal({ key: "clé" }, match.deconstruct_keys([:key]))
  assert_equal match, match.dup
  assert_raises(IndexError, "undefined group name reference: other") { match[:other] }
end

test "MatchData counts the characters before groups that lie far into the text" do
  match = /(?<=(é))(ü+)(x)?(?=(.ß))/.match("#{"é" * 200}üü-ß")
  expected = [[200, 202], [199, 200], [200, 202], [nil, nil], [202, 204]]
  2.times { assert_equal expected, Array.new(5) { match.offset(_1) } }
  assert_equal [199, 204, [400, 404]], [match.dup.begin(1), match.dup.end(4), match.byteoffset(0)]
end

test "MatchData keeps the text that it matched" do
  text = +"abc"
  match = /b/.match(text)
  text.clear
  assert_equal %w[abc b], [match.string, match[0]]
end

def match_elsewhere = "other".sub(/(o)/) { $1 }

test "$~ belongs to the scope that matched" do
  "one two" =~ /(n)(x)?e/
  match_elsewhere
  /t/.match?("t")
  assert_equal ["ne", "o", " two", "n", "n", nil], [$&, $`, $', $+, $1, $2]
  "one" =~ /x/
  assert_nil $~
end

test "~ matches $_, which belongs to its scope" do
  $_ = "input data"
  assert_equal 7, ~/at/
  assert_nil Class.new { def line = $_ }.new.line
end

test "inspect escapes the characters of a foreign encoding" do
  assert_equal "/\\x{C6FC}/", Regexp.new("日".encode("EUC-JP")).inspect
end

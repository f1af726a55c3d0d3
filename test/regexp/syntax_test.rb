# frozen_string_literal: true

require_relative "../test_helper"

# Each row is a source, a subject, and the groups of the first match or nil.
def assert_matches(*rows)
  rows.each { |source, subject, groups| assert_equal groups, Regexp.new(source).match(subject)&.to_a, source }
end

test "repeats are greedy, lazy or possessive" do
  assert_matches ["<.+>", "<a><b>", ["<a><b>"]], ["<.+?>", "<a><b>", ["<a>"]], ["a++a", "aaa", nil],
                 ["(?:ab){2,3}", "abababab", ["ababab"]], ["(?:ab){2,3}?", "ababab", ["abab"]],
                 ["x{,2}y", "xxxy", ["xxy"]], ["x{2}?y", "xy", ["y"]], ["x{,}", "x{,}", ["x{,}"]],
                 ["\\A(?:ab){700}\\z", "ab" * 700, ["ab" * 700]], ["\\A(?:ab){700}\\z", "ab" * 699, nil]
end

test "a loop ends after an iteration that matches nothing" do
  assert_matches ["(x*)*y", "xxy", ["xxy", ""]], ["(?:|x)*", "xx", [""]], ["(?:()|())*\\1\\2", "", ["", "", ""]]
end

test "backtracking restores groups" do
  assert_matches ["(a)b|(a)c", "ac", ["ac", nil, "a"]], ["(?:(a)|b)+", "ab", %w[ab a]], ["(?!(a)c)a", "ab", ["a", nil]]
end

test "anchors" do
  assert_matches ["^b$", "a\nb\nc", ["b"]], ["\\Ab", "a\nb", nil], ["a\\Z", "a\n", ["a"]], ["a\\z", "a\n", nil],
                 ["\\n^", "a\n", nil], ["\\b.\\b", "ab é", [" "]], ["(?a)\\Bé", "aé", nil], ["a\\Kb", "ab", ["b"]]
  assert_equal %w[a a], "aaba".scan(/\Ga/)
end

test "classes, types and properties" do
  assert_matches ["[a-z&&[^aeiou]]+", "aebcd", ["bcd"]], ["[^\\d\\s]+", "1 é_2", ["é_"]], ["\\w+", "éa", ["a"]],
                 ["(?u)\\w+", "éa", ["éa"]], ["[[:upper:]]+", "aÉB", ["ÉB"]], ["(?a)[[:upper:]]", "ÉB", ["B"]],
                 ["\\p{Greek}+\\P{L}", "aβγ!", ["βγ!"]], ["\\h+", "xfF9g", ["fF9"]], ["[\\b-\\n]", "b\t", ["\t"]]
end

test "ignoring case folds by Unicode's rules" do
  assert_matches ["(?i)straße", "STRASSE", ["STRASSE"]], ["(?i)masse", "Maße", ["Maße"]], ["(?i)σ+", "Σςσ", ["Σςσ"]],
                 ["(?i)[a-z]", "\u212A", ["\u212A"]], ["(?i)[\\w]", "\u212A", nil], ["(?i)[^é]", "É", nil],
                 ["(?i)(é)\\1", "éÉ", %w[éÉ é]], ["a(?i)b|c", "aC", ["aC"]]
end

test "lookaround and atomic groups" do
  assert_matches ["\\d+(?=%)", "1 25%", ["25"]], ["(?<!\\$)\\b\\d+", "$1 23", ["23"]], ["(?<=é|ab)c", "xcéc", ["c"]],
                 ["(?>a|ab)c", "abc", nil], ["(?=(\\w+))\\1:", "key:", %w[key: key]]
end

test "references, calls and conditionals" do
  assert_matches ["(['\"]).*?\\1", "x'a\"b'", ["'a\"b'", "'"]], ["(a)(b)\\k<-2>", "aba", %w[aba a b]],
                 ["(?<p>\\((?:[^()]|\\g<p>)*\\))", "((a)(b)", %w[(a) (a)]],
                 ["\\A(?<w>|.|(?<c>.)\\g<w>\\k<c+0>)\\z", "level", %w[level level e]],
                 ["\\A(<)?a(?(1)>|!)", "<a>", %w[<a> <]], ["\\A(<)?a(?(1)>|!)", "a>", nil]
end

test "absence, line breaks and grapheme clusters" do
  assert_matches ["/\\*(?~\\*/)\\*/", "/* a */ b */", ["/* a */"]], ["\\R", "a\r\nb", ["\r\n"]],
                 ["\\R\\n", "\r\n", nil], ["\\X", "e\u0301x", ["e\u0301"]]
end

test "escapes and comments" do
  assert_matches ["\\u{61 e9}\\xC3\\xA9\\101\\cI", "aééA\t", ["aééA\t"]], ["(?x) a \\  b # c\n c", "a bc", ["a bc"]],
                 ["a(?#b)c", "ac", ["ac"]]
end

test "characters of other encodings are never split" do
  assert_nil(/\\/.match("表".encode("Shift_JIS")))
  assert_equal 1, Regexp.new("\\p{Hiragana}".encode("EUC-JP")) =~ "アあ".encode("EUC-JP")
  assert_equal 2, Regexp.new("^b+$".encode("UTF-16LE")) =~ "a\nbb".encode("UTF-16LE")
  assert_equal 0, Regexp.new("é".encode("ISO-8859-1"), "i") =~ "É".encode("ISO-8859-1")
end

test "a faulty source says what is wrong" do
  { "(a" => "end pattern with unmatched parenthesis", "a)" => "unmatched close parenthesis",
    "[z-a]" => "empty range in char class", "+" => "target of repeat operator is not specified",
    "(?<=a+)" => "invalid pattern in look-behind", "\\2(a)" => "invalid backref number/name",
    "(?<a>\\g<a>)" => "never ending recursion", "\\p{Nope}" => "invalid character property name {Nope}",
    "\\xFF" => "invalid multibyte escape", "a{100001}" => "too big number for repeat range" }.each do |source, message|
    assert_raises(RegexpError, "#{message}: /#{source}/") { Regexp.new(source) }
  end
  assert_raises(RegexpError, /parse depth limit over/) { Regexp.new("(" * 10_000) }
end

test "a sign in a back reference's name starts a level" do
  assert_raises(RegexpError) { Regexp.new("(?<a-b>a)\\k<a-b>") }
  assert Regexp.new("(?<a-b>a)\\g<a-b>").match?("aa")
end

test "an interpolated part that escapes a high byte gives the whole its encoding" do
  byte = /\xC2/n
  assert_equal [Encoding::BINARY, true], [/#{byte}+/.encoding, /a#{byte}/.match?("a\xC2".b)]
  assert_equal Encoding::US_ASCII, /#{"\\\\xC2".b}/.encoding
  letter = "é"
  assert_raises(RegexpError, /encoding mismatch in dynamic regexp/) { /#{byte}#{letter}/ }
end

# frozen_string_literal: true

# Prints what random expressions find in random subjects, a line for each expression: random_regexps.rb SEED COUNT
# The last line is the growth of the executable memory that no file backs.
class RandomRegexps
  CHARACTERS = ["a", "b", "c", "A", "ab", "abc", "abcabcabc", "0", " ", "\\n", "é", "ß", "語", ".", "\\w", "\\W", "\\d",
                "\\s", "\\S", "[ab]", "[^a]", "[^\\n]", "[a-cé]", "[^é0]", "\\p{L}", "[[:upper:]]", "\\X", "\\R"].freeze
  ANCHORS = %w[^ $ \\A \\z \\Z \\b \\B \\G \\K].freeze
  REPEATS = %w[* + ? *? +? ?? *+ ++ {2} {1,3} {,2} {2,} {1,3}? {5,7} {0,40}].freeze
  GROUPS = %w[( ( ( (?: (?> (?= (?! (?i: (?m: (?a:].freeze
  PIECES = ["a", "a", "b", "c", "A", "ab", "abc", "0", " ", "\n", "aaaaaaaaaaaaaaaaa", "abcabcabc"].freeze
  FOREIGN_PIECES = %w[é É ß 語 ss].freeze

  def initialize(seed) = @random = Random.new(seed)

  def regexp
    @groups = 0
    source = Array.new(@random.rand(1..3)) { expression(@random.rand(4)) }.join
    Regexp.new(source, timeout: 0.2)
  rescue RegexpError
    retry
  end

  def subject
    pieces = @random.rand(2).zero? ? PIECES : PIECES + FOREIGN_PIECES
    Array.new(@random.rand(pick([4, 4, 12]))) { pick(pieces) }.join
  end

  def start_in(text) = @random.rand(text.size + 1)

  private

  def pick(choices) = choices[@random.rand(choices.size)]

  def expression(depth)
    case @random.rand(depth.zero? ? 6 : 16)
    when 0..2 then pick(CHARACTERS)
    when 3, 4 then pick(CHARACTERS) + pick(REPEATS)
    when 5 then pick(ANCHORS)
    when 6..8 then expression(depth - 1) + expression(depth - 1)
    when 9, 10
      "(?:#{Array.new(@random.rand(2..3)) { @random.rand(8).zero? ? "" : expression(depth - 1) }.join("|")})"
    when 11, 12 then group(depth)
    when 13, 14 then group(depth) + pick(REPEATS)
    else rarity(depth)
    end
  end

  def group(depth)
    opening = pick(GROUPS)
    @groups += 1 if opening == "("
    "#{opening}#{expression(depth - 1)})"
  end

  def rarity(depth)
    return "#{pick(%w[(?<= (?<!])}#{pick(CHARACTERS)}|#{pick(CHARACTERS)})" if @groups.zero? || @random.rand(3).zero?

    number = @random.rand(1..@groups)
    @random.rand(2).zero? ? "(?:\\#{number})" : "(?(#{number})(?:#{expression(depth - 1)})|b)"
  end
end

def spans(match) = match && Array.new(match.size) { match.byteoffset(_1) }

def findings(regexp, text, start)
  scanner = StringScanner.new(text, fixed_anchor: start.even?)
  scanner.pos = text[0, start].bytesize
  binary = spans(regexp.match(text.b)) unless regexp.fixed_encoding?
  [text, start, spans(regexp.match(text)), spans(regexp.match(text, start)),
   scanner.skip(regexp), scanner.captures, binary]
rescue Regexp::TimeoutError
  :timeout
end

def code_bytes
  maps = File.readlines("/proc/self/maps").grep(/ r-xp .* 0 *$/)
  maps.sum { |line| line[/\S+/].split("-").map(&:hex).reverse.inject(:-) }
end

require "strscan"
code_bytes_before = code_bytes
$VERBOSE = nil
random = RandomRegexps.new(Integer(ARGV[0]))
Integer(ARGV[1]).times do
  regexp = random.regexp
  p [regexp, *Array.new(12) { random.subject.then { findings(regexp, _1, random.start_in(_1)) } }]
end
p code_bytes - code_bytes_before

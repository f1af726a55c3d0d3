# frozen_string_literal: true

require_relative "../test_helper"

# Random expressions over a tiny alphabet, each with a function that lists where it can end, best first.
class Expressions
  def initialize(seed) = @random = Random.new(seed)

  def subject = Array.new(@random.rand(9)) { %w[a b é][@random.rand(3)] }.join

  def next(depth)
    case @random.rand(depth.zero? ? 1 : 7)
    when 0, 1 then character
    when 2, 3 then sequence(self.next(depth - 1), self.next(depth - 1))
    when 4 then choice(self.next(depth - 1), self.next(depth - 1))
    when 5 then repeat(sequence(character, self.next(depth - 1)))
    else @random.rand(2).zero? ? repeat(character) : commit(self.next(depth - 1))
    end
  end

  private

  def character
    source, members = [%w[a a], %w[b b], %w[é é], %w[[^a] bé], %w[. abé]][@random.rand(5)]
    [source, ->(text, at) { text[at] && members.include?(text[at]) ? [at + 1] : [] }]
  end

  def sequence((left, first), (right, second))
    [left + right, ->(text, at) { first.call(text, at).flat_map { |middle| second.call(text, middle) }.uniq }]
  end

  def choice((left, first), (right, second))
    ["(?:#{left}|#{right})", ->(text, at) { first.call(text, at) | second.call(text, at) }]
  end

  def repeat((source, body))
    lazy = @random.rand(3).zero?
    ends = lambda do |text, at|
      further = body.call(text, at).flat_map { |middle| ends.call(text, middle) }
      lazy ? [at] | further : further | [at]
    end
    ["(?:#{source})*#{"?" if lazy}", ends]
  end

  def commit((source, body))
    [["(?>#{source})", ->(text, at) { body.call(text, at).first(1) }],
     ["(?=#{source})", ->(text, at) { body.call(text, at).empty? ? [] : [at] }],
     ["(?!#{source})", ->(text, at) { body.call(text, at).empty? ? [at] : [] }]][@random.rand(3)]
  end
end

test "random expressions find what a plain model finds" do
  expressions = Expressions.new(7)
  300.times do
    source, ends = expressions.next(4)
    regexp = Regexp.new(source)
    3.times do
      text = expressions.subject
      start = (0..text.size).find { |at| ends.call(text, at).any? }
      assert_equal start && [start, ends.call(text, start).first], regexp.match(text)&.offset(0), "#{source} on #{text}"
    end
  end
end

test "expressions that would backtrack for ever finish" do
  text = "#{"a" * 3000}!"
  [/\A(a+)+\z/, /\A(?:a|aa)*\z/, /\A(a*)*\z/, /a*a*a*a*a*\d/, /\A(?:(?=a*)a|a)*\z/,
   /\A(?:(?>a?)a|a)*\z/].each do |regexp|
    assert Regexp.linear_time?(regexp)
    refute regexp.match?(text)
  end
end

test "a match found after much backtracking has its groups" do
  assert_equal [nil, "a" * 200, "!"], /\A(?:(a+)+\z|(a*)(!))/.match("#{"a" * 200}!").captures
end

test "a long subject needs no native stack" do
  assert_equal 200_000, /\A(?:(a)|b)*\z/.match("ab" * 100_000).end(0)
end

test "a timeout stops a search that is not linear" do
  regexp = Regexp.new("\\A(a*)*\\1b?\\z", timeout: 0.01)
  refute Regexp.linear_time?(regexp)
  assert_raises(Regexp::TimeoutError) { regexp.match?("#{"a" * 100}!") }
end

test "alternatives with common prefixes keep their order" do
  assert_equal %w[ab abc a b], [/ab|b|abc|a/.match("abc")[0], /abd|b|abc|a/.match("abc")[0],
                                /abd|a|ab/.match("abc")[0], /ab|b|ba/.match("ba")[0]]
  assert_equal "abc", "abcd"[/(?:a|x|ab|abc|a)(?=d)/]
  assert_equal "a" * 30, ("a" * 40)[Regexp.union(30.downto(1).map { "a" * _1 })]
end

test "a counted repeat around another repeat takes linear time" do
  words = /^([a-z0-9-]*){1,256}$/
  assert Regexp.linear_time?(words)
  refute words.match?("#{"word-" * 8}_")
end

# frozen_string_literal: true

require_relative "random_grammar"

# A method made from the grammar by a seed, and calls of it with changing operands. Every loop is bounded, and the
# program prints one line with all that it computes.
class RandomProgram
  # A pattern of the grammar, with a part for each of its letters.
  Part = Struct.new(:letter, :pattern, :parts, :counter) do
    def with(pattern: self.pattern, parts: self.parts) = Part.new(letter, pattern, parts, counter)

    def to_s
      remaining = parts.dup
      pattern.gsub(RandomGrammar::LETTER) { _1 == "I" ? "i#{counter}" : remaining.shift.to_s }
    end

    def descendants = parts.flat_map { [_1, *_1.descendants] }

    # Each has one change that makes it smaller.
    def simplifications
      plainest = with(pattern: RandomGrammar::PLAINEST.fetch(letter), parts: [])
      inner = parts.each_with_index.flat_map do |part, index|
        part.simplifications.map { with(parts: [*parts.take(index), _1, *parts.drop(index + 1)]) }
      end
      (parts.empty? ? [] : [plainest]) + descendants.select { _1.letter == letter } + inner
    end
  end

  attr_reader :seed

  # The source of a file that runs these in turn.
  def self.source_of(programs)
    RandomGrammar::PRELUDE + programs.each_with_index.map { |each, index| each.source(index) }.join
  end

  def initialize(seed, body = nil)
    @seed = seed
    @random = Random.new(seed)
    @counters = 0
    @body = body || expand("S", "S\n  S\n  S", 4)
  end

  def simplifications = @body.simplifications.map { RandomProgram.new(seed, _1) }

  def source(number) = <<~RUBY
    def run#{number}(a, b)
      c = 1; d = 2; @e = 3; list = [a, b, 4]; table = {}; text = +"a"; kept = box = Box.new(a, b)
      #{@body}
      [a, b, c, d, @e, list, table, text, box.sum, kept.left, kept.equal?(box)]
    end
    drive(:run#{number})
  RUBY

  private

  def expand(letter, pattern, depth)
    counter = @counters += 1
    parts = pattern.scan(RandomGrammar::LETTER).grep_v("I").map { choose(_1, depth - 1) }
    Part.new(letter, pattern, parts, counter)
  end

  def choose(letter, depth)
    is_leaf = depth <= 0 || @random.rand(6) == 0
    choices = (RandomGrammar::LEAVES[letter] if is_leaf) || RandomGrammar::PATTERNS.fetch(letter)
    expand(letter, choices.sample(random: @random), depth)
  end
end

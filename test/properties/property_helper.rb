# frozen_string_literal: true

require_relative "../test_helper"

# The choices of one run. SEED and STEPS in the environment choose other or longer runs.
class Dice
  def initialize(seed) = @random = Random.new(seed)
  def roll(limit) = @random.rand(limit)
  def pick(choices) = choices[roll(choices.size)]

  # Mostly small, and at times past the sizes at which storage changes its form.
  def size = roll(pick([4, 4, 16, 40, 300]))
end

# Yields the Dice again and again. A failure says how to repeat it.
def property(name, steps:)
  seed = Integer(ENV.fetch("SEED", "1"))
  test "#{name} (SEED=#{seed})" do
    dice = Dice.new(seed)
    Integer(ENV.fetch("STEPS", steps)).times { yield dice }
  end
end

# A sequence as nested pairs, which owes nothing to the storage of String, Array or Hash.
class Sequence
  include Enumerable

  Link = Struct.new(:item, :rest)

  def self.of(items) = new(items.reverse_each.inject(nil) { |rest, item| Link.new(item, rest) })
  def initialize(link) = @link = link

  def each
    link = @link
    while link
      yield link.item
      link = link.rest
    end
  end

  def size = count
  def part(start, length) = Sequence.of(drop(start).first(length))
  def splice(start, length, items) = Sequence.of([*first(start), *items, *drop(start + length)])
end

# Applies random steps to a few objects that are often copies or parts of each other, and checks all after each one.
# A step takes an object, its model and the Dice, and returns the model afterwards. A derivation returns a new pair.
def check_against_model(name, start:, steps:, derivations:, check:)
  pairs = Array.new(4, &start)
  property(name, steps: 1500) do |dice|
    index = dice.roll(pairs.size)
    if dice.roll(4).zero?
      step, derive = dice.pick(derivations.to_a)
      pairs[dice.roll(pairs.size)] = derive.call(*pairs[index], dice)
    else
      step, change = dice.pick(steps.to_a)
      pairs[index][1] = change.call(*pairs[index], dice)
    end
    pairs.each { |object, model| check.call(object, model, "after #{step}") }
  end
end

# frozen_string_literal: true

require_relative "../test_helper"

# Runs the block in each thread until the time is up, which spans several time slices. Gives the total of its runs.
def contend(thread_count = 3, seconds: 0.25)
  is_over = false
  threads = Array.new(thread_count) do |number|
    Thread.new do
      runs = 0
      until is_over
        yield number
        runs += 1
      end
      runs
    end
  end
  sleep seconds
  is_over = true
  threads.sum(&:value)
end

class Tally
  attr_accessor :count

  def initialize = @count = 0
  def advance = @count += 1
  def store(count) = @count = count
end

test "a read and its store stay together" do
  own, attribute, argument = Array.new(3) { Tally.new }
  hash = Hash.new(0)
  array = [0]
  captured = 0
  runs = contend do
    own.advance
    attribute.count += 1
    argument.store(argument.count + 1)
    hash[:key] += 1
    array[0] += 1
    captured += 1
  end
  assert_equal [runs] * 6, [own.count, attribute.count, argument.count, hash[:key], array[0], captured]
end

test "a core method that takes no block lets no writer in" do
  hash = (1..200).to_h { [_1, true] }
  set = Set.new(1..200)
  sizes = []
  contend(2) do |number|
    if number == 0
      hash.first
      sizes |= [Set.new.merge(set).size]
    else
      hash[0] = true
      hash.delete(0)
      set.merge([-1, -2]).subtract([-1, -2])
    end
  end
  assert_equal [], sizes - [200, 202]
end

test "a recursion with no loop lets other threads run" do
  depth = ->(level) { level == 0 ? 0 : depth.call(level - 1) + depth.call(level - 1) }
  thread = Thread.new { depth.call(60) }
  sleep 0.01
  assert_nil thread.kill.value
end

test "a core method that never ends lets other threads run" do
  thread = Thread.new { [1].cycle.include?(2) }
  sleep 0.01
  assert_nil thread.kill.value
end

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
  pair = Set[-1, -2]
  sizes = []
  contend(2) do |number|
    if number == 0
      hash.first
      sizes |= [Set.new.merge(set).size]
    else
      hash[0] = true
      hash.delete(0)
      set.merge(pair).subtract(pair)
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

test "objects that all have been reading are then written by all at once" do
  tallies = Array.new(20) { Tally.new }
  arrays = Array.new(20) { [0] }
  strings = Array.new(20) { +"" }
  hashes = Array.new(20) { Hash.new(0) }
  rows = tallies.zip(arrays, strings, hashes)
  is_writing = false
  writes = [0] * 3
  switcher = Thread.new { 5.times { |phase| sleep((is_writing = phase.even?) ? 0.01 : 0.12) } }
  contend(seconds: 0.3) do |number|
    next rows.sum { |tally, array, string, hash| tally.count + array[0] + string.size + hash[:key] } unless is_writing

    writes[number] += 1
    rows.each do |tally, array, string, hash|
      tally.advance
      array[0] += 1
      string << "x"
      hash[:key] += 1
    end
  end
  switcher.join
  counts = rows.flat_map { |tally, array, string, hash| [tally.count, array[0], string.size, hash[:key]] }
  assert_equal [writes.sum], counts.uniq
end

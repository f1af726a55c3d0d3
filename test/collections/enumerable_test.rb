# frozen_string_literal: true

require_relative "../test_helper"

class Mixed
  include Enumerable

  def each
    yield
    yield 1
    yield 2, 3
    yield [4, 5]
  end
end

test "several yielded values are one element, but map spreads them" do
  assert_equal [nil, 1, [2, 3], [4, 5]], Mixed.new.to_a
  assert_equal([nil, 1, 2, [4, 5]], Mixed.new.map { |first| first })
  assert_equal([[2, 3]], Mixed.new.select { |element| element == [2, 3] })
end

test "an overridden each is honoured" do
  doubled = Module.new { def each = super { |number| yield number * 2 } }
  assert_equal(6, [1, 2].extend(doubled).inject { |sum, number| sum + number })
  assert_equal [[2, 0], [4, 1]], [1, 2].extend(doubled).each_with_index.to_a
  assert_equal [2, 4], Class.new(Range) { include doubled }.new(1, 2).map(&:itself)
end

test "counting sources map and fold" do
  assert_equal([0, 1, 4], 3.times.map { |number| number * number })
  assert_equal [[], nil, 24], [(3...3).map(&:succ), (3...3).inject { 0 }, (1..4).inject(:*)]
  assert_equal 5 * (10**19) + 5 * (10**9), (1..(10**10)).sum
  assert_equal(%w[1a 2b], %w[a b].map.with_index(1) { |letter, index| "#{index}#{letter}" })
end

test "extremes and groups" do
  words = %w[pear fig banana kiwi]
  assert_equal %w[fig banana], words.minmax_by(&:size)
  assert_equal [[999, 998], [0, 1]], [1000.times.max(2), 1000.times.min(2)]
  assert_equal({ 4 => %w[pear kiwi], 3 => %w[fig], 6 => %w[banana] }, words.group_by(&:size))
  assert_equal([[1, 2], [4], [6, 7]], [1, 2, 4, 6, 7].chunk_while { |left, right| left + 1 == right }.to_a)
  assert_equal [[[1, 2], [3]], 2], [(1..3).each_slice(2).to_a, (1..3).each_slice(2).size]
end

test "external enumeration peeks, ends and rewinds" do
  [[1, 2].each, (1..2).each, Enumerator.new { |yielder| yielder << 1 << 2 }].each do |enumerator|
    assert_equal [1, 1, 2], [enumerator.peek, enumerator.next, enumerator.next]
    2.times { assert_raises(StopIteration, "iteration reached an end") { enumerator.next } }
    assert_equal 1, enumerator.rewind.next
  end
end

test "fed values come back as the result" do
  enumerator = [1, 2].map
  2.times { enumerator.feed(enumerator.next * 10) }
  assert_equal [10, 20], assert_raises(StopIteration) { enumerator.next }.result
end

test "a Lazy does only the work that is asked for, anew on each run" do
  seen = []
  lazy = (1..).lazy.map { |number| (seen << number).last * 3 }.select(&:even?).drop(1).take(2)
  assert_equal [[12, 18], [12, 18]], [lazy.to_a, lazy.force]
  assert_equal 6, seen.max
  assert_equal [[1, 2], [3, 4]], (1..).lazy.each_slice(2).first(2)
  assert_equal "#<Enumerator::Lazy: #<Enumerator::Lazy: 1..3>:take(2)>", (1..3).lazy.take(2).inspect
end

test "chains, products and producers" do
  chain = [1].each + (2..3)
  assert_equal [[1, 2, 3], 3], [chain.to_a, chain.size]
  assert_equal [[1, :a], [2, :a]], Enumerator.product(1..2, [:a]).to_a
  assert_equal [1, 2, 4], Enumerator.produce(1) { |number| number * 2 }.take(3)
end

test "the block of grep sees its match when a program defines each" do
  words = Object.new.extend(Enumerable)
  def words.each = %w[bar foo baz].each { yield it }
  assert_equal %w[r z], words.grep(/ba(.)/) { $1 }
  assert_equal %w[r z], words.lazy.grep(/ba(.)/) { $1 }.to_a
end

test "keywords pass through to each, and from a Yielder" do
  source = Object.new.extend(Enumerable)
  def source.each(only:) = yield(only)
  assert_equal [1], source.to_a(only: 1)
  assert_equal 2, Enumerator.new { it.yield(size: 2) }.each(&->(size:) { size })
end

test "equal keys come out in CRuby's order" do
  assert_equal [20, 2, 4, 18, 6, 8, 16, 10, 12, 14, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1], (1..20).sort_by { it % 2 }
  counts = { a: 1, b: 3, c: 3, d: 1, e: 3, f: 2 }
  assert_equal [%i[b c], %i[d a]], [counts.max_by(2) { _2 }.map(&:first), counts.min_by(2) { _2 }.map(&:first)]
end

test "each_with_index with a block runs a lazy Enumerator at once" do
  seen = []
  %w[a b].lazy.map(&:upcase).each_with_index { |*pair| seen << pair }
  assert_equal [["A", 0], ["B", 1]], seen
  assert_equal [[5, 0], [6, 1]], (5..).lazy.each_with_index.map { |*pair| pair.flatten }.first(2)
end

test "a lambda gets the several values of one yield spread out" do
  indexed = %w[c a b].each_with_index
  odd = ->(_, index) { index.odd? }
  letter = ->(text, _) { text }
  assert_equal [["a", 1], [["a", 1]], [["c", 0], ["b", 2]]], %i[find select reject].map { indexed.send(it, &odd) }
  assert_equal [["a", 1], ["c", 0]], %i[min_by max_by].map { indexed.send(it, &letter) }
  assert_equal [[1, 2, 0], %w[c a b]], [indexed.sort_by(&letter).map(&:last), indexed.grep(Array, &letter)]
  assert_raises(ArgumentError) { [[1, 2]].each.select(&odd) }
end

test "zip spreads a row for a lambda, and yields a lone element as it is" do
  rows = []
  (1..2).zip([3, 4], &->(left, right) { rows << [right, left] })
  (1..2).zip(5..6, &->(row) { rows << row })
  (7..8).zip { rows << it }
  assert_equal [[3, 1], [4, 2], [1, 5], [2, 6], 7, 8], rows
end

test "find on a Hash gives a lambda the key and the value" do
  prices = { tea: 2, cake: 5 }
  assert_equal [:cake, 5], prices.find(&->(_, price) { price > 2 })
  assert_equal [:tea, 2], prices.find { |name, _, absent| name == :tea && !absent }
  assert_equal :none, prices.find(-> { :none }) { |_, price| price > 5 }
end

test "the first StopIteration is the cause of the later ones, until a rewind" do
  empty = [].each
  first, second = Array.new(2) { assert_raises(StopIteration) { empty.next } }
  assert_nil first.cause
  assert_same first, second.cause
  assert_nil assert_raises(StopIteration) { empty.rewind.next }.cause
end

test "a block is given no value, one or several, as each yielded them" do
  source = Enumerator.new do |yielder|
    yielder.yield
    yielder.yield(1)
    yielder.yield(2, 3)
  end
  calls = [[:select], [:reject], [:partition], [:group_by], [:drop_while], [:sort_by], [:min_by], [:max_by, 2],
           [:minmax_by], [:grep, Object]]
  calls.each do |call|
    seen = []
    source.send(*call) { |first = :none, second = :none| seen.push([first, second]).size }
    assert_equal [call, [%i[none none], [1, :none], [2, 3]]], [call, seen]
  end
end

test "each kind of source gives its elements whole" do
  pairs = [[1, 2], [3, 4]]
  [pairs, pairs.to_h, pairs.to_set, pairs.each, Struct.new(:a, :b).new(*pairs)].each do |source|
    assert_equal [[[3, 4]], [[1, 2]]], source.partition { |first, _| first > 1 }
    assert_equal [3, 4], source.max_by(&:sum)
  end
  assert_equal [[[[1, 2], 0]], [[[3, 4], 1]]], pairs.each_with_index.partition(&->(_, index) { index == 0 })
  assert_equal [[[2], [1]], [[], []], [[0], [1]]], [1...3, 3..1, 2.times].map { it.partition(&:even?) }
end

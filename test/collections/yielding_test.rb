# frozen_string_literal: true

require_relative "../test_helper"

class Uneven
  include Enumerable

  attr_reader :answers

  def each
    @answers = [yield, yield(1), yield(2, 3)]
    self
  end
end

test "a yield of nothing reaches the block as nothing" do
  %i[select reject group_by partition find each_entry sort_by min_by].each do |name|
    seen = []
    Uneven.new.public_send(name) { |*values| (seen << values).size if name.end_with?("by") || !(seen << values) }
    assert_equal [[], [1], [[2, 3]]], seen, name
  end
  assert_equal [[], [1], [[2, 3]]] * 2, (Uneven.new.cycle(2).map { |*values| values })
end

test "a lambda takes several values apart as a block would" do
  pairs = Enumerator.new { _1.yield(1, 2) }
  assert_equal({ [1, 2, nil] => [[1, 2]] }, pairs.group_by(&->(a, b, c) { [a, b, c] }))
  assert_equal({ 2 => 1 }, [[1, 2]].to_h(&->(a, b) { [b, a] }))
end

test "each gets nil back, except from the methods that only visit" do
  source = Uneven.new
  [-> { source.map { 1 } }, -> { source.select { 1 } }, -> { source.count }, -> { source.drop(1) }].each do |use|
    use.call
    assert_equal [nil, nil, nil], source.answers
  end
  source.each_with_index { |_, index| index }
  assert_equal [0, 1, 2], source.answers
  list = [1, 2]
  assert_equal [[2], [1, 2]], [list.delete_if.drop(1), list]
end

test "map passes each a block of the given block's arity" do
  source = Class.new do
    include Enumerable

    def each(&block) = yield(block.arity)
  end.new
  assert_equal [[1], [2], [-1]], [source.map { |a| a }, source.map { |a, _| a }, source.map { |*a| a[0] }]
end

test "minmax compares in pairs" do
  count = 0
  assert_equal [1, 4], ([3, 1, 4, 2].each.minmax { |left, right| (count += 1) && left <=> right })
  assert_equal 4, count
end

test "an enumerator remembers the arguments as they were given" do
  assert_equal ["#<Enumerator: [1]:cycle(nil)>", "#<Enumerator: [1]:cycle>"],
               [[1].cycle(nil).inspect, [1].cycle.inspect]
  assert_equal "((1/1..3).%(3))", ((1r..3) % 3).inspect
end

test "a Lazy with stages ends with nil" do
  assert_nil([1].lazy.map { 2 }.each { 3 })
end

test "a Chain enumerates externally only through each" do
  chain = [1].each + [2]
  assert_equal [false, 1], [chain.respond_to?(:next), chain.each.next]
end

test "external enumeration belongs to one thread" do
  numbers = [1, 2].each
  numbers.next
  Thread.new { assert_raises(FiberError) { numbers.next } }.join
end

test "Hash#update's block cannot rehash" do
  hash = { a: 1 }
  assert_raises(RuntimeError, /rehash during iteration/) { hash.update(a: 2) { hash.rehash } }
end

test "inspect has the encoding of the first element, or none" do
  assert_equal [Encoding::US_ASCII] * 3, [[1, "a"].inspect, { 1 => "a" }.inspect, [["a"]].join].map(&:encoding)
  assert_equal [Encoding::BINARY] * 4, [Object.new, Set[1], [1].each, Struct.new(:a).new].map { _1.inspect.encoding }
end

test "a member cannot be named like a writer" do
  assert_raises(ArgumentError, "invalid struct member: a=") { Struct.new(:a=) }
  assert_equal [:==], Data.define(:==).members
end

test "a cycle ends every hash that is under way" do
  list = []
  list << Struct.new(:list) { def hash = super && raise("went on") }.new(list)
  assert_equal list.hash, list.hash
end

test "numerals count up at the width of the first" do
  assert_equal [%w[007 008 009 010], Encoding::US_ASCII], ["007".upto("10").to_a, "00".upto("01").first.encoding]
end

test "hot code yields nothing, and passes on an arity, as cold code does" do
  pairs = Class.new do
    include Enumerable

    def each(&) = { a: 1 }.each(&)
  end.new
  second = ->(_, value) { value }
  results = Array.new(3000) { [Uneven.new.group_by { |*values| values.size }.keys, pairs.map(&second)] }
  assert_equal [[[0, 1], [1]]], results.uniq
end

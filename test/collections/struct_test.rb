# frozen_string_literal: true

require_relative "../test_helper"

Pair = Struct.new(:left, :right)
Point = Data.define(:x, :y)

test "a Struct takes values by position or by name" do
  assert_equal [[1, nil], [nil, 2]], [Pair.new(1).to_a, Pair.new(right: 2).to_a]
  assert_raises(ArgumentError, "struct size differs") { Pair.new(1, 2, 3) }
  assert_raises(ArgumentError, "unknown keywords: up") { Pair.new(up: 1) }
  assert_raises(ArgumentError) { Struct.new(:a, keyword_init: true).new(1) }
end

test "members are reached by accessor, name and index, and are no instance variables" do
  pair = Pair.new(1, 2)
  pair.left = 3
  pair[-1] = 4
  assert_equal [3, 4, 3, []], [pair[:left], pair["right"], pair[0], pair.instance_variables]
  assert_raises(IndexError, "offset 2 too large for struct(size:2)") { pair[2] }
  assert_raises(FrozenError) { pair.freeze.left = 0 }
end

test "a Struct may be wide, and have its own initialize" do
  wide = Struct.new(*Array.new(300) { |index| :"m#{index}" }) do
    def initialize = (@note = :kept) && super(*1..300)
  end.new.dup
  assert_equal [1, 300, :kept], [wide.m0, wide.m299, wide.instance_variable_get(:@note)]
end

test "records compare, hash, print and match by their members" do
  assert_equal :found, { Pair.new(1, "a") => :found }[Pair.new(1, "a")]
  refute Point.new(1, 2).eql?(Point.new(1.0, 2))
  pair = Pair.new(Point.new(1, 2))
  pair.right = pair
  assert_equal "#<struct Pair left=#<data Point x=1, y=2>, right=#<struct Pair:...>>", pair.inspect
  assert((pair in { left: [1, 2] }))
end

test "a Data is frozen, complete, and changed by copying" do
  point = Point.new(y: 2, x: 1)
  assert point.frozen?
  assert_equal Point[1, 5], point.with(y: 5)
  assert_raises(ArgumentError, "missing keyword: :y") { Point.new(1) }
  assert_raises(ArgumentError, "unknown keyword: :z") { point.with(z: 1) }
  assert_equal({ x: 1, y: 0 }, Class.new(Point) { def initialize(x:, y: 0) = super }.new(1).to_h)
end

test "Data takes names but no indexes" do
  point = Data.define(:x)
  assert_raises(TypeError, "0 is not a symbol nor a string") { point.new(0 => 1) }
  assert_raises(TypeError) { point.new(1).deconstruct_keys([0]) }
end

test "members are read in their own order, however they were set" do
  wide = Struct.new(*:a..:t)
  plain = wide.new(*1..20)
  backwards = wide.allocate
  backwards.instance_variable_set(:@first, 0)
  wide.members.reverse_each { backwards[it] = plain[it] }
  assert_equal [plain.to_a, plain, plain.hash, plain], [backwards.to_a, backwards, backwards.hash, backwards.dup]
  assert_equal plain, wide.new(0).tap { it.send(:initialize_copy, backwards) }
  assert_equal [nil] * 20, plain.dup.tap { it.send(:initialize_copy, wide.allocate) }.to_a
end

test "== sees the members that change while it runs" do
  pair = Struct.new(:first, :second)
  left = pair.new(Object.new, 1)
  left.first.define_singleton_method(:==) do |_|
    20.times { left.instance_variable_set(:"@more#{it}", it) }
    left.second = 2
  end
  assert left == pair.new(0, 2)
end

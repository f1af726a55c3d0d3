# frozen_string_literal: true

require_relative "../test_helper"

test "a Set keeps each element once, in order" do
  set = Set[3, 1] << 3 << 2
  assert_equal [[3, 1, 2], nil, "Set[3, 1, 2]"], [set.to_a, set.add?(1), set.inspect]
  assert_equal [Set[3, 2], 3], [set.dup.delete(1), set.size]
  assert_raises(RuntimeError) { set.each { set << 9 } }
  assert_raises(FrozenError) { set.freeze << 9 }
end

test "Sets combine and compare" do
  odd = Set[1, 3, 5]
  assert_equal [Set[1, 2, 3, 5], Set[3], Set[1, 5], Set[1, 2, 5]], (%i[| & - ^].map { |name| odd.send(name, [2, 3]) })
  assert_equal [true, false, nil], [odd > Set[1], odd.intersect?([2]), odd <=> Set[2]]
  assert_equal :found, { odd => :found }[Set[5, 3, 1]]
end

test "Sets flatten and divide" do
  assert_equal Set[1, 2], Set[Set[1, Set[2]], 1].flatten
  assert_equal [[1, 2, 3], [7]], Set[1, 7, 3, 2].divide { |left, right| (left - right).abs == 1 }.map(&:sort).sort
end

test "a subclass's add and delete serve its other methods" do
  words = Class.new(Set) do
    def add(word) = super(word.downcase)
    def delete(word) = super(word.downcase)
  end
  assert_equal %w[a b c], (words.new(%w[A B]) | %w[b C]).to_a
  assert_equal %w[b], (words["A", "B"] - %w[A]).to_a
  assert_equal %w[b], (words["A", "B"] ^ %w[A]).to_a
end

class Labels < Set
  def initialize(...)
    @is_ready = true
    super
  end

  def ready? = @is_ready
end

test "a subclass from the class keyword is built through its own initialize" do
  assert Labels[1].ready?
  assert_equal "#<Labels: {1}>", Labels[1].inspect
  assert_equal [Set::CoreSet, Set], Set::CoreSet.ancestors.first(2)
end

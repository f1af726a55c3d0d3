# frozen_string_literal: true

# Loops whose checks have moved ahead of them, or whose bodies hold several iterations.
require_relative "warm_up"

Grid = Struct.new(:rows)

def sum_rows(list, rounds, bonus, uses_bonus)
  total = 0
  rounds.times do
    list.each { total += it }
    total += bonus[0] if uses_bonus
  end
  total
end

def grow_while_reading(list, other)
  sizes = []
  3.times do |round|
    2.times { other << round }
    sizes << list.size << list[-1]
  end
  sizes
end

def swap_while_reading(grid, other)
  total = 0
  4.times do |round|
    2.times { total += grid.rows[it] }
    other.rows = [round, 100] if round == 1
  end
  total
end

def count_up(limit, stop)
  seen = []
  index = 0
  while index < limit
    index += 1
    next if index == 2
    break if index == stop

    seen << index
  end
  seen << index
end

def zigzag(list, index)
  total = 0
  while index < list.size
    total += list[index] || 1000
    index -= 3
    index += 1
    break if index < -8
  end
  total
end

def depth_of(tree) = tree ? 1 + [depth_of(tree[0]), depth_of(tree[1])].max : 0

def overwrite(list, start, count, values) = (list[start, count] = values).then { list.rotate!(1) }

test "a check that has left its loop does not fail where the loop would not have made it" do
  assert_equal(26, warm_up_fully(:sum_rows) { sum_rows([1, 2], 2, [10], true) })
  30.times do
    assert_equal [6, 0, 0], [sum_rows([1, 2], 2, nil, false), sum_rows(nil, 0, nil, true), sum_rows([], 3, 7, false)]
    assert_equal [8, 16.0], [sum_rows(1..2, 2, 1, true), sum_rows([1, 2], 2, { 0 => 5.0 }, true)]
  end
  assert_raises(NoMethodError) { sum_rows([1], 1, nil, true) }
end

test "a loop changes what it reads under another name" do
  assert_equal([1, 9] * 3, warm_up_fully(:grow_while_reading) { grow_while_reading([9], []) })
  assert_equal([3, 0, 5, 1, 7, 2], [9].then { grow_while_reading(it, it) })
  assert_equal(12, warm_up_fully(:swap_while_reading) { swap_while_reading(Grid.new([1, 2]), Grid.new) })
  assert_equal(208, Grid.new([1, 2]).then { swap_while_reading(it, it) })
end

test "a small loop ends after any count of iterations" do
  warm_up_fully(:count_up) { count_up(9, 7) }
  12.times do |limit|
    assert_equal [*1..limit] - [2] + [limit], count_up(limit, nil)
    assert_equal [*1...limit] - [2] + [limit], count_up(20, limit) if limit > 2
  end
  assert_equal(3 + 1 + 2 + 3000, warm_up_fully(:zigzag) { zigzag([1, 2, 3], 2) })
end

test "recursion that is inlined into itself keeps its frames" do
  tree = 6.times.inject(nil) { |inner, _| [inner, inner] }
  assert_equal(6, warm_up_fully(:depth_of) { depth_of(tree) })
  broken = 7.times.inject(Object.new) { |inner, _| [nil, inner] }
  assert_equal(8, assert_raises(NoMethodError) { depth_of(broken) }.backtrace.count { it.include?("depth_of") })
end

test "a part of an Array is replaced, and the Array rotated" do
  assert_equal([8, 9, 1], warm_up_fully(:overwrite) { overwrite([1, 2, 3], 1, 2, [8, 9]) })
  assert_equal([[9, 2, 3, 1], [2, 9, 1], [2, 3, nil, 9, 1], [7, 1]],
               [[1, 0, [9]], [-1, 5, [9]], [4, 0, [9]], [1, 2, 7]].map { overwrite([1, 2, 3], *it) })
  assert_equal([1, 2, 1], [1, 2].then { overwrite(it, 1, 2, it) })
  shared = [*1..200]
  assert_equal [0, 1, 2], overwrite(shared.dup, 1, 1, [0]).values_at(0, -1) << shared[1]
  assert_raises(FrozenError) { overwrite([1].freeze, 0, 1, [2]) }
  assert_raises(IndexError) { overwrite([1], 0, -1, [2]) }
end

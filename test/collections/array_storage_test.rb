# frozen_string_literal: true

require_relative "../test_helper"

CHANGES = [
  -> { it[5] = :new }, -> { it << :new }, -> { it.pop }, -> { it.shift }, -> { it.unshift(:new) }, -> { it.clear },
  -> { it.pop(3) << it.push(:new).size }, -> { it.shift(3) << it.unshift(:new).size }, -> { it.insert(9, :new) },
  -> { it.fill(:new, 2, 3) }, -> { it.reverse! }, -> { it.rotate! }, -> { it.delete_at(7) }, -> { it.map!(&:to_sym) },
  -> { it.concat(it) }, -> { it.sort! }, -> { it.delete("50") }, -> { it[400] = :new }, -> { it.slice!(100..) },
  -> { it.shift until it.empty? }, -> { it.pop until it.empty? }, -> { it.replace(it.drop(1)) }
].freeze
COPIES = [-> { it.dup }, -> { it.drop(1) }, -> { it[1..-2] }, -> { it.first(200) }, -> { [1].replace(it) }].freeze

def long_array = Array.new(300, &:to_s)

test "a long Array and its copy or slice change apart" do
  COPIES.product(CHANGES, [0, 1]) do |copy, change, side|
    pair = long_array.then { [it, copy.call(it)] }
    expected = pair.map { it.map(&:itself) }
    assert_equal change.call(expected[side]), change.call(pair[side])
    assert_equal expected, pair
  end
end

test "a hot loop does not write through to a copy that was made midway" do
  array = Array.new(200, 0)
  copy = nil
  30_000.times do |round|
    array[round % 200] = round
    array << array.pop
    copy = array.dup if round == 20_199
  end
  assert_equal (20_000...20_200).to_a, copy
end

test "a copy keeps new elements alive once the original has let go of them" do
  array = long_array
  GC.start
  array[7] = "new #{array.size}"
  copy = array.dup
  array.clear
  GC.start(full_mark: false)
  assert_equal "new 300", copy[7]
end

test "a cycle is noticed at any depth" do
  innermost = []
  chain = 100.times.inject([innermost]) { |arrays, _| arrays << [arrays.last] }
  innermost.push(chain[10], chain[95], shared = [1], shared)
  assert_equal "#{"[" * 101}[...], [...], [1], [1]#{"]" * 101}", chain.last.inspect
end

test "the extremes of Integers" do
  [[3], [3, -9], [1, 7, -2], [5, 1, 9, 4], [1, 2, 2**70], [1, 2.5, 2], [1, 2, 0.5]].each do |numbers|
    assert_equal numbers.sort.values_at(0, -1), [numbers.min, numbers.max]
  end
end

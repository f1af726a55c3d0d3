# frozen_string_literal: true

require_relative "../test_helper"

def make_old = 3.times { GC.start }

# Freed cells only show once something else has taken their place.
def collect_young
  GC.start(full_mark: false)
  2000.times { |index| ["filler #{index}", { index => index }] }
end

def texts(count) = Array.new(count) { |index| "text #{index}" }

test "an old object keeps the young values of its variables" do
  holder = Object.new
  make_old
  texts(40).each_with_index { |text, index| holder.instance_variable_set(:"@v#{index}", text) }
  collect_young
  assert_equal texts(40), (holder.instance_variables.map { |name| holder.instance_variable_get(name) })
end

test "an old Array of any size keeps young elements, however they arrive" do
  [3, 100, 5000].each do |size|
    stored, filled, spliced, reversed, queue = Array.new(5) { Array.new(size) }
    make_old
    stored[size - 1] = "stored".dup
    filled.fill("filled".dup, 1)
    spliced[1, 1] = texts(2)
    reversed[0] = "reversed".dup
    reversed.reverse!
    queue.shift
    queue.unshift("first".dup).push("last".dup)
    collect_young
    assert_equal %w[stored filled reversed first last], [stored.last, filled.last, reversed.last, queue[0], queue.last]
    assert_equal texts(2), spliced[1, 2]
  end
end

test "an old Hash keeps young keys and values" do
  [2, 3000].each do |size|
    table = (1..size).to_h { |key| [key, nil] }
    make_old
    table[size] = "value".dup
    table[["key".dup]] = 1
    collect_young
    assert_equal ["value", ["key"]], [table[size], table.keys.last]
  end
end

test "old closures, Structs and variables of Strings keep young values" do
  captured = nil
  assign = ->(value) { captured = value }
  record = Struct.new(:member).new
  string = +"holder"
  make_old
  assign.call("captured".dup)
  record.member = "member".dup
  string.instance_variable_set(:@note, "note".dup)
  collect_young
  assert_equal %w[captured member note], [captured, record.member, string.instance_variable_get(:@note)]
end

test "a substring outlives the String that it shares its bytes with" do
  parts = Array.new(20) { |index| ("#{index % 10}" * 5000)[1000..] }
  GC.start
  collect_young
  assert_equal (Array.new(20) { |index| (index % 10).to_s * 4000 }), parts
end

test "a long chain is marked without recursion" do
  chain = nil
  50_000.times { chain = [chain] }
  GC.start
  length = 0
  length += 1 while (chain = chain[0])
  assert_equal 49_999, length
end

test "collections and allocations are counted" do
  before = GC.stat
  GC.start
  GC.start(full_mark: false)
  texts(100)
  %i[count major_gc_count minor_gc_count].each { |key| assert GC.stat(key) > before[key], key }
  assert GC.stat(:total_allocated_objects) >= before[:total_allocated_objects] + 100
  assert_raises(ArgumentError) { GC.stat(:unheard_of) }
end

test "nothing is collected while the collector is disabled" do
  refute GC.disable
  before = GC.count
  200.times { "x" * 100_000 }
  assert_equal before, GC.count
  assert GC.enable
end

# frozen_string_literal: true

# Two threads call a core method each on the same object. The results, and what is left in the object, must be those of
# one call and then the other. SEED and PAIRS in the environment vary and lengthen it.
require_relative "../test_helper"

SEED = Integer(ENV.fetch("SEED", 1))
PAIRS = Integer(ENV.fetch("PAIRS", 120))
OBJECTS_PER_PAIR = 12

# Stands for the object itself among the arguments.
ITSELF = Object.new.freeze

def perform(object, (name, *arguments))
  result = object.__send__(name, *arguments.map { ITSELF.equal?(it) ? object : it })
  result.equal?(object) ? :itself : result
rescue FrozenError, IndexError, KeyError => e
  e.class
end

def outcome(object, results) = [results, object.respond_to?(:to_a) ? object.to_a : object, object.frozen?]

def serial_outcomes(original, calls)
  forward, backward = Array.new(2) { original.dup }
  [outcome(forward, calls.map { perform(forward, it) }),
   outcome(backward, calls.reverse.map { perform(backward, it) }.reverse)]
end

# Neither thread starts on an object until the other has reached it.
def race(objects, calls)
  reached = [-1, -1]
  threads = calls.each_with_index.map do |call, own|
    Thread.new do
      objects.each_with_index.map do |object, index|
        reached[own] = index
        Thread.pass while reached[1 - own] < index
        perform(object, call)
      end
    end
  end
  objects.zip(threads.map(&:value).transpose).map { outcome(*it) }
end

def assert_serial_order(originals, calls)
  random = Random.new(SEED)
  PAIRS.times do
    original = originals.sample(random:)
    pair = Array.new(2) { calls.sample(random:) }
    outcomes = race(Array.new(OBJECTS_PER_PAIR) { original.dup }, pair)
    assert((outcomes - serial_outcomes(original, pair)).empty?, "#{pair} on #{original.size} items")
  end
end

test "Array" do
  calls = [*%i[pop shift clear compact! reverse! rotate! uniq! sort! freeze dup reverse compact sort min max sum last
               size first].map { [it] },
           [:push, 1, 2], [:unshift, 3, 4], [:insert, 2, 5], [:concat, ITSELF], [:replace, [6] * 50], [:fill, 7],
           [:[]=, 1, 2, [8] * 9], [:[]=, 0, 9], [:delete, 3], [:delete_at, 1], [:slice!, 1, 40], [:pop, 30],
           [:[], 1..], [:+, ITSELF], [:*, 2], [:-, [1, 2]], [:|, [1]], [:index, 6], [:values_at, 0, -1], [:pack, "C*"]]
  assert_serial_order([3, 20, 3000].map { |size| Array.new(size) { it * 7 % 11 } }, calls)
end

test "String" do
  calls = [*%i[clear upcase! reverse! squeeze! strip! chop! succ! freeze dup length bytes chars upcase split b dump
               lines ascii_only?].map { [it] },
           [:<<, "é"], [:<<, ITSELF], [:prepend, "xy"], [:insert, 1, "z"], [:replace, "b" * 90], [:[]=, 0, 2, "日"],
           [:sub!, "a", "QQ"], [:gsub!, /[ab]/, "-"], [:tr!, "a-c", "x"], [:delete!, "b"], [:slice!, 1, 30],
           [:+, ITSELF], [:*, 2], [:index, "c"], [:count, "a"], [:[], 1..], [:scan, /\w/], [:unpack, "C*"]]
  assert_serial_order([" abc", "aabé c\n" * 5, "abc d" * 900], calls)
end

test "Hash" do
  calls = [*%i[shift clear compact! rehash freeze keys values to_a size invert flatten dup].map { [it] },
           [:[]=, :new, 1], [:[]=, 0, 2], [:delete, 1], [:update, (-40..0).to_h { [it, 3] }], [:replace, { 1 => 4 }],
           [:merge, ITSELF], [:[], 1], [:fetch, :new], [:key?, 0], [:key, 3], [:slice, 0, 1], [:except, 1]]
  assert_serial_order([2, 8, 900].map { |size| (0...size).to_h { [it, it.even? ? it : nil] } }, calls)
end

test "Set" do
  calls = [[:clear], [:freeze], [:to_a], [:size], [:add?, -1], [:add?, -2], [:delete?, 1], [:include?, -1],
           [:merge, Set.new(-30..0)], [:subtract, Set[0, 1]], [:replace, Set[5]], [:superset?, Set[0, 1]]]
  assert_serial_order([2, 900].map { Set.new(0...it) }, calls)
end

# frozen_string_literal: true

require_relative "../test_helper"

Colliding = Struct.new(:number) do
  def hash = number % 3
end

test "a Hash keeps its order through growth and deletion, for every kind of key" do
  [:itself, :to_s, :to_f, ->(number) { [number, "x"] }, ->(number) { 2**70 + number }, Colliding.method(:new)]
    .each do |maker|
    key = maker.to_proc
    hash = {}
    120.times { |number| hash[key.call(number)] = number }
    0.step(119, 2) { |number| assert_equal number, hash.delete(key.call(number)) }
    hash[key.call(0)] = 0
    assert_equal [*1.step(119, 2), 0], hash.values
    assert_equal [nil, 3], hash.values_at(key.call(2), key.call(3))
  end
end

test "a Hash serves as a queue" do
  hash = {}
  2000.times do |number|
    hash[number] = true
    assert_equal [number - 20, true], hash.shift if hash.size > 20
  end
  assert_equal 20, hash.size
end

test "keys are compared by eql?, or by identity on request" do
  assert_nil({ 1 => :a }[1.0])
  assert_equal :a, { "é" => :a }["é".dup]
  assert_nil({ "é" => :a }["é".b])
  hash = {}.compare_by_identity
  2.times { hash["a".dup] = 1 }
  assert_equal 2, hash.size
end

test "a key that stands in for another finds its entry" do
  stand_in = Struct.new(:target) do
    def hash = target.hash
    def eql?(other) = target.eql?(other)
  end
  [7, :name, "text", 2.5, 1e300, 2**80, [1, "a"], nil].each do |key|
    assert_equal :found, (100..120).to_h { |number| [number, 0] }.merge(key => :found)[stand_in.new(key)]
  end
end

test "a String key is copied and frozen" do
  key = +"a"
  hash = { key => 1 }
  key << "b"
  assert_equal 1, hash["a"]
  assert hash.keys.first.frozen?
end

test "an iteration allows deletion but no new keys" do
  hash = { a: 1, b: 2, c: 3 }
  assert_raises(RuntimeError, "can't add a new key into hash during iteration") { hash.each { hash[:d] = 4 } }
  seen = []
  hash.each_key { |key| seen << key && hash.delete(:b) }
  assert_equal %i[a c], seen
  assert_equal({ a: 1, c: 3, d: 4 }, hash.update(d: 4))
end

test "eql? may empty the Hash that is being searched" do
  hash = {}
  key = Class.new do
    define_method(:hash) { 1 }
    define_method(:eql?) { |_| hash.clear && GC.start && false }
  end
  hash[key.new] = 1
  assert_nil hash[key.new]
  assert hash.empty?
end

test "defaults come from a value, a block or an overriding method" do
  assert_equal 5, Hash.new(5)[:a]
  squares = Hash.new { |hash, number| hash[number] = number * number }
  assert_equal [9, { 3 => 9 }], [squares[3], squares]
  assert_equal "a", Class.new(Hash) { def default(key) = key.to_s }.new[:a]
  assert_equal :b, assert_raises(KeyError, "key not found: :b") { squares.fetch(:b) }.key
end

test "blocks get a pair whole or in halves" do
  hash = { a: 1, b: 2 }
  assert_equal([[:a, 1], [:b, 2]], hash.map { |pair| pair })
  assert_equal(%w[a1 b2], hash.map { |key, value| "#{key}#{value}" })
  assert_equal({ b: 2 }, hash.select { |_, value| value.even? })
  assert_equal({ "a" => 1, z: 2 }, hash.transform_keys({ b: :z }, &:to_s))
  assert_equal({ a: 1, b: 5 }, hash.merge({ b: 3 }) { |_, old, new| old + new })
end

test "inspect shows Symbols as labels, and survives a cycle" do
  hash = { a: 1, "b c": 2, "d" => 3, :+ => 4 }
  hash[:self] = hash
  assert_equal '{a: 1, "b c": 2, "d" => 3, "+": 4, self: {...}}', hash.inspect
end

test "equality and hash codes ignore order" do
  assert_equal({ a: 1, b: 2 }, { b: 2, a: 1 })
  assert_equal({ a: 1, b: 2 }.hash, { b: 2, a: 1 }.hash)
  assert({ a: 1 } < { a: 1, b: 2 })
end

test "compact keeps the default, and to_proc its Hash" do
  assert_equal 1, Hash.new(1).compact[:absent]
  assert_equal 1, Object.new.instance_exec(:a, &{ a: 1 })
end

test "0.0 and -0.0 are one key" do
  assert_equal [1, 2], [{ 0.0 => 1 }[-0.0], { -0.0 => 2 }[0.0]]
  assert_equal "[[-0.0], [[0.0]]]", [[-0.0, 0.0].uniq, [[0.0], [-0.0]].uniq].inspect
end

test "a cycle through a program's own hash method ends" do
  node = Struct.new(:link) { def hash = [link, "node"].hash }
  first = node.new
  first.link = node.new(first)
  assert_equal 1, { first => 1 }[first]
end

test "flatten goes as deep as it is told" do
  hash = { gone: 0, a: [1, [2]], [:b] => 3 }.tap(&:shift)
  assert_equal [:a, [1, [2]], [:b], 3], hash.flatten
  assert_equal [hash.to_a, [:a, 1, [2], :b, 3], [:a, 1, 2, :b, 3]], [0, 2, -1].map { hash.flatten(it) }
end

# frozen_string_literal: true

# Sites that meet more shapes than they can list.
require_relative "warm_up"

def node_class
  Class.new do
    attr_accessor :weight

    def initialize(weight) = @weight = weight
    def double = weight * 2
    def raw = @weight
    def grow = @weight += 1
    def missing = @never
  end
end

def family(base, count = 20) = Array.new(count) { Class.new(base).new(it) }

test "subclasses share a method until one overrides it" do
  nodes = family(node_class)
  total = -> { nodes.sum { it.double } }
  assert_equal 380, warm_up(&total)
  nodes[10].class.define_method(:double) { 1000 }
  assert_equal 1360, warm_up(&total)
  nodes[11].extend(Module.new { def weight = 0 })
  assert_equal 1338, warm_up(&total)
  nodes[10].class.remove_method(:double)
  assert_equal 358, warm_up(&total)
end

test "the shared method is replaced, hidden and removed" do
  base = node_class
  nodes = family(base)
  total = -> { nodes.sum { it.double } }
  warm_up(&total)
  base.prepend(Module.new { def double = super + 1 })
  assert_equal 400, warm_up(&total)
  nodes[15].class.send(:private, :double)
  assert_raises(NoMethodError, &total)
  nodes[15].class.send(:public, :double)
  assert_equal 400, warm_up(&total)
  nodes[3].class.undef_method(:double)
  assert_raises(NoMethodError, &total)
end

test "a method made private in place is still refused after private calls" do
  base = node_class
  base.class_eval { def inside = double + 0 }
  nodes = family(base)
  outside = -> { nodes.sum { it.double } }
  warm_up(&outside)
  base.send(:private, :double)
  assert_equal(380, warm_up { nodes.sum(&:inside) })
  assert_raises(NoMethodError, &outside)
end

test "a variable lies in different places" do
  base = node_class
  nodes = Array.new(30) do |index|
    node = Class.new(base).allocate
    (index % 5).times { node.instance_variable_set(:"@padding#{it}", :padding) }
    node.send(:initialize, index) unless index == 29
    node
  end
  assert_equal([*0..28, nil], warm_up { nodes.map { it.raw } })
  assert_equal([*0..28, nil], warm_up { nodes.map { it.weight } })
  assert_equal([nil], warm_up { nodes.map { it.missing }.uniq })
end

test "a frozen object is not written through a site that its shape has passed" do
  nodes = family(node_class)
  3000.times { nodes.each { it.grow } }
  nodes[12].freeze
  assert_raises(FrozenError) { nodes.each { it.grow } }
  assert_equal [3012, 3012], [nodes[11].raw, nodes[12].raw]
end

test "nil and numbers reach such a site" do
  values = [*family(node_class), nil, 1, :a, 2.5, false]
  assert_equal([20], warm_up { values.each_index.select { values[it].nil? } })
  assert_equal(5, warm_up { values.count { it.frozen? } })
end

test "more shapes come than there are bits" do
  base = node_class
  read = ->(node) { node.double + node.raw }
  nodes = family(base)
  warm_up { nodes.sum(&read) }
  2.times do
    assert(9000.times.all? { read.call(Class.new(base).new(it)) == it * 3 })
    GC.start
    assert_equal 570, nodes.sum(&read)
  end
end

test "a class's instances get more slots while old ones live on" do
  klass = Class.new { def sum(count) = (0...count).sum { instance_variable_get(:"@v#{it}") } }
  made = Array.new(200) do |index|
    count = (index / 2) + 1
    [klass.new.tap { |object| count.times { object.instance_variable_set(:"@v#{it}", it) } }, count]
  end
  made.each do |object, count|
    assert_equal [count * (count - 1) / 2] * 2, [object.sum(count), object.dup.sum(count)]
    assert_equal count, object.instance_variables.size
  end
end

test "an attribute's writer adds its variable" do
  klass = Class.new { attr_accessor :left, :right }
  fill = lambda do |object|
    object.right = 2
    object.left = 1
    [object.instance_variables, object.left, object.right]
  end
  assert_equal([%i[@right @left], 1, 2], warm_up { fill.call(klass.new) })
  assert_raises(FrozenError) { fill.call(klass.new.freeze) }
end

test "a Hash is told from all else, whatever its class" do
  values = [{}, Class.new(Hash).new, {}.extend(Comparable), ENV, Set[], [], "", nil, 1, 1.5, :a, Object.new, Hash]
  assert_equal [0, 1, 2], (warm_up { values.each_index.select { |index| values[index].is_a?(Hash) } })
end

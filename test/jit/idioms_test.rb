# frozen_string_literal: true

require_relative "warm_up"

def echo(*rest, **keywords, &block) = [rest, keywords, block&.call]
def forward(...) = echo(...)
def forward_after(first, ...) = [first, echo(...)]
def with_options(name, options = {}) = [name, options]
def with_keywords(size: 1, **others) = [size, others]
def keep(**keywords) = keywords.tap { it[:kept] = true }
ruby2_keywords def delegate(*arguments) = echo(*arguments)

class Shape
  SIDES = 0
  @@made = 0 # rubocop:disable Style/ClassVars

  def self.made = @@made
  def initialize = @@made += 1 # rubocop:disable Style/ClassVars
  def sides = self.class::SIDES
  def describe(prefix) = "#{prefix} #{sides}"
end

SHAPES = Array.new(12) do |count|
  Class.new(Shape) do
    const_set(:SIDES, count)
    def describe(prefix) = "#{super}!"
  end
end

class Ghost
  def method_missing(name, *arguments, **keywords) = name == :boo ? [arguments, keywords] : super
  def respond_to_missing?(name, _private) = name == :boo
end

test "forwarded arguments keep their kinds as those change" do
  assert_equal([[1], {}, nil], warm_up { forward(1) })
  assert_equal([[1], { a: 2 }, 3], warm_up { forward(1, a: 2) { 3 } })
  assert_equal([[{ a: 2 }], {}, nil], warm_up { forward({ a: 2 }) })
  assert_equal([0, [[], { "a" => 1 }, nil]], warm_up { forward_after(0, "a" => 1) })
  assert_equal([[], { a: 1 }, nil], warm_up { delegate(a: 1) })
  assert_equal([[{ a: 1 }], {}, nil], warm_up { delegate({ a: 1 }) })
end

test "a splat spreads however long it becomes" do
  spread = ->(list) { echo(*list).first }
  [[1], [1, 2], [], (1..40).to_a].each { |list| assert_equal(list, warm_up { spread.call(list) }) }
end

test "a double splat passes a copy, or nothing" do
  given = { size: 2, colour: :red }
  assert_equal([2, { colour: :red }], warm_up { with_keywords(**given) })
  assert_equal({ size: 2, colour: :red, kept: true }, warm_up { keep(**given) })
  assert_equal({ size: 2, colour: :red }, given)
  pass = ->(options) { with_options(:name, **options) }
  [{}, nil, given].each { |options| assert_equal([:name, options.to_h], warm_up { pass.call(options) }) }
end

test "keywords become the options of a method that takes none" do
  assert_equal([:name, { a: 1, b: 2 }], warm_up { with_options(:name, a: 1, b: 2) })
  assert_equal([3, { b: 2 }], warm_up { with_keywords(b: 2, size: 3) })
end

test "constants and super follow the class at a site that sees many" do
  shapes = SHAPES.map(&:new)
  assert_equal(Array.new(12) { "sides #{it}!" }, warm_up { shapes.map { it.describe("sides") } })
  SHAPES[3].send(:remove_const, :SIDES)
  assert_equal "sides 0!", shapes[3].describe("sides")
end

test "compiled code sees a class variable change" do
  before = warm_up { Shape.made }
  Shape.new
  assert_equal before + 1, Shape.made
end

test "respond_to? follows new methods, visibility and respond_to_missing?" do
  klass = Class.new
  responds = ->(object) { object.respond_to?(:boo) }
  object = klass.new
  refute(warm_up { responds.call(object) })
  klass.define_method(:boo) { 1 }
  assert(warm_up { responds.call(object) })
  klass.send(:private, :boo)
  refute responds.call(object)
  assert responds.call(Ghost.new)
  assert_equal([[1], { a: 2 }], warm_up { Ghost.new.boo(1, a: 2) })
end

test "Integers are interpolated into every kind of literal" do
  assert_equal("-12 and #{2**70}", warm_up { [-12, 2**70].then { |(small, large)| "#{small} and #{large}" } })
  assert_equal([/a7/, :a7], warm_up { 7.then { [/a#{it}/, :"a#{it}"] } })
end

test "conversions find hooks that are defined after they first failed" do
  %i[respond_to_missing? method_missing].each do |hook|
    klass = Class.new
    object = Class.new(klass).new
    assert_equal([[object], false], warm_up { [[[object]].flatten, "a" == object] }) # rubocop:disable Style/YodaCondition
    klass.include(Module.new { define_method(:method_missing) { |name, *| name == :to_ary ? [1] : super(name) } })
    klass.define_method(hook) { |name, *| name == :to_ary && [2] }
    assert_equal [hook == :method_missing ? 2 : 1], [[object]].flatten
  end
end

test "records are made with any arguments" do
  point = Struct.new(:x, :y)
  named = Struct.new(:x, :y, keyword_init: true)
  listed = Struct.new(:x, :y, keyword_init: false)
  pair = Data.define(:x, :y)
  made = warm_up do
    [point.new(1, 2), point.new(1), point.new(x: 1, y: 2), point.new(y: 2, x: 1), named.new(x: 1, y: 2), named.new,
     listed.new(x: 1, y: 2), pair.new(1, 2), pair.new(x: 1, y: 2), pair.new(y: 2, x: 1)]
      .map { [it.x, it.y, it.frozen?] }
  end
  assert_equal [[1, 2, false], [1, nil, false], *[[1, 2, false]] * 3, [nil, nil, false], [{ x: 1, y: 2 }, nil, false],
                *[[1, 2, true]] * 3], made
  make = -> { pair.new(1, 2).y }
  warm_up(&make)
  pair.define_method(:initialize) { |x:, y:| super(x:, y: y * 10) }
  assert_equal 20, make.call
end

test "a constant key moves from one place to another" do
  read = ->(hash) { [hash[:a], hash["a"]] }
  hashes = [{ a: 1, "a" => 2 }, { "a" => 2, a: 1 }, { b: 0, c: 0, a: 1 }, { a: 0, b: 0 }.tap(&:shift)]
  assert_equal([[1, 2], [1, 2], [1, nil], [nil, nil]], warm_up { hashes.map(&read) })
end

test "Array.new with a size, and reading an Array that turns out to be frozen" do
  make = ->(size, value) { [Array.new(size), Array.new(size, value)] }
  assert_equal([[nil, nil], %w[a a]], warm_up { make.call(2, "a") })
  assert_equal [[[], []], [[nil] * 300, [1] * 300], [[nil], [:a]]], [[0, 1], [300, 1], [1.5, :a]].map { make.call(*_1) }
  assert_raises(ArgumentError) { make.call(-1, 0) }
  swap = ->(pair) { pair[0] = pair[1] }
  warm_up { swap.call([1, 2]) }
  warm_up { assert_raises(FrozenError) { swap.call([1, 2].freeze) }.class }
end

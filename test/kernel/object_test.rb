# frozen_string_literal: true

require_relative "../test_helper"

class Point
  attr_reader :copied_from

  def initialize = @x = 1
  def initialize_copy(other) = @copied_from = other

  private

  def secret = 42
end

test "clone keeps singleton methods and frozenness, and dup neither" do
  point = Point.new
  def point.extra = 1
  point.freeze
  assert_equal [1, true, false], [point.clone.extra, point.clone.frozen?, point.clone(freeze: false).frozen?]
  refute point.dup.respond_to?(:extra)
  assert_same point, point.dup.copied_from
  refute point.dup.object_id == point.object_id
  assert_raises(ArgumentError, "can't unfreeze Integer") { 1.clone(freeze: false) }
end

test "instance variables can be reached by name" do
  point = Point.new
  point.instance_variable_set("@y", 2)
  assert_equal 1, point.remove_instance_variable(:@x)
  assert_equal [:@y], point.instance_variables
  assert_raises(NameError, "'y' is not allowed as an instance variable name") { point.instance_variable_get(:y) }
  assert_raises(FrozenError) { 1.instance_variable_set(:@a, 1) }
end

test "inspect stops at a cycle" do
  point = Point.new
  point.instance_variable_set(:@me, point)
  assert_match(/\A#<Point:0x\h+ @x=1, @me=#<Point:0x\h+ \.\.\.>>\z/, point.inspect)
end

test "send reaches private methods and public_send does not" do
  assert_equal 42, Point.new.send("secret")
  error = assert_raises(NoMethodError) { Point.new.public_send(:secret, 7) }
  assert_equal ["private method 'secret' called for an instance of Point", :secret, [7]],
               [error.message, error.name, error.args]
end

test "respond_to_missing? makes a method that can be called" do
  ghost = Class.new do
    def method_missing(name, *arguments) = [name, arguments]
    def respond_to_missing?(name, _include_all) = name == :boo
  end.new
  assert_equal [true, false], [ghost.respond_to?(:boo), ghost.respond_to?(:hiss)]
  assert_equal [:boo, [1]], ghost.method(:boo).call(1)
end

test "instance_eval and instance_exec change self and where def defines" do
  point = Point.new
  assert_equal [1, 3], [point.instance_eval("@x", __FILE__, __LINE__), point.instance_exec(2) { |more| @x + more }]
  point.instance_eval { def own = 1 }
  assert_equal [:own], point.singleton_methods
  assert_equal(6, 5.instance_eval { succ })
end

test "throw runs ensure clauses on its way to the matching catch" do
  steps = []
  result = catch(:outer) do
    catch(:inner) { throw :outer, 1 }
  ensure
    steps << :ensured
  end
  assert_equal [1, [:ensured]], [result, steps]
  assert_equal :outer, assert_raises(UncaughtThrowError, "uncaught throw :outer") { throw :outer }.tag
end

test "loop ends with the result of the iteration that stopped" do
  numbers = [1].each
  assert_equal([1], loop { numbers.next })
end

test "globals can be aliased and traced" do
  $first = 1
  alias $second $first
  seen = []
  trace_var(:$first) { |value| seen << value }
  $second = 2
  untrace_var(:$first)
  $first = 3
  assert_equal [[2], 3], [seen, $second]
end

test "instance variables keep their order and values, in whichever order they are set" do
  classes = Array.new(2) { Class.new }
  (%i[@a @b @c @d @e].permutation.to_a * 2).product(classes) do |names, klass|
    object = klass.new
    names.each { object.instance_variable_set(_1, _1) }
    assert_equal [klass, names], [object.class, object.instance_variables]
    assert_equal names, (names.map { object.instance_variable_get(_1) })
  end
end

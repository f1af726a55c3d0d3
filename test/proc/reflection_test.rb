# frozen_string_literal: true

require_relative "../test_helper"

class Parent
  def everything(first, second = 1, *rest, last, key:, other: 2, **options, &block); end
  def name = "parent"
  def target(*arguments, **keywords) = [arguments, keywords]
  ruby2_keywords def forward(*arguments) = target(*arguments)
end

class Child < Parent
  def name = "child"
end

test "a method describes its parameters" do
  method = Parent.instance_method(:everything)
  assert_equal(-4, method.arity)
  assert_equal %i[req opt rest req keyreq key keyrest block], method.parameters.map(&:first)
  assert_equal "#<UnboundMethod: Parent#everything(first, second=..., *rest, last, key:, other: ..., **options, " \
               "&block) #{__FILE__}:6>", method.inspect
end

test "optional parameters make only a lambda's arity negative" do
  assert_equal [1, -2], [proc { |a, b = 1| [a, b] }.arity, ->(a, b = 1) { [a, b] }.arity]
  assert_equal [[:opt]], proc { it }.parameters
  assert_equal(-2, :size.to_proc.arity)
end

test "the core library's methods look like C" do
  times = 1.method(:upto)
  assert_equal [1, [[:req]], nil], [times.arity, times.parameters, times.source_location]
end

test "methods bind only to instances of their class" do
  assert_equal "parent", Parent.instance_method(:name).bind_call(Child.new)
  assert_equal "parent", Child.new.method(:name).super_method.call
  assert_raises(TypeError) { Child.instance_method(:name).bind(Parent.new) }
  assert_equal BasicObject, Kernel.instance_method(:class).bind_call(BasicObject.new)
  assert_equal Parent.instance_method(:target), Child.instance_method(:target)
end

test "ruby2_keywords tells keywords from a Hash" do
  assert_equal [[[], { a: 1 }], [[{ a: 1 }], {}]], [Parent.new.forward(a: 1), Parent.new.forward({ a: 1 })]
end

test "procs curry and compose" do
  add = ->(a, b, c) { a + b + c }
  assert_equal 6, add.curry[1][2, 3]
  assert_raises(ArgumentError) { add.curry(2) }
  double = 2.method(:*)
  assert_equal [7, 8], [(double >> :succ.to_proc).call(3), (double << :succ.to_proc).call(3)]
  assert_raises(TypeError, "callable object is expected") { add >> 1 }
end

test "lambda needs a literal block" do
  assert_raises(ArgumentError) { lambda(&proc { 1 }) }
  assert_raises(ArgumentError) { Proc.new }
end

test "currying gives a Proc even when no argument is missing" do
  assert_equal :ready, -> { :ready }.curry.call
end

test "each name of a core method is its own" do
  assert_equal :filter, Array.instance_method(:filter).original_name
  assert_equal Array.instance_method(:select), Array.instance_method(:filter)
end

test "a lone optional parameter beside a rest does not spread an Array" do
  assert_equal [1, 2], proc { |first = nil, *| first }.call([1, 2])
end

test "the core methods that gems ask for a keyword show it" do
  assert_equal [%i[rest msgs], %i[key uplevel], %i[key category]], Kernel.instance_method(:warn).parameters
  assert_equal [%i[req fmt], %i[key offset]], "".method(:unpack1).parameters
  assert_equal [%i[opt non_block], %i[key timeout]], Queue.new.method(:shift).parameters
  assert_equal [%i[req name], %i[key encoding], %i[block block]], Dir.method(:open).parameters
  assert_equal [-2, -1], [Time.method(:at).arity, GC.method(:start).arity]
end

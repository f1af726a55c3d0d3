# frozen_string_literal: true

require_relative "../test_helper"

test "hooks hear of classes, constants and methods in order" do
  heard = []
  base = Class.new { define_singleton_method(:inherited) { |klass| heard << klass.name.split("::").last } }
  outer = Module.new { define_singleton_method(:const_added) { |name| heard << name } }
  outer.const_set(:Base, base)
  outer.module_eval("class Child < Base; end", __FILE__, __LINE__)
  assert_equal [:Base, :Child, "Child"], heard

  heard.clear
  %i[method_added method_removed method_undefined].each do |hook|
    base.define_singleton_method(hook) { |name| heard << [hook, name] }
  end
  base.class_eval { attr_writer :size }
  base.remove_method(:size=)
  base.undef_method(:to_s)
  assert_equal [%i[method_added size=], %i[method_removed size=], %i[method_undefined to_s]], heard
end

test "a default visibility covers def, attributes and define_method" do
  klass = Class.new do
    def open = 1

    private

    attr_reader :secret

    define_method(:hidden) { 2 }
    def closed = 3
  end
  assert_equal [:open], klass.instance_methods(false)
  assert_equal %i[closed hidden secret], klass.private_instance_methods(false).sort
end

test "changing an inherited method's visibility still follows its redefinition" do
  parent = Class.new { private def value = 1 }
  child = Class.new(parent) { public :value }
  parent.class_eval { private def value = 2 }
  assert_equal 2, child.new.value
  assert_raises(NoMethodError) { parent.new.value }
end

test "module_function makes a public copy and a private original" do
  tools = Module.new do
    module_function

    def double(number) = number * 2
  end
  assert_equal 4, tools.double(2)
  assert tools.private_method_defined?(:double)
end

test "an alias keeps the old body and its place for super" do
  parent = Class.new { def greet = "hello" }
  child = Class.new(parent) do
    def greet = "#{super}!"
    alias_method :old_greet, :greet
    def greet = "bye"
  end
  assert_equal "hello!", child.new.old_greet
  assert_equal :greet, child.instance_method(:old_greet).original_name
end

test "a frozen module refuses every change" do
  frozen = Module.new.freeze
  assert_raises(FrozenError) { frozen.define_method(:a) { 1 } }
  assert_raises(FrozenError) { frozen.const_set(:A, 1) }
  assert_raises(FrozenError) { frozen.include(Comparable) }
  assert_raises(FrozenError) { frozen.class_variable_set(:@@a, 1) }
  assert_raises(FrozenError) { frozen.define_singleton_method(:a) { 1 } }
end

test "only an ordinary class can be inherited from" do
  assert_raises(TypeError) { Class.new(Kernel) }
  assert_raises(TypeError, "can't make subclass of Class") { Class.new(Class) }
  assert_raises(TypeError) { Class.new(Object.new.singleton_class) }
  assert_raises(TypeError, "can't inherit uninitialized class") { Class.new(Class.allocate) }
  assert_raises(TypeError) { Class.allocate.new }
end

test "a class is below exactly the classes among its ancestors" do
  late = Class.allocate.tap(&:singleton_class).tap { it.send(:initialize, IOError) }
  plain = [BasicObject, Object, Module, Class, Integer, IOError, EOFError, Class.new(EOFError).dup, Class.new(late),
           late]
  all = plain + plain.map(&:singleton_class) + plain.map { it.singleton_class.singleton_class }
  all.product(all) do |lower, upper|
    assert_equal lower.ancestors.include?(upper), (lower <= upper) == true
    assert_equal lower.singleton_class.ancestors.include?(upper), lower.is_a?(upper)
  end
end

test "mixins take their place among the ancestors, and cycles are refused" do
  first, second, third = Array.new(3) { Module.new }
  klass = Class.new.include(first, second).prepend(third)
  assert_equal [third, klass, first, second], klass.ancestors.first(4)
  assert_equal [true, false, nil], [klass < first, first < klass, first < second]
  first.include(second)
  assert_raises(ArgumentError, "cyclic include detected") { second.include(first) }
end

test "a copy of a class has its own methods and constants" do
  original = Class.new
  original.class_eval("LIMIT = 1; def limit = LIMIT; def self.make = new", __FILE__, __LINE__)
  copy = original.dup
  copy.send(:remove_const, :LIMIT)
  copy.const_set(:LIMIT, 2)
  assert_equal [1, 2], [original.make.limit, copy.make.limit]
  refute copy.make.is_a?(original)
end

module Shouting
  refine String do
    def shout = "#{upcase}!"
    def size = super + 100
  end
end

module BeforeAndAfter
  def self.before = "a".size
  using Shouting
  def self.after = ["a".size, "a".shout, "a".send(:shout), %w[a].map(&:shout)]
end

test "a refinement applies from using to the end of the scope" do
  assert_equal [101, "A!", "A!", ["A!"]], BeforeAndAfter.after
  assert_equal 1, BeforeAndAfter.before
  assert_raises(NoMethodError) { "a".shout }
  assert_equal [String], Shouting.refinements.map(&:target)
end

test "attr_reader and private work when a core iterator calls them" do
  klass = Class.new do
    %i[size].each(&method(:attr_accessor))
    def initialize = @size = 3

    private

    %i[secret].each_entry(&method(:attr_reader))
  end
  assert_equal 3, klass.new.size
  assert_equal [:@size], klass.new.tap { |object| object.size = 4 }.instance_variables
  assert_equal [:secret], klass.private_instance_methods(false) - [:initialize]
  assert_equal __FILE__, klass.instance_method(:size).source_location.first
end

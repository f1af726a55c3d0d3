# frozen_string_literal: true

require_relative "../test_helper"

module Outer
  WHERE = :outer
  SECRET = 1
  private_constant :SECRET

  class Parent
    WHERE = :parent
    ONLY_PARENT = 2
  end

  class Child < Parent
    def where = WHERE
    def secret = SECRET
    def nesting = Module.nesting
  end
end

test "the lexical scope comes before the ancestors" do
  assert_equal :outer, Outer::Child.new.where
  assert_equal :parent, Outer::Child::WHERE
  assert_equal [Outer::Child, Outer], Outer::Child.new.nesting
end

test "a private constant is seen only without a scope" do
  assert_equal 1, Outer::Child.new.secret
  assert_raises(NameError, "private constant Outer::SECRET referenced") { Outer::SECRET }
  refute Outer.constants.include?(:SECRET)
end

test "const_get follows paths and checks names" do
  assert_equal 2, Object.const_get("::Outer::Child::ONLY_PARENT")
  refute Outer::Child.const_defined?(:ONLY_PARENT, false)
  assert_raises(NameError, "wrong constant name lower") { Outer.const_get(:lower) }
  assert_equal :"A-b", assert_raises(NameError) { Outer.const_defined?("Child::A-b") }.name
  assert_raises(NameError, "uninitialized constant Outer::Child::String") { Outer::Child::String }
  assert_equal [__FILE__, 6], Outer.const_source_location(:WHERE)
end

test "a module is named when a path from Object first reaches it" do
  outer = Module.new
  inner = outer.const_set(:Inner, Class.new)
  assert_match(/\A#<Module:0x\h+>::Inner\z/, inner.name)
  outer.set_temporary_name("draft")
  assert_equal "draft::Inner", inner.name
  Outer.const_set(:Named, outer)
  assert_equal "Outer::Named::Inner", inner.name
end

test "class variables are shared downwards, and one from above overtakes" do
  parent = Class.new
  child = Class.new(parent)
  parent.class_variable_set(:@@shared, 1)
  child.class_variable_set(:@@shared, 2)
  assert_equal 2, parent.class_variable_get(:@@shared)
  child.class_variable_set(:@@late, 1)
  parent.class_variable_set(:@@late, 2)
  assert_raises(RuntimeError, /overtaken/) { child.class_variable_get(:@@late) }
end

test "an autoload runs once, at first use" do
  with_temp_dir do |folder|
    path = "#{folder}/lazy.rb"
    File.write(path, "$loads = ($loads || 0) + 1; module Outer; class Lazy; end; end")
    Outer.autoload(:Lazy, path)
    assert_equal [path, true], [Outer.autoload?(:Lazy), Outer.const_defined?(:Lazy)]
    assert_equal ["Outer::Lazy"] * 2, [Outer::Lazy.name, Outer::Lazy.name]
    assert_equal [1, nil], [$loads, Outer.autoload?(:Lazy)]
  end
end

test "an autoload that fails stays, and one that defines nothing goes" do
  with_temp_dir do |folder|
    Outer.autoload(:Absent, "#{folder}/absent.rb")
    assert_raises(LoadError) { Outer::Absent }
    assert Outer.autoload?(:Absent)
    File.write("#{folder}/absent.rb", "")
    assert_raises(NameError) { Outer::Absent }
    refute Outer.constants.include?(:Absent)
  end
end

test "other threads wait until an autoloaded file has finished" do
  with_temp_dir do |folder|
    File.write("#{folder}/slow.rb", "class Outer::Slow; 5.times { Thread.pass }; def self.ready = true; end")
    Outer.autoload(:Slow, "#{folder}/slow.rb")
    assert_equal [true] * 3, Array.new(3) { Thread.new { Outer::Slow.ready } }.map(&:value)
  end
end

# frozen_string_literal: true

require_relative "../test_helper"

test "a metaclass descends from the metaclass of Class" do
  assert Class.new.singleton_class.is_a?(Class.singleton_class)
end

test "a deduplicated String cannot have one" do
  assert_raises(TypeError, "can't define singleton") { (-"shared").singleton_class }
  assert "own".dup.freeze.singleton_class.singleton_class?
end

test "a refinement lists the methods of its target, and cannot be mixed in" do
  refinement = Module.new { refine(String) { def shout = upcase } }.refinements.first
  assert_equal [:shout], refinement.instance_methods - String.instance_methods
  assert_equal String, refinement.instance_method(:upcase).owner
  assert_raises(TypeError, "Cannot include refinement") { Class.new.include(refinement) }
end

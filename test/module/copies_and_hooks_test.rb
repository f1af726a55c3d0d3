# frozen_string_literal: true

require_relative "../test_helper"

module Holder
  ORIGINAL = Class.new do
    def read = @@value
    def write(value) = @@value = value # rubocop:disable Style/ClassVars
  end
end

test "a copy's methods use the copy's class variables, even if they were defined in a block" do
  Holder::ORIGINAL.new.write(:original)
  Holder::ORIGINAL.dup.new.write(:copy)
  assert_equal :original, Holder::ORIGINAL.new.read
end

test "a copy announces its methods, and is whole before initialize_copy" do
  seen = []
  klass = Class.new(IOError) { def first = nil }
  klass.define_singleton_method(:method_added) { seen << _1 }
  klass.define_singleton_method(:initialize_copy) { |_| seen << superclass }
  klass.dup
  assert_equal [:first, IOError], seen - %i[method_added initialize_copy]
end

test "a second try at an autoload reopens what the first left" do
  with_temp_dir do |folder|
    File.write("#{folder}/retried.rb", "class Retried; EARLY = 1; end; raise IOError")
    Object.autoload(:Retried, "#{folder}/retried.rb")
    assert_raises(IOError) { Retried }
    File.write("#{folder}/retried.rb", "class Retried; LATE = 1; end")
    assert_equal %i[EARLY LATE], Retried.constants.sort
  end
end

test "the constants of one file stay autoloads together" do
  with_temp_dir do |folder|
    File.write(path = "#{folder}/twins.rb", "FirstTwin = 1; SecondTwin = 2; raise IOError")
    %i[FirstTwin SecondTwin].each { Object.autoload(_1, path) }
    assert_raises(IOError) { FirstTwin }
    assert_equal path, Object.autoload?(:SecondTwin)
    File.write(path, "")
    assert_equal [2, 1], [SecondTwin, FirstTwin]
  end
end

test "a Struct's class is announced before it has members" do
  seen = nil
  Class.new(Struct) { define_singleton_method(:inherited) { seen = _1.method_defined?(:member) } }.new(:member)
  assert_equal false, seen
end

module Earlier
  refine(String) { def refined = nil }
end

module Later
  refine(Integer) { def refined = nil }
end

module User
  using Earlier
  using Later
  USED = Module.used_modules
end

test "used modules come in the order of their use" do
  assert_equal [Earlier, Later], User::USED
end

test "a constant in a refine block belongs to the module around it" do
  output, errors, = run_ruby("-e", "module M; refine(String) { K = 1 }; end; p M.constants")
  assert_equal "[:K]\n", output
  assert_match(/not defined at the refinement/, errors)
end

test "a Binding keeps the refinements that an eval has used" do
  source = "module M; refine(Integer) { def dbl = self * 2 }; end; b = binding; b.eval('using M'); p b.eval('2.dbl')"
  assert_equal "4\n", run_ruby("-e", source)[0]
end

test "losing an inlined method costs speed" do
  assert_match(/Redefining 'String#size'/, run_ruby("-W:performance", "-e", "class String; undef size; end; exit!")[1])
end

test "singleton methods are only the object's own" do
  parent = Class.new { singleton_class.prepend(Module.new { def mixed = nil }) }
  assert_raises(NameError) { Class.new(parent).singleton_method(:mixed) }
  def parent.own = nil
  assert_equal [], parent.new.singleton_class.singleton_methods(false)
end

test "an error names a class as the class does" do
  klass = Class.new { def self.to_s = "Labelled" }
  error = assert_raises(TypeError) { [].first(klass.new) }
  assert_equal "no implicit conversion of Labelled into Integer", error.message
end

test "lambda refuses a block that was passed on" do
  def lambda_of(&) = lambda(&) # rubocop:disable Lint/LambdaWithoutLiteralBlock
  assert_raises(ArgumentError) { lambda_of { nil } }
end

test "a NameError shows a class by the name that it gives itself" do
  named = Class.new { def self.name = "Given" }
  assert_equal "constant Given::A not defined", assert_raises(NameError) { named.private_constant(:A) }.message
  assert_equal "method 'a' not defined in Given", assert_raises(NameError) { named.remove_method(:a) }.message
end

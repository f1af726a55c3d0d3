# frozen_string_literal: true

require_relative "../test_helper"

def scope_with(value) = binding
def scope_of(&block) = block.binding

test "eval reads and writes the variables around it" do
  count = 1
  assert_equal 2, eval("count += 1", nil, __FILE__, __LINE__)
  scope_of { nil }.local_variable_set(:count, 5)
  assert_equal 5, count
end

test "new variables stay in the binding, and not in its copies" do
  scope = scope_with(1)
  copy = scope.dup
  scope.eval("added = value + 1")
  scope.local_variable_set(:if, 3)
  assert_equal [2, 3], [scope.eval("added"), scope.local_variable_get(:if)]
  assert_equal [:value], copy.local_variables
  assert_raises(NameError) { copy.local_variable_get(:added) }
end

test "bindings that add the same names keep their own values" do
  names = Array.new(300) { :"added#{it}" }
  scopes = Array.new(3) { |step| scope_with(0).tap { |scope| names.each { scope.local_variable_set(it, [it, step]) } } }
  scopes.each_with_index do |scope, step|
    assert_equal(names.map { [it, step] }, names.map { scope.local_variable_get(it) })
    assert_equal [[:added7, step], 301], [scope.eval("added7"), scope.local_variables.size]
  end
end

test "an eval is placed at its caller unless it is given a place" do
  assert_equal "(eval at #{__FILE__}:#{__LINE__})", binding.eval("__FILE__")
  assert_equal ["given.rb", 7], binding.eval("[__FILE__, __LINE__]", "given.rb", 7)
  assert_equal "bad.rb", assert_raises(SyntaxError) { binding.eval("1 +", "bad.rb") }.path
end

test "a binding keeps the method and its block" do
  scope = scope_with(1) { :yielded }
  assert_equal %i[scope_with yielded], scope.eval("[__method__, block_given? && :yielded]")
end

test "implicit parameters are not local variables" do
  scope = proc { _1 && binding }.call(4)
  assert_equal [[:_1], 4], [scope.implicit_parameters, scope.implicit_parameter_get(:_1)]
  refute scope.local_variables.include?(:_1)
end

test "the same text evaluates afresh in each scope" do
  first = ->(a, b) { binding }
  second = ->(b, a) { binding }
  third = ->(b) { binding }
  scopes = [first.call(1, 2), second.call(1, 2), third.call(3)]
  results = Array.new(4) { scopes.map { _1.eval("defined?(a) && a - b") } }
  assert_equal [[-1, 1, nil]] * 4, results
  assert_equal([0, 1, 2, 3], Array.new(4) { |n| Module.new { const_set(:N, n) }.module_eval("N", __FILE__, __LINE__) })
  assert_equal(%w[0 1 2 3], Array.new(4) { |n| first.call(n, n).eval("/\#{a}/o").source })
  assert_equal([1, 1, 1, 7], [1, 1, 1, 7].map { first.call(0, 0).eval("__LINE__", "same", _1) })
end

test "the same text warns each time" do
  _, errors = run_ruby("-e", '4.times { eval("{ a: 1, a: 2 }") }')
  assert_equal 4, errors.scan("duplicated").size
end

require_relative "../test_helper"

def describe(value)
  case value
  in Integer | Float => number if number.negative? then [:negative, number]
  in [] then :empty
  in [Symbol => head, *middle, ^head] then [:bracketed, middle]
  in [*before, :needle, found, *after] then [before, found, after]
  in { kind: :point, x:, **others } then [x, others]
  in { only: String, **nil } then :exact
  in {} then :empty_hash
  else :other
  end
end

def mismatch_message(&) = assert_raises(NoMatchingPatternError, &).message

test "the first clause that matches binds its variables" do
  assert_equal [:negative, -1.5], describe(-1.5)
  assert_equal :empty, describe([])
  assert_equal [:bracketed, [1, 2]], describe([:a, 1, 2, :a])
  assert_equal [[1], 2, [3]], describe([1, :needle, 2, 3])
  assert_equal [1, { y: 2 }], describe({ kind: :point, x: 1, y: 2 })
  assert_equal %i[exact other empty_hash other], [{ only: "" }, { only: "", more: 1 }, {}, 1].map { describe(it) }
end

test "a case deconstructs its subject once" do
  calls = 0
  subject = Object.new
  subject.define_singleton_method(:deconstruct) { [calls += 1] }
  assert_equal :other, describe(subject)
  assert_equal 1, calls
end

test "deconstruct_keys is told the keys unless the rest is wanted" do
  asked = []
  subject = Object.new
  subject.define_singleton_method(:deconstruct_keys) { |keys| (asked << keys) && { a: 1 } }
  assert((subject in { a: 1 }))
  assert((subject in { a: 1, **rest }))
  assert_equal [[:a], nil], asked
end

test "a lone pattern says why it failed" do
  assert_equal("5: String === 5 does not return true", mismatch_message { 5 => String })
  assert_equal("[1]: [1] length mismatch (given 1, expected 2+)", mismatch_message { [1] => [_, _, *] })
  assert_equal("1: 1 does not respond to #deconstruct", mismatch_message { 1 => [_] })
  assert_equal("{a: 1}: {a: 1} is not empty", mismatch_message { { a: 1 } => {} })
  error = assert_raises(NoMatchingPatternKeyError, "{a: 1}: key not found: :b") { { a: 1 } => { b: } }
  assert_equal [:b, { a: 1 }], [error.key, error.matchee]
end

module Digits
  refine(Integer) { def deconstruct = digits.reverse }
end

module WithDigits
  using Digits

  def self.tens(number) = (number in [tens, _]) && tens
end

test "refinements can take a value apart" do
  assert_equal 4, WithDigits.tens(42)
  refute((42 in [_, _]))
end

test "deconstruct_keys is told the keys only if no others matter" do
  asked = []
  subject = Object.new
  subject.define_singleton_method(:deconstruct_keys) { |keys| { a: 1 }.tap { asked << keys } }
  assert_equal [true] * 3, [(subject in { a: 1 }), (subject in { ** }), (subject in { a: 1, **nil })]
  assert_equal [[:a], [], nil], asked
end

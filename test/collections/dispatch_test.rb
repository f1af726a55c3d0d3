# frozen_string_literal: true

require "delegate"
require_relative "../test_helper"

Span = Struct.new(:begin, :end, :exclude_end?)

# A subclass that notes in `calls` which of these methods are called.
def spying(base, calls, *names)
  Class.new(base) do
    names.each { |name| define_method(name) { |*arguments, &block| calls << name and super(*arguments, &block) } }
  end
end

test "what has a Range's three readers serves as one" do
  span = Span.new(1, 2, false)
  assert_equal [[6, 7], [6, 7], "bc", "bc"],
               [[5, 6, 7][span], [5, 6, 7].values_at(span), "abcd"[span], "abcd".byteslice(span)]
  assert_equal [[5, 0, 0], [6, 7], 2], [[5, 6, 7].fill(0, span), [5, 6, 7].slice!(span), 9.clamp(span)]
  assert_equal [[5, 0], "a-d"], [[5, 6, 7].tap { _1[span] = 0 }, (+"abcd").tap { _1[span] = "-" }]
  assert_raises(TypeError) { "abcd"[(1..2).step(2)] }
end

test "Enumerable's enumerators ask for the size, and a collection's own do not" do
  calls = []
  list = spying(Array, calls, :size)[1, 2]
  table = spying(Hash, calls, :size)[1, 2]
  assert_equal [2, 2, 1, 1], [list.each.size, list.cycle(1).size, table.each.size, table.select.size]
  assert_equal [], calls
  assert_equal [2, 1], [list.each_entry.size, table.map.size]
  list.each_slice(1) { nil }
  assert_equal %i[size size size], calls
end

test "fetch_values goes through fetch, and min(n) past each" do
  calls = []
  list = spying(Array, calls, :fetch, :each)[2, 1]
  assert_equal [[1], [1], [:fetch]], [list.fetch_values(1), list.min(1), calls]
end

test "Range#max(n) goes backwards" do
  assert_equal [%w[11 10], [3, 2], [3, 2]], [("8".."11").max(2), (..3).max(2), (1..3.5).max(2)]
end

test "with_index passes over a subclass's each" do
  calls = []
  assert_equal [[7, 0]], spying(Enumerator, calls, :each).new { _1 << 7 }.with_index.to_a
  assert_equal [], calls
end

test "Hash#compact keeps the class" do
  klass = Class.new(Hash)
  assert_same klass, klass[1, nil].compact.class
end

test "a String key's own hash is never called" do
  key = Class.new(String) { def hash = raise }.new("a")
  assert_equal 1, { "a" => 1 }[key]
end

test "a redefined Integer#== decides what an Array includes" do
  script = "class Integer; def ==(_) = true; end; p [[1].include?(2), [1, 3].count(2)]"
  assert_equal "[true, 2]\n", run_ruby("-W0", "-e", script)[0]
end

test "Array#zip gets nothing from an each that is only delegated" do
  assert_equal [[1, nil]], [1].zip(SimpleDelegator.new(1..3))
  assert_raises(TypeError) { [1].zip(SimpleDelegator.new(1)) }
end

test "a subclass of Set compares, flattens and classifies through its own methods" do
  calls = []
  set = spying(Set, calls, :size, :each, :add, :merge)[1, 2]
  noted = ->(&use) { calls.clear.tap(&use).uniq }
  assert_equal(%i[size], noted.call { set <= Set[1] })
  assert_equal(%i[each add], noted.call { set.flatten })
  assert_equal(%i[each add], noted.call { set.classify { 0 } })
  assert_equal [true, 0, "#<#{set.class}: {1, 2}>"], [set == Set[2, 1], set <=> Set[2, 1], set.inspect]
end

test "messages show a class by its to_s" do
  value = Class.new { def self.to_s = "Label" }.new
  assert_raises(TypeError, "no implicit conversion of Label into Integer") { [1][value] }
  assert_raises(FrozenError, /frozen Label/) { value.freeze.instance_variable_set(:@a, 1) }
end

test "merge and compact keep instance variables" do
  hash = {}
  hash.instance_variable_set(:@note, 1)
  assert_equal [[:@note], [:@note], []], [hash.merge, hash.compact, hash.slice].map(&:instance_variables)
end

test "Range#step adds with a patched Time#+" do
  script = <<~RUBY
    Time.prepend(Module.new { def +(other) = super(other.size) })
    p (Time.at(0)..Time.at(4)).step("ab").map(&:to_i)
  RUBY
  assert_equal "[0, 2, 4]\n", run_ruby("-e", script)[0]
end

test "the core never asks an argument whether it is nil" do
  id = Class.new(BasicObject) { def to_int = -1 }.new
  assert_equal 0, File.chown(id, id)
end

def match_after_slicing = "a" =~ /a/ && %w[b].slice_before(/b/).to_a && Regexp.last_match(0)

test "slice_before leaves a method's last match alone" do
  assert_equal "a", match_after_slicing
end

test "inherited sees a Struct or Data class before it has members" do
  hook = Module.new { def inherited(klass) = klass.define_method(:a) { :hook } }
  made = [Class.new(Struct).extend(hook).new(:a), Class.new(Data).extend(hook).define(:a)]
  assert_equal([1, 1], made.map { _1.new(1).a })
end

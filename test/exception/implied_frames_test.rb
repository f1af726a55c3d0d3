# frozen_string_literal: true

require_relative "../test_helper"

def labels = caller_locations(2, 2).map(&:label)

test "Enumerable's methods go through each" do
  [1].each_with_index { assert_equal %w[Array#each Enumerable#each_with_index], labels }
  { a: 1 }.find { assert_equal %w[Hash#each Enumerable#find], labels }
  (1..1).map { assert_equal %w[Range#each Enumerable#map], labels }
end

def top_labels(error, &) = assert_raises(error, &).backtrace_locations.map(&:label).take_while { _1 !~ /\Ablock/ }

test "what a core method is made of does not show" do
  assert_equal(%w[File#initialize IO.open], top_labels(Errno::ENOENT) { File.open("/no/such/file", &:read) })
  Struct.new(:a).new.each { assert_equal "Struct#each", labels[0] }
end

test "a conversion fails at the line of its call" do
  error = assert_raises(TypeError) do
    format("%s",
           **Object.new)
  end
  assert_equal __LINE__ - 3, error.backtrace_locations[0].lineno
end

test "an alias of a core method goes by the original's name" do
  assert_equal(%w[Array#push], top_labels(FrozenError) { [].freeze.append(1) })
  assert_equal(%i[to_s map], [1.method(:inspect), [].method(:map)].map(&:original_name))
end

test "an Enumerator shows what it runs" do
  1.times.with_index { assert_equal %w[Integer#times Enumerator#with_index], labels }
end

test "indexing and appending have no frames" do
  assert_equal([], top_labels(FrozenError) { {}.freeze[1] = 1 })
  assert_equal([], top_labels(FrozenError) { [].freeze << 1 })
  assert_equal([], top_labels(ArgumentError) { [1, +"a"].max })
end

class Built
  attr_reader :maker

  def initialize = @maker = caller_locations(1, 1)[0].label
end

test "Class#new shows when it has a block" do
  assert_equal "Class#new", Built.new { nil }.maker
  refute Built.new.maker == "Class#new"
end

test "an external enumerator's backtrace ends in each" do
  error = assert_raises(IOError) { Enumerator.new { raise IOError }.next }
  assert_equal "#{$PROGRAM_NAME}:in 'Enumerator#each'", error.backtrace.last
end

def bottomless = bottomless

test "a stack overflow has no cause" do
  raise IOError
rescue IOError
  assert_nil assert_raises(SystemStackError) { bottomless }.cause
end

# frozen_string_literal: true

require "coverage"
require_relative "../test_helper"

def measure(source, **modes)
  with_temp_dir do |folder|
    File.write(path = "#{folder}/measured.rb", source)
    Coverage.start(**modes)
    load path
    yield path if block_given?
    Coverage.result[path]
  end
end

def line_counts(source, &) = measure(source, lines: true, &)[:lines]

test "a modifier's statement has no count of its own" do
  assert_equal [nil, 1], line_counts("String(1) if\n  Integer(2)\n")
  assert_equal [1, 1], line_counts("left = 3\nleft -= 1 while left > 0\n")
end

test "a statement counts where its first instruction is" do
  assert_equal [1, nil, nil, nil], line_counts("_ = {\n  a: 1,\n  b: String(1)\n}\n")
  assert_equal [nil, 1, nil], line_counts("_ = {\n  b: String(1)\n}\n")
  assert_equal [nil, nil, 1, nil, 1], line_counts("{\n  a: 1,\n  b: String(1)\n}\nString(2)\n")
  assert_equal [nil, 1, nil], line_counts("_ = (\n  String(1)\n)\n")
end

test "code that does nothing or is ruled out by a constant is not counted" do
  assert_equal [1, nil, nil, 1], line_counts("if String(1)\n  nil\nend\nString(2)\n")
  assert_equal [nil, nil, nil, nil, nil, 1], line_counts("if false\n  def dead\n    1\n  end\nend\nString(2)\n")
  assert_equal [1, nil, 1], line_counts("a = 1\na = a\nString(a)\n")
end

test "code after a jump is counted" do
  assert_equal [1, 1, 0, nil], line_counts("-> do\n  return\n  String(1)\nend.call\n")
  assert_equal [1, 1, 0, nil], line_counts("loop do\n  break\n  String(1)\nend\n")
end

test "a file that is loaded again starts afresh" do
  assert_equal [1], line_counts("String(1)\n") { load _1 }
end

test "oneshot lines come in the order in which they ran" do
  assert_equal [1, 4, 2], measure("def later\n  1\nend\nlater\n", oneshot_lines: true)[:oneshot_lines]
end

test "the branches of a rescue clause are listed first" do
  branches = measure("begin\n  1 if String(1)\nrescue\n  2 unless $!\nend\n", branches: true)[:branches]
  assert_equal([[:unless, 0], [:if, 3]], branches.keys.map { _1.first(2) })
end

test "methods of singleton classes and of evals are listed" do
  source = "class Listed\n  def self.idle = 1\n  class_eval 'def made = 1', __FILE__, 3\nend\nListed.new.made\n"
  assert_equal({ idle: 0, made: 1 }, measure(source, methods: true)[:methods].transform_keys { _1[1] })
end

test "a measured block can be made shareable" do
  assert_equal({}, measure("Ractor.shareable_proc { 1 }.call\n", methods: true)[:methods])
end

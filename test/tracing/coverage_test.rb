# frozen_string_literal: true

require "coverage"
require_relative "../test_helper"

SOURCE = <<~RUBY
  module Covered
    def self.sign(number)
      if number < 0
        :negative
      else
        number&.zero? ? :zero : :positive
      end
    end
  end
  Covered.sign(1)
  Covered.sign(2)
RUBY

def cover(*options)
  with_temp_dir do |folder|
    File.write("#{folder}/covered.rb", SOURCE)
    Coverage.start(*options)
    load "#{folder}/covered.rb"
    yield "#{folder}/covered.rb" if block_given?
    Coverage.result["#{folder}/covered.rb"]
  end
end

test "methods" do
  counts = cover({ methods: true })[:methods]
  assert_equal({ [Covered.singleton_class, :sign, 2, 2, 8, 5] => 2 }, counts)
end

test "lines" do
  assert_equal [1, 1, 2, 0, nil, 2, nil, nil, nil, 1, 1], cover
end

test "branches" do
  branches = cover({ branches: true })[:branches]
  counts = branches.map { |(kind, _, line), arms| [kind, line, arms.map { |(label), count| [label, count] }] }
  expected = [[:if, 3, [[:then, 0], [:else, 2]]], [:"&.", 6, [[:then, 2], [:else, 0]]],
              [:if, 6, [[:then, 0], [:else, 2]]]]
  assert_equal expected.sort, counts.sort
end

test "a oneshot line is reported once" do
  result = cover({ oneshot_lines: true }) do
    Coverage.result(clear: true, stop: false)
    Covered.sign(-1)
  end
  assert_equal({ oneshot_lines: [4] }, result)
end

test "nothing is counted while it is suspended" do
  lines = cover do |path|
    assert_equal [0, 0, 0, 0, nil, 0, nil, nil, nil, 0, 0], Coverage.line_stub(path)
    Coverage.suspend
    Covered.sign(-1)
    assert_raises(RuntimeError, "coverage measurement is not running") { Coverage.suspend }
    Coverage.resume
  end
  assert_equal 0, lines[3]
  assert_raises(RuntimeError, "coverage measurement is not set up yet") { Coverage.resume }
end

test "a statement of several lines counts on the line of what it evaluates first" do
  with_temp_dir do |folder|
    File.write("#{folder}/a.rb", "a = [\n  rand\n]\nb = begin\n  a\nend\nb =\n  b\n  .size\n[\n  1\n].size\n")
    assert_equal [nil, 0, nil, nil, 0, nil, nil, 0, nil, 0, nil, nil], Coverage.line_stub("#{folder}/a.rb")
  end
end

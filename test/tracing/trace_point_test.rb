# frozen_string_literal: true

require_relative "../test_helper"

def double(number)
  result = number * 2
  result + 0
end

test "calls, lines and returns arrive in order" do
  seen = []
  point = TracePoint.new(:call, :line, :return) { |at| seen << [at.event, at.lineno] }
  point.enable(target: method(:double)) { double(1) }
  assert_equal [[:call, 5], [:line, 6], [:line, 7], [:return, 8]], seen
  refute point.enabled?
end

test "a handler can change the variables of the traced method" do
  point = TracePoint.new(:line) { |at| at.binding.local_variable_set(:result, 10) }
  assert_equal 10, point.enable(target: method(:double), target_line: 7) { double(1) }
end

test "an event answers only what it has, and only while it lasts" do
  seen = []
  point = TracePoint.new(:raise) { |at| seen << at.raised_exception.message }
  point.enable { assert_raises(IOError) { raise IOError, "traced" } }
  assert_equal ["traced"], seen
  assert_raises(RuntimeError, "access from outside") { point.lineno }
end

def leave_early(flag)
  first = 1; second = 2 # rubocop:disable Style/Semicolon
  return first if flag

  second + 0
end

test "a line gives one event, and a return happens where it is written" do
  seen = []
  point = TracePoint.new(:line, :return) { |at| seen << (at.lineno - method(:leave_early).source_location[1]) }
  point.enable(target: method(:leave_early)) { [true, false].each { leave_early(it) } }
  assert_equal [1, 2, 2, 1, 2, 4, 5], seen
end

test "operators give c_call events, and send gives none" do
  names = []
  number = 1
  TracePoint.new(:c_call) { |point| names << point.method_id }.enable { (number + 1).send(:itself) if number < 2 }
  assert_equal %i[< + itself], names
end

test "a thread has trace functions of its own" do
  events = []
  Thread.current.add_trace_func(proc { |event, *| events << event })
  itself
  Thread.current.set_trace_func(nil)
  assert events.include?("c-call")
end

def hot_target(number) = [number].each { it + 1 }

def hot_caller(rounds) = rounds.times { hot_target(it) }

test "a hot target gives all its events while the code around it is compiled" do
  hot_caller(5000)
  counts = Hash.new(0)
  point = TracePoint.new(:call, :b_call, :c_call) { counts[it.event] += 1 }
  point.enable(target: method(:hot_target)) { 4.times { hot_caller(2500).then { sleep 0.002 } } }
  hot_caller(5000)
  assert_equal({ call: 10_000, b_call: 10_000 }, counts)
end

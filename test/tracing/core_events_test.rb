# frozen_string_literal: true

require_relative "../test_helper"

def events(*kinds, &)
  seen = []
  TracePoint.new(*kinds) { seen << [_1.event, _1.method_id] }.enable(&)
  seen
end

def c_calls(&) = events(:c_call, &).map(&:last)

test "the calls that core methods pass on are seen" do
  assert_equal(%i[map succ], c_calls { [1].map(&:succ) })
  assert_equal(%i[public_send succ succ], c_calls { 1.public_send(:succ).send(:succ) })
  assert_equal(%i[each_with_index each], c_calls { [1].each_with_index { |_, _| nil } })
end

test "a call has one event, however it is dispatched, and no frame at that" do
  assert_equal(%i[sleep], c_calls { __send__(:sleep, 0) })
  frames = []
  TracePoint.new(:c_call, :c_return) { frames << caller_locations(1, 1)[0].label }.enable { [].map { nil } }
  refute frames.include?("Array#map")
end

test "a plain new shows only initialize" do
  klass = Class.new
  assert_equal(%i[initialize], c_calls { klass.new })
  assert_equal(%i[new initialize], c_calls { klass.new { nil } })
end

test "the default hooks are called" do
  assert_equal(%i[new initialize inherited method_added], c_calls { Class.new { def added = nil } })
end

test "what CRuby has in Ruby is called as Ruby" do
  assert_equal([%i[call tap], %i[return tap]], events(:call, :return, :c_call) { tap { nil } })
  assert_equal "<internal:kernel>", method(:tap).source_location[0]
end

test "raise returns before the exception is raised" do
  seen = events(:c_return, :raise) { assert_raises(IOError) { raise IOError } }
  assert seen.index(%i[c_return raise]) < seen.index([:raise, nil])
end

test "an exception or a switch happens in the core method" do
  assert_equal([%i[raise fetch]], events(:raise) { assert_raises(IndexError) { [].fetch(1) } })
  assert_equal [:fiber_switch, :resume], events(:fiber_switch) { Fiber.new { nil }.resume }.last
end

test "only the clause that matches has a rescue event" do
  lines = []
  TracePoint.new(:rescue) { lines << _1.lineno }.enable do
    raise IOError
  rescue TypeError
    :other
  rescue IOError
    :matched
  end
  assert_equal [__LINE__ - 2], lines
end

test "a clause that only retries has its event" do
  tries = 0
  seen = events(:rescue) do
    raise IOError if (tries += 1) == 1
  rescue IOError
    retry
  end
  assert_equal %i[rescue], seen.map(&:first)
end

test "a block that breaks returns the value" do
  values = []
  TracePoint.new(:b_return) { values << _1.return_value }.enable { [1].each { break :out } && nil }
  assert_equal [:out, nil], values
end

test "a thread that fails still ends" do
  ended = []
  TracePoint.new(:thread_end) { ended << _1.self }.enable(target_thread: nil) do
    thread = Thread.new { Thread.current.report_on_exception = false or raise IOError }
    assert_raises(IOError) { thread.join }
  end
  assert_equal 1, ended.size
end

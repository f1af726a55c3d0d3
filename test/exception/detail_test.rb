# frozen_string_literal: true

require_relative "../test_helper"

def two_lines(first, key:)
  [first, key]
end

test "an error about arguments is placed at the definition" do
  line = method(:two_lines).source_location[1]
  assert_equal line, assert_raises(ArgumentError) { two_lines }.backtrace_locations[0].lineno
  assert_equal line, assert_raises(ArgumentError) { two_lines(1) }.backtrace_locations[0].lineno
end

test "a NameError knows the variables and the form of its call" do
  outer = Object.new
  assert assert_raises(NameError) { missing_name }.local_variables.include?(:outer)
  assert assert_raises(NoMethodError) { missing_name(1) }.private_call?
  refute assert_raises(NoMethodError) { outer.missing_name(1) }.private_call?
end

test "raise uses a program's set_backtrace, and survives its backtrace" do
  recording = Class.new(StandardError) { def set_backtrace(lines) = super(["first", *lines]) }
  assert_equal "first", assert_raises(recording) { raise recording }.backtrace[0]
  failing = Class.new(StandardError) { def backtrace = raise(self) }
  assert_raises(failing) { raise failing }
end

test "core methods do not call the receiver's own raise" do
  list = Class.new do
    include Enumerable

    def each = yield(1)
    def raise(*) = :swallowed
  end
  assert_raises(ArgumentError) { list.new.each_slice(0) }
  output, = run_ruby("-e", "def raise(*) = 1\nbegin; Hash(1); rescue TypeError; print :ok; end")
  assert_equal "ok", output
end

test "an uncaught error comes with suggestions" do
  flags = defined?(Shinku) ? {} : { flags: [] }
  assert_match "Did you mean?  reverse", run_ruby("-e", "''.revers", **flags)[1]
  refute run_ruby("--disable-did_you_mean", "-e", "''.revers")[1].include?("Did you mean")
end

# frozen_string_literal: true

require_relative "../test_helper"

class Calculator
  def self.run = new.divide
  def divide = [1].each { |number| number / 0 }
end

test "a backtrace names owners, blocks and core methods" do
  error = assert_raises(ZeroDivisionError) { Calculator.run }
  expected = [[7, "Integer#/"], [7, "block in Calculator#divide"], [7, "Array#each"], [7, "Calculator#divide"],
              [6, "Calculator.run"]]
  assert_equal expected.map { |line, label| "#{__FILE__}:#{line}:in '#{label}'" }, error.backtrace.first(5)
  assert_equal "divide", error.backtrace_locations[1].base_label
end

test "raising again keeps the backtrace, until it is cleared" do
  error = assert_raises(ZeroDivisionError) { Calculator.run }
  assert_same error.backtrace, assert_raises(ZeroDivisionError) { raise error }.backtrace
  error.set_backtrace(nil)
  assert_match ":#{__LINE__}:", assert_raises(ZeroDivisionError) { raise error }.backtrace[0]
end

test "the cause is the exception being handled, unless one is given" do
  Calculator.run
rescue ZeroDivisionError => e
  assert_same e, assert_raises(RuntimeError) { raise "wrapped" }.cause
  assert_nil assert_raises(RuntimeError) { raise "alone", cause: nil }.cause
  later = assert_raises(RuntimeError) { raise "later" }
  assert_raises(ArgumentError, "circular causes") { raise e, cause: later }
end

test "raise takes other keywords as the message, and refuses other objects" do
  assert_raises(KeyError, "{code: 1}") { raise KeyError, code: 1 }
  assert_raises(TypeError, "exception class/object expected") { raise 1 }
  assert_equal ["here"], assert_raises(IOError, "text") { raise IOError, "text", ["here"] }.backtrace
end

test "full_message lists callers and causes" do
  inner = IOError.new("inner")
  inner.set_backtrace(["c.rb:3"])
  outer = assert_raises(RuntimeError) { raise RuntimeError, "one\ntwo", ["a.rb:1", "b.rb:2"], cause: inner }
  assert_equal "a.rb:1: one (RuntimeError)\ntwo\n\tfrom b.rb:2\nc.rb:3: inner (IOError)\n",
               outer.full_message(highlight: false)
end

test "endless recursion can be rescued" do
  endless = ->(depth) { endless.call(depth + 1) + 1 }
  assert_raises(SystemStackError, "stack level too deep") { endless.call(0) }
end

def callers(...) = caller(...)

test "caller takes a start and a length, or a range" do
  assert_equal ["#{__FILE__}:#{__LINE__}:in 'block in <main>'"], callers(1, 1)
  assert_equal callers(0, 2), callers(0..1)
  assert_nil callers(10_000)
end

test "warnings go through Warning.warn, if their category is on" do
  output, = run_ruby("-e", <<~RUBY)
    def Warning.warn(text, category: nil) = print(category.inspect, " ", text)
    warn "plain", uplevel: 0
    warn "quiet", category: :deprecated
    Warning[:deprecated] = true
    warn "loud", category: :deprecated
  RUBY
  assert_equal "nil -e:2: warning: plain\n:deprecated loud\n", output
end

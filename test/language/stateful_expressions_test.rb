# frozen_string_literal: true

require_relative "../test_helper"

def made_once = /#{yield}/o

test "a thread waits for the regexp that another is making" do
  started = Queue.new
  first = Thread.new { made_once { started.push(true) && sleep(0.02) && "first" } }
  started.pop
  assert_equal [/first/, /first/], [made_once { "second" }, first.value]
end

def made_after_failure = /#{yield}/o

test "a failure leaves it to the next" do
  assert_raises(IOError) { made_after_failure { raise IOError } }
  assert_equal(/next/, Thread.new { made_after_failure { "next" } }.value)
end

test "a thread has its own flip-flops in the scope that started it" do
  inside = ->(number) { true if (number == 1)..(number == 3) } # rubocop:disable Lint/FlipFlop
  assert inside[1]
  assert_nil Thread.new { inside[2] }.value
  assert inside[2]
end

test "the groups that matched are global variables" do
  "b".match(/(a)?(b)/)
  assert_equal [:$2], global_variables.grep(/\A\$[1-9]/)
end

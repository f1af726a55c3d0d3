# frozen_string_literal: true

require_relative "../test_helper"

# Runs the block until what it calls is compiled, and checks that its result never changes. Returns that result.
def warm_up(rounds = 1500)
  first = yield
  rounds.times do |round|
    result = yield
    assert_equal first, result, "round #{round}" unless first == result
    sleep 0.002 if round % 400 == 399 # The compiler works in the background.
  end
  first
end

# The same, after which this top-level method has the code that only the hottest ones get.
def warm_up_fully(name, &)
  result = warm_up(20, &)
  precompile(Object, name) if respond_to?(:precompile, true)
  assert_equal result, warm_up(2, &)
  result
end

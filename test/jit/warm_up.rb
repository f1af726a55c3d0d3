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

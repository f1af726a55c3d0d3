# frozen_string_literal: true

require_relative "../test_helper"

def yield_all(*arguments, **keywords) = yield(*arguments, **keywords)
def call_all(block, *, **) = block.call(*, **)
def forward_to(block, ...) = block.call(...)
def forward_all(...) = proc { |first, _second = 0| first }.call(...)

test "after empty keywords, a lone Array is only spread over required parameters" do
  2000.times do
    assert_equal 1, yield_all([1, 2]) { |first, _second| first }
    assert_equal [1, 2], yield_all([1, 2]) { |first, *| first }
    assert_equal [1, 2], call_all(proc { |first, _second = 0| first }, [1, 2])
    assert_equal [1, 2], forward_to(proc { |first, _second = 0| first }, [1, 2])
    assert_equal 1, forward_all([1, 2])
  end
end

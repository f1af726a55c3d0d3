# frozen_string_literal: true

require_relative "../test_helper"

def nested_by(depth, &) = depth == 0 ? yield : nested_by(depth - 1, &)

test "each_caller_location yields what caller_locations lists, at any depth" do
  [*0..10, *62..74, 700].product([[], [0], [3], [2, 20], [1..4], [5000]]) do |depth, selection|
    nested_by(depth) do
      found = []
      listed = Thread.each_caller_location(*selection) { found << it } || caller_locations(*selection)
      assert_equal listed.to_a.map(&:to_s), found.map(&:to_s)
    end
  end
end

# frozen_string_literal: true

require_relative "../test_helper"

# A page may hold several of the heap's blocks, of which some are free.
test "giving memory back spares the Strings beside it" do
  strings = Array.new(1500) { |index| (index % 256).chr * (20_000 + (index % 3 * 32_768)) }
  strings.each_index { strings[it] = nil if it % 5 != 0 }
  3.times { GC.start }
  assert(strings.each_with_index.all? { |text, index| text.nil? || text.b.squeeze == (index % 256).chr.b })
end

test "a large Array starts empty in memory that was used before" do
  kept = Array.new(4) do |round|
    Array.new(1_200_000 + (round * 4096), "used")
    GC.start
    ["x" * 20_000, Array.new(1_200_000).tap { it[2_400_000] = 1 }.compact]
  end
  assert_equal [["x" * 20_000, [1]]] * 4, kept
end

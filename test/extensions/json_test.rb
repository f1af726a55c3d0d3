# frozen_string_literal: true

require_relative "../test_helper"
require "json"

# Its to_json collects while json's C code holds only a pointer into its State.
class Collecting
  def to_s = 3.times { GC.start && Array.new(200) { JSON::State.new(indent: "?") } }.to_s
end

test "to_json keeps its State" do
  assert_equal '{"3":[1],"b":[2]}', { Collecting.new => [1], b: [2] }.to_json
end

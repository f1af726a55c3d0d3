# frozen_string_literal: true

require_relative "../test_helper"
require_relative "targets"

$VERBOSE = nil
Fuzz::TARGETS.each do |name, target|
  test "the #{name} target takes a seed, and survives the start of each" do
    assert(target.seeds.any? { target.try(_1) })
    target.seeds.each { |seed| seed.bytesize.times { target.try(seed.byteslice(0, _1)) } }
  end
end

# frozen_string_literal: true

require_relative "../test_helper"

def tracked(map) = Array.new(200) { Object.new.tap { map[it] = true } }

test "a break, return, throw or raise that has been caught keeps nothing alive" do
  map = ObjectSpace::WeakMap.new
  jumps = [-> { tracked(map).then { |list| [1].each { break list } } }, -> { [1].each { return tracked(map) } },
           -> { catch(:done) { throw :done, tracked(map) } }, -> { tracked(map).missing rescue nil }] # rubocop:disable Style/RescueModifier
  jumps.each do |jump|
    Fiber.new { jump.call && nil }.resume
    GC.start
    assert map.size < 50
  end
end

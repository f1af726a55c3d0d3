# frozen_string_literal: true

require_relative "../test_helper"

with_temp_dir do |folder|
  headers = RbConfig::CONFIG.values_at("rubyhdrdir", "rubyarchhdrdir").map { "-I#{it}" }
  system("cc", "-shared", "-fPIC", *headers, "#{__dir__}/events/events.c", "-o", "#{folder}/events.so", exception: true)
  require "#{folder}/events.so"
end

class Widget
  def self.make = new
end

def sampled = Events.sample

test "a hook hears of allocations with their stacks, and of deaths and collections" do
  allocations, deaths, phases, labels = Events.watch_heap(Widget) do
    2.times { Events.sample && Array.new(150) { Widget.make } }
    GC.start
  end
  assert_equal [300, 3], [allocations, phases]
  assert deaths >= 100
  assert labels.include?("Widget.make")
end

test "a hook hears of each step in a thread's life" do
  assert_equal(0b11111, Events.watch_threads { Thread.new { sleep 0.01 }.join && sleep(0.05) })
end

test "a signal handler finds the frames" do
  assert_equal %w[Events.sample Object#sampled], Array.new(3) { sampled }.last.first(2)
end

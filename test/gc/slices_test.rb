# frozen_string_literal: true

require_relative "../test_helper"

Link = Struct.new(:label, :following)

def chain(length) = (1..length).reduce(nil) { |rest, number| Link.new("link #{number}", rest) }

def labels(link) = Enumerator.produce(link, &:following).take_while(&:itself).map(&:label)

# Under --gc-stress a major collection marks a little at a time, while these move from place to place.
test "old objects survive being moved about between collections" do
  random = Random.new(7)
  large = Array.new(6000) { chain(2) }
  small = Array.new(300) { |index| { index => chain(3) } }
  GC.start
  20_000.times do
    index = random.rand(large.size)
    holder = small[key = random.rand(small.size)]
    large[index], holder[key] = holder[key], large[index]
    large.rotate!(random.rand(9)) if index < 20
    large[index].label = large[index].label.dup
  end
  GC.start(full_mark: false)
  counts = (large + small.flat_map(&:values)).map { labels(it) }.tally
  assert_equal({ ["link 2", "link 1"] => 6000, ["link 3", "link 2", "link 1"] => 300 }, counts)
end

# frozen_string_literal: true

require_relative "../test_helper"

test "a seed gives the Mersenne Twister's sequence" do
  random = Random.new(42)
  drawn = [random.rand(100), random.rand, random.rand(2**40), random.rand(10**30), random.rand(5..9),
           random.rand(1.0..2.0), random.bytes(3).bytes]
  assert_equal [51, 0.9507143064099162, 458615280711, 998025291761336434927119505529,
                7, 1.099974920521044, [202, 85, 145]], drawn
  assert_equal 525060, Random.new(2**70).rand(10**6)
end

test "srand seeds the default generator" do
  srand(7)
  drawn = Array.new(700) { rand(1000) }
  random = Random.new(7)
  assert_equal Array.new(700) { random.rand(1000) }, drawn
  assert_equal 7, srand
end

test "a copy goes on from the same place" do
  random = Random.new
  random.rand
  copies = [random.dup, Marshal.load(Marshal.dump(random))]
  assert_equal [random, random], copies
  assert_equal [random.rand] * 2, copies.map(&:rand)
end

test "empty limits" do
  assert_raises(ArgumentError, "invalid argument - 0") { Random.rand(0) }
  assert_raises(Errno::EDOM) { Random.rand(1..) }
  assert_nil rand(1...1)
  assert rand(0).is_a?(Float)
end

test "Formatter draws from any source of bytes" do
  source = Object.new.extend(Random::Formatter)
  def source.bytes(count) = "\0" * count
  assert_equal [0, 0.0, 3], [source.random_number(10), source.random_number, source.rand(3..5)]
end

test "random/formatter gives the same text for a seed" do
  require "random/formatter"
  assert_equal "25f4c16aeb8047ff8c2f67b84814bcee", Random.new(1).hex
  assert_equal "25f4c16a-eb80-47ff-8c2f-67b84814bcee", Random.new(1).uuid
  assert_match(/\A[a-c]{40}\z/, Random.alphanumeric(40, chars: %w[a b c]))
  assert_match(/\A\h{8}-\h{4}-7\h{3}-[89ab]\h{3}-\h{12}\z/, Random.uuid_v7(extra_timestamp_bits: 5))
end

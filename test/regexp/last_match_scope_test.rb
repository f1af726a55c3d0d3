# frozen_string_literal: true

require_relative "../test_helper"

# rubocop:disable Style/PerlBackrefs, Style/SpecialGlobalVars
def masked(text, &) = text.gsub(/\d/, &)
def digits(list, &) = list.grep(/\d/, &)

test "a helper's match is not that of the block that it is given" do
  "key" =~ /(k)/
  assert_equal ["ak", ["k"]], [masked("a1") { $1 }, digits(["1"]) { $1 }]
end

test "a fiber has its own match for the scope that it starts in" do
  "outer" =~ /out/
  fibers = %w[ab cd].map { |text| Fiber.new { Fiber.yield($~, text =~ /.(.)/) && $1 } }
  assert_equal [[nil, 0], [nil, 0]], fibers.map(&:resume)
  assert_equal ["b", "d", "out"], [*fibers.map { it.resume(true) }, $&]
end

def matcher = [->(text) { text =~ /\d+/ }, -> { $& }]

test "threads share the match of any other scope" do
  match, read = matcher
  match.call("1")
  assert_equal "1", Thread.new { read.call }.value
  Thread.new { match.call("2") }.join
  assert_equal "2", read.call
end

test "an Enumerator that runs no Ruby matches for whoever asks it" do
  "a1".gsub(/\d/).next
  assert_equal "1", $&
end

test "split leaves its last search, unless it needs none" do
  results = [[/,/], [/,/, 2], [/ /], [","]].map { |arguments| "k" =~ /k/ && "a,b".split(*arguments) && $& }
  assert_equal [nil, ",", "k", "k"], results
end
# rubocop:enable Style/PerlBackrefs, Style/SpecialGlobalVars

# frozen_string_literal: true

require_relative "../test_helper"

def warnings_of(source, *switches) = run_ruby(*switches, "-e", source)[1].lines(chomp: true)

test "a block that a method cannot use is reported once, in verbose mode" do
  source = "def plain = 1\n3.times { plain { 2 } }"
  assert_equal ["-e:2: warning: the block passed to 'Object#plain' defined at -e:1 may be ignored"],
               warnings_of(source, "-w")
  assert_equal [], warnings_of(source)
  assert_equal [], warnings_of("def later = def plain = yield\n#{source}", "-w")
end

test "a namesake that uses its block excuses a method, unless the warning is strict" do
  source = "def String.visit = yield\ndef visit = 1\nvisit { 2 }"
  assert_equal [], warnings_of(source, "-w")
  assert_equal 1, warnings_of(source, "-W:strict_unused_block").size
end

# frozen_string_literal: true

require_relative "warm_up"

# rubocop:disable Style/PerlBackrefs
def swapped(text) = text =~ /(\d)-(\d)/ ? [$2, $1] : $~
def matches?(text) = text =~ /(x)/ ? 1 : 0
def doubled(text) = [text.gsub(/\d/) { $& * 2 }, $&]

def nested(depth)
  "level #{depth}" =~ /(\d)/
  inner = depth.zero? ? [] : nested(depth - 1)
  matches?("x")
  [*inner, $1]
end

test "each compiled frame has its own last match" do
  assert_equal [%w[2 1], nil], warm_up_fully(:swapped) { [swapped("1-2"), swapped("12")] }
  assert_equal %w[a11b22 2], warm_up_fully(:doubled) { doubled("a1b2") }
  assert_equal %w[0 1 2 3 4 5 6], (warm_up { nested(6) })
  assert_equal %w[0 1 2 3 4 5 6], warm_up_fully(:nested) { nested(6) }
end
# rubocop:enable Style/PerlBackrefs

# frozen_string_literal: true

require_relative "../test_helper"

test "no two primitives share a name, or the library that loaded last would take the other's" do
  sources = Dir.glob("#{__dir__}/../../src/**/*.{rb,cpp}").map { File.read(_1, encoding: "UTF-8") }
  names = sources.flat_map { _1.scan(/def Primitive\.([\w?!]+)|define_primitive\(\s*"([^"]+)"/) }.flatten.compact
  assert names.size > 500
  assert_equal([], names.tally.select { |_, count| count > 1 }.keys)
end

# frozen_string_literal: true

require "fileutils"
require_relative "../test_helper"

test "no source overflows the parser's stack" do
  assert_raises(SyntaxError, /nesting too deep/) { eval("1#{".a" * 300_000}") } # rubocop:disable Security/Eval
  nested = "#{"(" * 3000}1#{")" * 3000}"
  assert_equal 1, Fiber.new { eval(nested) }.resume # rubocop:disable Security/Eval
end

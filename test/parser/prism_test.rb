# frozen_string_literal: true

require "prism"
require_relative "../test_helper"

test "Prism gives trees, tokens, comments and errors" do
  assert_equal :+, Prism.parse("1 + 2").value.statements.body[0].name
  assert_equal %i[INTEGER EOF], Prism.lex("1").value.map { |token, _| token.type }
  assert_equal ["# é"], Prism.parse_comments("1 # é").map(&:slice)
  assert_equal [4], Prism.parse("1 +", line: 4).errors.map { |error| error.location.start_line }.uniq
end

test "Prism takes options, and refuses bad ones" do
  assert Prism::LocalVariableReadNode === Prism.parse("a", scopes: [[:a]]).value.statements.body[0]
  assert Prism.parse_success?("yield", partial_script: true)
  assert_raises(ArgumentError, "unknown keyword: colour") { Prism.parse("", colour: 1) }
  assert_raises(ArgumentError, "invalid version: 2") { Prism.parse("", version: "2") }
  assert_raises(TypeError) { Prism.parse("", scopes: [[1]]) }
end

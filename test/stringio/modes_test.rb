# frozen_string_literal: true

require_relative "../test_helper"
require "stringio"

test "of two encodings it takes the second" do
  assert_equal Encoding::EUC_JP, StringIO.new(+"", "r:UTF-8:EUC-JP").external_encoding
end

test "a new String opens nothing that was closed" do
  io = StringIO.new(+"", "w")
  io.string = +"a"
  assert_raises(IOError) { io.read }
end

test "what is pushed back is in the String's encoding" do
  io = StringIO.new(+"", "rb")
  io.ungetc(233)
  assert_equal "é", io.string
end

test "setting the encoding leaves a chilled literal alone" do
  text = eval('""') # rubocop:disable Style/EvalWithLocation
  StringIO.new(text).set_encoding("BINARY")
  assert_equal Encoding::UTF_8, text.encoding
end

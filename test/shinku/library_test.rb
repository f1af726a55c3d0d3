# frozen_string_literal: true

require_relative "../test_helper"

test "the libraries that the documentation lists as loading do load" do
  rows = File.readlines("#{__dir__}/../../docs/compatibility.md").grep(/\A\| (Loads|Bundled gems that load) /)
  features = rows.join.scan(/`(.+?)`/).flatten.map { _1 == "rexml" ? "rexml/document" : _1 }
  assert features.size > 40
  features.each { assert_equal "", run_ruby("-r#{_1}", "-e", "")[1], _1 }
end

test "a built-in library defines nothing until it is required" do
  program = "p defined?(StringIO), require('stringio'), require('stringio.so')"
  assert_equal "nil\ntrue\nfalse\n", run_ruby("-e", program).first
end

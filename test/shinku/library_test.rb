# frozen_string_literal: true

require_relative "../test_helper"

test "the libraries that the documentation lists as Shinku's own load without warnings" do
  section = File.read("#{__dir__}/../../docs/compatibility.md", encoding: "UTF-8")[/^## Standard library.*?^## /m]
  features = section.scan(/^\| (.+?) \|/).join.scan(/`(.+?)`/).flatten
  assert features.size > 15
  features.each { assert_equal "", run_ruby("-w", "-r#{_1}", "-e", "")[1], _1 }
end

test "a built-in library defines nothing until it is required" do
  program = "p defined?(StringIO), require('stringio'), require('stringio.so')"
  assert_equal "nil\ntrue\nfalse\n", run_ruby("-e", program).first
end

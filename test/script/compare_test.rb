# frozen_string_literal: true

require_relative "script_helper"

RUBY = [RbConfig.ruby, "--disable-gems"].shelljoin

def compare(*arguments) = run_tool("bench/compare", "--ruby", RUBY, "--against", RUBY, "--rounds", "1", *arguments)

test "prints a row for each program, and the mean" do
  with_files("a.rb" => "puts 1", "a.out" => "1\n", "b.rb" => "puts 2") do |folder|
    output, success = compare("#{folder}/a.rb", "#{folder}/b.rb")
    assert_equal %w[program a b geometric], output.scan(/^\S+/)
    assert success
  end
end

test "fails if the outputs differ from each other or from the recorded one" do
  with_files("a.rb" => "puts Process.pid", "b.rb" => "puts 1", "b.out" => "2\n") do |folder|
    output, success = compare("#{folder}/a.rb", "#{folder}/b.rb")
    assert_equal %w[a b], output.scan(/^(\w+) failed on .*: the output differs$/).flatten
    refute success
  end
end

test "shows the error of a program that fails" do
  with_files("a.rb" => "abort 'the reason'") do |folder|
    output, success = compare("#{folder}/a.rb")
    assert_match "the reason", output
    refute success
  end
end

test "compares start-up" do
  assert_match(/^-e 1( +[\d.]+x?){6}$/, compare("--startup").first)
end

test "compares chosen core operations at both sizes" do
  output, success = run_tool("bench/core/compare", "--ruby", RUBY, "--against", RUBY, "--rounds", "1", "Array#reverse")
  assert_equal [%w[Array#reverse small], %w[Array#reverse large]], output.scan(/^(\S+) +(\w+)(?: +[\d.]+){3}x$/)
  assert_match(/^geometric mean: [\d.]+x$/, output)
  assert success
end

# frozen_string_literal: true

require_relative "../../test_helper"
require_relative "terminal"

SHOP = <<~RUBY
  class Shop
    def price(count)
      each = 3
      each * count
    end
  end
  shop = Shop.new
  total = shop.price(1)
  total += shop.price(2)
  total += shop.price(4)
  Integer("many") rescue nil
  puts "total \#{total}"
RUBY

# All that is printed while it takes these commands.
def debug(program, commands, *options)
  with_temp_dir do |folder|
    File.write("#{folder}/app.rb", program)
    File.write("#{folder}/Gemfile", "")
    command = [ruby_executable, *options, "app.rb"]
    IO.popen({ "HOME" => folder }, command, "r+", chdir: folder, err: %i[child out]) do |child|
      child.puts commands
      child.close_write
      child.read.gsub(Terminal::ESCAPE, "").delete("\r")
    end
  end
end

def stops_in(output) = output.scan(/^=>#0\t(.*app.rb:\d+)/).flatten

test "it stops before the first line; step enters calls, next passes them, and finish shows the result" do
  output = debug(SHOP, ["break 8", "continue", "step", "finish", "next", "next", "continue"], "--debugger")
  assert_equal([1, 8, 3, 5, 9, 10], stops_in(output).map { it[/\d+\z/].to_i })
  assert_match(/#=> 3\n.*total 21\n/m, output)
end

test "it stops at a method with a condition, and at an exception" do
  commands = ["break Shop#price if: count > 2", "catch ArgumentError", "continue", "locals", "continue", "continue"]
  assert_match(/^count = 4$.*Kernel#Integer at app.rb:11.*total 21/m, debug(SHOP, commands, "--debugger"))
end

test "code is evaluated in the chosen frame, and may change its variables" do
  commands = ["break app.rb:4 if: count == 2", "continue", "each = 100", "up", "p total", "down", "continue"]
  assert_match(/^=> 3$.*total 215/m, debug(SHOP, commands, "--debugger"))
end

test "quit ends the program without a question" do
  output = debug(SHOP, %w[quit n continue], "--debugger")
  refute output.match?(/total 21|Really/)
end

test "compiled and inlined frames show their variables, and take changes" do
  program = <<~RUBY
    def check(number)
      debugger if number == 50_000
    end
    def inner(number, point) = (check(number); point[0] + number)

    def outer(number)
      bonus = number * 2
      unused = [number]
      inner(number, [1, 2]) + bonus
    end
    last = nil
    50_001.times { |number| last = outer(number) }
    puts "last \#{last}"
  RUBY
  [[], ["--jit-stress"]].each do |options|
    output = debug(program, ["up", "locals", "point[0] = 7", "up", "p unused", "bonus += 1", "continue"], *options)
    assert_match(/number = 50000\npoint = \[1, 2\].*=> \[50000\].*last 150008/m, output)
  end
end

test "binding.break stops, in a bundle that lacks the debug gem too, and threads are listed" do
  program = <<~RUBY
    require "bundler/setup"
    def await(gate) = gate.pop
    gate = Queue.new
    Thread.new { await(gate) }
    Thread.pass until gate.num_waiting == 1
    binding.break(pre: "p 6 * 7")
  RUBY
  output = debug(program, %w[threads continue])
  assert_equal ["<main> at app.rb:6"], stops_in(output)
  assert_match(/=> 42.*#1 .*app.rb/m, output)
end

test "Ctrl-C stops a running loop" do
  with_temp_dir do |folder|
    File.write("#{folder}/app.rb", "count = 0\nputs :running\nwhile true\n  count += 1\nend\n")
    Terminal.open(folder, ruby_executable, "--debugger", "app.rb") do |terminal|
      terminal.await("(rdbg) ")
      terminal.type "continue\r"
      terminal.await(/^running/)
      sleep 0.2
      terminal.type "\C-c"
      assert terminal.await(/<main> at app.rb:[345]/)
    end
  end
end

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

# Yields a Proc that types a command, and returns what is printed up to the next prompt.
def debug(program, *options)
  with_temp_dir do |folder|
    File.write("#{folder}/app.rb", program)
    Terminal.open(folder, ruby_executable, *options, "app.rb") do |terminal|
      greeting = terminal.await("(rdbg) ")
      enter = lambda do |command, ending = /\n\(rdbg\) \z/|
        terminal.type "#{command}\r"
        terminal.await(/#{Regexp.escape(command)}\n/)
        terminal.await(ending == :prompt ? "(rdbg) " : ending)
      end
      yield ->(command, ending = :prompt) { enter.call(command, ending) }, greeting, terminal
    end
  end
end

test "step enters calls, next passes them, and finish shows the result" do
  debug(SHOP, "--debugger") do |enter, greeting, terminal|
    assert_match "=>    1| class Shop", greeting
    assert_match "=>    2|", enter["step"]
    assert_match "=>    7|", enter["next"]
    assert_match "=>    8|", enter["next"]
    assert_match "=>#0  Shop#price at app.rb:3", enter["step"]
    assert_match "Returns 3", enter["finish"]
    assert_match "=>#0  <main> at app.rb:9", enter["next"]
    assert_match "=>#0  <main> at app.rb:10", enter["next"]
    enter["continue", "total 21"]
    assert_equal 0, terminal.exit_status
  end
end

test "it stops at a line, at a method with a condition, and at an exception" do
  debug(SHOP, "--debugger") do |enter|
    assert_match(%r{#1  /.*app.rb:9}, enter["break 9"])
    assert_match "#2  Shop#price if: count > 2", enter["break Shop#price if: count > 2"]
    enter["catch ArgumentError"]
    assert_match "Stopped by #1", enter["continue"]
    assert_match "Stopped by #2", enter["continue"]
    assert_match "count = 4", enter["locals"]
    assert_match(/app.rb:11.*Raised #<ArgumentError: invalid value/m, enter["continue"])
    assert_match "Deleted #1", enter["delete 1"]
  end
end

test "code is evaluated in the chosen frame, and may change its variables" do
  debug(SHOP, "--debugger") do |enter|
    enter["break app.rb:4 if: count == 2"]
    enter["continue"]
    assert_match(/=>#0  Shop#price at app.rb:4\n  #1  <main> at app.rb:9/, enter["backtrace"])
    assert_match "=> 100", enter["each = 100"]
    assert_match "=>#1  <main>", enter["up"]
    assert_match "=> 3", enter["p total"]
    assert_match "there is no frame #2", enter["up"]
    assert_match "=>#0  Shop#price", enter["down"]
    enter["continue", "total 215"]
  end
end

test "mistakes at the prompt are explained, and the stop goes on" do
  debug(SHOP, "--debugger") do |enter, _, terminal|
    assert_match "there is no file other.rb", enter["break other.rb:1"]
    assert_match "has no code from line 99 on", enter["break 99"]
    assert_match "ZeroDivisionError", enter["1 / 0"]
    assert_match "SyntaxError", enter["1 +* 2"]
    assert_match "there is no breakpoint #7", enter["delete 7"]
    terminal.type "quit\r"
    assert_equal 0, terminal.exit_status
    refute terminal.transcript.include?("total 21")
  end
end

test "compiled and inlined frames show their variables, and take changes" do
  program = <<~RUBY
    def check(number) = (debugger if number == 50_000)
    def inner(number, point) = (check(number); point[0] + number)

    def outer(number)
      bonus = number * 2
      inner(number, [1, 2]) + bonus
    end
    last = nil
    50_001.times { |number| last = outer(number) }
    puts "last \#{last}"
  RUBY
  [[], ["--jit-stress"]].each do |options|
    debug(program, *options) do |enter|
      assert_match "=>#1  Object#inner", enter["up"]
      assert_match(/number = 50000\npoint = \[1, 2\]/, enter["locals"])
      enter["point[0] = 7"]
      enter["up"]
      assert_match "=> 100001", enter["bonus += 1"]
      enter["continue", "last 150008"]
    end
  end
end

test "binding.break stops, and other threads can be looked at" do
  program = <<~RUBY
    Thread.current.name = "main"
    def await(gate, secret) = gate.pop && secret
    gate = Queue.new
    Thread.new { await(gate, 77) }.name = "worker"
    Thread.pass until gate.num_waiting == 1
    binding.break
  RUBY
  debug(program) do |enter, greeting|
    assert_match "=>#0  <main> at app.rb:6", greeting
    assert_match(/=>#0  main.*\n  #1  worker  Object#await at app.rb:2/, enter["threads"])
    enter["thread 1"]
    assert_match "=> 77", enter["p secret"]
  end
end

test "Ctrl-C stops a running loop" do
  debug("count = 0\nputs :running\nwhile true\n  count += 1\nend\n", "--debugger") do |enter, _, terminal|
    enter["continue", "running"]
    sleep 0.2
    terminal.type "\C-c"
    assert_match(/=>#0  <main> at app.rb:[34]/, terminal.await("(rdbg) "))
  end
end

test "without a terminal it reads its commands from the input, and runs on at the end of that" do
  output, = run_ruby("-e", "x = 5; debugger; debugger(do: 'p x + 1'); puts x * 2", stdin: "p x\n")
  assert_match(/=> 5\n.*=> 6\n10\n/m, output)
end

test "next goes on from the first line of a method that it stopped at" do
  debug(SHOP, "--debugger") do |enter|
    enter["break Shop#price"]
    assert_match "=>#0  Shop#price at app.rb:3", enter["continue"]
    assert_match "=>#0  Shop#price at app.rb:4", enter["next"]
  end
end

test "stepping past an error that ends the program reports it, and stops nowhere else" do
  output, errors, = run_ruby("--debugger", "-e", "1.tims", stdin: "next\n")
  assert_equal 1, output.scan("=>#0").size
  assert_match(/undefined method 'tims'.*Did you mean/m, errors)
end

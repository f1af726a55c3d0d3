# frozen_string_literal: true

require_relative "../../test_helper"
require_relative "terminal"

test "with no script, a terminal gets irb, with several lines, colour, completion and history" do
  with_temp_dir do |folder|
    Terminal.open(folder, ruby_executable) do |terminal|
      terminal.await "irb(main):001>"
      terminal.type "def twice(number)\rnumber * 2\rend\r"
      terminal.await(/=> :twice\n.*004>/m)
      terminal.type "twice(21)\r"
      terminal.await(/=> 42\n.*005>/m)
      assert_match(/\e\[34m\e\[1m42/, terminal.transcript)
      terminal.type "'abc'.swapc"
      terminal.await "'abc'.swapc"
      terminal.type "\t"
      terminal.await "swapcase"
      terminal.type "\r"
      terminal.await(/=> "ABC"\n.*006>/m)
      terminal.type "exit\r"
      assert_equal 0, terminal.exit_status
    end
    assert_match "twice(21)\n", File.read("#{folder}/.irb_history")

    Terminal.open(folder, ruby_executable) do |terminal|
      terminal.await "irb(main):001>"
      terminal.type "\e[A\e[A\r"
      terminal.await '=> "ABC"'
    end
  end
end

test "binding.irb sees and changes the variables around it" do
  with_temp_dir do |folder|
    File.write("#{folder}/app.rb", "def work(count)\n  binding.irb\n  puts \"count is \#{count}\"\nend\nwork(20)\n")
    Terminal.open(folder, ruby_executable, "app.rb") do |terminal|
      assert_match "=> 2:   binding.irb", terminal.await("irb(main):001>")
      terminal.type "count += 1\r"
      terminal.await(/=> 21\n.*002>/m)
      terminal.type "exit\r"
      terminal.await "count is 21"
      assert_equal 0, terminal.exit_status
    end
  end
end

test "input that is no terminal is still a script" do
  assert_equal "3\n", run_ruby(stdin: "p 1 + 2").first
end

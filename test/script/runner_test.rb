# frozen_string_literal: true

require_relative "script_helper"
require_relative "../../script/support/testing/plan"

def run_tests(files, *options)
  with_files(files) { |folder| run_tool("script/test", "--ruby", RbConfig.ruby, *options, folder) }
end

def commands_for(*names)
  plan = Testing::Plan.new(names.map { |name| File.expand_path(name, __dir__) })
  plan.jobs_for_shinku("/no/bin", Testing::Plan::MODES.keys).map(&:to_s)
end

test "adds up the counts of the test files, and runs no other file" do
  output, success = run_tests({ "a_test.rb" => "puts '2 passed, 0 failed'", "b_test.rb" => "puts '3 passed, 0 failed'",
                                "helper.rb" => "abort" })
  assert_equal "5 passed, 0 failed\n", output.lines.last
  assert success
end

test "shows what a failing file printed" do
  output, success = run_tests({ "a_test.rb" => "puts 'the reason', '1 passed, 2 failed'; exit 1" })
  assert_match "a_test.rb: 2 of 3 tests\n  the reason\n1 passed, 2 failed\n", output
  refute success
end

{
  "killed by SIGKILL" => "Process.kill(:KILL, Process.pid)",
  "exit status 3" => "puts '0 passed, 0 failed'; exit 3",
  "printed no summary" => "",
  "ran no test" => "puts '0 passed, 0 failed'"
}.each do |problem, source|
  test "counts a failure for: #{problem}" do
    output, success = run_tests({ "a_test.rb" => source })
    assert_match "a_test.rb: #{problem}\n0 passed, 1 failed\n", output
    refute success
  end
end

test "ends a file that does not finish" do
  output, = run_tests({ "a_test.rb" => "sleep" }, "--timeout", "1")
  assert_match "still running after 1 s\n0 passed, 1 failed\n", output
end

test "refuses a run without tests, an unknown mode and a missing file" do
  assert_equal ["script/test: found no tests to run\n", false], run_tests({})
  assert_match "invalid argument: --mode fast", run_tests({}, "--mode", "fast").first
  assert_match "No such file or directory", run_tests({}, "no_such_test.rb").first
end

test "runs a behaviour test in every mode, and a tool's test once" do
  with_files("a_test.rb" => "") do |folder|
    flags = commands_for(folder).map { |command| command.scan(/ (--\S+)/).flatten }
    assert_equal [[], ["--no-jit"], ["--jit-stress"], ["--gc-stress=500", "--gc-verify"], ["--thread-stress"]],
                 flags
  end
  assert_equal 1, commands_for("runner_test.rb").size
end

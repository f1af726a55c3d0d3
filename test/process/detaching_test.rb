# frozen_string_literal: true

require_relative "../test_helper"

test "a break out of fork's block fails the child" do
  output, errors, = run_ruby("-e", "p Process.wait2(fork { break })[1].success?")
  assert_equal "false\n", output
  assert_match "unexpected break", errors
end

test "a daemon leads its own session" do
  script = "Process.daemon(true, true); p Process.getsid == Process.pid"
  assert_equal "true\n", IO.popen([ruby_executable, "-e", script], &:read)
end

test "a limit's name is in lower case" do
  assert_raises(ArgumentError) { system("true", rlimit_NOFILE: 64) }
end

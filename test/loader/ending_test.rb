# frozen_string_literal: true

require_relative "../test_helper"

# Without its gems, CRuby adds no hints to a message.
def failure_of(source, *flags)
  with_temp_dir do |folder|
    File.write("#{folder}/a.rb", source)
    _, errors, status = run_ruby("--disable-gems", *flags, "a.rb", chdir: folder)
    [errors, status.exitstatus]
  end
end

test "a syntax error shows the file, the line and the marked source, and nothing runs" do
  assert_equal [<<~TEXT, 1], failure_of("warn 'ran'\n\ndef f(x, x) = 1\n")
    a.rb: a.rb:3: syntax error found (SyntaxError)
      1 | warn 'ran'
      2 |\s
    > 3 | def f(x, x) = 1
        |          ^ duplicated argument name

  TEXT
end

test "an uncaught exception shows its backtrace and its cause" do
  assert_equal [<<~TEXT, 1], failure_of("def f = 1 / 0\nbegin\n  f\nrescue\n  raise IOError, \"two\\nlines\"\nend\n")
    a.rb:5:in '<main>': two (IOError)
    lines
    a.rb:1:in 'Integer#/': divided by 0 (ZeroDivisionError)
    \tfrom a.rb:1:in 'Object#f'
    \tfrom a.rb:3:in '<main>'
  TEXT
  assert_equal ["a.rb:1:in '<main>': unhandled exception\n", 1], failure_of("raise")
end

test "--backtrace-limit shortens the report" do
  errors, = failure_of("def f(n) = n == 0 ? raise('x') : f(n - 1)\nf(5)", "--backtrace-limit=1")
  assert_equal "a.rb:1:in 'Object#f': x (RuntimeError)\n\tfrom a.rb:1:in 'Object#f'\n\t ... 5 levels...\n", errors
end

test "endless recursion raises SystemStackError, in threads and fibers too" do
  errors, status = failure_of("def f = f\nf")
  assert_equal 1, status
  assert_match(/\Aa.rb:1:in 'Object#f': stack level too deep \(SystemStackError\)\n.*\.\.\. \d+ levels/m, errors)
  assert_equal "SystemStackError\n" * 4, run_ruby(stdin: <<~RUBY).first
    def f = [1].each { f }
    attempt = proc { begin; f; rescue SystemStackError => e; e.class; end }
    puts attempt.call, Thread.new(&attempt).value, Fiber.new(&attempt).resume, Thread.new { Fiber.new(&attempt).resume }.value
  RUBY
end

test "exit, abort and exit! give the status" do
  assert_equal ["", 3], failure_of("exit 3")
  assert_equal ["", 1], failure_of("exit false")
  assert_equal ["why\n", 1], failure_of("abort 'why'")
  assert_equal ["", 4], failure_of("at_exit { warn 'ran' }; exit! 4")
end

test "exit handlers run last first, see $! and may change the status" do
  assert_equal ["SystemExit\nfirst\n", 5],
               failure_of("at_exit { warn 'first'; exit 5 }; at_exit { warn $!.class }; exit")
end

test "a signal that nothing traps ends the process with that signal" do
  assert_equal Signal.list["TERM"], run_ruby("-e", "Process.kill(:TERM, $$); sleep").last.termsig
  _, errors, status = run_ruby("-e", "trap(:INT, 'DEFAULT'); Process.kill(:INT, $$); sleep")
  assert_equal Signal.list["INT"], status.termsig
  assert_match "Interrupt", errors
end

test "an error in an exit handler does not repeat the one before it" do
  assert_equal ["a.rb:1:in 'block in <main>': a (RuntimeError)\na.rb:1:in '<main>': b (RuntimeError)\n", 1],
               failure_of("at_exit { raise 'a' }; raise 'b'")
end

test "the report comes out even if $stderr is closed" do
  assert_equal ["a.rb:1:in '<main>': b (RuntimeError)\n", 1], failure_of("$stderr.close; raise 'b'")
end

test "a long line is cut after its last error" do
  errors, = failure_of("def f(x, x) = #{"1" * 40}; def g(y, y) = #{"2" * 40}")
  assert_match "1; def g(y, y) = #{"2" * 26} ...\n", errors
end

test "threads that are ended at exit see the main thread as dead" do
  source = "t = Thread.new { begin; sleep; ensure; p [Thread.main.alive?, Thread.main.status]; end }; " \
           "Thread.pass until t.stop?; at_exit { p Thread.main.alive? }"
  assert_equal "true\n[false, false]\n", IO.popen([ruby_executable, "-e", source], &:read)
end

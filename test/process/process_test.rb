# frozen_string_literal: true

require_relative "../test_helper"

test "system tells success, failure and absence apart" do
  assert_equal [true, false, 3], [system("true"), system("exit 3"), $?.exitstatus]
  assert_equal [nil, 127], [system("shinku-absent"), $?.exitstatus]
  assert_raises(Errno::ENOENT) { spawn("shinku-absent") }
  assert_raises(RuntimeError, "Command failed with exit 1: false") { system("false", exception: true) }
end

test "only a single String goes through the shell" do
  assert_equal "a b\n", `echo a   b | cat`
  assert_equal "$HOME *\n", IO.popen(["echo", "$HOME", "*"], &:read)
  assert_equal "named\n", IO.popen([%w[sh named], "-c", "echo $0"], &:read)
end

test "spawn sets the environment, the folder and the descriptors" do
  IO.pipe do |reader, writer|
    options = { chdir: "/", unsetenv_others: true, out: writer, err: %i[child out], 7 => writer }
    Process.wait(spawn({ "A" => "1" }, "/bin/sh", "-c", "echo $A$HOME; pwd >&2; echo seven >&7", **options))
    writer.close
    assert_equal "1\n/\nseven\n", reader.read
  end
  assert_raises(ArgumentError, /wrong exec option/) { spawn("true", nonsense: 1) }
end

test "popen goes both ways, and closing it collects the child" do
  io = IO.popen("tr a b; exit 2", "r+")
  io.write("aca")
  io.close_write
  assert_equal "bcb", io.read
  io.close
  assert_equal 2, $?.exitstatus
end

test "a status describes how the child ended" do
  pid = spawn("sleep", "60")
  assert_nil Process.wait(pid, Process::WNOHANG)
  Process.kill(:KILL, pid)
  status = Process.detach(pid).value
  assert_equal [true, 9, nil, "pid #{pid} SIGKILL (signal 9)"],
               [status.signaled?, status.termsig, status.success?, status.to_s]
  assert_equal status.to_s, Marshal.load(Marshal.dump(status)).to_s
  assert_raises(Errno::ECHILD) { Process.wait(pid) }
end

test "a forked child has one thread, its own memory and no buffered output of its parent" do
  assert_equal "before 1 kept 7", run_ruby(stdin: <<~'RUBY').first
    Thread.new { sleep }
    text = +"kept"
    print "before "
    Process.wait(fork { text.clear; GC.start; print Thread.list.size; exit 7 })
    print " #{text} #{$?.exitstatus}"
  RUBY
end

test "a child gets a signal that is sent as soon as it has been forked" do
  assert_equal "[15]", run_ruby(stdin: <<~RUBY).first
    children = Array.new(10) { fork { sleep 20 }.tap { Process.kill(:TERM, it) } }
    print children.map { Process.wait2(it).last.termsig }.uniq
  RUBY
end

test "exec replaces the process" do
  assert_equal "first second\n",
               run_ruby("-e", "$stdout.sync = true; print 'first '; exec('echo', 'second'); print 'never'").first
end

test "the clocks move forward in the unit asked for" do
  before = Process.clock_gettime(Process::CLOCK_MONOTONIC, :millisecond)
  sleep 0.002
  assert Process.clock_gettime(Process::CLOCK_MONOTONIC) * 1000 >= before + 1
  assert_raises(ArgumentError, "unexpected unit: hour") { Process.clock_gettime(Process::CLOCK_REALTIME, :hour) }
  assert Process.times.utime >= 0
end

test "UID and GID work as mixins too" do
  assert_equal Process.uid, Object.new.extend(Process::UID).__send__(:rid)
  assert_equal Process.egid, Object.new.extend(Process::GID).__send__(:eid)
  assert_equal Process.euid, Process::UID.grant_privilege(Process.euid)
end

test "writing to a standard stream that was closed at the start fails" do
  script = "begin; $stderr.write('x'); rescue Errno::EPIPE; exit 7; end"
  assert_equal 7, Process.wait2(spawn(ruby_executable, "-e", script, err: :close))[1].exitstatus
end

test "the child of popen ends with its block, even after an error" do
  assert_equal "inside", IO.popen("-") { |io| io ? io.read : print("inside") || raise(IOError) }
  assert $?.success?
end

test "starting a program leaves the last match as it was" do
  "ab" =~ /b/
  system("true  a")
  assert_equal ["\n", "a"], [`echo;`, Regexp.last_match.pre_match]
end

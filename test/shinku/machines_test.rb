# frozen_string_literal: true

require_relative "../test_helper"

HOT = <<~RUBY
  numbers = [-2.5, -2.0, -0.5, 0.0, 0.5, 2.0, 2.5]
  p((1..200_000).sum { numbers[it % 7].floor * 1000 + numbers[it % 7].ceil + ("ab\#{it}" =~ /[0-9]+z?/) })
RUBY
HOT_OUTPUT = IO.popen([ruby_executable, "--no-jit", "-e", HOT], &:read)

def output_of(*command, **) = IO.popen(command, err: %i[child out], **, &:read)

test "compiled code runs on the oldest processors" do
  cpu = RUBY_PLATFORM[/\w+/]
  model = { "x86_64" => "kvm64", "aarch64" => "cortex-a53" }.fetch(cpu)
  assert_equal HOT_OUTPUT, output_of("qemu-#{cpu}", "-cpu", model, ruby_executable, "-e", HOT)
end

with_temp_dir do |folder|
  restrict = "#{folder}/restrict"
  system("cc", "#{__dir__}/restrict.c", "-o", restrict, exception: true)

  test "it interprets where memory may not become executable" do
    assert_equal HOT_OUTPUT, output_of(restrict, "no-executable-memory", ruby_executable, "-e", HOT)
  end

  test "close_others works without close_range" do
    source = <<~'RUBY'
      file = File.open("/dev/null").tap { it.close_on_exec = false }
      p([false, true].map { system("test -e /proc/self/fd/#{file.fileno}", close_others: it) })
    RUBY
    assert_equal "[true, false]\n", output_of(restrict, "no-close-range", ruby_executable, "-e", source)
  end
end

# That is what a core dump holds, and what strict overcommit charges.
test "little is mapped that is not used" do
  source = 'Thread.new { 1 }.join; print File.read("/proc/self/status")[/VmData:\s*(\d+)/, 1]'
  assert Integer(output_of(ruby_executable, "-e", source)) < 100 << 10
end

test "200 threads fit into 2 GB of address space, and can call as deeply as on CRuby" do
  source = "def deep(count) = count == 0 ? 0 : 1 + deep(count - 1); gate = Queue.new; " \
           "threads = Array.new(250) { Thread.new { gate.pop } }; p Thread.new { deep(10_000) }.value; gate.close"
  assert_equal "10000\n", output_of(ruby_executable, "--no-jit", "-e", source, rlimit_as: 2 << 30)
end

test "a program may lower its own limit of address space" do
  source = 'Process.setrlimit(:AS, 2 << 30); p Thread.new { Array.new(100) { "x" * 1_000_000 }.size }.value'
  assert_equal "100\n", output_of(ruby_executable, "-e", source)
end

test "the executable and its extensions need at most glibc 2.34" do
  assert system("#{__dir__}/../../script/check-glibc", RbConfig::TOPDIR)
end

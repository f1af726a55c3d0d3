# frozen_string_literal: true

require_relative "../test_helper"

test "the version names the engine and the language" do
  assert_match(/\Ashinku \d\S* \(ruby 4\.0\.\d+\)/, run_ruby("-v").first)
  assert_equal ["ruby", RUBY_VERSION], [RUBY_ENGINE, RUBY_ENGINE_VERSION]
  assert_match "shinku #{Shinku::VERSION} ", RUBY_DESCRIPTION
end

test "the help lists Shinku's own options" do
  help, = run_ruby("--help")
  %w[--no-jit --jit-stress --jit-stats --dump --gc-stress --gc-verify].each { assert_match _1, help }
end

test "--gc-stress collects at every allocation, or at every Nth" do
  program = "before = GC.count; 1000.times { $kept = Object.new }; print GC.count - before"
  modes = [%w[--gc-stress], %w[--gc-stress=10 --gc-verify], []]
  every, tenth, plain = modes.map { run_ruby(*_1, "-e", program).first.to_i }
  assert every >= 1000, every
  assert tenth.between?(100, 500), tenth
  assert_equal 0, plain
end

test "--dump=bytecode prints the program and does not run it" do
  output, errors, status = run_ruby("--dump=bytecode", "-e", "def twice(x) = x + x; abort")
  assert_equal ["", 0], [errors, status.exitstatus]
  assert_match(/twice.*\badd\b/m, output)
end

test "the JIT's options leave the program's output alone" do
  %w[--no-jit --jit-stress --jit-stats].each do |option|
    assert_equal "499500\n", run_ruby(option, "-e", "p((0...1000).inject(0) { _1 + _2 })").first
  end
  %w[--dump=ir --dump=asm].each { assert run_ruby(_1, "-e", "1").last.success? }
end

test "wrong values are explained" do
  { "--gc-stress=0" => "wrong number for --gc-stress: 0", "--gc-stress=x" => "wrong number for --gc-stress: x",
    "--dump=yarv" => "can't dump yarv: choose ast, bytecode, ir, ir-passes or asm" }.each do |option, message|
    _, errors, status = run_ruby(option, "-e", "1")
    assert_match message, errors
    assert_equal 1, status.exitstatus
  end
end

test "RbConfig finds the running executable" do
  assert File.identical?(ruby_executable, RbConfig.ruby)
end

# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../jit/random_program"

HOT_LOOP = "def double(n) = n * 2; total = 0; 5000.times { total += double(it) }; p total"

test "random programs give the interpreter's results" do
  program = RandomProgram.source_of(Array.new(40) { RandomProgram.new(it) })
  expected, errors, = run_ruby(stdin: program, flags: %w[--no-jit])
  assert_equal [40, ""], [expected.lines.size, errors]
  [[], %w[--jit-stress], %w[--dump=ir --gc-stress=997 --gc-verify]].each do |flags|
    output, errors, = run_ruby(stdin: program, flags:)
    wrong = expected.lines.zip(output.lines.grep(/\A\[/)).index { |wanted, given| wanted != given }
    assert_equal [nil, ""], [wrong, errors], "the seed that differs with #{flags}"
  end
end

test "--jit-stats counts what was compiled" do
  output, errors, = run_ruby("-e", HOT_LOOP, flags: %w[--jit-stress --jit-stats])
  assert_equal "24995000\n", output
  assert_match(/^ +[1-9]\d* +functions compiled$/, errors)
  assert_match(/^ +0 +functions compiled$/, run_ruby("-e", HOT_LOOP, flags: %w[--no-jit --jit-stats])[1])
end

test "code that stays hot moves up to the second tier, even in the middle of a loop" do
  program = "total = index = 0; total += index while (index += 1) < 2_000_000; p total"
  output, errors, = run_ruby("-e", program, flags: %w[--jit-stress --jit-stats])
  assert_equal "1999999000000\n", output
  assert_match(/^ +[1-9]\d* +of all these at tier 2$/, errors)
end

test "--dump=ir and --dump=asm show each piece of code" do
  assert_match(/^== block -e:1\nb0:\n(  .*\n)*  v\d+:Fixnum = multiply /, run_ruby("--dump=ir", "-e", HOT_LOOP).first)
  assert_match(/^== block -e:1\n(.*\n)* +\h+  ret$/, run_ruby("--dump=asm", "-e", HOT_LOOP).first)
end

test "a TracePoint with a target lets other code be compiled" do
  program = "def target = 1; TracePoint.new(:call) {}.enable(target: method(:target)); #{HOT_LOOP}"
  assert_match(/^== block -e:1$/, run_ruby("--dump=ir", "-e", program).first)
end

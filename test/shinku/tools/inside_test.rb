# frozen_string_literal: true

require_relative "../../test_helper"

PROGRAM = <<~RUBY
  class Point
    def scale(factor) = factor * 37
    def other(number) = number - 41
  end
  point = Point.new
  2000.times { |number| point.scale(number) }
  2000.times { |number| point.other(number) }
RUBY

def dump(*options)
  with_temp_dir do |folder|
    File.write("#{folder}/app.rb", PROGRAM)
    output, errors, = run_ruby(*options, "app.rb", chdir: folder)
    assert_equal "", errors
    output
  end
end

test "the tree and the bytecode are printed under CRuby's names too" do
  assert_match(/@ ClassNode.*@ DefNode.*name: :scale/m, dump("--dump=ast"))
  assert_equal dump("--dump=ast"), dump("--dump=parsetree")
  assert_equal dump("--dump=bytecode"), dump("--dump=insns")
end

test "--dump-only narrows every dump to one method" do
  %w[ast bytecode ir asm].each do |what|
    listing = dump("--dump=#{what}", "--dump-only=Point#scale")
    assert_match(/\b(?:37|0x25)\b/, listing)
    refute listing.match?(/other|subtract/), what
    assert_equal "", dump("--dump=#{what}", "--dump-only=Line#scale")
  end
end

test "the graph is printed after each pass on request, and machine code under its source" do
  assert_match(/-- after building\n.*-- after \w+\n/m, dump("--dump=ir-passes", "--dump-only=scale"))
  assert_match(/^; scale app.rb:2  def scale\(factor\) = factor \* 37\n(?: .*\n)*.* i?mul /,
               dump("--dump=asm", "--dump-only=scale"))
end

test "--jit-stats says where compiled code was left, and why" do
  program = "def add(a, b) = a + b\n1000.times { add(1, 2) }\nprecompile Object, :add\n5.times { add('a', 'b') }"
  assert_match(/ 5 +in add -e:1: \+ met a new class/, run_ruby("--jit-stats", "-e", program)[1])
end

test "--jit-perf writes a map for perf" do
  output, = run_ruby("--jit-perf", "-e", "def hot = 1; precompile Object, :hot; print $$")
  assert_match(/^\h+ \h+ hot -e:1$/, File.read("/tmp/perf-#{output}.map"))
ensure
  File.delete("/tmp/perf-#{output}.map")
end

test "precompile compiles a method at once" do
  program = "def twice(x) = x * 2; p precompile(Object, :twice), twice(4), twice('a')"
  assert_match(/\A== twice -e:1\n.*true\n8\n"aa"\n\z/m, run_ruby("--dump=ir", "--dump-only=twice", "-e", program).first)
  assert_equal "false\n8\n\"aa\"\n", run_ruby("--no-jit", "-e", program).first
end

test "precompile takes any method with a body, and explains other arguments" do
  shape = Class.new do
    attr_reader :sides

    define_method(:area) { |side| side * side }
  end
  assert_equal [true, 9, false], [precompile(shape, "area"), shape.new.area(3), precompile(shape, :sides)]
  assert_raises(NameError, /undefined method 'volume'/) { precompile(shape, :volume) }
  assert_raises(TypeError) { precompile(5, :abs) }
  assert Kernel.private_method_defined?(:precompile)
end

test "native_break stops only in gdb, whose script prints values and Ruby's frames" do
  refute Shinku.native_break
  script = $LOAD_PATH.map { "#{_1}/shinku/shinku.gdb" }.find { File.exist?(_1) }
  commands = ["run", "rb-backtrace", "rb-self", "rb-print 43", "continue"].flat_map { ["-ex", _1] }
  program = "def stop = p(Shinku.native_break)\n[1, 2].instance_eval { stop }"
  gdb = ["gdb", "-batch", "-nx", "--readnever", "-x", script, *commands]
  output = IO.popen([*gdb, "--args", ruby_executable, "-e", program], err: %i[child out], &:read)
  assert_match(/SIGTRAP.*-e:1:in 'Object#stop'\n.*^Shinku\n21\ntrue\n/m, output)
end

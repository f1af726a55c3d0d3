# frozen_string_literal: true

require_relative "../test_helper"

Sequence = RubyVM::InstructionSequence

def halve(number, by: 2)
  half = number / by
  half.then { it }
end

test "the engine has CRuby's name, and is not YARV's JIT" do
  assert_equal "ruby", RUBY_ENGINE
  assert RubyVM.stat(:constant_cache_misses) > 0
end

test "a String compiles, runs at the top level and comes back from its binary" do
  sequence = Sequence.compile("[self.to_s, __FILE__, __LINE__, 'é']", "made.rb", "/real/made.rb", 7)
  expected = ["main", "made.rb", 7, "é"]
  assert_equal [expected, "made.rb", "/real/made.rb"], [sequence.eval, sequence.path, sequence.absolute_path]
  binary = sequence.to_binary("extra")
  assert_equal [expected, "extra"],
               [Sequence.load_from_binary(binary).eval, Sequence.load_from_binary_extra_data(binary)]
  assert_raises(RuntimeError, /broken binary format/) { Sequence.load_from_binary(binary[0, 70]) }
  assert_raises(SyntaxError) { Sequence.compile("def") }
end

test "a method's sequence tells its place, variables, events and blocks" do
  sequence = Sequence.of(method(:halve))
  assert_equal ["halve", 7, :method], [sequence.label, sequence.first_lineno, sequence.to_a[9]]
  assert_equal [7, 0, 10, 3], sequence.to_a[4][:code_location]
  assert_equal %i[number by half], sequence.to_a[10].grep(Symbol)
  assert_equal [[7, :call], [8, :line], [9, :line], [10, :return]], sequence.trace_points
  labels = []
  sequence.each_child { labels << [it.label, it.base_label] }
  assert_equal [["block in halve", "halve"]], labels
  assert_equal nil, Sequence.of(method(:puts))
end

test "a TracePoint takes one as its target, and gives that of an eval with its lines" do
  lines = []
  TracePoint.new(:line) { lines << it.lineno }.enable(target: Sequence.of(method(:halve)), target_line: 8) { halve(4) }
  assert_equal [8], lines
  RubyVM.keep_script_lines = true
  TracePoint.new(:script_compiled) { lines = it.instruction_sequence.script_lines }.enable { binding.eval("1\n2") }
  assert_equal %W[1\n 2], lines
ensure
  RubyVM.keep_script_lines = false
end

test "load_iseq supplies the code of a file" do
  with_temp_dir do |folder|
    File.write(path = "#{folder}/supplied.rb", "$supplied = :original")
    def Sequence.load_iseq(path) = compile(File.read(path).sub("original", "changed"), path)
    require path
    assert_equal :changed, $supplied
  ensure
    Sequence.singleton_class.remove_method(:load_iseq)
  end
end

# frozen_string_literal: true

require_relative "../test_helper"

test "checking the syntax loads no library" do
  assert_equal "Syntax OK\n", run_ruby("-rmissing", "-c", "-e", "1").first
end

test "the last backtrace limit counts, and the command line's before RUBYOPT's" do
  limits = %w[--backtrace-limit=3 --backtrace-limit=1]
  env = { "RUBYOPT" => "--backtrace-limit=5" }
  assert_equal "1", run_ruby(*limits, "-e", "print Thread::Backtrace.limit", env:).first
end

test "a bad option is named" do
  assert_match(/invalid option -\\x01 /, run_ruby("-\x01")[1])
  assert_match(/unknown parser other/, run_ruby("--parser=other")[1])
  assert_match(/unknown encoding name - other \(RuntimeError\)/, run_ruby("-Eother", "-e", "")[1])
end

test "a script from the input goes on past an __END__ in a string" do
  assert_equal "__END__\nrest", run_ruby(stdin: "print <<A, DATA.read\n__END__\nA\n__END__\nrest").first
end

test "-s can give $DEBUG a text" do
  assert_equal "x", run_ruby("-s", "-e", "print $DEBUG", "--", "-DEBUG=x").first
end

test "--debug-frozen-string-literal says where a literal was made" do
  flags = %w[--debug-frozen-string-literal -W:deprecated -e]
  assert_match(/String: "a", created at -e:1 /, run_ruby("--enable=frozen-string-literal", *flags, '"a" << "b"')[1])
  assert_match(/^-e:1: info: the string was created here/, run_ruby(*flags, '"a" << "b"')[1])
  assert_equal "true", run_ruby("--enable=frozen-string-literal", *flags, 'def a = "a"; print a.equal?(a)').first
end

test "a compiled sequence keeps its option for literals" do
  sequence = RubyVM::InstructionSequence.compile('"a"', nil, nil, 1, frozen_string_literal: true)
  assert RubyVM::InstructionSequence.load_from_binary(sequence.to_binary).eval.frozen?
end

require_relative "../test_helper"

def message_for(source) = assert_raises(SyntaxError) { eval(source, TOPLEVEL_BINDING, "input.rb") }.message

test "an error is marked in its source" do
  assert_equal <<~TEXT, message_for("a = 1\nb = 2 3\nc = 4\n")
    input.rb:2: syntax error found
      1 | a = 1
    > 2 | b = 2 3
        |       ^ unexpected integer, expecting end-of-input
      3 | c = 4
  TEXT
end

test "distant errors are set apart, and long lines are cut" do
  assert_match(/^  ~~~~~~\n/, message_for("1 2\n#{"nil\n" * 10}3 4\n"))
  assert_match(/^> 1 \| \.\.\. 2;nil;.* \.\.\.\n/, message_for("#{"nil;" * 20}1 2;#{"nil;" * 20}"))
end

test "jumps with nowhere to go and bad regexps are errors" do
  assert_match(/Invalid yield/, message_for("yield"))
  assert_match(/Invalid retry/, message_for("retry"))
  assert_match(/invalid backref number/, message_for('proc { /\k<2>/ }'))
end

test "a file with an error does not run, and exits with 1" do
  output, errors, status = run_ruby("-e", "puts 1; def")
  assert_equal ["", 1], [output, status.exitstatus]
  assert_match(/-e:1: syntax errors? found/, errors)
end

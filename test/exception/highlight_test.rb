# frozen_string_literal: true

require_relative "../test_helper"

# The lines of the report after the first, without the backtrace.
def report_for(source, *options)
  with_temp_dir do |folder|
    File.write("#{folder}/failing.rb", source)
    report = run_ruby("--enable=gems", *options, "failing.rb", chdir: folder)[1]
    report.lines(chomp: true).drop(1).grep_v(/\A\tfrom |\A\z/)
  end
end

def marked(expression, &)
  error = assert_raises(StandardError, &)
  spot = ErrorHighlight.spot(error)
  assert_equal expression, spot[:snippet][spot[:first_column]...spot[:last_column]]
end

test "an uncaught error shows the call that failed" do
  assert_equal ["p nil.abc(1).def", "     ^^^^"], report_for("p nil.abc(1).def")
  assert_equal [], report_for("nil.abc", "--disable=error_highlight")
end

test "a wrong number of arguments shows both sides" do
  assert_equal ["    caller: failing.rb:2", "    | one", "      ^^^",
                "    callee: failing.rb:1", "    | def one(a) = a", "          ^^^"],
               report_for("def one(a) = a\none\n")
end

test "the spot is a name or the arguments" do
  require "error_highlight"
  nothing = nil
  marked(".second") { [nothing].first.second }
  marked("[1] =") { nothing[1] = 2 }
  marked("+") { nothing += 1 }
  marked("::Missing") { Object::Missing::Inner }
  marked("nothing") { 1 + nothing }
  marked(".count") { nothing.count += 1 }
end

test "a file that has changed is not shown" do
  assert_equal [], report_for("File.write(__FILE__, '1')\nnil.abc")
end

test "a missing end is narrowed down" do
  ENV["SYNTAX_SUGGEST_TIMEOUT"] = "60" # One second is too little for an emulator.
  with_temp_dir do |folder|
    File.write("#{folder}/open.rb", "def greet\n  if true\n    puts 1\nend\n")
    assert_match "Unmatched keyword, missing `end' ?", run_ruby("#{folder}/open.rb")[1]
    refute run_ruby("--disable=syntax_suggest", "#{folder}/open.rb")[1].include?("Unmatched keyword")
  end
end

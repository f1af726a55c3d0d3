# frozen_string_literal: true

require_relative "../test_helper"

def outcome(...) = run_ruby(...).then { |output, errors, status| [output, errors, status.exitstatus] }
def output_of(...) = run_ruby(...).first

test "-e joins its pieces as lines, and the rest is ARGV" do
  assert_equal ["2\n-e\n[\"a\", \"-b\"]\n", "", 0],
               outcome("-e", "x = 1", "-e", "p __LINE__; puts $0; p ARGV", "a", "-b")
  assert_equal "[\"-x\"]\n", output_of("-ep ARGV", "--", "-x")
end

test "the program comes from standard input if no file is named" do
  assert_equal "-\n", output_of(stdin: "puts __FILE__")
  assert_equal "[\"a\"]\n", output_of("-", "a", stdin: "p ARGV")
  assert_equal "rest\n", output_of(stdin: "puts DATA.read\n__END__\nrest\n")
  assert_equal ["", "", 0], outcome(stdin: "")
end

test "-I and -r act in order, before the program" do
  with_temp_dir do |folder|
    %w[one two].each do |name|
      Dir.mkdir("#{folder}/#{name}")
      File.write("#{folder}/#{name}/same.rb", "puts '#{name}'")
    end
    File.write("#{folder}/two/other.rb", "puts 'other'")
    assert_equal "one\nother\nmain\n",
                 output_of("-Ione", "-I", "two", "-rsame", "-r", "other", "-e", "puts 'main'", chdir: folder)
    assert_equal "two\n", output_of("-rsame", "-e", "", env: { "RUBYLIB" => "#{folder}/two" })
    assert_equal "one\n", output_of("-e", "", env: { "RUBYOPT" => "-I#{folder}/one -rsame" })
  end
end

test "a library that -r cannot find stops the program" do
  output, errors, status = outcome("-rabsent", "-e", "puts 1")
  assert_equal ["", 1], [output, status]
  assert_match "cannot load such file -- absent (LoadError)", errors
end

test "-c checks without running" do
  assert_equal ["Syntax OK\n", "", 0], outcome("-c", "-e", "BEGIN { puts 1 }; exit 3")
  output, errors, status = outcome("-c", stdin: "def")
  assert_equal ["", 1], [output, status]
  assert_match "-:1: syntax error", errors
end

test "-w and -W set the warnings" do
  levels = %w[-W1 -w -W0 -W2].map { output_of(_1, "-e", "p $VERBOSE").chomp }
  assert_equal %w[false true nil true], levels
  assert_equal "-:1: warning: assigned but unused variable - x\n", run_ruby("-w", stdin: "def f = (x = 1; nil)")[1]
  assert_equal "true\n", output_of("-W:deprecated", "-e", "p Warning[:deprecated]")
end

test "-v prints the description, and runs only a program that is named" do
  description = output_of("-e", "puts RUBY_DESCRIPTION")
  assert_equal description, output_of("-v", stdin: "puts 1")
  assert_equal description, output_of("--version", "-e", "puts 1")
  assert_equal "#{description}true\n", output_of("-v", "-e", "p $VERBOSE")
end

test "-n, -p, -a and -l loop over the input" do
  assert_equal "2\n", output_of("-ne", "BEGIN { $n = 0 }; $n += 1; END { p $n }", stdin: "a\nb\n")
  assert_equal "A\nB\n", output_of("-pe", "$_.upcase!", stdin: "a\nb\n")
  assert_equal "b\nd\n", output_of("-F,", "-lane", "print $F[1]", stdin: "a,b\nc,d\n")
end

test "-i edits files in place" do
  with_temp_dir do |folder|
    File.write("#{folder}/text", "a\n")
    run_ruby("-pi.old", "-e", "gsub(/a/, 'b')", "text", chdir: folder)
    assert_equal %W[b\n a\n], [File.read("#{folder}/text"), File.read("#{folder}/text.old")]
  end
end

test "mistakes on the command line are explained" do
  { ["--nonsense"] => "invalid option --nonsense  (-h will show valid options) (RuntimeError)",
    ["-Q"] => "invalid option -Q  (-h will show valid options) (RuntimeError)",
    ["-e"] => "no code specified for -e (RuntimeError)",
    ["absent.rb"] => "No such file or directory -- absent.rb (LoadError)",
    ["/"] => "Is a directory -- / (LoadError)" }.each do |arguments, message|
    assert_equal ["", "#{ruby_executable}: #{message}\n", 1], outcome(*arguments)
  end
end

test "-x skips to the #! line, and keeps the line numbers" do
  with_temp_dir do |folder|
    File.write("#{folder}/mail", "Dear reader,\n#!ruby -l\nprint __LINE__, DATA.read\n__END__\nbye")
    assert_equal "3bye\n", output_of("-x#{folder}", "mail")
  end
end

test "a closed standard stream does not lend its number to a file" do
  program = "exit(gets.nil? && File.open(File::NULL).fileno > 2)"
  assert system(ruby_executable, "-e", program, in: :close, err: :close)
end

test "-E is no cause for a warning, and $DEBUG reports each raise" do
  assert_equal "", run_ruby("-w", "-E", "UTF-8:UTF-8", "-e", "")[1]
  _, errors = run_ruby("-e", "$DEBUG = true; raise IOError, 'gone' rescue 0")
  assert_equal "Exception 'IOError' at -e:1 - gone\n", errors
end

test "RUBY_THREAD_VM_STACK_SIZE allows deeper recursion" do
  program = "def depth(n) = n == 0 ? 0 : depth(n - 1) + 1; print depth(200_000)"
  assert_equal "200000", run_ruby("-e", program, env: { "RUBY_THREAD_VM_STACK_SIZE" => "50000000" }, flags: []).first
end

test "an internal encoding makes the standard streams convert" do
  output, = run_ruby("-E", "iso-8859-1:utf-8", "-ne", "print $_.bytesize, $_.upcase", stdin: "\xE9".b)
  assert_equal "2\xC9".b, output.b
end

test "-s refuses a switch that no global could be named after" do
  assert_match "invalid name for global variable - -a!", run_ruby("-s", "-e", "1", "--", "-a!")[1]
end

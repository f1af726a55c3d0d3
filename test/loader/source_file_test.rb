# frozen_string_literal: true

require_relative "../test_helper"

# Runs the bytes as the main program and as a required file, which must agree.
def output_of_source(source, name = "program.rb")
  with_temp_dir do |folder|
    File.binwrite("#{folder}/#{name}", source)
    output, errors, = run_ruby(name, chdir: folder)
    assert_equal [output, ""], run_ruby("-r./#{name}", "-e", "", chdir: folder).first(2), errors
    output
  end
end

test "a byte order mark is skipped" do
  assert_equal "UTF-8\n1\n", output_of_source("\uFEFFputs __ENCODING__, __LINE__")
  assert_equal "true\n", output_of_source("\uFEFF# frozen_string_literal: true\np 'a'.frozen?")
end

test "CR LF ends a line, in literals too" do
  assert_equal %("one\\n"\n2\n),
               output_of_source("#!/usr/bin/env ruby\r\nx = __LINE__\r\np <<~TEXT, x\r\n  one\r\nTEXT\r\n")
  assert_equal %("a\\nb"\n3\n), output_of_source("p 'a\r\nb', \\\r\n__LINE__\r\n=begin\r\n=end\r\n__END__\r\n(")
end

test "DATA starts after __END__, whatever the line ends and the mark" do
  with_temp_dir do |folder|
    File.binwrite("#{folder}/data.rb", "\uFEFFp DATA.read\r\n__END__\r\nrest\r\n")
    assert_equal %("rest\\r\\n"\n), run_ruby("#{folder}/data.rb").first
  end
end

test "a magic comment sets the encoding" do
  assert_equal "ISO-8859-1\n1\n", output_of_source("# encoding: iso-8859-1\nputs '\xE9'.encoding, '\xE9'.size")
  assert_equal "EUC-JP\n", output_of_source("#!/usr/bin/ruby\n# -*- coding: euc-jp -*-\nputs __ENCODING__")
  assert_equal "UTF-8\n", output_of_source("\n\n# encoding: binary\nputs __ENCODING__")
end

test "an unknown encoding and invalid bytes are errors" do
  _, errors, status = run_ruby(stdin: "# encoding: klingon\n")
  assert_equal 1, status.exitstatus
  assert_match(/unknown or invalid encoding.*ArgumentError/, errors)
  assert_match "invalid multibyte char", run_ruby(stdin: "p '\xE9'")[1].b
end

test "a path may have accents and spaces" do
  assert_equal "café au lait.rb\nUTF-8\n",
               output_of_source("puts File.basename(__FILE__), __FILE__.encoding", "café au lait.rb")
  with_temp_dir do |folder|
    Dir.mkdir(home = "#{folder}/l'été ici")
    File.write("#{home}/à voir.rb", "puts __dir__; def f = raise('né')")
    File.write("#{home}/main.rb", "require_relative 'à voir'; f")
    output, errors, = run_ruby("l'été ici/main.rb", chdir: folder)
    assert_equal "#{File.realpath(home)}\n", output
    assert_match "à voir.rb:1:in 'Object#f': né (RuntimeError)\n\tfrom l'été ici/main.rb:1:in '<main>'\n", errors
    assert_equal "#{File.realpath(home)}\n", run_ruby("#{home}/à voir.rb", env: { "LC_ALL" => "C" }).first
  end
end

test "switches on the #! line count" do
  assert_equal "true\n", run_ruby(stdin: "#!/usr/bin/ruby -w\r\np $VERBOSE").first
end

test "a script knows that it is the program, whatever its path and the locale" do
  with_temp_dir do |folder|
    File.write("#{folder}/été.rb", "p __FILE__ == $0")
    assert_equal "true\n", run_ruby("#{folder}/été.rb", env: { "LC_ALL" => "C" }).first
  end
end

test "a #! line that ends in a carriage return gets a warning" do
  assert_match "-:1: warning: shebang line ending with \\r", run_ruby(stdin: "#!/usr/bin/ruby\r\n")[1]
end

test "a named pipe loads to its end, and waiting for it can be interrupted" do
  with_temp_dir do |folder|
    File.mkfifo(path = "#{folder}/piped.rb")
    writer = Thread.new do
      File.open(path, "w") { |pipe| ["PIPED = ", "6 * 7"].each { pipe.syswrite(it) && sleep(0.01) } }
    end
    load path
    assert_equal 42, writer.join && PIPED

    waiter = Thread.new { assert_raises(IOError) { load path } }
    Thread.pass until waiter.status == "sleep"
    waiter.raise(IOError)
    assert waiter.join(10)
  end
end

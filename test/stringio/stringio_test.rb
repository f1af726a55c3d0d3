# frozen_string_literal: true

require "stringio"
require_relative "../test_helper"

test "reading goes by bytes, characters and lines" do
  io = StringIO.new("héllo\nwo\n\n\nrld")
  assert_equal ["h", "é", 108, "lo", "wo\n\n\n"], [io.read(1), io.getc, io.getbyte, io.gets(chomp: true), io.gets("")]
  assert_equal [2, "rld", "", nil, true], [io.lineno, io.read, io.read, io.read(1), io.eof?]
end

test "writing overwrites, and pads a gap with zeros" do
  io = StringIO.new(text = +"abc")
  io << "X"
  io.pos = 5
  io.printf("%d", 1)
  assert_same text, io.string
  assert_equal "Xbc\0\0001", text
  io.truncate(2)
  assert_equal "Xb", text
end

test "a StringIO can be written its own String" do
  io = StringIO.new(+"ab" * 40)
  io.pos = 1
  io.write(io.string)
  assert_equal "a#{"ab" * 40}", io.string
end

test "the mode and a frozen String limit what is allowed" do
  assert_raises(IOError, "not opened for writing") { StringIO.new("a").write("b") }
  assert_raises(Errno::EACCES) { StringIO.new("a", "w") }
  assert_raises(IOError, "not opened for reading") { StringIO.new(+"a", "w").read }
  assert_equal "ab", StringIO.new(+"a", "a").tap { _1.write("b") }.string
  assert_raises(Errno::EINVAL) { StringIO.new.pos = -1 }
end

test "pushing back replaces what was read, or grows the front" do
  io = StringIO.new(+"abc")
  io.getc
  io.ungetc("XY")
  assert_equal ["XYbc", 0], [io.string, io.pos]
end

test "text is converted to the String's encoding" do
  io = StringIO.new("".encode("iso-8859-1"))
  io.write("é")
  assert_equal "\xE9".b, io.string.b
end

test "a String that shrinks leaves the position past its end" do
  io = StringIO.new(+"abcdef")
  io.read(4)
  io.string.clear
  assert_equal [nil, nil, ""], [io.getc, io.gets, io.read]
end

test "it stands in for standard output" do
  $stdout = StringIO.new
  puts "a"
  p 1
  assert_equal "a\n1\n", $stdout.string
ensure
  $stdout = STDOUT
end

test "io/console gives it getch" do
  require "io/console"
  assert_equal "a", StringIO.new("ab").getch
end

test "paragraphs keep their blank lines, which may end in CR LF" do
  assert_equal ["a\r\nb\r\n\r\n\n", "c\n"], StringIO.new("\na\r\nb\r\n\r\n\nc\n").readlines("")
  assert_equal ["a\r\nb", "c\n"], StringIO.new("a\r\nb\r\n\r\n\nc\n").readlines("", chomp: true)
  assert_equal ["é", "é\n\n", "x"], StringIO.new("éé\n\nx").then { [it.gets("", 1), it.gets("", 4), it.gets("")] }
end

test "a frozen StringIO cannot be written to" do
  io = StringIO.new.freeze
  assert_raises(FrozenError) { io.puts("a") }
  assert_raises(FrozenError) { io.pos = 1 }
end

test "what was read stays as it is when the String changes" do
  io = StringIO.new("é" * 2000)
  io.getc
  rest = io.read
  io.rewind
  bytes = io.read(4000)
  io.string.tr!("é", "è")
  io.write("x")
  assert_equal ["é" * 1999, ("é" * 2000).b], [rest, bytes]
end

test "getbyte notices the end and closing, however often it has run" do
  io = StringIO.new("\x01" * 5000)
  total = 0
  5010.times { total += io.getbyte || 100 }
  assert_equal 6000, total
  io.rewind
  assert_raises(IOError) { 5000.times { _1 == 4000 ? io.close_read : io.getbyte } }
end

test "a module that StringIO includes later can replace its generic methods" do
  assert_equal "IO::generic_readable", StringIO.instance_method(:readpartial).owner.name
  program = <<~RUBY
    StringIO.include(Module.new { def puts(line) = super("> \#{line}") })
    print StringIO.new.tap { it.puts "quoted" }.string
  RUBY
  assert_equal "> quoted\n", run_ruby("-rstringio", "-e", program).first
end
